//! Counts, rates, sizes and times, read as people type them and shown as people read them.

use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};
use std::str::FromStr;

/// A whole number: `100k`, `1.5M`, `1e9`, `100_000` or `100,000`. Shown as `100,000`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "Typed")]
pub struct Count(pub u64);

/// A fraction from 0 to 1: `1%`, `0.01`, `1e-4`.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(try_from = "Typed")]
pub struct Rate(pub f64);

/// A number of bytes: `4096B`, `120KiB`, `64MB`. Shown in decimal units; `{:#}` gives binary ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "Typed")]
pub struct ByteSize(pub u64);

/// A time in nanoseconds: `100us`, `5ms`. The unit is required.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Deserialize)]
#[serde(try_from = "Typed")]
pub struct Nanos(pub f64);

impl Serialize for Nanos {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(&format_args!("{}ns", self.0))
    }
}

/// Text that is not the quantity that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not {wanted}")]
pub struct QuantityError {
    text: String,
    wanted: &'static str,
}

pub(crate) type Units = [(&'static str, f64)];

const COUNTS: &Units = &[("", 1.0), ("k", 1e3), ("M", 1e6), ("G", 1e9), ("T", 1e12)];
pub(crate) const DECIMAL_BYTES: &Units = &[
    ("B", 1.0),
    ("kB", 1e3),
    ("MB", 1e6),
    ("GB", 1e9),
    ("TB", 1e12),
    ("PB", 1e15),
];
pub(crate) const BINARY_BYTES: &Units = &[
    ("B", 1.0),
    ("KiB", (1u64 << 10) as f64),
    ("MiB", (1u64 << 20) as f64),
    ("GiB", (1u64 << 30) as f64),
    ("TiB", (1u64 << 40) as f64),
];
pub(crate) const TIMES: &Units = &[("ns", 1.0), ("µs", 1e3), ("ms", 1e6), ("s", 1e9)];

/// Whole numbers up to here are exact in an `f64`.
const LARGEST: f64 = 1e15;

/// A number from 0 to [`LARGEST`], followed by one of `units` in any case.
fn scaled(text: &str, units: &[&Units]) -> Option<f64> {
    let text = without_commas(text.trim())?.replace('_', "");
    let number = text.trim_end_matches(|c: char| c.is_alphabetic() || c == '%');
    let unit = &text[number.len()..];
    let (_, scale) = units
        .concat()
        .into_iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(unit))?;
    let value = number.trim_end().parse::<f64>().ok()? * scale;
    (value.is_sign_positive() && value <= LARGEST).then_some(value)
}

/// Commas may group thousands. Any other, as in `1,5`, may be a decimal mark and is refused.
fn without_commas(text: &str) -> Option<String> {
    let digits = |group: &str| group.bytes().take_while(u8::is_ascii_digit).count();
    let (first, rest) = text.split_once(',').unwrap_or(("1", "000"));
    let leads =
        (1..=3).contains(&first.len()) && digits(first) == first.len() && !first.starts_with('0');
    (leads && rest.split(',').all(|group| digits(group) == 3)).then(|| text.replace(',', ""))
}

fn or_error<T>(value: Option<T>, text: &str, wanted: &'static str) -> Result<T, QuantityError> {
    value.ok_or_else(|| QuantityError {
        text: text.to_owned(),
        wanted,
    })
}

impl FromStr for Count {
    type Err = QuantityError;
    fn from_str(text: &str) -> Result<Self, QuantityError> {
        let count = scaled(text, &[COUNTS, &[("B", 1e9)]])
            .filter(|count| (count - count.round()).abs() <= count * f64::EPSILON)
            .map(|count| Self(count.round() as u64));
        or_error(
            count,
            text,
            "a whole number from 0 to 1e15; write it like 100k, 1.5M or 100_000",
        )
    }
}

impl FromStr for Rate {
    type Err = QuantityError;
    fn from_str(text: &str) -> Result<Self, QuantityError> {
        // Moving the point in the text keeps 0.07% and 0.0007 the very same number.
        let shifted = text
            .trim()
            .strip_suffix('%')
            .map(|percent| format!("{}e-2", percent.trim()));
        let rate = shifted.and_then(|shifted| scaled(&shifted, &[&[("", 1.0)]]));
        let rate = rate.or_else(|| scaled(text, &[&[("", 1.0), ("%", 0.01)]]));
        let rate = rate.filter(|&rate| rate <= 1.0).map(Self);
        or_error(
            rate,
            text,
            "a rate from 0 to 100%; write it like 1%, 0.01 or 1e-4",
        )
    }
}

impl FromStr for ByteSize {
    type Err = QuantityError;
    fn from_str(text: &str) -> Result<Self, QuantityError> {
        let size = scaled(text, &[DECIMAL_BYTES, BINARY_BYTES, COUNTS]);
        let size = size.map(|bytes| Self(bytes.round() as u64));
        or_error(
            size,
            text,
            "a size from 0 to 1PB; write it like 4096B, 120KiB or 64MB",
        )
    }
}

impl FromStr for Nanos {
    type Err = QuantityError;
    fn from_str(text: &str) -> Result<Self, QuantityError> {
        let time = scaled(text, &[TIMES, &[("us", 1e3), ("μs", 1e3)]]).map(Self);
        or_error(
            time,
            text,
            "a time from 0 to 1e6s with its unit; write it like 100us or 5ms",
        )
    }
}

/// A quantity in a file: a bare number, or text as on the command line.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "a number, or a quantity in quotes such as \"100k\" or \"1%\""
)]
enum Typed {
    Number(f64),
    Text(String),
}

