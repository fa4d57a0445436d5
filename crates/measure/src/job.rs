//! What a measurement is given.

use filterlab_filters::Seed;
use filterlab_records::{Operation, Scenario};
use filterlab_workload::{KeySource, Trace};

/// What all of a run's measurements share.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    /// The keys.
    pub source: &'a dyn KeySource,
    /// The seed of the hash, and of the probes' order.
    pub seed: Seed,
    /// The most memory to plan for.
    pub memory_budget: u64,
    /// Told the share done and what comes next, only while no clock runs.
    pub progress: &'a dyn Fn(f64, &str),
}

/// What to measure, and how thoroughly.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// Gives the keys, the filters, the threads and the mix of lookups.
    pub scenario: &'a Scenario,
    /// Queries to time in place of the scenario's mix.
    pub trace: Option<&'a Trace>,
    /// What to time, of each contender that can do it.
    pub operations: &'a [Operation],
    /// The time that its rounds may take together.
    pub seconds: f64,
    /// Whether to make do with few rounds of builds, and to skip the checks that take every key.
    pub is_hurried: bool,
    /// Whether an earlier job looked up every key in these filters, as one thread builds them.
    pub was_checked: bool,
    /// Where even the least rounds would take over this many seconds, the last contenders are left out.
    pub deadline: f64,
    /// Sampling of a false-positive rate stops at this many probes.
    pub max_probes: u64,
}

impl<'a> Job<'a> {
    /// The least rounds of these operations, with every check and no sampling of rates.
    pub fn new(scenario: &'a Scenario, operations: &'a [Operation]) -> Self {
        Self {
            scenario,
            trace: None,
            operations,
            seconds: 0.0,
            is_hurried: false,
            was_checked: false,
            deadline: f64::INFINITY,
            max_probes: 0,
        }
    }

    pub(crate) fn has(&self, operation: Operation) -> bool {
        self.operations.contains(&operation)
    }

    pub(crate) fn threads(&self) -> usize {
        self.scenario.threads.into()
    }
}
