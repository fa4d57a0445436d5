//! The one cost model and the one ranking: pure functions of needs, plans and records.
//!
//! [`Models`] turns a scenario into the plans that are worth measuring. [`rank`] orders the rows
//! that come back, for `pick` and the report alike, and [`advise`] puts that order into words.

mod advice;
mod cost;
mod eased;
mod goal;
mod lead;
mod needs;
mod plans;
mod prose;
mod ranking;
mod size;

pub use advice::{Advice, Choice, Current, Rejected, Request, TradeOff, Verdict, advise};
pub use cost::{SAVING_PER_BIT, Times, lookup_operation, operations, price_replay, unfiltered_ns};
pub use eased::{Easing, easings, speed_gain};
pub use goal::{Goal, SIZE_MARGIN};
pub use lead::{Lead, Standing, clearly_smaller, front};
pub use needs::Infeasible;
pub use plans::{Models, Planner};
pub use prose::{Units, why};
pub use ranking::{Candidate, Ranked, Ranking, by_promise, rank};
pub use size::{Limit, SizeRow, Sizes, size};
