//! From keys to hashes, for the batch calls.

use crate::{Full, Key, KeyHash, Seed};
use alloc::vec::Vec;
use core::convert::Infallible;

/// Keys hashed at a time by the batch calls: the hashes stay in the first-level cache.
const HASHED_AT_ONCE: usize = 2048;

/// The hashes of a stream of keys, some at a time.
pub(crate) struct Hashing<I>(I);

impl Hashing<()> {
    #[inline]
    pub fn new<Form>(
        seed: Seed,
        keys: impl IntoIterator<Item: Key<Form>>,
    ) -> Hashing<impl Iterator<Item = KeyHash>> {
        Hashing(keys.into_iter().map(move |key| seed.hash(key)))
    }
}

impl<I: Iterator<Item = KeyHash>> Hashing<I> {
    /// Gives `take` each group of hashes, and the number before it.
    #[inline]
    fn try_for_each<E>(
        mut self,
        mut take: impl FnMut(&[KeyHash], usize) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut hashes, mut done) = (Vec::new(), 0);
        loop {
            hashes.clear();
            hashes.extend(self.0.by_ref().take(HASHED_AT_ONCE));
            take(&hashes, done)?;
            if hashes.len() < HASHED_AT_ONCE {
                return Ok(());
            }
            done += hashes.len();
        }
    }

    /// What `answer` sets for each key.
    #[inline]
    pub fn answers(self, mut answer: impl FnMut(&[KeyHash], &mut [bool])) -> Vec<bool> {
        let mut answers = Vec::with_capacity(self.0.size_hint().0);
        self.count(|hashes| {
            let done = answers.len();
            answers.resize(done + hashes.len(), false);
            answer(hashes, &mut answers[done..]);
            0
        });
        answers
    }

    /// The sum of what `count` gives.
    #[inline]
    pub fn count(self, mut count: impl FnMut(&[KeyHash]) -> usize) -> usize {
        let mut total = 0;
        let Ok(()) = self.try_for_each(|hashes, _| {
            total += count(hashes);
            Ok::<(), Infallible>(())
        });
        total
    }

    /// Stops where `insert` refuses a key.
    #[inline]
    pub fn insert(
        self,
        mut insert: impl FnMut(&[KeyHash]) -> Result<(), Full>,
    ) -> Result<(), Full> {
        self.try_for_each(|hashes, done| {
            insert(hashes).map_err(|full| Full {
                accepted: done + full.accepted,
            })
        })
    }
}
