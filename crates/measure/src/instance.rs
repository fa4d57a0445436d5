//! The timed loops. Each is written once and compiled for each contender, so that no call inside
//! it is virtual. Each returns a count, for the caller to check outside the clock.

use crate::fence::fence;
use crate::{Key, Keys, Subject};
use filterlab_filters::Seed;
use filterlab_workload::scenario::{Action, Step};
use rayon::prelude::*;
use std::sync::{Mutex, PoisonError};

/// Keys in one batch call: their hashes and answers stay in the first-level cache.
const BATCH: usize = 2048;
/// Fewer keys are not worth waking another thread for.
const KEYS_FOR_A_CORE: usize = 1 << 18;

/// How lookups follow each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    /// Each ends before the next begins.
    Alone,
    /// In a loop, where the processor overlaps them.
    Loop,
    /// By the contender's batch call.
    Batch,
}

/// A way to look keys up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lookup {
    /// How one follows another.
    pub call: Call,
    /// Whether each key's bytes are hashed first.
    pub from_bytes: bool,
}

/// Which of several filters a key is looked up in. Only the first takes batches.
#[derive(Clone, Copy, Debug)]
pub enum Route<'a> {
    /// All keys in this one.
    To(usize),
    /// Each key in its own.
    Each(&'a [u32]),
    /// Each key in all of them.
    All,
}

/// What threads call to check and insert their keys. It counts the keys that were not refused.
pub(crate) type FirstSight<'a> = dyn Fn(Keys) -> usize + Sync + 'a;

/// A built contender: one filter or, in a scenario, several alike. Changes go to the first.
pub trait Instance: Send + Sync {
    /// The heap bytes that it holds, by its own account.
    fn bytes(&self) -> u64;

    /// Looks the keys up, and counts the matches.
    fn find(&self, lookup: Lookup, route: Route, keys: Keys) -> usize;

    /// Inserts the keys up to the first that is refused, and counts those accepted.
    fn insert(&mut self, batch: bool, keys: Keys) -> usize;

    /// Removes the keys one by one, and counts those found.
    fn remove(&mut self, keys: Keys) -> usize;

    /// Replaces the `old` keys with the `new` ones, `batch` at a time. Counts the keys that were
    /// found, and those that were accepted.
    fn churn(&mut self, batch: usize, old: Keys, new: Keys) -> (usize, usize);

    /// Lends `work` a call that several threads can make at once.
    fn share(&mut self, batch: bool, work: &mut dyn FnMut(&FirstSight));

    /// Takes each step with its key.
    fn replay(&mut self, steps: &[Step], keys: Keys) -> Tally;
}

impl dyn Instance + '_ {
    /// Counts the matches of hashed keys in the first filter.
    pub fn count(&self, call: Call, keys: Keys) -> usize {
        self.find(Lookup::hashed(call), Route::To(0), keys)
    }

    /// Counts the matches of hashed keys in filter `at`, for a check that no clock times. Checks of
    /// every key would take a fifth of a large run on one core.
    pub(crate) fn count_on_all_cores(&self, call: Call, at: usize, keys: Keys) -> usize {
        let parts = Vec::from_iter(keys.chunks(KEYS_FOR_A_CORE));
        let count = |part: Keys| self.find(Lookup::hashed(call), Route::To(at), part);
        parts.into_par_iter().map(count).sum()
    }
}

impl Lookup {
    /// The lookup of keys that are hashed already.
    pub const fn hashed(call: Call) -> Self {
        Self {
            call,
            from_bytes: false,
        }
    }

