//! The hashes of the keys that a filter is built from.

use super::input;
use anyhow::Context;
use cardinality_estimator::CardinalityEstimator;
use filterlab_filters::{KeyHash, Seed, distinct};
use filterlab_records::Count;
use filterlab_workload::keyfile::Options;
use std::path::Path;

/// So few hashes are worth neither a sort for their repeats nor a second thread.
pub const FEW: usize = 1 << 20;

/// Key files, and how to read and hash them.
pub struct Keys<'a> {
    pub files: Vec<&'a Path>,
    pub options: Options,
    pub seed: Seed,
}

impl Keys<'_> {
    /// Gives `take` the hash of every key, some at a time.
    pub fn for_each(
        &self,
        mut take: impl FnMut(&[KeyHash]) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut hashes = Vec::new();
        for path in &self.files {
            input::stream(path, input::open(path, self.options.clone())?, |batch| {
                hashes.clear();
                hashes.extend(batch.keys().map(|key| self.seed.hash(key)));
                take(&hashes)
            })?;
        }
        Ok(())
    }

    /// The hash of every key. Repeats are dropped whenever they pile up, so memory follows the
    /// number of distinct keys.
    pub fn collect(&self) -> anyhow::Result<Vec<KeyHash>> {
        let (mut all, mut tally) = (Vec::new(), Tally::for_at_least(FEW as u64));
        let mut next_look = FEW;
        self.for_each(|hashes| {
            all.try_reserve(hashes.len()).with_context(|| {
                let count = Count(all.len() as u64);
                format!("memory ran out after {count} keys; with --keys N, a bloom filter needs only its own")
            })?;
            all.extend_from_slice(hashes);
            tally.add(hashes);
            if all.len() >= next_look {
                if all.len() as u64 > tally.estimate() / 4 * 5 {
                    distinct(&mut all);
                }
                next_look = all.len() + FEW.max(all.len() / 8);
            }
            Ok(())
        })?;
        all.shrink_to_fit();
        Ok(all)
    }
}

/// An approximate count of distinct hashes: a HyperLogLog of a sample of them.
///
/// The estimator keeps a running sum in an `f32`, which drifts once it has seen many millions.
pub struct Tally {
    sample: CardinalityEstimator<u64>,
    /// One hash in two to the power of this is in the sample.
    shift: u32,
}

impl Tally {
    /// A tally that is within a few percent from `keys` up.
    pub fn for_at_least(keys: u64) -> Self {
        Self {
            sample: CardinalityEstimator::new(),
            shift: (keys >> 14).max(1).ilog2(),
        }
    }

    pub fn add(&mut self, hashes: &[KeyHash]) {
        let sampled = hashes
            .iter()
            .filter(|hash| hash.0.trailing_zeros() >= self.shift);
        sampled.for_each(|hash| self.sample.insert(&hash.0));
    }

    pub fn estimate(&self) -> u64 {
        (self.sample.estimate() as u64) << self.shift
    }
}
