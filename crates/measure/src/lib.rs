//! The contenders that filterlab compares, and their measurement.
//!
//! A contender is a [`Subject`] and a line in the [`Roster`]. Everything else works on the erased
//! [`Contender`] and [`Instance`], so it then appears in every run, chart and test.

mod allocator;
pub mod bench;
pub mod conformance;
mod contender;
mod contenders;
mod instance;
mod keys;
mod machine;
pub mod replay;
mod roster;
mod stopwatch;
mod subject;
pub mod trial;

pub use allocator::CountingAllocator;
pub use contender::{Contender, CountMatches, Offer};
pub use instance::{Instance, Tally};
pub use keys::{Key, KeySet, Keys};
pub use machine::{machine, memory_budget};
pub use roster::{Roster, UnknownContender};
pub use subject::{Subject, crate_profile};
