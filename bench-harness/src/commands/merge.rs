//! `filterlab merge`.

use super::build::{fill, output};
use super::info;
use anyhow::{Context, bail, ensure};
use filterlab_filters::{Filter, FilterFile, Merge};
use filterlab_records::{Count, Rate};
use std::path::{Path, PathBuf};

/// Unite filters that were built from shards of the keys
///
/// Build every shard with the same options, and with --keys as the number of distinct keys in all
/// shards together. Shards may overlap. bloom, split-block and counting-bloom filters merge.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  filterlab build part-1.txt --keys 20M --out 1.filter
  filterlab build part-2.txt --keys 20M --out 2.filter
  filterlab merge 1.filter 2.filter --out all.filter")]
pub struct Args {
    /// The filter files to unite
    #[arg(value_name = "FILTER", required = true)]
    filters: Vec<PathBuf>,

    /// The filter file to write, which may be one of them
    #[arg(long, value_name = "FILTER")]
    out: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    output::check(&args.out, &[])?;
    let (first, others) = args
        .filters
        .split_first()
        .context("name a filter to merge")?;
    let mut union = info::load(first)?;
    if !others.is_empty() {
        union = unite(union, first, others)?;
    }
    if fill::is_overfull(&union) {
        let demand = union.filter().demand();
        // A table that is nearly all ones could hold any number.
        let about = if union.expected_fpr() > 0.9 {
            "at least"
        } else {
            "about"
        };
        bail!(
            "the merged filter would be overfull: {about} {} distinct keys where --keys was {}, so a rate of {} \
             instead of {}; build the shards again with a --keys that covers all of them together",
            Count(fill::rounded(union.keys().get())),
            Count(demand.keys()),
            Rate(union.expected_fpr()),
            Rate(demand.target())
        );
    }
    output::save(&union, &args.out)
}

/// Holds two filters at a time, however many there are.
fn unite(file: FilterFile, first: &Path, others: &[PathBuf]) -> anyhow::Result<FilterFile> {
    let form = file.key_form();
    let mut union = file.into_filter();
    for path in others {
        let other = info::load(path)?;
        let mut add = || {
            ensure!(
                other.key_form() == form,
                "the filters differ in key form ({} and {}); build both with the same --key and --format",
                info::form_name(form),
                info::form_name(other.key_form())
            );
            Ok(union.merge(other.filter())?)
        };
        add().with_context(|| {
            let (first, path) = (first.display(), path.display());
            format!(
                "cannot merge {first} with {path} (shards need the same --keys, --fpr and --seed)"
            )
        })?;
    }
    Ok(FilterFile::new(union).with_key_form(form))
}
