//! The `filterlab` command line, for a binary of one's own with more contenders on the roster.

mod cli;
mod commands;
mod exceptions;
mod exit;
mod fill;
mod filter_files;
mod hashed_keys;
mod key_files;
pub mod planning;
mod progress;
mod signals;
mod workload;

pub use filterlab_advise as advise;
pub use filterlab_filters as filters;
pub use filterlab_measure as measure;
pub use filterlab_records as records;

use clap::Parser;
use std::process::ExitCode;

/// Runs the command line on the process's arguments, with these contenders.
pub fn run(roster: &measure::Roster) -> ExitCode {
    #[cfg(unix)]
    signals::report_exhausted_memory();
    exit::status(cli::Cli::parse().run(roster))
}

/// The Rust samples of the manual, compiled and run.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/library.md")]
struct Manual;
