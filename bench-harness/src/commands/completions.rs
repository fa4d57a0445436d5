//! `filterlab completions`.

use clap::CommandFactory;
use std::io::{self, Write};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  filterlab completions bash > ~/.local/share/bash-completion/completions/filterlab"
)]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    // By way of memory, because the generator panics on a write error.
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut crate::cli::Cli::command(),
        "filterlab",
        &mut script,
    );
    Ok(io::stdout().write_all(&script)?)
}
