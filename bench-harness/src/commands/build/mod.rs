//! `filterlab build`.

#[allow(dead_code, reason = "no command reads keys yet")]
pub mod input;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<()> {
    Err(crate::exit::UsageError("this command is not built yet".into()).into())
}
