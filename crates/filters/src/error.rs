//! Why a filter could not be made or changed.

use crate::{Change, Kind};
use alloc::string::{String, ToString};

/// Why a filter could not be planned, built or changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The target is not a usable rate.
    #[error("a target false-positive rate is above 0 and at most 0.5 (50%), not {0}")]
    InvalidTarget(f64),
    /// The key count is beyond any table.
    #[error("{0} keys are too many; a filter takes at most 1e15")]
    TooManyKeys(u64),
    /// Parameters given by hand make no filter.
    #[error("{0}")]
    InvalidShape(&'static str),
    /// No size of this filter meets the target.
    #[error(
        "no size of this filter holds {keys} keys at a false-positive rate of {target:e}; \
         raise the rate, split the keys or use another filter"
    )]
    Unreachable {
        /// The keys asked for.
        keys: u64,
        /// The rate asked for.
        target: f64,
    },
    /// The table could not be allocated.
    #[error("{0} bytes could not be allocated; use fewer keys or a higher false-positive rate")]
    OutOfMemory(u64),
    /// A bulk build was given more distinct keys than its plan is for.
    #[error("{keys} distinct keys do not fit a filter planned for {capacity}; plan it for more")]
    Overfull {
        /// The distinct keys given.
        keys: u64,
        /// The keys planned for.
        capacity: u64,
    },
    /// The hashes leave no way to place every key.
    #[error("the keys' hashes are too alike to be placed; try another seed")]
    Unsolvable,
    /// An insert was refused.
    #[error(transparent)]
    Full(#[from] Full),
    /// Two filters cannot be merged.
    #[error("the filters differ in {what} ({ours} and {theirs}); build both with the same {what}")]
    Mismatch {
        /// What differs.
        what: &'static str,
        /// Its value in the filter merged into.
        ours: String,
        /// Its value in the other.
        theirs: String,
    },
    /// This kind of filter cannot do that.
    #[error("a {kind} filter cannot {change}; build one that can, with {}", Kind::names(|kind| kind.can(*change)))]
    Unsupported {
        /// The filter.
        kind: Kind,
        /// What was asked of it.
        change: Change,
    },
    /// It is not the kind of filter that was asked for.
    #[error("it is a {found} filter, not a {wanted} filter; use AnyFilter, which takes any kind")]
    WrongKind {
        /// The kind asked for.
        wanted: Kind,
        /// Its own.
        found: Kind,
    },
    /// No filter has this name.
    #[error("no filter is called {0:?}; choose from {names}", names = Kind::names(|_| true))]
    UnknownKind(String),
}

/// A refused insert. Every key accepted before it is still there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the filter has no room for the key: it is full, or holds many repeats of it; plan it for more keys"
)]
pub struct Full {
    /// How many keys of the call went in before the refused one.
    pub accepted: usize,
}

/// Fails with the first way in which two filters differ.
pub(crate) fn ensure_alike(
    ours: &impl crate::Filter,
    theirs: &impl crate::Filter,
) -> Result<(), Error> {
    let (our, their) = (ours.demand(), theirs.demand());
    ensure_same("seed", ours.seed().0, theirs.seed().0)?;
    ensure_same("capacity", our.keys(), their.keys())?;
    ensure_same("target rate", our.target(), their.target())?;
    ensure_same("parameters", ours.parameters(), theirs.parameters())
}

pub(crate) fn ensure_same<T: PartialEq + ToString>(
    what: &'static str,
    ours: T,
    theirs: T,
) -> Result<(), Error> {
    if ours == theirs {
        return Ok(());
    }
    Err(Error::Mismatch {
        what,
        ours: ours.to_string(),
        theirs: theirs.to_string(),
    })
}
