//! What a scenario asks to make least.

use filterlab_records::{Optimize, Scenario};
use serde::Serialize;

/// With no stated goal, the fastest within this ratio of the smallest wins.
pub const SIZE_MARGIN: f64 = 1.15;
/// The ceiling on the false-positive rate when nothing else sets one.
const USUAL_FPR: f64 = 0.01;
/// The highest rate that any filter is planned for.
pub(crate) const HIGHEST_FPR: f64 = 0.5;

/// What to make least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Goal {
    /// Bytes, except that time decides among those within [`SIZE_MARGIN`] of the smallest.
    #[serde(rename = "memory")]
    Balanced,
    /// Bytes.
    Memory,
    /// The time in the filter: a lookup and the changes that go with it.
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
            Some(Optimize::Memory) => Self::Memory,
            None if scenario.memory.is_some() && scenario.fpr.is_none() => Self::Accuracy,
            None => Self::Balanced,
        }
    }

    /// Whether it chooses each contender's rate.
    pub fn chooses_rate(self) -> bool {
        matches!(self, Self::Accuracy | Self::QueryTime)
    }

    /// The scenario's ceiling on the false-positive rate.
    pub fn ceiling(scenario: &Scenario) -> f64 {
        let is_chosen = Self::of(scenario).chooses_rate();
        scenario
            .fpr
            .map_or(if is_chosen { HIGHEST_FPR } else { USUAL_FPR }, |fpr| fpr.0)
    }
}
