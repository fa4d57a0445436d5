//! Keys as contenders get them: hashed once, with their bytes at hand for those that need them.

use filterlab_filters::{KeyHash, Seed};
use filterlab_workload::{KeyList, KeySource};
use rayon::prelude::*;
use std::ops::Range;

/// One key.
#[derive(Clone, Copy, Debug)]
pub struct Key<'a> {
    /// Its hash, the same for every contender.
    pub hash: KeyHash,
    /// Its bytes, if the contender [needs them](crate::Subject::NEEDS_BYTES).
    pub bytes: &'a [u8],
}

/// Hashed keys, with or without their bytes.
#[derive(Clone, Debug, Default)]
pub struct KeySet {
    hashes: Vec<KeyHash>,
    bytes: KeyList,
}

impl KeySet {
    /// The members of `source` with these numbers.
    pub fn members(
        source: &dyn KeySource,
        seed: Seed,
        numbers: Range<u64>,
        with_bytes: bool,
    ) -> Self {
        Self::generate(seed, numbers, with_bytes, |number, out| {
            source.member(number, out)
        })
    }

    /// The absent keys of `source` with these numbers.
    pub fn absent(
        source: &dyn KeySource,
        seed: Seed,
        numbers: Range<u64>,
        with_bytes: bool,
    ) -> Self {
        Self::generate(seed, numbers, with_bytes, |number, out| {
            source.absent(number, out)
        })
    }

    /// The keys that `append` gives for these numbers.
    pub fn generate(
        seed: Seed,
        numbers: Range<u64>,
        with_bytes: bool,
        append: impl Fn(u64, &mut Vec<u8>) + Sync,
    ) -> Self {
        if with_bytes {
            let mut bytes = KeyList::default();
            numbers.for_each(|number| bytes.push_with(|out| append(number, out)));
            return Self {
                hashes: bytes.iter().map(|key| seed.hash(key)).collect(),
                bytes,
            };
        }
        let hash = |key: &mut Vec<u8>, at: usize| {
            key.clear();
            append(numbers.start + at as u64, key);
            seed.hash(key)
        };
        let all = (0..(numbers.end - numbers.start) as usize)
            .into_par_iter()
            .with_min_len(1 << 14);
        Self {
            hashes: all.map_init(Vec::new, hash).collect(),
            bytes: KeyList::default(),
        }
    }

    /// The memory that so many keys take. A list of bytes grows by doubling, but the system backs
    /// only the part that is written.
    pub(crate) fn memory(keys: u64, with_bytes: bool, mean_length: f64) -> u64 {
        8 * keys
            + if with_bytes {
                (keys as f64 * (mean_length + 8.0)) as u64
            } else {
                0
            }
    }

    /// All of them.
    pub fn keys(&self) -> Keys<'_> {
        Keys {
            hashes: &self.hashes,
            bytes: &self.bytes,
            first: 0,
        }
    }
}

/// Consecutive keys of a [`KeySet`].
#[derive(Clone, Copy, Debug)]
pub struct Keys<'a> {
    hashes: &'a [KeyHash],
    bytes: &'a KeyList,
    first: usize,
}

impl<'a> Keys<'a> {
    /// How many there are.
    #[inline]
    pub fn len(self) -> usize {
        self.hashes.len()
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.hashes.is_empty()
    }

    /// Their hashes.
    #[inline]
    pub fn hashes(self) -> &'a [KeyHash] {
        self.hashes
    }

    /// Their hashes as the numbers that other crates take.
    #[inline]
    pub fn numbers(self) -> &'a [u64] {
        bytemuck::cast_slice(self.hashes)
    }

    /// The keys in order, with or without their bytes.
    #[inline]
    pub fn iter(self, with_bytes: bool) -> impl ExactSizeIterator<Item = Key<'a>> {
        let bytes = move |at: usize| {
            if with_bytes {
                self.bytes.get(self.first + at)
            } else {
                &[]
            }
        };
        self.hashes.iter().enumerate().map(move |(at, &hash)| Key {
            hash,
            bytes: bytes(at),
        })
    }

    /// Those in `range`.
    #[inline]
    pub fn slice(self, range: Range<usize>) -> Self {
        Self {
            first: self.first + range.start,
            hashes: &self.hashes[range],
            bytes: self.bytes,
        }
    }

    /// The first `count`, and the rest.
    pub fn split_at(self, count: usize) -> (Self, Self) {
        (self.slice(0..count), self.slice(count..self.len()))
    }

    /// Consecutive parts of at most `len`.
    #[inline]
    pub fn chunks(self, len: usize) -> impl Iterator<Item = Self> {
        (0..self.len())
            .step_by(len)
            .map(move |start| self.slice(start..self.len().min(start + len)))
    }

    /// The `index`th of `parts` nearly equal parts.
    pub fn part(self, index: usize, parts: usize) -> Self {
        self.slice(self.len() * index / parts..self.len() * (index + 1) / parts)
    }

    /// Reads them, so that no contender waits for them more than another.
    pub(crate) fn touch(self, with_bytes: bool) {
        let sum = |key: Key| key.hash.0 ^ u64::from(key.bytes.last().copied().unwrap_or(0));
        std::hint::black_box(self.iter(with_bytes).map(sum).fold(0, u64::wrapping_add));
    }

    /// The same keys' bytes with other hashes.
    #[inline]
    pub(crate) fn with_hashes<'b>(self, hashes: &'b [KeyHash]) -> Keys<'b>
    where
        'a: 'b,
    {
        Keys { hashes, ..self }
    }
}