macro_rules! read_from_files {
    ($($quantity:ty),*) => {$(
        impl TryFrom<Typed> for $quantity {
            type Error = QuantityError;
            fn try_from(typed: Typed) -> Result<Self, QuantityError> {
                match typed {
                    Typed::Number(number) => number.to_string().parse(),
                    Typed::Text(text) => text.parse(),
                }
            }
        }
    )*};
}
read_from_files!(Count, Rate, ByteSize, Nanos);

/// Three significant digits, without trailing zeros.
fn three_digits(value: f64) -> String {
    let rounded: f64 = format!("{value:.2e}").parse().unwrap_or(value);
    rounded.to_string()
}

/// The largest unit that leaves at least 1 of `value` after rounding.
pub(crate) fn unit_for(value: f64, units: &Units) -> (&'static str, f64) {
    let fitting = units.iter().rfind(|(_, scale)| value >= scale * 0.9995);
    *fitting.unwrap_or(&units[0])
}

fn in_units(value: f64, units: &Units, gap: &str) -> String {
    let (name, scale) = unit_for(value, units);
    format!("{}{gap}{name}", three_digits(value / scale))
}

impl Rate {
    /// The rate to three digits as a power of ten: `2.5e-4`.
    pub fn with_exponent(self) -> String {
        match format!("{:.2e}", self.0).parse::<f64>() {
            Ok(rounded) if rounded != 0.0 => format!("{rounded:e}"),
            _ => "0".into(),
        }
    }
}

impl Count {
    /// The count to three digits, for labels: `100k`, `1.5M`.
    pub fn short(self) -> String {
        in_units(self.0 as f64, COUNTS, "")
    }
}

impl Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut digits = self.0.to_string();
        for comma in (1..digits.len()).rev().skip(2).step_by(3) {
            digits.insert(comma, ',');
        }
        f.pad(&digits)
    }
}

impl Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == 0.0 || self.0 >= 1e-5 {
            f.pad(&format!("{}%", three_digits(self.0 * 100.0)))
        } else {
            f.pad(&self.with_exponent())
        }
    }
}

impl Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = if f.alternate() {
            BINARY_BYTES
        } else {
            DECIMAL_BYTES
        };
        f.pad(&in_units(self.0 as f64, units, " "))
    }
}

impl Display for Nanos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&in_units(self.0, TIMES, " "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_people_type() {
        for (text, count) in [
            ("100k", 100_000),
            ("4.1M", 4_100_000),
            ("1e9", 1_000_000_000),
        ] {
            assert_eq!(text.parse(), Ok(Count(count)));
        }
        assert_eq!("100_000".parse(), Ok(Count(100_000)));
        assert_eq!("1,300,000".parse(), Ok(Count(1_300_000)));
        assert_eq!("1,024 KiB".parse(), Ok(ByteSize(1 << 20)));
        for (text, rate) in [
            ("1%", 0.01),
            ("0.07 %", 0.0007),
            ("1e-4", 1e-4),
            ("1e1%", 0.1),
        ] {
            assert_eq!(text.parse(), Ok(Rate(rate)));
        }
        for (text, bytes) in [("4096B", 4096), ("120KiB", 122_880), ("64 mb", 64_000_000)] {
            assert_eq!(text.parse(), Ok(ByteSize(bytes)));
        }
        assert_eq!("100us".parse(), Ok(Nanos(1e5)));
        assert_eq!("5ms".parse(), Ok(Nanos(5e6)));
    }

    #[test]
    fn refuses_what_is_no_quantity() {
        for text in [
            "",
            "-1",
            "-0",
            "NaN",
            "inf",
            "1e400",
            "1,5",
            "0,001",
            "1,0000",
            "12 parsecs",
        ] {
            assert!(text.parse::<Count>().is_err(), "{text}");
            assert!(text.parse::<Rate>().is_err(), "{text}");
            assert!(text.parse::<ByteSize>().is_err(), "{text}");
            assert!(text.parse::<Nanos>().is_err(), "{text}");
        }
        assert!("1.5".parse::<Count>().is_err());
        assert!("101%".parse::<Rate>().is_err());
        assert!("5".parse::<Nanos>().is_err());
    }

    #[test]
    fn shows_three_digits() {
        assert_eq!(Count(1_234_567).to_string(), "1,234,567");
        assert_eq!(Count(999).to_string(), "999");
        assert_eq!(Count(999_999).short(), "1M");
        assert_eq!(Rate(0.008_904).to_string(), "0.89%");
        assert_eq!(Rate(2.1e-8).to_string(), "2.1e-8");
        assert_eq!(Rate(1e-10).to_string(), "1e-10");
        assert_eq!(ByteSize(119_912_000).to_string(), "120 MB");
        assert_eq!(format!("{:#}", ByteSize(122_880)), "120 KiB");
        assert_eq!(Nanos(1_500.0).to_string(), "1.5 µs");
    }
}
