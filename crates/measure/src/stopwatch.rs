//! The one clock, and the rounds that it has timed.

use filterlab_records::{Operation, Timing};
use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::Instant;

/// What `work` returns, and the nanoseconds that it took.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = black_box(work());
    (result, start.elapsed().as_nanos() as f64)
}

/// The time per operation in each round.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rounds(BTreeMap<Operation, Vec<f64>>);

impl Rounds {
    /// Adds a round in which `count` operations took `ns` together, unless there were none.
    pub fn record(&mut self, operation: Operation, ns: f64, count: usize) {
        if count > 0 {
            self.0.entry(operation).or_default().push(ns / count as f64);
        }
    }

    pub fn timings(&self) -> BTreeMap<Operation, Timing> {
        self.0
            .iter()
            .filter_map(|(&operation, rounds)| Some((operation, Timing::of(rounds)?)))
            .collect()
    }
}

/// `0..len` from another start in each round, so that nothing always goes first.
pub(crate) fn rotated(len: usize, round: usize, rounds: usize) -> impl Iterator<Item = usize> {
    (0..len).map(move |at| (at + round * len.div_ceil(rounds)) % len)
}
