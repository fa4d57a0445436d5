//! `filterlab size`.

use crate::{planning, workload};
use filterlab_advise::{Limit, SizeRow, Units};
use filterlab_charts::text_table;
use filterlab_measure::Roster;
use filterlab_records::{ByteSize, Count, Notation, Rate};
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
    let roster = roster.clone().unshared();
    let sizes = filterlab_advise::size(
        &planning::models(&roster, &roster, Urls::MEAN_LENGTH),
        args.keys.0,
        limit,
    );
    let mut out = io::stdout();
    if args.json {
        writeln!(out, "{}", serde_json::to_string_pretty(&sizes)?)?;
    } else {
        let all = || [&sizes.lower_bound].into_iter().chain(&sizes.rows);
        let memory = Notation::bytes(
            all().map(|row| row.bytes as f64),
            args.memory.is_some_and(Units::is_binary),
        );
        let rates = Notation::rates(all().map(|row| row.expected_fpr), false);
        let cells = |row: &SizeRow| {
            let figures = [
                memory.show(row.bytes as f64),
                format!("{:.2}", row.bits_per_key),
                rates.show(row.expected_fpr),
            ];
            [
                &[row.filter.clone()][..],
                &figures,
                &[row.changes.clone(), row.parameters.clone()],
            ]
            .concat()
        };
        let rows = all().map(cells);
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
        write!(out, "{}", super::pick::rejected(&sizes.rejected))?;
    }
    anyhow::ensure!(
        !sizes.rows.is_empty(),
        "no filter fits; give more memory, fewer keys or a higher rate"
    );
    Ok(())
}
