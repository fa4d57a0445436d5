//! Timed operations and their rounds.

use serde::{Deserialize, Serialize};

/// What was timed. Keys are already hashed, unless it says otherwise. In a mix of members and
/// absent keys, half are members, or the share that the run's scenario gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    /// One lookup of a mix, from the key's bytes, that ends before the next begins.
    Alone,
    /// As `Alone`, without the hashing.
    AloneHashed,
    /// As `Mixed`, from the keys' bytes.
    UrlMixed,
    /// As `BatchMixed`, from the keys' bytes.
    BatchUrlMixed,
    /// As `UrlMixed`, with the crate's own hasher as its README shows. It is no part of the
    /// same-hash comparison.
    ReadmeUrlMixed,
    /// A loop of single lookups of a mix, which the processor overlaps.
    Mixed,
    /// The same, of members.
    Hit,
    /// The same, of absent keys.
    Miss,
    /// Batch lookups of a mix.
    BatchMixed,
    /// Batch lookups of members.
    BatchHit,
    /// Batch lookups of absent keys.
    BatchMiss,
    /// All keys the contender's best way, with allocation and any deduplication that it needs.
    Build,
    /// Single inserts, over the whole fill.
    Insert,
    /// Single inserts of the last 5% of the keys, where a nearly full table is slowest.
    InsertLast,
    /// Batch inserts, over the whole fill.
    BatchInsert,
    /// Single removals from a full filter.
    Remove,
    /// A removal and an insert in a full filter that has been turning over.
    Churn,
    /// As `Churn`, in batches.
    BatchChurn,
    /// Checking a new key and inserting it, from several threads: behind a lock, unless the
    /// contender can be shared.
    FirstSight,
    /// As `FirstSight`, in batches.
    BatchFirstSight,
}

/// Nanoseconds per operation over several rounds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// The middle round.
    pub median: f64,
    /// The fastest round, without the fastest seventh.
    pub low: f64,
    /// The slowest round, without the slowest seventh.
    pub high: f64,
    /// Every round, in order. Format 1 did not keep them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rounds: Vec<f64>,
    /// Times of one operation with the same group were taken in turns, round by round.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub group: u64,
}

impl Timing {
    /// Summarises the rounds, if there are any.
    pub fn of(rounds: Vec<f64>, group: u64) -> Option<Self> {
        let mut sorted = rounds.clone();
        sorted.sort_by(f64::total_cmp);
        let trim = sorted.len() / 7;
        let (low, high) = (*sorted.get(trim)?, sorted[sorted.len() - 1 - trim]);
        Some(Self {
            median: median(&sorted),
            low,
            high,
            rounds,
            group,
        })
    }

    /// A time that is known exactly.
    pub fn exactly(ns: f64) -> Self {
        Self {
            median: ns,
            low: ns,
            high: ns,
            ..Self::default()
        }
    }

    /// The same with every time changed by a rising function.
    pub fn map(&self, change: impl Fn(f64) -> f64) -> Self {
        Self {
            median: change(self.median),
            low: change(self.low),
            high: change(self.high),
            rounds: self.rounds.iter().map(|&ns| change(ns)).collect(),
            group: self.group,
        }
    }

    /// This time plus `weight` times another, round by round. The other's rounds start over if
    /// it has fewer.
    pub fn plus(&self, weight: f64, other: &Self) -> Self {
        let others = other
            .rounds
            .iter()
            .cycle()
            .chain(std::iter::repeat(&other.median));
        Self {
            median: self.median + weight * other.median,
            low: self.low + weight * other.low,
            high: self.high + weight * other.high,
            rounds: self
                .rounds
                .iter()
                .zip(others)
                .map(|(own, other)| own + weight * other)
                .collect(),
            group: self.group,
        }
    }

    pub(crate) fn is_possible(&self) -> bool {
        [0.0, self.low, self.median, self.high].is_sorted()
            && self.rounds.iter().all(|&ns| ns >= 0.0)
    }
}

pub(crate) fn median(sorted: &[f64]) -> f64 {
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interrupted_round_does_not_widen_the_spread() {
        assert_eq!(Timing::of(Vec::new(), 0), None);
        let ends = |rounds: &[f64]| Timing::of(rounds.into(), 0).map(|t| [t.low, t.median, t.high]);
        assert_eq!(ends(&[4.0, 2.0]), Some([2.0, 3.0, 4.0]));
        assert_eq!(
            ends(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 700.0]),
            Some([2.0, 4.0, 6.0])
        );
    }
}
