//! What `pick` makes least, and how a measured offer scores by it.

use filterlab_measure::Offer;
use filterlab_measure::trial::Speed;
use filterlab_records::{CLEAR_MARGIN, QueryCost, Timing, bits_per_key};
use filterlab_workload::scenario::{Changes, Costs, Optimize, Scenario};
use serde::Serialize;

/// The ceiling on the false-positive rate when nothing else sets one.
const USUAL_FPR: f64 = 0.01;
/// The highest rate that any filter is planned for.
pub(crate) const HIGHEST_FPR: f64 = 0.5;

/// What to make least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Goal {
    /// Bytes.
    Memory,
    /// The time in the filter: a lookup and, with deletes, the changes that go with it.
    Speed,
    /// The false-positive rate.
    Accuracy,
    /// The time per query with the store's share, weighed against bits per key.
    QueryTime,
}

impl Goal {
    /// The goal that a scenario's values call for.
    pub fn of(scenario: &Scenario) -> Self {
        match scenario.optimize {
            _ if scenario.miss_cost.is_some() => Self::QueryTime,
            Some(Optimize::Speed) => Self::Speed,
            None if scenario.memory.is_some() && scenario.fpr.is_none() => Self::Accuracy,
            _ => Self::Memory,
        }
    }

    /// The scenario's ceiling on the false-positive rate.
    pub fn ceiling(scenario: &Scenario) -> f64 {
        let unstated = if matches!(Self::of(scenario), Self::Memory | Self::Speed) {
            USUAL_FPR
        } else {
            HIGHEST_FPR
        };
        scenario.fpr.map_or(unstated, |fpr| fpr.0)
    }

    /// Whether ranking by it needs times.
    pub fn is_timed(self) -> bool {
        matches!(self, Self::Speed | Self::QueryTime)
    }
}

/// An offer that meets the hard needs, with its speed.
#[derive(Clone)]
pub struct Candidate {
    /// The contender's plan for one of the scenario's filters.
    pub offer: Offer,
    /// How fast it is.
    pub speed: Speed,
}

/// The size of all the scenario's filters.
pub(crate) fn total_bytes(offer: &Offer, scenario: &Scenario) -> u64 {
    offer.bytes.saturating_mul(scenario.filters.0)
}

impl Candidate {
    /// An offer with a speed that is typical of all filters, for where none is measured.
    pub(crate) fn untimed(offer: Offer) -> Self {
        let lookup = Timing {
            median: 10.0,
            low: 10.0,
            high: 10.0,
        };
        Self {
            offer,
            speed: Speed {
                lookup,
                change: None,
                build_ns: 30.0,
                extrapolated_from: None,
            },
        }
    }

    /// How it does by the scenario's goal. Lower is better, and a ratio of two merits is how many
    /// times better one is.
    pub fn merit(&self, scenario: &Scenario) -> f64 {
        self.merit_at(scenario, |timing| timing.median)
    }

    /// Whether noise cannot explain this being better than `other`.
    pub fn clearly_beats(&self, other: &Self, scenario: &Scenario) -> bool {
        // Much of a merit is exact, so the margin for drift goes on the times alone.
        let drifted = self.merit_at(scenario, |timing| timing.median * CLEAR_MARGIN);
        let slowest = self.merit_at(scenario, |timing| timing.high);
        drifted < other.merit(scenario) && slowest < other.merit_at(scenario, |timing| timing.low)
    }

    /// The time per query, if the scenario has a miss cost.
    pub fn query_ns(&self, scenario: &Scenario) -> Option<f64> {
        scenario.query_ns(self.costs(scenario, |timing| timing.median))
    }

    fn costs(&self, scenario: &Scenario, end: impl Fn(Timing) -> f64) -> Costs {
        Costs {
            lookup_ns: end(self.speed.lookup),
            change_ns: self.speed.change.map_or(0.0, end),
            build_ns: self.speed.build_ns,
            fpr: self.offer.expected_fpr,
            bytes: total_bytes(&self.offer, scenario),
        }
    }

    pub(crate) fn merit_at(&self, scenario: &Scenario, end: impl Fn(Timing) -> f64) -> f64 {
        let costs = self.costs(scenario, end);
        match Goal::of(scenario) {
            Goal::Memory => costs.bytes as f64,
            Goal::Accuracy => costs.fpr,
            Goal::Speed => {
                let unstated = if scenario.changes == Changes::Deletes {
                    1.0
                } else {
                    0.0
                };
                costs.lookup_ns
                    + scenario.upkeep.changes_per_query.unwrap_or(unstated) * costs.change_ns
            }
            Goal::QueryTime => {
                let bits = bits_per_key(self.offer.bytes, scenario.keys.0);
                QueryCost::score(scenario.query_ns(costs).unwrap_or(costs.lookup_ns), bits).exp()
            }
        }
    }
}
