//! Judges from a Bloom filter's fill whether it holds more keys than it was made for.

use filterlab_filters::{Change, Filter, FilterFile, least};

/// A round `--keys` may be a little short. This much raises a rate of 1% to 1.1%.
const SLACK: f64 = 0.02;
/// Chance alone does not stray this many standard deviations.
const SIGMAS: f64 = 4.5;

/// The most keys that the filter can be judged to hold and still be taken to meet its target.
pub fn most_keys(file: &FilterFile) -> u64 {
    let (filter, demand) = (file.filter(), file.filter().demand());
    if filter.kind().can(Change::Grow) {
        return u64::MAX;
    }
    let capacity = demand.keys() as f64;
    // With n keys and k = log2(1/target) bits for each, the count that the fill gives has a
    // variance of 0.44 n/k. Blocks add a little.
    let deviation = (0.6 * capacity / -demand.target().log2()).sqrt();
    let by_count = (capacity * (1.0 + SLACK) + SIGMAS * deviation + 0.5) as u64;
    // A table that was rounded up has room for more.
    least(by_count..=u64::MAX / 2, |keys| {
        filter.fpr_at(keys + 1) > demand.target()
    })
    .unwrap_or(u64::MAX)
}

/// Whether the filter clearly has too many keys to meet its target.
pub fn is_overfull(file: &FilterFile) -> bool {
    file.keys().get() > most_keys(file)
}

/// An estimate without the digits that it cannot know.
pub fn rounded(estimate: u64) -> u64 {
    let unit = 10_u64.pow(estimate.max(1).ilog10().saturating_sub(2));
    estimate.saturating_add(unit / 2) / unit * unit
}
