//! The subcommands and their dispatch. Each one's options and help are in its own file.

use crate::commands::{
    bench, build, completions, info, lab, merge, pick, query, report, scenario, size,
};
use clap::{Parser, Subcommand};
use filterlab_measure::Roster;

/// Which membership filter should I use, at what size, for my workload on my machine?
#[derive(Parser)]
#[command(name = "filterlab", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Bench(bench::Args),
    Report(report::Args),
    Size(size::Args),
    Pick(pick::Args),
    Scenario(scenario::Args),
    Lab(lab::Args),
    Build(build::Args),
    Query(query::Args),
    Merge(merge::Args),
    Info(info::Args),
    Completions(completions::Args),
}

impl Cli {
    pub fn run(self, roster: &Roster) -> anyhow::Result<()> {
        match self.command {
            Command::Bench(args) => bench::run(args, roster),
            Command::Size(args) => size::run(args, roster),
            Command::Pick(args) => pick::run(args, roster),
            Command::Scenario(args) => scenario::run(args),
            Command::Completions(args) => completions::run(args),
            Command::Report(args) => report::run(args),
            Command::Lab(args) => lab::run(args),
            Command::Build(args) => build::run(args),
            Command::Query(args) => query::run(args),
            Command::Merge(args) => merge::run(args),
            Command::Info(args) => info::run(args),
        }
    }
}
