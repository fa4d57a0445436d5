//! The timed loops. Each is written once and compiled for each contender, so that no call inside
//! it is virtual. Each returns a count, for the caller to check outside the clock.

use crate::{Key, Keys, Subject};
use filterlab_filters::Seed;
use filterlab_workload::scenario::{Action, Step};

/// Keys in one batch call: their hashes and answers stay in the first-level cache.
const BATCH: usize = 2048;

/// A built contender: one filter or, in a scenario, several alike. All calls but `bytes` and
/// `replay` go to the first.
pub trait Instance: Send + Sync {
    /// The heap bytes that it holds, by its own account.
    fn bytes(&self) -> u64;

    /// Looks the keys up one by one, and counts the matches.
    fn find_each(&self, keys: Keys) -> usize;

    /// Looks the keys up in batches, and counts the matches.
    fn find_batched(&self, keys: Keys) -> usize;

    /// [`find_each`](Self::find_each), hashing the keys' bytes first.
    fn hash_and_find_each(&self, seed: Seed, keys: Keys) -> usize;

    /// [`find_batched`](Self::find_batched), hashing the keys' bytes first.
    fn hash_and_find_batched(&self, seed: Seed, keys: Keys) -> usize;

    /// Inserts the keys one by one up to the first that is refused, and counts those accepted.
    fn insert_each(&mut self, keys: Keys) -> usize;

    /// [`insert_each`](Self::insert_each) by the contender's batch call.
    fn insert_batched(&mut self, keys: Keys) -> usize;

    /// Removes the keys one by one, and counts those found.
    fn remove_each(&mut self, keys: Keys) -> usize;

    /// Takes each step with its key.
    fn replay(&mut self, steps: &[Step], keys: Keys) -> Tally;
}

/// What came of some steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Yes from a filter that does not hold the key.
    pub false_positives: u64,
    /// No from a filter that does.
    pub false_negatives: u64,
    /// Inserts refused.
    pub refused: u64,
}

pub(crate) struct Shelf<S>(pub Vec<S>);

/// Counts the matches that `answer` finds, a batch at a time.
#[inline]
pub(crate) fn count_batched(keys: Keys, answer: impl Fn(Keys, &mut [bool])) -> usize {
    let mut answers = [false; BATCH];
    // Summed as bytes, which the compiler does many at a time.
    let count =
        |answers: &[bool]| usize::from(answers.iter().map(|&yes| u8::from(yes)).sum::<u8>());
    let of_batch = |batch: Keys| {
        answer(batch, &mut answers[..batch.len()]);
        answers[..batch.len()].chunks(128).map(count).sum::<usize>()
    };
    keys.chunks(BATCH).map(of_batch).sum()
}

impl<S: Subject> Instance for Shelf<S> {
    fn bytes(&self) -> u64 {
        self.0.iter().map(S::bytes).sum()
    }

    fn find_each(&self, keys: Keys) -> usize {
        #[inline(never)]
        fn count<S: Subject>(filter: &S, keys: Keys) -> usize {
            keys.iter(S::NEEDS_BYTES)
                .filter(|&key| filter.contains(key))
                .count()
        }
        // As an argument, the filter is known not to change, as in a user's own function.
        count(&self.0[0], keys)
    }

    fn find_batched(&self, keys: Keys) -> usize {
        count_batched(keys, |batch, answers| {
            self.0[0].contains_batch(batch, answers)
        })
    }

    fn hash_and_find_each(&self, seed: Seed, keys: Keys) -> usize {
        let filter = &self.0[0];
        keys.iter(true)
            .filter(|&key| {
                filter.contains(Key {
                    hash: seed.hash(key.bytes),
                    ..key
                })
            })
            .count()
    }

    fn hash_and_find_batched(&self, seed: Seed, keys: Keys) -> usize {
        let mut hashes = Vec::with_capacity(BATCH);
        let find = |batch: Keys| {
            hashes.clear();
            hashes.extend(batch.iter(true).map(|key| seed.hash(key.bytes)));
            self.find_batched(batch.with_hashes(&hashes))
        };
        keys.chunks(BATCH).map(find).sum()
    }

    fn insert_each(&mut self, keys: Keys) -> usize {
        let filter = &mut self.0[0];
        keys.iter(S::NEEDS_BYTES)
            .take_while(|&key| filter.insert(key))
            .count()
    }

    fn insert_batched(&mut self, keys: Keys) -> usize {
        self.0[0].insert_batch(keys)
    }

    fn remove_each(&mut self, keys: Keys) -> usize {
        let filter = &mut self.0[0];
        keys.iter(S::NEEDS_BYTES)
            .filter(|&key| filter.remove(key))
            .count()
    }

    fn replay(&mut self, steps: &[Step], keys: Keys) -> Tally {
        let (filters, mut tally) = (&mut self.0[..], Tally::default());
        for (step, key) in steps.iter().zip(keys.iter(S::NEEDS_BYTES)) {
            let filter = &mut filters[step.filter as usize];
            let found = match step.action {
                Action::Lookup => filter.contains(key),
                Action::Remove => filter.remove(key),
                Action::Insert => {
                    tally.refused += u64::from(!filter.insert(key));
                    continue;
                }
                Action::CheckThenInsert => {
                    let found = filter.contains(key);
                    tally.refused += u64::from(!found && !filter.insert(key));
                    found
                }
                Action::Scan => {
                    let (before, rest) = filters.split_at(step.filter as usize);
                    let count = |filters: &[S]| {
                        filters.iter().filter(|filter| filter.contains(key)).count() as u64
                    };
                    tally.false_positives += count(before) + count(&rest[1..]);
                    rest[0].contains(key)
                }
            };
            tally.false_positives += u64::from(found & !step.held);
            tally.false_negatives += u64::from(!found & step.held);
        }
        tally
    }
}
