//! The `filterlab` command line.

mod cli;
mod commands;
mod exit;

use clap::Parser;
use std::process::ExitCode;

/// Runs the command line on the process's arguments.
pub fn run() -> ExitCode {
    exit::status(cli::Cli::parse().run())
}
