//! `filterlab info`.

use super::build::choice::tuning_name;
use anyhow::Context;
use filterlab_filters::{Filter, FilterFile, KeyCount, KeyForm};
use filterlab_records::{ByteSize, Count, Rate};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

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
    seed: u64,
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
        target_fpr: demand.target(),
        tuning: tuning_name(demand.tuning()),
        key_form: form_name(file.key_form()),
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
        keys => format!(", {:.2} bits a key", 8.0 * info.bytes as f64 / keys as f64),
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
        ("key form", info.key_form.to_owned()),
        ("seed", info.seed.to_string()),
    ] {
        writeln!(stdout, "{label:<14}{value}")?;
    }
    Ok(())
}

/// Reads and checks a filter file.
pub fn load(path: &Path) -> anyhow::Result<FilterFile> {
    FilterFile::load(path).with_context(|| format!("cannot read the filter {}", path.display()))
}

pub fn form_name(form: KeyForm) -> &'static str {
    match form {
        KeyForm::Raw => "raw",
        KeyForm::Trimmed => "trimmed",
        KeyForm::Host => "host",
    }
}

pub fn keys_in_words(keys: KeyCount) -> String {
    let about = if matches!(keys, KeyCount::Estimated(1..)) {
        "about "
    } else {
        ""
    };
    format!(
        "{about}{} distinct {}",
        Count(keys.get()),
        if keys.get() == 1 { "key" } else { "keys" }
    )
}

/// A rate as odds, such as `1 in 128`, unless it is zero.
pub fn one_in(rate: f64) -> Option<String> {
    let odds = rate.recip();
    (rate > 0.0).then(|| match odds {
        ..9.95 => format!("1 in {odds:.1}"),
        ..1e15 => format!("1 in {}", Count(odds.round() as u64)),
        _ => format!("1 in {odds:.1e}"),
    })
}
