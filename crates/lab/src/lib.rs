//! Bloom filter experiments, measured beside theory.
//!
//! A [`Wish`] is solved into a [`Setting`]. An [`Experiment`] fills the real filter with seeded
//! URLs and probes it. A [`Study`] adds the sweeps, pictures and self-checks of the page, which a
//! [`Server`] makes interactive.
//!
//! ```
//! use filterlab_lab::{Experiment, Limits, Protocol, Wish};
//!
//! let wish = Wish { keys: Some(1000), target: Some(0.01), ..Wish::default() };
//! let protocol = Protocol::new(wish.solve(Limits::TERMINAL)?);
//! let outcome = Experiment::run(protocol, |_| ())?.outcome();
//! assert!(outcome.expected_fpr() <= 0.01 && outcome.agrees());
//! # Ok::<(), filterlab_lab::Error>(())
//! ```

mod bit_map;
mod charts;
mod checks;
mod corpus;
mod error;
mod experiment;
mod outcome;
mod page;
mod preset;
mod serve;
mod setting;
mod solve;
mod study;
mod summary;
mod sweeps;
mod theory;
mod trace;

pub use checks::Check;
pub use error::Error;
pub use experiment::{Experiment, Protocol};
pub use outcome::Outcome;
pub use preset::{PRESETS, Preset};
pub use serve::Server;
pub use setting::{Limits, Setting};
pub use solve::Wish;
pub use study::Study;
pub use summary::Summary;
