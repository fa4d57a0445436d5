//! Timed operations, and when two times differ by more than noise.

use serde::{Deserialize, Serialize};

/// Medians closer than this ratio are a tie, however tight their spreads: a whole run can drift
/// by that much without its rounds showing it.
pub const CLEAR_MARGIN: f64 = 1.15;

/// What was timed. Keys are already hashed, unless the name says `url`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    /// All keys the contender's best way, with allocation and any deduplication that it needs.
    Build,
    /// Single inserts, over the whole fill.
    Insert,
    /// Single inserts of the last 5% of the keys, where a nearly full table is slowest.
    InsertLast,
    /// Single removals from a full filter.
    Remove,
    /// Single lookups of members.
    Hit,
    /// Single lookups of absent keys.
    Miss,
    /// Single lookups, half of them members, in an unpredictable order.
    Mixed,
    /// Batch lookups of members.
    BatchHit,
    /// Batch lookups of absent keys.
    BatchMiss,
    /// Batch lookups, half of them members.
    BatchMixed,
    /// As `Mixed`, from the keys' bytes, hashing included.
    UrlMixed,
    /// As `BatchMixed`, from the keys' bytes, hashing included.
    BatchUrlMixed,
    /// As `UrlMixed`, with the crate's own hasher as its README shows. It is no part of the
    /// same-hash comparison.
    ReadmeUrlMixed,
}

/// Nanoseconds per operation over several rounds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// The middle round.
    pub median: f64,
    /// The fastest round; of seven or more, the second fastest.
    pub low: f64,
    /// The slowest round; of seven or more, the second slowest.
    pub high: f64,
}

impl Timing {
    /// Summarises the rounds, if there are any.
    pub fn of(rounds: &[f64]) -> Option<Self> {
        let mut sorted = rounds.to_vec();
        sorted.sort_by(f64::total_cmp);
        let last = sorted.len().checked_sub(1)?;
        // One interrupted round should not widen the spread of many.
        let trim = usize::from(sorted.len() >= 7);
        Some(Self {
            median: sorted[last / 2].midpoint(sorted[last.div_ceil(2)]),
            low: sorted[trim],
            high: sorted[last - trim],
        })
    }

    /// Whether this is faster than `other` by more than noise. Otherwise the two are a tie.
    ///
    /// The medians must be [`CLEAR_MARGIN`] apart, times each one's `high / low`: what wavers
    /// between the rounds of one run wavers as much again between runs.
    pub fn clearly_beats(self, other: Self) -> bool {
        let wavering = self.high / self.low * other.high / other.low;
        self.median * CLEAR_MARGIN * wavering < other.median
    }

    pub(crate) fn is_ordered(self) -> bool {
        [0.0, self.low, self.median, self.high].is_sorted()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timing(rounds: &[f64]) -> Timing {
        Timing::of(rounds).unwrap()
    }

    #[test]
    fn summarises_rounds() {
        assert_eq!(Timing::of(&[]), None);
        assert_eq!(
            timing(&[4.0, 2.0]),
            Timing {
                median: 3.0,
                low: 2.0,
                high: 4.0
            }
        );
        let interrupted = timing(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 700.0]);
        assert_eq!(
            interrupted,
            Timing {
                median: 4.0,
                low: 2.0,
                high: 6.0
            }
        );
    }

    #[test]
    fn close_or_overlapping_times_tie() {
        assert!(timing(&[10.0, 11.0]).clearly_beats(timing(&[20.0, 21.0])));
        assert!(!timing(&[10.0, 15.0]).clearly_beats(timing(&[20.0])));
        assert!(!timing(&[10.0]).clearly_beats(timing(&[11.0])));
        assert!(!timing(&[10.0, 10.0, 30.0]).clearly_beats(timing(&[20.0])));
    }
}
