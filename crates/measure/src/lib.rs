//! The contenders that filterlab compares, and their measurement.
//!
//! A contender is a [`Subject`] and a line in the [`Roster`]. Everything else works on the erased
//! [`Contender`] and [`Instance`], so it then appears in every run, chart and test. `bench` and
//! `pick` both give [`Setup::measure`] some offers and a [`Job`], and get rows back.

mod allocator;
mod calibration;
pub mod conformance;
mod contender;
mod contenders;
mod correction;
mod curves;
mod entry;
mod error;
mod fence;
mod instance;
mod job;
mod keys;
mod machine;
mod overfill;
mod phases;
mod probes;
mod replay;
mod roster;
mod run;
mod scheduler;
mod subject;
mod trials;

pub use allocator::{CountingAllocator, prepare_allocator};
pub use calibration::memory_limit;
pub use contender::{Contender, Offer};
pub use curves::size_curves;
pub use error::{Failure, SkipReason};
pub use instance::{Call, Instance, Lookup, Route, Tally};
pub use job::{Job, Setup};
pub use keys::{Key, KeySet, Keys};
pub use machine::{machine, memory_budget};
pub use probes::{Mix, Probes, Window};
pub use roster::{Roster, UnknownContender};
pub use subject::{CountMatches, Subject, crate_profile};
pub use trials::Trials;
