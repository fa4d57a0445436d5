//! How a contender would meet a demand, by its models.

use crate::Profile;

/// The tuning that every contender has.
pub const SMALLEST: &str = "smallest";

/// One size of one contender. Nothing has been built.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// Whose it is.
    pub profile: Profile,
    /// Its trade of space for speed.
    pub tuning: String,
    /// Distinct keys.
    pub keys: u64,
    /// The rate asked for.
    pub target_fpr: f64,
    /// The rate at capacity.
    pub expected_fpr: f64,
    /// The most heap bytes that it holds at capacity.
    pub bytes: u64,
    /// What each filter takes beside its table, in memory or in a file.
    pub overhead_bytes: u64,
    /// The most that it holds while building.
    pub peak_bytes: u64,
    /// Its rate with ten times the keys, if it grows.
    pub grown_fpr: Option<f64>,
    /// Its parameters in words.
    pub parameters: String,
}

impl Plan {
    /// The size of each of so many filters. Overhead counts where there are several.
    pub fn bytes_each(&self, filters: u64) -> u64 {
        self.bytes + if filters > 1 { self.overhead_bytes } else { 0 }
    }
}
