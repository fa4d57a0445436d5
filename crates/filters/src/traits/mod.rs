//! What every filter can do, and what some can.

mod build;
mod change;
mod filter;
mod hashing;

pub use build::Build;
pub use change::{Insert, Merge, Remove};
pub(crate) use filter::describe_from_fields;
pub use filter::{Filter, KeyCount};
