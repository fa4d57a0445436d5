//! Judges from a Bloom filter's fill whether it holds more keys than it was made for.

use filterlab_filters::{Filter, FilterFile};

/// A round `--keys` may be a little short. This much raises a rate of 1% to 1.1%.
const SLACK: f64 = 0.02;
/// Chance alone does not stray this many standard deviations.
const SIGMAS: f64 = 4.5;

/// Whether the filter clearly has too many keys to meet its target.
pub fn is_overfull(file: &FilterFile) -> bool {
    let demand = file.filter().demand();
    let capacity = demand.keys() as f64;
    // With n keys and k = log2(1/target) bits for each, the count that the fill gives has a
    // variance of 0.44 n/k. Blocks add a little.
    let deviation = (0.6 * capacity / -demand.target().log2()).sqrt();
    file.keys().get() as f64 > capacity * (1.0 + SLACK) + SIGMAS * deviation + 0.5
        && file.expected_fpr() > file.target_fpr()
}

/// An estimate without the digits that it cannot know.
pub fn rounded(estimate: u64) -> u64 {
    let unit = 10_u64.pow(estimate.max(1).ilog10().saturating_sub(2));
    estimate.saturating_add(unit / 2) / unit * unit
}
