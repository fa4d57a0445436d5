//! What every filter can do, and what some can.

mod build;
mod change;
mod contains;
mod filter;
mod hashing;

pub use build::Build;
pub use change::{Insert, Merge, Remove};
pub use contains::Contains;
pub(crate) use contains::inherent_contains;
pub(crate) use filter::describe_from_fields;
pub use filter::{Filter, KeyCount};
pub(crate) use hashing::Hashing;
