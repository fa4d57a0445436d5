//! The hard needs, which no choice may break.

use crate::Goal;
use filterlab_records::{
    ByteSize, Changes, Count, Profile, Proportion, Rate, Row, SMALLEST, Scenario, Status,
};

/// Why a contender cannot be the choice.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Infeasible {
    #[error("it takes no keys once built")]
    Static,
    #[error("it cannot remove keys")]
    NoRemoval,
    #[error("it cannot grow past its capacity")]
    NoGrowth,
    #[error("it lost {0} keys when it was overfilled; name it in --filters to consider it anyway")]
    LosesKeys(Count),
    #[error("no size of it reaches {0} with this many keys")]
    Unreachable(Rate),
    #[error("with ten times the keys its rate would be {0}, over the {1} allowed")]
    OutgrowsRate(Rate, Rate),
    #[error("its rate is {0}, over the {1} allowed")]
    OverRate(Rate, Rate),
    #[error("it measured a rate of {0}, over the {1} allowed")]
    MeasuredOverRate(Proportion, Rate),
    #[error("it needs {0}, over the {1} allowed")]
    OverMemory(String, String),
    #[error("building it would take {0}, and this machine has {1}")]
    CannotBuild(ByteSize, ByteSize),
    #[error("{0}")]
    NotMeasured(String),
}

impl Infeasible {
    /// The row of a contender that is out for this reason.
    pub fn row(&self, profile: Profile, scenario: &Scenario) -> Row {
        Row {
            profile,
            tuning: SMALLEST.into(),
            keys: scenario.keys.0,
            target_fpr: Goal::ceiling(scenario),
            threads: scenario.threads.into(),
            status: if matches!(self, Self::Unreachable(_)) {
                Status::Unreachable
            } else {
                Status::Skipped
            },
            reason: Some(self.to_string()),
            measured: None,
        }
    }
}

/// Checks that a contender can follow the set. One that loses keys may only if it `was_named`.
pub(crate) fn check_profile(
    profile: &Profile,
    scenario: &Scenario,
    was_named: bool,
) -> Result<(), Infeasible> {
    let (can, changes) = (profile.capabilities, scenario.changes);
    match changes {
        _ if changes != Changes::Static && !can.insert => Err(Infeasible::Static),
        _ if changes.deletes() && !can.remove => Err(Infeasible::NoRemoval),
        _ if changes.grows() && !can.grow => Err(Infeasible::NoGrowth),
        _ if profile.lost_keys() > 0 && !was_named => {
            Err(Infeasible::LosesKeys(Count(profile.lost_keys())))
        }
        _ => Ok(()),
    }
}

/// Checks a rate, and the size of each filter.
pub(crate) fn check_figures(fpr: f64, bytes: u64, scenario: &Scenario) -> Result<(), Infeasible> {
    let (ceiling, total) = (
        Goal::ceiling(scenario),
        bytes.saturating_mul(scenario.filters.0),
    );
    let size = |bytes| crate::Units::of(scenario).size(bytes);
    match scenario.memory {
        _ if fpr > ceiling => Err(Infeasible::OverRate(Rate(fpr), Rate(ceiling))),
        Some(ByteSize(most)) if total > most => {
            Err(Infeasible::OverMemory(size(total), size(most)))
        }
        _ => Ok(()),
    }
}
