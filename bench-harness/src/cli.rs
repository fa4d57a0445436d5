//! The subcommands and their dispatch. Each one's options and help are in its own file.

use crate::commands::{
    add, bench, build, completions, info, lab, merge, pick, query, remove, report, scenario, size,
    urls,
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
    Add(add::Args),
    Remove(remove::Args),
    Merge(merge::Args),
    Info(info::Args),
    Urls(urls::Args),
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
            Command::Add(args) => add::run(args),
            Command::Remove(args) => remove::run(args),
            Command::Urls(args) => urls::run(args),
            Command::Merge(args) => merge::run(args),
            Command::Info(args) => info::run(args),
        }
    }
}
