//! The subcommands and their dispatch. Each one's options and help are in its own file.

use crate::commands::{build, info, lab, merge, query, report};
use clap::{Parser, Subcommand};

/// Which membership filter should I use, at what size, for my workload on my machine?
#[derive(Parser)]
#[command(name = "filterlab", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Report(report::Args),
    Lab(lab::Args),
    Build(build::Args),
    Query(query::Args),
    Merge(merge::Args),
    Info(info::Args),
}

impl Cli {
    pub fn run(self) -> anyhow::Result<()> {
        match self.command {
            Command::Report(args) => report::run(args),
            Command::Lab(args) => lab::run(args),
            Command::Build(args) => build::run(args),
            Command::Query(args) => query::run(args),
            Command::Merge(args) => merge::run(args),
            Command::Info(args) => info::run(args),
        }
    }
}
