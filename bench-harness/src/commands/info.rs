//! `filterlab info`.

use crate::filter_files::{keys_in_words, load, one_in};
use filterlab_filters::{Filter, KeyCount};
use filterlab_records::{ByteSize, Count, Rate};
use std::io::{self, Write};
use std::path::PathBuf;

/// Check a filter file and show what it holds
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  filterlab info seen.filter --json")]
pub struct Args {
    /// The filter file
    filter: PathBuf,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Info {
    filter: &'static str,
    keys: u64,
    bytes: u64,
    expected_fpr: f64,
    keys_exact: bool,
    file_bytes: u64,
    parameters: String,
    capacity: u64,
    target_fpr: f64,
    tuning: &'static str,
    key_form: &'static str,
    exceptions: u64,
    seed: u64,
    format: u32,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let file = load(&args.filter)?;
    let (filter, demand) = (file.filter(), file.filter().demand());
    let info = Info {
        filter: filter.kind().name(),
        keys: file.keys().get(),
        bytes: filter.bytes(),
        expected_fpr: file.expected_fpr(),
        keys_exact: matches!(file.keys(), KeyCount::Exact(_)),
        file_bytes: file.file_bytes(),
        parameters: filter.parameters(),
        capacity: demand.keys(),
        target_fpr: file.target_fpr(),
        tuning: demand.tuning().name(),
        key_form: file.key_form().name(),
        exceptions: file.stored_exceptions() + file.omitted_exceptions(),
        format: file.format(),
        seed: filter.seed().0,
    };
    let mut stdout = io::stdout().lock();
    if args.json {
        return Ok(writeln!(
            stdout,
            "{}",
            serde_json::to_string_pretty(&info)?
        )?);
    }
    let per_key = match info.keys {
        0 => String::new(),
        keys => format!(
            ", {:.2} bits per key",
            8.0 * info.bytes as f64 / keys as f64
        ),
    };
    let odds = one_in(info.expected_fpr).map_or(String::new(), |odds| format!(", or {odds}"));
    for (label, value) in [
        ("filter", info.filter.to_owned()),
        ("parameters", info.parameters),
        ("holds", keys_in_words(file.keys())),
        ("size", format!("{}{per_key}", ByteSize(info.bytes))),
        ("expected FPR", format!("{}{odds}", Rate(info.expected_fpr))),
        (
            "built for",
            format!(
                "{} at {}",
                keys_in_words(KeyCount::Exact(info.capacity)),
                Rate(info.target_fpr)
            ),
        ),
        ("tuning", info.tuning.to_owned()),
        ("key form", file.key_form().to_string()),
        ("exceptions", Count(info.exceptions).to_string()),
        ("seed", info.seed.to_string()),
    ] {
        writeln!(stdout, "{label:<14}{value}")?;
    }
    Ok(())
}
