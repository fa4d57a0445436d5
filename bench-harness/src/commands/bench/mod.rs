//! `filterlab bench`.

mod grid;

use crate::exit::{self, UsageError};
use crate::progress::Progress;
use crate::workload::{self, Source, WorkloadArgs};
use anyhow::bail;
use filterlab_filters::Demand;
use filterlab_measure::bench::{Setup, fill_curves, size_curves};
use filterlab_measure::{Roster, replay};
use filterlab_records::{Count, FORMAT, Origin, Rate, Results, Status, Workload};
use filterlab_workload::scenario::{Scenario, Stream};
use grid::Length;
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
    #[arg(long, value_name = "N,..", value_delimiter = ',')]
    keys: Vec<Count>,

    /// Target false-positive rates [default: 1%, and without --keys also 0.1% and 0.01% at 100k]
    #[arg(long, value_name = "P,..", value_delimiter = ',', value_parser = workload::target)]
    fpr: Vec<Rate>,

    #[command(flatten)]
    workload: WorkloadArgs,

    /// 100k keys only, or a scenario cut to that size: within 10 s
    #[arg(long, conflicts_with = "full")]
    quick: bool,

    /// Up to 100M keys: within 30 minutes and 8 GiB
    #[arg(long)]
    full: bool,

    /// Also time lookups from this many threads on one shared filter
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,

    /// The report's folder
    #[arg(long, value_name = "DIR", default_value = "reports/latest")]
    out: PathBuf,
}

pub fn run(args: Args, roster: &Roster) -> anyhow::Result<()> {
    let roster = args.workload.roster(roster)?;
    let (scenario, source) = (args.workload.scenario()?, args.workload.source()?);
    let scenario = scenario
        .map(|scenario| args.overriding(scenario, &source))
        .transpose()?;
    let demands = args.demands(scenario.as_ref(), &source)?;
    let refusals = demands.iter().map(|&demand| {
        args.workload
            .setup(&source, &|_, _| {})
            .refusal(&roster, demand)
    });
    if let Some(reasons) = refusals.collect::<Option<Vec<String>>>() {
        bail!(
            "nothing can run ({}); use fewer keys, a higher --fpr or a larger --memory-budget",
            reasons[0]
        );
    }
    filterlab_report::check_folder(&args.out)?;

    let results = args.measure(&roster, &source, &demands, scenario.as_ref());
    // The table comes even if the folder fails, and the folder even if the table's reader is gone.
    let shown = write!(io::stdout(), "{}", filterlab_report::terminal(&results));
    filterlab_report::write(&results, &args.out)?;
    exit::note(format_args!(
        "Report: {}",
        args.out.join(filterlab_report::PAGE_FILE).display()
    ));
    check_ours(&results)?;
    Ok(shown?)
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
        if self.keys.len() > 1 || self.fpr.len() > 1 {
            return Err(UsageError(
                "a scenario is replayed at one --keys and one --fpr; run it once for each".into(),
            ));
        }
        if self.quick {
            scenario = scenario.cut_to(100_000);
        }
        scenario.keys = self
            .keys
            .first()
            .copied()
            .or(source.count.map(Count))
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

    fn demands(
        &self,
        scenario: Option<&Scenario>,
        source: &Source,
    ) -> Result<Vec<Demand>, UsageError> {
        let (keys, targets): (Vec<u64>, Vec<Rate>) = match scenario {
            Some(scenario) => (vec![scenario.keys.0], scenario.fpr.into_iter().collect()),
            None => (
                self.keys
                    .iter()
                    .map(|keys| keys.0)
                    .chain(source.count)
                    .collect(),
                self.fpr.clone(),
            ),
        };
        if keys.contains(&0) {
            return Err(UsageError(
                "there is nothing to measure with 0 keys; give --keys of at least 1".into(),
            ));
        }
        let targets: Vec<f64> = targets.iter().map(|target| target.0).collect();
        self.length()
            .demands(&keys, &targets)
            .map_err(|error| UsageError(error.to_string()))
    }

    fn measure(
        &self,
        roster: &Roster,
        source: &Source,
        demands: &[Demand],
        scenario: Option<&Scenario>,
    ) -> Results {
        let (start, bar, max_probes) =
            (Instant::now(), Progress::new(), self.length().max_probes());
        // Time goes by the keys, and by a fixed amount of probing.
        let weight = |keys: u64| keys as f64 + 400_000.0;
        let last_weight =
            scenario.map_or(weight(0), |scenario| weight(Stream::replay_len(scenario)));
        let total = demands
            .iter()
            .map(|demand| weight(demand.keys()))
            .sum::<f64>()
            + last_weight;
        let mut done = 0.0;
        let mut part = |weight: f64, label: String, work: &mut dyn FnMut(&Setup)| {
            let progress = |share: f64, doing: &str| {
                bar.show((done + share * weight) / total, &format!("{label}{doing}"))
            };
            work(&Setup {
                max_probes,
                threads: self.threads.into(),
                ..self.workload.setup(source, &progress)
            });
            done += weight;
        };

        let (mut rows, mut limits, mut fills, mut replayed) =
            (Vec::new(), Vec::new(), Vec::new(), None);
        for &demand in demands {
            let label = format!(
                "{} keys at {}, ",
                Count(demand.keys()).short(),
                Rate(demand.target())
            );
            part(weight(demand.keys()), label, &mut |setup| {
                let comparison = setup.compare(roster, demand);
                rows.extend(comparison.rows);
                limits.extend(comparison.limit);
            });
        }
        let at_main_target = demands
            .iter()
            .filter(|demand| demand.target() == demands[0].target());
        let largest = *at_main_target
            .max_by_key(|demand| demand.keys())
            .unwrap_or(&demands[0]);
        part(last_weight, String::new(), &mut |setup| match scenario {
            Some(scenario) => replayed = Some(replay::replay(setup, roster, scenario, largest)),
            None => fills = fill_curves(setup, roster, largest),
        });

        let file_name = |path: &PathBuf| {
            path.file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        let workload = Workload {
            input: self.workload.input.as_ref().map(file_name),
            seed: self.workload.seed,
            hash: "XXH3-64".into(),
            max_probes,
            command: repeat_command(),
            version: env!("CARGO_PKG_VERSION").into(),
            seconds: start.elapsed().as_secs_f64(),
        };
        let size_curves = size_curves(roster, largest, source.keys.mean_length());
        Results {
            format: FORMAT,
            machine: filterlab_measure::machine(),
            workload,
            rows,
            limits,
            size_curves,
            fill_curves: fills,
            replay: replayed,
        }
    }
}

/// This process's command line, quoted for a shell.
fn repeat_command() -> String {
    let words: Vec<String> = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    format!("filterlab {}", shell_words::join(words))
}

/// A rival that fails gets its row; one of ours that loses a key fails the run.
fn check_ours(results: &Results) -> anyhow::Result<()> {
    let rows = results
        .rows
        .iter()
        .map(|row| (&row.profile, row.status, &row.reason));
    let replayed = results
        .replay
        .iter()
        .flat_map(|replay| &replay.rows)
        .filter(|row| row.replayed.is_some());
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
