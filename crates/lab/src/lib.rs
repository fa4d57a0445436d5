//! Bloom filter experiments, measured beside theory.
//!
//! A [`Request`] is solved into a [`Setting`]. An [`Experiment`] fills the real filter with seeded
//! URLs and probes it. A [`Study`] adds the sweeps, pictures and self-checks of the page, which a
//! [`Server`] or the [`standalone_page`] makes interactive.
//!
//! ```
//! use filterlab_lab::{Experiment, Limits, Protocol, Request};
//!
//! let request = Request { keys: Some(1000), target: Some(0.01), ..Request::default() };
//! let protocol = Protocol::new(request.solve(Limits::TERMINAL)?);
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
mod interactive;
mod outcome;
mod page;
mod preset;
#[cfg(not(target_family = "wasm"))]
mod server;
mod setting;
mod solve;
mod study;
mod summary;
mod sweeps;
mod theory;
mod trace;
mod wasm;

pub use checks::Check;
pub use error::Error;
pub use experiment::{Experiment, Protocol};
pub use interactive::field::hashes as parse_hashes;
pub use outcome::Outcome;
pub use preset::{PRESETS, Preset};
#[cfg(not(target_family = "wasm"))]
pub use server::Server;
pub use setting::{Limits, Setting};
pub use solve::Request;
pub use study::Study;
pub use summary::Summary;
pub use wasm::standalone_page;
