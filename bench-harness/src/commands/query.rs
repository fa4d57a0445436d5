//! `filterlab query`.

use super::build::input::{self, KeyFileArgs};
use super::info;
use crate::exit::UsageError;
use anyhow::Context;
use filterlab_filters::{Filter, KeyForm};
use filterlab_workload::keyfile::{Format, Options};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

const CANNOT_WRITE: &str = "the answers are incomplete, since standard output cannot be written";

/// Print the keys that may be in a filter
///
/// Keys are printed in their order, and are treated as they were when the filter was built.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  filterlab query blocked.filter requests.csv --column url
  tail -f found.txt | filterlab query seen.filter --absent")]
pub struct Args {
    /// The filter file
    filter: PathBuf,

    /// Lists, CSV, TSV, JSON Lines or hosts files, plain or compressed [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Print the keys that are certainly not in the filter instead
    #[arg(long)]
    absent: bool,

    /// Print only how many keys there are
    #[arg(long)]
    count: bool,

    #[command(flatten)]
    input: KeyFileArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let file = info::load(&args.filter)?;
    let options = reader_options(&args.input, file.key_form())?;
    let filter = Arc::new(file.into_filter());
    let (seed, wanted) = (filter.seed(), !args.absent);

    let mut stdout = io::stdout().lock();
    let (mut hashes, mut answers, mut lines, mut count) =
        (Vec::new(), Vec::new(), Vec::new(), 0_u64);
    for path in input::key_files(&args.files)? {
        let known = Arc::clone(&filter);
        let reader =
            input::open(path, options.clone())?.for_queries(move |key| known.contains(key));
        input::stream(path, reader, |batch| {
            hashes.clear();
            hashes.extend(batch.keys().map(|key| seed.hash(key)));
            answers.resize(hashes.len(), false);
            filter.contains_hashes(&hashes, &mut answers);
            if args.count {
                count += answers.iter().filter(|&&answer| answer == wanted).count() as u64;
                return Ok(());
            }
            lines.clear();
            for (key, _) in batch
                .as_written()
                .zip(&answers)
                .filter(|&(_, &answer)| answer == wanted)
            {
                lines.extend_from_slice(key);
                lines.push(b'\n');
            }
            stdout
                .write_all(&lines)
                .and_then(|()| stdout.flush())
                .context(CANNOT_WRITE)
        })?;
    }
    if args.count {
        writeln!(stdout, "{count}").context(CANNOT_WRITE)?;
    }
    Ok(())
}

/// How to read queries so that they come out as the filter's own keys did.
fn reader_options(input: &KeyFileArgs, form: KeyForm) -> Result<Options, UsageError> {
    let options = input.options(form)?;
    match (form, options.format, &options.column) {
        (KeyForm::Raw, None | Some(Format::Raw), None) => Ok(Options {
            format: Some(Format::Raw),
            ..options
        }),
        (KeyForm::Raw, ..) => Err(UsageError(
            "this filter's keys were taken byte for byte, so its queries are raw lines; \
             leave out --format and --column, or build it again without --format raw"
                .into(),
        )),
        _ => Ok(options),
    }
}
