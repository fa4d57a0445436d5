//! `filterlab remove`.

use crate::hashed_keys::{Keys, distinct};
use crate::key_files::{self, KeyFileArgs};
use crate::{exit, filter_files};
use anyhow::ensure;
use filterlab_filters::{Change, Filter};
use filterlab_records::{Count, Rate};
use filterlab_workload::keyfile::Purpose;
use std::io::{self, Write};
use std::path::PathBuf;

/// Remove keys from a filter file
///
/// Give only keys that were added: removing a false positive takes another key with it. Each key is
/// removed once, however often the input has it.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  filterlab build sessions.txt --filter breadcrumb --keys 1M --out live.filter
  filterlab remove live.filter expired.txt")]
pub struct Args {
    /// The filter file
    filter: PathBuf,

    /// Lists, blocklists, CSV, TSV or JSON Lines, plain or compressed [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Go on though some keys are not in the filter, at the risk of losing others
    #[arg(long)]
    ignore_missing: bool,

    #[command(flatten)]
    input: KeyFileArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let paths = key_files::named(&args.files)?;
    let (mut lock, mut file) = filter_files::load_to_change(&args.filter, Change::Remove)?;
    let (options, rate) = (
        args.input.options(Purpose::StoreAs(file.key_form()))?,
        Rate(file.expected_fpr()),
    );
    let mut hashes = Keys::open(&paths, options, file.filter().seed())?.collect()?;
    distinct(&mut hashes);
    let removed = file.remove_hashes(&hashes)?;
    let [removed, missing, all] =
        [removed, hashes.len() - removed, hashes.len()].map(|count| Count(count as u64));
    ensure!(
        missing.0 == 0 || args.ignore_missing,
        "{missing} of the {all} keys are not in the filter, so {} is as it was. Of keys that were never added, {rate} \
         match, and removing those would lose others; give only keys that were added, or pass --ignore-missing",
        args.filter.display()
    );
    filter_files::write(&file, &mut lock)?;
    exit::note(format_args!(
        "Keys removed: {removed}. Not in the filter: {missing}."
    ));
    Ok(write!(
        io::stdout(),
        "{}",
        filter_files::summary(&file, &args.filter)
    )?)
}
