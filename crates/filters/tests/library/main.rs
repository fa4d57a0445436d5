//! Tests of the filters through their public calls.

mod embedding;
mod faults;
mod files;
mod large;
mod multiset;
mod sizing;
mod threads;

use filterlab_filters::{AnyFilter, Demand, Filter, KeyHash, Kind, Seed};
use std::ops::Range;

fn hash(key: u64) -> KeyHash {
    Seed::default().hash(key.to_le_bytes())
}

fn hashes(keys: Range<u64>) -> Vec<KeyHash> {
    keys.map(hash).collect()
}

/// Keys that no test inserts.
fn absent(count: u64) -> Vec<KeyHash> {
    hashes(1 << 60..(1 << 60) + count)
}

fn demand(keys: u64, target: f64) -> Demand {
    Demand::new(keys, target).unwrap()
}

fn build(kind: Kind, members: &[KeyHash], target: f64) -> AnyFilter {
    let built = kind.build(
        demand(members.len() as u64, target),
        Seed::default(),
        members,
    );
    built.unwrap_or_else(|error| panic!("{kind} with {} keys: {error}", members.len()))
}

fn matches(filter: &impl Filter, hashes: &[KeyHash]) -> usize {
    let mut answers = vec![false; hashes.len()];
    filter.contains_hashes(hashes, &mut answers);
    answers.iter().filter(|&&answer| answer).count()
}

/// The mean and 4.5 standard deviations of a binomial count.
fn binomial(trials: usize, rate: f64) -> (f64, f64) {
    let mean = trials as f64 * rate;
    (mean, 4.5 * (mean * (1.0 - rate)).sqrt())
}
