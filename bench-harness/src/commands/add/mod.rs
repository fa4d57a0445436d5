//! `filterlab add`.

mod print_new;

use crate::exceptions::ExceptArgs;
use crate::hashed_keys::{Keys, distinct};
use crate::key_files::{self, KeyFileArgs};
use crate::{fill, filter_files};
use anyhow::{Context, ensure};
use filterlab_filters::{Change, Error, Filter, FilterFile};
use filterlab_records::{Count, Nanos, Rate};
use filterlab_workload::keyfile::Purpose;
use std::io::{self, Write};
use std::path::PathBuf;

/// Add keys to a filter file
///
/// Keys are treated as they were when the filter was built. If they do not all fit, the file stays
/// as it was. Commands that change one file take turns.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  filterlab add seen.filter today.txt
  tail -f links.txt | filterlab add seen.filter --print-new >> to-fetch.txt")]
pub struct Args {
    /// The filter file; `build --keys N` gives it room for more keys
    filter: PathBuf,

    /// Lists, blocklists, CSV, TSV or JSON Lines, plain or compressed [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Print each key that the filter has not seen, once and in order, and remember it
    #[arg(long)]
    print_new: bool,

    /// How often --print-new saves, besides at the end and when it is interrupted
    #[arg(
        long,
        value_name = "TIME",
        default_value = "30s",
        requires = "print_new"
    )]
    save_every: Nanos,

    /// Go on past a Bloom filter's capacity, though its false-positive rate climbs
    #[arg(long)]
    overfill: bool,

    #[command(flatten)]
    except: ExceptArgs,

    #[command(flatten)]
    input: KeyFileArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let paths = key_files::named(&args.files)?;
    args.except.check(&paths)?;
    let (mut lock, mut file) = filter_files::load_to_change(&args.filter, Change::Insert)?;
    args.except.check_for(&file)?;
    let options = args.input.options(Purpose::StoreAs(file.key_form()))?;
    let excepted = args
        .except
        .is_given()
        .then(|| args.except.read(&options, file.key_form()))
        .transpose()?;
    if args.print_new {
        return print_new::run(
            &args,
            &paths,
            print_new::State {
                file,
                lock,
                excepted,
                is_saved: true,
            },
        );
    }

    let mut keys = Keys::open(&paths, options, file.filter().seed())?;
    let added = if file.filter().kind().can(Change::Remove) {
        // It would store each repeat, and `remove` takes each key out once.
        let mut hashes = keys.collect()?;
        distinct(&mut hashes);
        file.insert_hashes(&hashes)
    } else {
        let mut added = Ok(());
        keys.for_each(|hashes| {
            added = added.clone().and_then(|()| file.insert_hashes(hashes));
            Ok(())
        })?;
        added
    };
    let unchanged = format!("{} is as it was", args.filter.display());
    match added {
        Err(Error::Full(_)) => anyhow::bail!(
            "the filter is full, or holds many repeats of a key, so {unchanged}; {}",
            rebuild(&file)
        ),
        other => other.context(unchanged.clone())?,
    }
    ensure!(
        args.overfill || !fill::is_overfull(&file),
        "the filter is made for {} keys, and these would raise its false-positive rate to {}, so {unchanged}; {}, or pass --overfill",
        Count(file.filter().demand().keys()),
        Rate(file.expected_fpr()),
        rebuild(&file)
    );
    if file.lists_top_level() {
        file.declare_top_level(keys.top_level.iter());
    }
    file.except(keys.exceptions.iter());
    excepted
        .iter()
        .for_each(|keys| _ = file.except_matching(keys.iter()));
    filter_files::write(&file, &mut lock)?;
    Ok(write!(
        io::stdout(),
        "{}",
        filter_files::summary(&file, &args.filter)
    )?)
}

/// How to make a larger filter like this one.
fn rebuild(file: &FilterFile) -> String {
    let (kind, keys) = (
        file.filter().kind(),
        fill::rounded(2 * file.keys().get().max(file.filter().demand().keys())),
    );
    let options = format!(
        "--filter {kind} --fpr {:?} --keys {keys}",
        file.target_fpr()
    );
    let growing = if kind.can(Change::Remove) {
        ""
    } else {
        " (or --filter scalable-bloom, which grows)"
    };
    format!("build it again from all its keys with `filterlab build {options}`{growing}")
}
