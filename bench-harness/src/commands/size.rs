//! `filterlab size`.

use crate::workload;
use filterlab_advise::{Field, Limit, SizeRow};
use filterlab_measure::Roster;
use filterlab_records::{ByteSize, Count, Rate};
use filterlab_report::text_table;
use filterlab_workload::Urls;
use std::io::{self, Write};

/// Size every filter from its model, at once
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("limit").required(true),
    after_help = "Examples:\n  filterlab size --keys 100M --fpr 1%\n  filterlab size --keys 50M --memory 64MiB"
)]
pub struct Args {
    /// Distinct keys
    #[arg(long, value_name = "N")]
    keys: Count,

    /// Find the memory for this false-positive rate
    #[arg(long, value_name = "P", group = "limit", value_parser = workload::target)]
    fpr: Option<Rate>,

    /// Find the lowest false-positive rate in this memory
    #[arg(long, value_name = "SIZE", group = "limit")]
    memory: Option<ByteSize>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, roster: &Roster) -> anyhow::Result<()> {
    let limit = args.fpr.map(Limit::Fpr).or(args.memory.map(Limit::Memory));
    let Some(limit) = limit.filter(|&limit| args.keys.0 > 0 && limit != Limit::Memory(ByteSize(0)))
    else {
        anyhow::bail!(crate::exit::UsageError(
            "--keys and --memory must be above 0; try --keys 1M --memory 2MB".into()
        ));
    };
    let sizes = filterlab_advise::size(
        Field {
            roster,
            mean_length: Urls::MEAN_LENGTH,
            machine_bytes: None,
        },
        args.keys.0,
        limit,
    );
    let mut out = io::stdout();
    if args.json {
        writeln!(out, "{}", serde_json::to_string_pretty(&sizes)?)?;
    } else {
        let cells = |row: &SizeRow| {
            let figures = [
                ByteSize(row.bytes).to_string(),
                format!("{:.2}", row.bits_per_key),
                Rate(row.expected_fpr).to_string(),
            ];
            [
                &[row.filter.clone()][..],
                &figures,
                &[row.changes.clone(), row.parameters.clone()],
            ]
            .concat()
        };
        let rows = [&sizes.lower_bound]
            .into_iter()
            .chain(&sizes.rows)
            .map(cells);
        writeln!(out, "{} keys, by the models:\n", args.keys)?;
        write!(
            out,
            "{}",
            text_table(
                &[
                    "filter",
                    "memory",
                    "bits/key",
                    "FPR",
                    "changes",
                    "parameters"
                ],
                rows
            )
        )?;
        super::pick::write_rejected(&mut out, &sizes.rejected)?;
    }
    anyhow::ensure!(
        !sizes.rows.is_empty(),
        "no filter fits; give more memory, fewer keys or a higher rate"
    );
    Ok(())
}
