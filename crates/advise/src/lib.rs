//! Sizes membership filters from their models, and picks one for a workload.
//!
//! Nothing here reads a clock: [`pick`] is handed its measurer.

mod advice;
mod fit;
mod goal;
mod misfit;
mod pick;
mod size;
mod words;

pub use advice::{Advice, Choice, Rejected, TradeOff, Verdict};
pub use fit::Field;
pub use goal::{Candidate, Goal};
pub use pick::pick;
pub use size::{Limit, SizeRow, Sizes, size};
