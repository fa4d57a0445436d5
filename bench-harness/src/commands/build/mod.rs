//! `filterlab build`.

pub mod choice;
pub mod fill;
pub mod input;
mod keys;
pub mod output;

use crate::exit::{self, UsageError};
use anyhow::{bail, ensure};
use choice::Choice;
use filterlab_filters::{Demand, FilterFile, KeyForm, Kind, Seed, distinct};
use filterlab_records::{ByteSize, Count};
use input::KeyFileArgs;
use keys::Keys;
use std::io::{self, Write};
use std::path::PathBuf;

/// Make a filter file from key files
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  filterlab build urls.txt --out seen.filter
  filterlab build hosts.txt top.csv.gz --key host --fpr 1e-6 --out blocked.filter
  zcat shard-7.gz | filterlab build --keys 500M --out shard-7.filter")]
pub struct Args {
    /// Lists, CSV, TSV, JSON Lines or hosts files, plain or compressed [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The filter file to write
    #[arg(long, value_name = "FILTER")]
    out: PathBuf,

    #[command(flatten)]
    choice: Choice,

    /// What to reduce each key to, here and in every query
    #[arg(long, value_name = "PART")]
    key: Option<KeyPart>,

    /// Chooses which absent keys are false positives
    #[arg(long, value_name = "S", default_value_t = Seed::default().0)]
    seed: u64,

    #[command(flatten)]
    input: KeyFileArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum KeyPart {
    /// The lower-case host of a URL or a domain
    Host,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let form = match (args.key, args.input.form()) {
        (None, form) => form,
        (Some(KeyPart::Host), KeyForm::Raw) => bail!(UsageError(
            "--format raw takes lines byte for byte, so it cannot go with --key host; use --format list".into()
        )),
        (Some(KeyPart::Host), _) => KeyForm::Host,
    };
    args.choice.check()?;
    let keys = Keys {
        options: args.input.options(form)?,
        files: input::key_files(&args.files)?,
        seed: Seed(args.seed),
    };
    output::check(&args.out, &keys.files)?;
    let file = match args.choice.streamed()? {
        Some((kind, demand)) => stream(&keys, kind, demand)?,
        None => collect(&keys, &args.choice)?,
    };
    let file = file.with_key_form(form);
    output::save(&file, &args.out)?;
    if file.keys().get() == 0 {
        exit::note("The input has no keys, so the filter is empty.");
    }
    if let Some(bytes) = args.choice.bytes_for_one_in_a_million(&file) {
        writeln!(
            io::stdout(),
            "One in a million would take {} (--fpr 1e-6).",
            ByteSize(bytes)
        )?;
    }
    Ok(())
}

/// Builds in the filter's own memory.
fn stream(keys: &Keys, kind: Kind, demand: Demand) -> anyhow::Result<FilterFile> {
    let mut filter = kind.build(demand, keys.seed, &[])?;
    let mut tally = keys::Tally::for_at_least(demand.keys());
    keys.for_each(|hashes| {
        tally.add(hashes);
        Ok(filter.insert_hashes(hashes)?)
    })?;
    let file = FilterFile::new(filter);
    // The fill tells whether there are too many keys, but a full table cannot tell how many.
    if fill::is_overfull(&file) {
        bail!(too_many(
            "about ",
            fill::rounded(tally.estimate()),
            demand.keys()
        ));
    }
    Ok(file)
}

/// Builds from all the distinct hashes at once.
fn collect(keys: &Keys, choice: &Choice) -> anyhow::Result<FilterFile> {
    let mut hashes = keys.collect()?;
    distinct(&mut hashes);
    let count = hashes.len() as u64;
    // An empty shard is normal. An empty download must not replace a good filter.
    ensure!(
        count > 0 || choice.capacity().is_some(),
        "the input has no keys; check it, or pass --keys N to make an empty filter"
    );
    let (kind, demand) = choice.for_keys(count)?;
    ensure!(count <= demand.keys(), too_many("", count, demand.keys()));
    let filter = kind.build(demand, keys.seed, &hashes)?;
    Ok(FilterFile::new(filter).with_exact_keys(count))
}

fn too_many(about: &str, count: u64, capacity: u64) -> String {
    format!(
        "the input has {about}{} distinct keys, too many for --keys {}; \
         raise --keys, or leave it out to have them counted",
        Count(count),
        Count(capacity)
    )
}