    /// The lookup of keys' bytes.
    pub const fn of_bytes(call: Call) -> Self {
        Self {
            call,
            from_bytes: true,
        }
    }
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

pub(crate) struct FilterSet<S> {
    pub filters: Vec<S>,
    pub seed: Seed,
}

/// Counts the matches that `answer` finds, a batch at a time.
fn count_batched(keys: Keys, seed: Option<Seed>, answer: &dyn Fn(Keys, &mut [bool])) -> usize {
    let (mut answers, mut hashes) = ([false; BATCH], Vec::new());
    // Summed as bytes, which the compiler does many at a time.
    let count =
        |answers: &[bool]| usize::from(answers.iter().map(|&yes| u8::from(yes)).sum::<u8>());
    let of_batch = |batch: Keys| {
        let answers = &mut answers[..batch.len()];
        if let Some(seed) = seed {
            hashes.clear();
            hashes.extend(batch.iter(true).map(|key| seed.hash(key.bytes)));
            answer(batch.with_hashes(&hashes), answers);
        } else {
            answer(batch, answers);
        }
        answers.chunks(128).map(count).sum::<usize>()
    };
    keys.chunks(BATCH).map(of_batch).sum()
}

#[inline(always)]
fn rehashed(seed: Seed, key: Key) -> Key {
    Key {
        hash: seed.hash(key.bytes),
        ..key
    }
}

/// As an argument, the filter is known not to change, as in a user's own function.
#[inline(never)]
fn count_hashed<S: Subject>(filter: &S, keys: Keys) -> usize {
    keys.iter(S::NEEDS_BYTES)
        .filter(|&key| filter.contains(key))
        .count()
}

#[inline(never)]
fn count_bytes<S: Subject>(filter: &S, seed: Seed, keys: Keys) -> usize {
    keys.iter(true)
        .filter(|&key| filter.contains(rehashed(seed, key)))
        .count()
}

impl<S: Subject> Instance for FilterSet<S> {
    fn bytes(&self) -> u64 {
        self.filters.iter().map(S::bytes).sum()
    }

    fn find(&self, Lookup { call, from_bytes }: Lookup, route: Route, keys: Keys) -> usize {
        let (filters, seed) = (&self.filters[..], self.seed);
        match (call, route) {
            (Call::Loop, Route::To(at)) if from_bytes => {
                return count_bytes(&filters[at], seed, keys);
            }
            (Call::Loop, Route::To(at)) => return count_hashed(&filters[at], keys),
            (Call::Batch, Route::To(at)) => {
                let answer =
                    |batch: Keys, answers: &mut [bool]| filters[at].contains_batch(batch, answers);
                return count_batched(keys, from_bytes.then_some(seed), &answer);
            }
            _ => {}
        }
        let mut found = 0;
        for (at, key) in keys.iter(from_bytes || S::NEEDS_BYTES).enumerate() {
            let asked = match route {
                Route::To(one) => &filters[one..=one],
                Route::Each(all) => std::slice::from_ref(&filters[all[at] as usize]),
                Route::All => filters,
            };
            if call == Call::Alone {
                fence();
            }
            let key = if from_bytes { rehashed(seed, key) } else { key };
            for filter in asked {
                found += usize::from(filter.contains(key));
            }
        }
        found
    }

    fn insert(&mut self, batch: bool, keys: Keys) -> usize {
        let filter = &mut self.filters[0];
        match batch {
            true => filter.insert_batch(keys),
            false => keys
                .iter(S::NEEDS_BYTES)
                .take_while(|&key| filter.insert(key))
                .count(),
        }
    }

    fn remove(&mut self, keys: Keys) -> usize {
        let filter = &mut self.filters[0];
        keys.iter(S::NEEDS_BYTES)
            .filter(|&key| filter.remove(key))
            .count()
    }

    fn churn(&mut self, batch: usize, old: Keys, new: Keys) -> (usize, usize) {
        let (filter, mut found, mut accepted) = (&mut self.filters[0], 0, 0);
        if batch == 1 {
            for (old, new) in old.iter(S::NEEDS_BYTES).zip(new.iter(S::NEEDS_BYTES)) {
                found += usize::from(filter.remove(old));
                accepted += usize::from(filter.insert(new));
            }
        } else {
            for (old, new) in old.chunks(batch).zip(new.chunks(batch)) {
                found += filter.remove_batch(old);
                accepted += filter.insert_batch(new);
            }
        }
        (found, accepted)
    }

    fn share(&mut self, batch: bool, work: &mut dyn FnMut(&FirstSight)) {
        if let Some(first_sight) = S::SHARED {
            let filter = &self.filters[0];
            return work(&|keys| {
                std::hint::black_box(first_sight(filter, batch, keys));
                keys.len()
            });
        }
        let filter = Mutex::new(&mut self.filters[0]);
        let lock = || filter.lock().unwrap_or_else(PoisonError::into_inner);
        let of_batch = |keys: Keys| {
            let mut filter = lock();
            filter.contains_batch(keys, &mut [false; BATCH][..keys.len()]);
            filter.insert_batch(keys)
        };
        let of_key = |&key: &Key| {
            let mut filter = lock();
            filter.contains(key) || filter.insert(key)
        };
        work(&|keys| match batch {
            true => keys.chunks(BATCH).map(of_batch).sum(),
            false => keys.iter(S::NEEDS_BYTES).filter(of_key).count(),
        });
    }

    fn replay(&mut self, steps: &[Step], keys: Keys) -> Tally {
        let (filters, mut tally) = (&mut self.filters[..], Tally::default());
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
