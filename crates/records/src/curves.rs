//! Series that go with the rows: sizes from the models, filling, and the memory system's limit.

use crate::Timing;
use serde::{Deserialize, Serialize};

/// One contender's planned size over a range of demands. Unreachable ones are left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SizeCurve {
    /// The contender's name, as in the rows.
    pub filter: String,
    /// Rising key counts, at the run's main target.
    pub by_keys: Vec<SizePoint>,
    /// Falling targets, at one of the run's key counts.
    pub by_target: Vec<SizePoint>,
}

/// The smallest plan for one demand.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SizePoint {
    /// Distinct keys.
    pub keys: u64,
    /// The rate asked for.
    pub target_fpr: f64,
    /// The planned size.
    pub bytes: u64,
}

/// One contender, measured as single inserts fill it to its capacity and beyond.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FillCurve {
    /// The contender's name, as in the rows.
    pub filter: String,
    /// The keys that it was sized for.
    pub capacity: u64,
    /// The rate that it was sized for.
    pub target_fpr: f64,
    /// One point after each step of inserts.
    pub points: Vec<FillPoint>,
    /// How many keys it held when it first refused one. The curve ends there.
    pub refused_at: Option<u64>,
}

/// A filter after one step of inserts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FillPoint {
    /// Keys held.
    pub keys: u64,
    /// The time per insert within this step.
    pub insert_ns: Timing,
    /// Absent keys looked up.
    pub probes: u64,
    /// How many of them matched.
    pub false_positives: u64,
}

/// A bare prefetched read of one random cache line per key: no batch lookup in a table of this
/// size can be much faster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MemoryLimit {
    /// The key count of the rows that it was timed among.
    pub keys: u64,
    /// Their target.
    pub target_fpr: f64,
    /// The size of the table: that of a split-block filter for the same demand.
    pub bytes: u64,
    /// The time per read.
    pub ns: Timing,
}
