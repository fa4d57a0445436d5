//! `filterlab query`.

use crate::filter_files;
use crate::key_files::{self, KeyFileArgs};
use anyhow::Context;
use filterlab_workload::keyfile::Purpose;
use std::io::{self, Write};
use std::path::PathBuf;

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

    /// Lists, blocklists, CSV, TSV or JSON Lines, plain or compressed [default: standard input]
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
    let file = filter_files::load(&args.filter)?;
    let options = args.input.options(Purpose::Query(file.key_form()))?;
    let (mut stdout, mut lines, mut count) = (io::stdout().lock(), Vec::new(), 0);
    for path in key_files::named(&args.files)? {
        key_files::stream(path, key_files::open(path, &options)?, |batch| {
            let answers = file.contains_batch(batch.as_written());
            if args.count {
                count += answers
                    .iter()
                    .filter(|&&answer| answer != args.absent)
                    .count();
                return Ok(());
            }
            lines.clear();
            for (key, _) in batch
                .as_written()
                .zip(answers)
                .filter(|&(_, answer)| answer != args.absent)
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
