//! Why a contender has no figures, or why they do not count.

use filterlab_records::{ByteSize, Count, Proportion, Status};

/// Why a contender was not run.
#[derive(Clone, Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum SkipReason {
    #[error(transparent)]
    Unreachable(filterlab_filters::Error),
    #[error("it would take {0}, over ten times an exact set of the keys")]
    Outsized(ByteSize),
    #[error("with its keys it would peak at {0}, over the memory budget of {1}")]
    OverBudget(ByteSize, ByteSize),
}

impl SkipReason {
    pub(crate) fn status(&self) -> Status {
        match self {
            Self::Unreachable(_) => Status::Unreachable,
            _ => Status::Skipped,
        }
    }
}

/// A check that a contender did not pass.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Failure {
    #[error("{0}")]
    Build(String),
    #[error("its build panicked")]
    Panicked,
    #[error("it did not find {0} of its keys")]
    Lost(Count),
    #[error("it refused a key within its capacity")]
    Refused,
    #[error("{0} of the removed keys still match")]
    NotRemoved(Proportion),
    #[error("it says that it holds {0} bytes, and the allocator {1}")]
    WrongSize(Count, Count),
    #[error("there was no time to measure it")]
    OutOfTime,
}

impl Failure {
    /// Fails unless all of so many members were found.
    pub(crate) fn unless_found(found: usize, members: usize) -> Result<(), Self> {
        match members.saturating_sub(found) {
            0 => Ok(()),
            lost => Err(Self::Lost(Count(lost as u64))),
        }
    }

    /// Fails unless all the keys that were offered were accepted.
    pub(crate) fn unless_accepted(accepted: usize, offered: usize) -> Result<(), Self> {
        (accepted == offered).then_some(()).ok_or(Self::Refused)
    }
}
