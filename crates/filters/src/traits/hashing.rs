//! From keys to hashes, for the batch calls.

use crate::{KeyHash, Seed};

/// Keys hashed at a time by the batch calls: the hashes stay in the first-level cache.
const HASHED_AT_ONCE: usize = 2048;

/// Hashes a stream of keys a stretch at a time.
pub(super) struct Hashing<I> {
    seed: Seed,
    keys: std::iter::Fuse<I>,
    hashes: Vec<KeyHash>,
}

impl<I: Iterator<Item: AsRef<[u8]>>> Hashing<I> {
    pub fn new(seed: Seed, keys: impl IntoIterator<IntoIter = I>) -> Self {
        Self {
            seed,
            keys: keys.into_iter().fuse(),
            hashes: Vec::new(),
        }
    }

    pub fn fewest_left(&self) -> usize {
        self.keys.size_hint().0
    }

    #[inline]
    pub fn next_hashes(&mut self) -> Option<&[KeyHash]> {
        let seed = self.seed;
        self.hashes.clear();
        self.hashes.extend(
            self.keys
                .by_ref()
                .take(HASHED_AT_ONCE)
                .map(|key| seed.hash(key)),
        );
        (!self.hashes.is_empty()).then_some(&self.hashes)
    }
}
