//! `filterlab build`.

pub mod choice;
pub mod fill;
pub mod input;
mod keys;
pub mod output;

use crate::exit::{self, UsageError};
use anyhow::{bail, ensure};
use choice::Choice;
use filterlab_filters::{
    AnyFilter, Demand, Error, FilterFile, KeyForm, KeyHash, Kind, Merge, Seed, count_distinct,
};
use filterlab_records::{ByteSize, Count};
use input::KeyFileArgs;
use keys::Keys;
use rayon::prelude::*;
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

/// Builds from all the hashes at once.
fn collect(keys: &Keys, choice: &Choice) -> anyhow::Result<FilterFile> {
    let hashes = keys.collect()?;
    let count = count_distinct(&hashes);
    // An empty shard is normal. An empty download must not replace a good filter.
    ensure!(
        count > 0 || choice.capacity().is_some(),
        "the input has no keys; check it, or pass --keys N to make an empty filter"
    );
    let (kind, demand) = choice.for_keys(count)?;
    ensure!(count <= demand.keys(), too_many("", count, demand.keys()));
    let filter = if choice::STREAMED.contains(&kind) && hashes.len() > keys::FEW {
        build_in_parts(kind, demand, keys.seed, &hashes)?
    } else {
        kind.build(demand, keys.seed, &hashes)?
    };
    Ok(FilterFile::new(filter).with_exact_keys(count))
}

/// Gives each thread a part of the hashes and a table of its own, and merges the tables.
fn build_in_parts(
    kind: Kind,
    demand: Demand,
    seed: Seed,
    hashes: &[KeyHash],
) -> Result<AnyFilter, Error> {
    // The tables together stay under half the size of the hashes.
    let affordable = size_of_val(hashes) / 2 / kind.plan(demand)?.bytes as usize;
    let parts = rayon::current_num_threads().min(affordable).max(1);
    let tables = hashes.par_chunks(hashes.len().div_ceil(parts)).map(|part| {
        let mut table = kind.build(demand, seed, &[])?;
        table.insert_hashes(part).map(|()| table)
    });
    tables
        .try_reduce_with(|mut all, other| all.merge(&other).map(|()| all))
        .unwrap_or_else(|| kind.build(demand, seed, &[]))
}

fn too_many(about: &str, count: u64, capacity: u64) -> String {
    format!(
        "the input has {about}{} distinct keys, too many for --keys {}; \
         raise --keys, or leave it out to have them counted",
        Count(count),
        Count(capacity)
    )
}
