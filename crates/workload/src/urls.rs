//! Seeded URLs with the lengths, schemes and hosts of real ones.

use crate::{KeyList, KeySource};
use fastrand::Rng;

const HOSTS: usize = 1 << 16;
/// Draws are tabulated, so that making a URL takes a few copies and no arithmetic on floats.
const DRAWS: usize = 1 << 16;
const PATH_TEXT: usize = 1 << 15;

/// A URL's path ends in its number, scrambled, as this many base-32 digits.
const ID_DIGITS: usize = 8;
const ID_BITS: u32 = 5 * ID_DIGITS as u32;

/// Quantiles of the length in bytes, after 159,055 distinct URLs from nine public lists. The short
/// end is set lower than theirs, since a host and a number leave no room under about 24 bytes.
const LENGTHS: [(f64, f64); 7] = [
    (0.0, 18.0),
    (0.1, 27.0),
    (0.5, 49.0),
    (0.7, 66.0),
    (0.9, 104.0),
    (0.99, 157.0),
    (1.0, 220.0),
];

const WORDS: &str = "about annual archive article blog book careers category city climate code \
    contact data design docs download energy event faq files food forum gallery garden guide \
    health help history home images index jobs learn library list local map market media music \
    news office open page people photo plan policy post press product project public report \
    research review school science search service shop sport story study support tag team topic \
    travel update user video water weather wiki world 2019 2023 2025 en de v2";
const SYLLABLES: &str = "ba be bo ca co da de do fa fi ga go ha ka ki la le li lo ma me mi mo na \
    ne no pa pe po ra re ri ro sa se so ta te ti to va vi za net lab hub";
const DOMAINS: [&str; 8] = ["com", "com", "com", "org", "net", "gov", "de", "io"];
const QUERIES: [&str; 4] = ["?page=2", "?lang=en", "?ref=home", "?sort=new"];

/// An endless list of distinct URLs. URL `i` depends only on the seed and `i`.
#[derive(Clone, Debug)]
pub struct Urls {
    salt: u64,
    /// Scheme and host, most popular first.
    origins: KeyList,
    host_draws: Vec<u16>,
    length_draws: Vec<u8>,
    /// Words and separators, from which paths are cut.
    path_text: Vec<u8>,
    word_starts: Vec<u16>,
}

impl Urls {
    /// How many members there are, and as many absent keys. Numbers beyond it repeat.
    pub const LIMIT: u64 = 1 << (ID_BITS - 1);

    /// The mean length of a URL in bytes.
    pub const MEAN_LENGTH: f64 = 60.0;

    /// The URLs of `seed`.
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (path_text, word_starts) = path_text(&mut rng);
        let quantiles = |draws: usize| (0..draws).map(move |at| (at as f64 + 0.5) / draws as f64);
        Self {
            salt: rng.u64(..),
            origins: origins(&mut rng),
            // Zipf's law: the host of rank r gets a share of the pages near 1/r.
            host_draws: quantiles(DRAWS)
                .map(|at| ((HOSTS as f64).powf(at) - 1.0) as u16)
                .collect(),
            length_draws: quantiles(1024).map(length_at).collect(),
            path_text,
            word_starts,
        }
    }

    fn append(&self, number: u64, out: &mut Vec<u8>) {
        let draw = Rng::with_seed(self.salt ^ number.wrapping_mul(0x9e37_79b9_7f4a_7c15)).u64(..);
        let field = |shift: u32, bits: u32| (draw >> shift) as usize & ((1 << bits) - 1);
        let origin = self.origins.get(self.host_draws[field(0, 16)].into());
        let query = if field(16, 5) == 0 {
            QUERIES[field(21, 2)]
        } else {
            ""
        };
        let length = usize::from(self.length_draws[field(23, 10)]);
        let words = length.saturating_sub(origin.len() + 1 + ID_DIGITS + query.len());
        let start = usize::from(self.word_starts[field(33, 12)]);

        out.extend_from_slice(origin);
        if words > 1 {
            out.push(b'/');
            out.extend_from_slice(&self.path_text[start..start + words - 1]);
        }
        out.push(b'/');
        out.extend_from_slice(&self.id(number));
        out.extend_from_slice(query.as_bytes());
    }

    /// Every step can be undone, so distinct numbers give distinct URLs.
    fn id(&self, number: u64) -> [u8; ID_DIGITS] {
        let mut id = number ^ self.salt;
        for odd in [0xd6e8_feb8_6659_fd93_u64, 0xbf58_476d_1ce4_e5b9] {
            id = id.wrapping_mul(odd) & ((1 << ID_BITS) - 1);
            id ^= id >> (ID_BITS / 2);
        }
        std::array::from_fn(|at| {
            b"abcdefghijkmnpqrstuvwxyz23456789"[(id >> (5 * at)) as usize & 31]
        })
    }
}

