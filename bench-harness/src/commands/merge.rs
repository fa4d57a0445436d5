//! `filterlab merge`.

use crate::exceptions::ExceptArgs;
use crate::{fill, filter_files};
use anyhow::{Context, bail};
use filterlab_filters::Filter;
use filterlab_records::{Count, Rate};
use filterlab_workload::keyfile::Options;
use std::path::PathBuf;

/// Unite filters that were built from shards of the keys
///
/// Build every shard with the same options, and with --keys as the number of distinct keys in all
/// shards together. Shards may overlap. bloom, split-block, wide-block and counting-bloom filters merge.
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

    #[command(flatten)]
    except: ExceptArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    filter_files::check(&args.out)?;
    let (first, others) = args
        .filters
        .split_first()
        .context("name a filter to merge")?;
    // The output may be one of the inputs, which no other command may change meanwhile.
    let mut lock = filter_files::lock(&args.out)?;
    let mut union = filter_files::load(first)?;
    for path in others {
        union.merge(&filter_files::load(path)?).with_context(|| {
            let (first, path) = (first.display(), path.display());
            format!("cannot merge {first} with {path} (shards need the same --keys, --fpr, --key and --seed)")
        })?;
        args.except.check_for(&union)?;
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
            Rate(union.target_fpr())
        );
    }
    if args.except.is_given() {
        union.except_matching(
            args.except
                .read(&Options::default(), union.key_form())?
                .iter(),
        );
    }
    filter_files::replace(&union, &mut lock)
}
