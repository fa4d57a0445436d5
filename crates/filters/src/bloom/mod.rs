//! Bloom filters whose k positions fall anywhere in the table.

mod bits;
mod counting;
mod probe;
mod scalable;
mod shape;
mod standard;

pub use counting::{CountingBloom, CountingShape};
pub use scalable::{ScalableBloom, ScalableShape};
pub use shape::BloomShape;
pub use standard::Bloom;