impl KeySource for Urls {
    fn member(&self, index: u64, out: &mut Vec<u8>) {
        self.append(2 * index, out);
    }

    fn absent(&self, index: u64, out: &mut Vec<u8>) {
        self.append(2 * index + 1, out);
    }

    fn mean_length(&self) -> f64 {
        Self::MEAN_LENGTH
    }
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a [u8] {
    // `u32`, because a draw of `usize` differs between 32-bit and 64-bit machines.
    choices[rng.u32(..choices.len() as u32) as usize].as_bytes()
}

fn origins(rng: &mut Rng) -> KeyList {
    let syllables: Vec<&str> = SYLLABLES.split(' ').collect();
    let mut origins = KeyList::default();
    for rank in 0..HOSTS {
        // By rank, not by chance: a few hosts hold so many pages that they would sway the shares.
        let scheme = if rank % 40 == 29 {
            "http://"
        } else {
            "https://"
        };
        let www = if matches!(rank % 7, 1 | 2 | 4) {
            "www."
        } else {
            ""
        };
        origins.push_with(|out| {
            out.extend([scheme, www].concat().bytes());
            let length = 1 + [4, 64, 4096].iter().filter(|&&from| rank >= from).count();
            (0..length).for_each(|_| out.extend(pick(rng, &syllables)));
            out.push(b'.');
            out.extend(pick(rng, &DOMAINS));
        });
    }
    origins
}

fn path_text(rng: &mut Rng) -> (Vec<u8>, Vec<u16>) {
    let words: Vec<&str> = WORDS.split(' ').collect();
    let (mut text, mut starts) = (Vec::new(), Vec::new());
    while text.len() < PATH_TEXT {
        starts.push(text.len() as u16);
        text.extend(pick(rng, &words));
        text.extend(pick(rng, &["/", "-", "-"]));
    }
    (text, starts)
}

fn length_at(quantile: f64) -> u8 {
    let after = LENGTHS.partition_point(|&(at, _)| at < quantile);
    let ((from, shorter), (to, longer)) = (LENGTHS[after - 1], LENGTHS[after]);
    (shorter + (longer - shorter) * (quantile - from) / (to - from)).round() as u8
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::{HashMap, HashSet};

    fn sample(seed: u64, make: fn(&Urls, u64, &mut Vec<u8>)) -> Vec<String> {
        let urls = Urls::new(seed);
        let url = |index| {
            let mut url = Vec::new();
            make(&urls, index, &mut url);
            String::from_utf8(url).unwrap()
        };
        (0..100_000).map(url).collect()
    }

    #[test]
    fn urls_are_distinct_and_repeatable() {
        let members = sample(1, Urls::member);
        let all: HashSet<String> = [members.clone(), sample(1, Urls::absent)]
            .concat()
            .into_iter()
            .collect();
        assert_eq!(all.len(), 200_000);
        assert_eq!(members, sample(1, Urls::member));
        assert_ne!(members, sample(2, Urls::member));
    }

    #[test]
    fn urls_have_the_shape_of_real_ones() {
        let urls = sample(7, Urls::member);
        let share = |part: &str| urls.iter().filter(|url| url.contains(part)).count() as f64 / 1e5;
        for (part, real) in [("https://", 0.98), ("//www.", 0.43), ("?", 0.03)] {
            assert!(
                (share(part) - real).abs() < 0.015,
                "{part}: {}",
                share(part)
            );
        }

        let mut lengths: Vec<usize> = urls.iter().map(String::len).collect();
        lengths.sort_unstable();
        for (percentile, real) in [(1, 22), (10, 30), (50, 49), (90, 104), (99, 157)] {
            let length = lengths[percentile * 1000];
            assert!(length.abs_diff(real) <= 3, "p{percentile}: {length}");
        }
        let mean = lengths.iter().sum::<usize>() as f64 / 1e5;
        assert!((mean - Urls::MEAN_LENGTH).abs() < 1.0, "{mean}");

        let mut pages: HashMap<&str, u32> = HashMap::new();
        urls.iter()
            .for_each(|url| *pages.entry(url.split('/').nth(2).unwrap()).or_default() += 1);
        let mut pages: Vec<u32> = pages.into_values().collect();
        pages.sort_unstable();
        assert!(pages.len() > 10_000);
        assert!(pages.iter().rev().take(300).sum::<u32>() > 50_000);
    }
}
