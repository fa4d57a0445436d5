//! `filterlab bench`.

mod grid;
mod measure;

use crate::exit::UsageError;
use crate::progress::Progress;
use crate::workload::{self, Source, WorkloadArgs};
use anyhow::bail;
use filterlab_filters::Demand;
use filterlab_measure::Roster;
use filterlab_records::{Count, Origin, Rate, Results, Scenario, Status};
use filterlab_workload::scenario::Stream;
use grid::Length;
use measure::Bench;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

/// A replay of more operations than this would take hours.
const MOST_REPLAYED: u64 = 1_000_000_000;

/// Measure every filter on the same keys, and write a report
#[derive(clap::Args)]
#[command(after_help = workload::help_with_scenarios(
    "Examples:\n  filterlab bench --quick\n  filterlab bench --keys 1M,30M --fpr 1%,0.1% --filters bloom,fuse\n  \
     filterlab bench --input urls.txt\n  filterlab bench --scenario crawler"
))]
pub struct Args {
    /// Key counts [default: 10k,100k,1M,4M]
    #[arg(long, value_name = "N,..", value_parser = grid::counts)]
    keys: Vec<Vec<Count>>,

    /// Target false-positive rates [default: 1%, and without --keys also 0.1% and 0.01% at 100k]
    #[arg(long, value_name = "P,..", value_delimiter = ',', value_parser = workload::target)]
    fpr: Vec<Rate>,

    #[command(flatten)]
    workload: WorkloadArgs,

    /// 100k keys only, or a scenario cut to that size: within 10 s
    #[arg(long, conflicts_with = "full")]
    quick: bool,

    /// Up to 100M keys: within 45 minutes and 8 GiB
    #[arg(long)]
    full: bool,

    /// Also time lookups, inserts and builds with this many threads on one filter
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,

    /// The report's folder
    #[arg(long, value_name = "DIR", default_value = "reports/latest")]
    out: PathBuf,
}

pub fn run(args: Args, all: &Roster) -> anyhow::Result<()> {
    let start = Instant::now();
    filterlab_measure::prepare_allocator();
    let (scenario, source) = (args.workload.scenario()?, args.workload.source(false)?);
    let scenario = scenario
        .map(|scenario| args.overriding(scenario, &source))
        .transpose()?;
    let threads = scenario
        .as_ref()
        .map_or(args.threads, |scenario| scenario.threads);
    let roster = args.workload.roster(all, threads)?.overfilled();
    filterlab_report::check_folder(&args.out)?;

    let bar = Progress::new();
    let progress = |share: f64, doing: &str| bar.show(share, doing);
    let bench = Bench {
        setup: args.workload.setup(&source, &progress),
        roster: &roster,
        length: args.length(),
    };
    let results = match &scenario {
        Some(scenario) => {
            bench.scenario(&args.workload.models(&roster, &roster, &source), scenario)?
        }
        None => bench.grid(&args.demands(&source)?, threads)?,
    };
    drop(bar);
    let results = Results {
        workload: args.workload.record(start, args.length().max_probes()),
        ..results
    };

    // The table comes even if the folder fails, and the folder even if the table's reader is gone.
    let shown = write!(io::stdout(), "{}", filterlab_report::terminal(&results));
    filterlab_report::write(&results, &args.out)?;
    check_ours(&results)?;
    shown?;
    Ok(writeln!(
        io::stdout(),
        "Report: {}",
        args.out.join(filterlab_report::PAGE_FILE).display()
    )?)
}

impl Args {
    fn length(&self) -> Length {
        match (self.quick, self.full) {
            (true, _) => Length::Quick,
            (_, true) => Length::Full,
            _ => Length::Usual,
        }
    }

    fn overriding(&self, mut scenario: Scenario, source: &Source) -> Result<Scenario, UsageError> {
        let keys = self.keys.concat();
        if keys.len() > 1 || self.fpr.len() > 1 {
            return Err(UsageError(
                "a scenario is replayed at one --keys and one --fpr; run it once for each".into(),
            ));
        }
        if self.quick {
            scenario = scenario.cut_to(100_000);
        }
        scenario.threads = scenario.threads.max(self.threads);
        scenario.keys = keys
            .first()
            .copied()
            .or(source.count().map(Count))
            .unwrap_or(scenario.keys);
        scenario.fpr = self.fpr.first().copied().or(scenario.fpr);
        scenario
            .check()
            .map_err(|error| UsageError(error.to_string()))?;
        if Stream::replay_len(&scenario).saturating_mul(scenario.filters_asked()) > MOST_REPLAYED {
            let remedy =
                "lower `keys`, `queries` or `turnover`, or the `hit_rate` of a set that fills";
            return Err(UsageError(format!(
                "the replay would have over {} operations; {remedy}",
                Count(MOST_REPLAYED)
            )));
        }
        Ok(scenario)
    }

    fn demands(&self, source: &Source) -> Result<Vec<Demand>, UsageError> {
        let keys = Vec::from_iter(
            self.keys
                .iter()
                .flatten()
                .map(|keys| keys.0)
                .chain(source.count()),
        );
        if keys.contains(&0) {
            return Err(UsageError(
                "there is nothing to measure with 0 keys; give --keys of at least 1".into(),
            ));
        }
        let targets: Vec<f64> = self.fpr.iter().map(|target| target.0).collect();
        self.length()
            .demands(&keys, &targets)
            .map_err(|error| UsageError(error.to_string()))
    }
}

/// A rival that fails gets its row; one of ours that loses a key fails the run.
fn check_ours(results: &Results) -> anyhow::Result<()> {
    let rows = results
        .rows
        .iter()
        .map(|row| (&row.profile, row.status, &row.reason));
    let replayed = results.replay.iter().flat_map(|replay| &replay.rows);
    let mut all = rows.chain(replayed.map(|row| (&row.profile, row.status, &row.reason)));
    match all.find(|(profile, status, _)| {
        profile.origin == Origin::Filterlab && *status == Status::Failed
    }) {
        Some((profile, _, reason)) => {
            bail!(
                "{} failed: {}; please report this with the results.json",
                profile.name,
                reason.as_deref().unwrap_or_default()
            )
        }
        None => Ok(()),
    }
}
