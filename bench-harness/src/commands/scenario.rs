//! `filterlab scenario`.

use clap::builder::PossibleValuesParser;
use filterlab_workload::scenario::BUILT_IN;
use std::io::{self, Write};

/// Print a built-in scenario, to copy and change
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  filterlab scenario crawler > mine.toml\n  filterlab pick --scenario mine.toml"
)]
pub struct Args {
    /// The scenario
    #[arg(value_parser = PossibleValuesParser::new(BUILT_IN.map(|(name, _)| name)))]
    name: String,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut named = BUILT_IN.iter().filter(|(name, _)| *name == args.name);
    Ok(named.try_for_each(|(_, text)| write!(io::stdout(), "{text}"))?)
}
