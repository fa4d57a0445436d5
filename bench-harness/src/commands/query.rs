//! `filterlab query`.

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<()> {
    Err(crate::exit::UsageError("this command is not built yet".into()).into())
}
