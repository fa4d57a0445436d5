//! `filterlab build`.

mod choice;
mod overlap;

use crate::exceptions::ExceptArgs;
use crate::hashed_keys::{FEW, Keys, Tally};
use crate::key_files::{self, KeyFileArgs, KeyPart};
use crate::{exit, fill, filter_files};
use anyhow::{bail, ensure};
use choice::Choice;
use filterlab_filters::{
    AnyFilter, Demand, Error, FilterFile, KeyHash, Kind, Merge, Seed, count_distinct,
};
use filterlab_records::{ByteSize, Count};
use filterlab_workload::KeyList;
use rayon::prelude::*;
use std::io::{self, Write};
use std::path::PathBuf;

/// Make a filter file from key files
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  filterlab build urls.txt --out seen.filter
  filterlab build hosts.txt adblock.txt --key domain --except allowed.txt --out blocked.filter
  zcat shard-7.gz | filterlab build --keys 500M --out shard-7.filter")]
pub struct Args {
    /// Lists, blocklists, CSV, TSV or JSON Lines, plain or compressed [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The filter file to write
    #[arg(long, value_name = "FILTER")]
    out: PathBuf,

    #[command(flatten)]
    choice: Choice,

    /// What to reduce each key to, here and in every query [default: the whole key; for a blocklist, host or domain]
    #[arg(long, value_name = "PART")]
    key: Option<KeyPart>,

    #[command(flatten)]
    except: ExceptArgs,

    /// Chooses which absent keys are false positives
    #[arg(long, value_name = "S", default_value_t = Seed::default().0)]
    seed: u64,

    #[command(flatten)]
    input: KeyFileArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let options = args.input.to_store(args.key)?;
    args.choice.check()?;
    let paths = key_files::named(&args.files)?;
    args.except.check(&paths)?;
    filter_files::check(&args.out)?;
    let mut keys = Keys::open(&paths, options.clone(), Seed(args.seed))?;
    let excepted = args.except.read(&options, keys.form)?;
    // The overlap with the exceptions takes all the hashes.
    let file = match args.choice.streamed(keys.form)? {
        Some((kind, demand)) if excepted.is_empty() => stream(&mut keys, kind, demand)?,
        _ => collect(&mut keys, &args.choice, &excepted)?,
    };
    let mut file = file.with_key_form(keys.form);
    file.declare_top_level(keys.top_level.iter());
    file.except(keys.exceptions.iter());
    file.except_matching(excepted.iter());
    if keys.is_implied {
        exit::note(format_args!(
            "The input is a blocklist, so it is read with --key {}. For whole lines, pass --format list.",
            keys.form
        ));
    }
    filter_files::replace(&file, &mut filter_files::lock(&args.out)?)?;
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
fn stream(keys: &mut Keys, kind: Kind, demand: Demand) -> anyhow::Result<FilterFile> {
    let form = keys.form;
    let mut filter = kind.build(demand, keys.seed, &[])?;
    let mut tally = Tally::for_at_least(demand.keys());
    keys.for_each(|hashes| {
        tally.add(hashes);
        Ok(filter.insert_hashes(hashes)?)
    })?;
    ensure!(
        keys.form == form,
        "the blocklist has rules that cover subdomains, though none near its start; pass --key domain or --key host"
    );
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
fn collect(keys: &mut Keys, choice: &Choice, excepted: &KeyList) -> anyhow::Result<FilterFile> {
    let mut hashes = keys.collect()?;
    if excepted.len() + keys.exceptions.len() > 0 {
        let all = excepted.iter().chain(keys.exceptions.iter());
        exit::note(overlap::remove(&mut hashes, all, keys.form, keys.seed));
    }
    let count = count_distinct(&hashes);
    // An empty shard is normal. An empty download must not replace a good filter.
    ensure!(
        count > 0 || choice.capacity().is_some(),
        "the input has no keys; check it, or pass --keys N to make an empty filter"
    );
    let (kind, demand) = choice.for_keys(count, keys.form)?;
    ensure!(count <= demand.keys(), too_many("", count, demand.keys()));
    let filter = if choice::STREAMED.contains(&kind) && hashes.len() > FEW {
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
