//! The page's numbers, from and to text.

use crate::theory::{MOST_HASHES, size_in_words};
use crate::{Error, Limits};
use filterlab_records::{ByteSize, Count};

/// A count from 1 to `most`. Whether it is in that range is for [`Limits`] to say.
fn count(name: &'static str, text: &str, most: u64, example: &'static str) -> Result<u64, Error> {
    let unreadable = |_| Error::Unreadable {
        name,
        text: text.to_owned(),
        wanted: format!("a whole number from 1 to {}", Count(most)),
        example,
    };
    text.parse().map(|Count(count)| count).map_err(unreadable)
}

/// k, as it is typed.
pub fn hashes(text: &str) -> Result<u64, Error> {
    count("hashes", text, MOST_HASHES.into(), "7")
}

pub fn keys(text: &str) -> Result<u64, Error> {
    count("keys", text, Limits::INTERACTIVE.keys, "100k or 100,000")
}

pub fn probes(text: &str) -> Result<u64, Error> {
    count(
        "probes",
        text,
        Limits::INTERACTIVE.probes,
        "200k or 200,000",
    )
}

/// A number that may be 0.
pub fn whole(name: &'static str, text: &str) -> Result<u64, Error> {
    text.trim().parse().map_err(|_| Error::Unreadable {
        name,
        text: text.to_owned(),
        wanted: "a whole number".into(),
        example: "0 or 42",
    })
}

/// The bits in `120KiB` or `8192 bits`.
pub fn bits(text: &str) -> Result<u64, Error> {
    let bits = match text.trim().trim_end_matches('s').strip_suffix("bit") {
        Some(bits) => bits.parse().map(|Count(bits)| bits),
        None => text.parse().map(|ByteSize(bytes)| 8 * bytes),
    };
    bits.map_err(|_| Error::Unreadable {
        name: "memory",
        text: text.to_owned(),
        wanted: format!(
            "a size of up to {}",
            size_in_words(Limits::INTERACTIVE.bits)
        ),
        example: "120 KiB or 8,192 bits",
    })
}

/// `100k`, where that is exact.
pub fn exact_count(count: u64) -> String {
    let short = Count(count).short();
    if short.parse() == Ok(Count(count)) {
        short
    } else {
        count.to_string()
    }
}

/// Text that [`bits`] reads back exactly.
pub fn exact_size(bits: u64) -> String {
    let units = [("MiB", 8 << 20), ("KiB", 8 << 10), ("B", 8)].into_iter();
    let mut whole = units.filter(|&(_, size)| bits.is_multiple_of(size));
    let (unit, size) = whole.next().unwrap_or(("bits", 1));
    format!("{} {unit}", bits / size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_read_as_the_page_prints_them() {
        for size in [1, 8, 8193, 8192, 983_040, 8 << 22] {
            assert_eq!(bits(&exact_size(size)), Ok(size));
            assert_eq!(bits(&format!("{} bits", Count(size))), Ok(size));
        }
        assert_eq!(
            (bits(&size_in_words(1)), keys("300,000")),
            (Ok(1), Ok(300_000))
        );
    }
}
