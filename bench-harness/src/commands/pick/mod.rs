//! `filterlab pick`.

mod needs;
mod text;

pub use text::rejected;

use crate::exit::UsageError;
use crate::planning::Planning;
use crate::progress::Progress;
use crate::workload::{self, Source, WorkloadArgs};
use filterlab_advise::{Advice, Choice, Goal, Models, Request, advise, easings, speed_gain};
use filterlab_filters::Kind;
use filterlab_measure::{Roster, Trials};
use filterlab_records::{ByteSize, Changes, Plan, Rate, Results, Row, SMALLEST, Scenario};
use needs::Needs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

/// Choose a filter for a workload, by measuring on this machine
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("size").required(true).multiple(true).args(["keys", "input", "scenario"]),
    after_help = workload::help_with_scenarios(
        "Examples:\n  filterlab pick --keys 10M --static\n  filterlab pick --keys 50M --memory 64MiB --deletes --miss-cost 100us\n  \
         filterlab pick --scenario crawler --keys 500M\n  \
         filterlab pick --input urls.txt --queries lookups.txt --current fastbloom:2MB"
    )
)]
pub struct Args {
    #[command(flatten)]
    needs: Needs,

    #[command(flatten)]
    workload: WorkloadArgs,

    /// Your real queries, with their repeats; they give the hit rate
    #[arg(long, value_name = "FILE", conflicts_with = "hit_rate")]
    queries: Option<PathBuf>,

    /// The filter that you run now, and its size if you know it
    #[arg(long, value_name = "NAME[:SIZE]")]
    current: Option<String>,

    /// Print everything: all contenders, who is ruled out, what easing a need would gain, and Rust
    #[arg(long, conflicts_with = "json")]
    explain: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Also write a report of the measurements to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args, all: &Roster) -> anyhow::Result<()> {
    filterlab_measure::prepare_allocator();
    let (start, file) = (
        Instant::now(),
        args.workload.scenario()?.unwrap_or_default(),
    );
    args.out
        .as_deref()
        .map(filterlab_report::check_folder)
        .transpose()?;
    let source = args.workload.source(args.queries.is_some())?;
    let trace = args
        .queries
        .as_ref()
        .map(|path| args.workload.trace(path, &source))
        .transpose()?;
    let scenario = args.needs.overriding(file, &source, trace.as_ref())?;
    let all = all.clone().overfilled();
    let roster = args.workload.roster(&all, scenario.threads)?;
    let models = args.workload.models(&all, &roster, &source);
    let current = args
        .current
        .as_ref()
        .map(|text| current(text, &all, &models, &scenario))
        .transpose()?;

    let bar = Progress::new();
    let progress = |share: f64, doing: &str| bar.show(share, doing);
    let setup = args.workload.setup(&source, &progress);
    let mut planning = Planning {
        models: &models,
        roster: &all,
        trials: Trials::new(setup),
    };
    let pilot = planning.pilot(&scenario);
    // Before the main measurement, which takes whatever time is left.
    let mut speed_gains = Vec::new();
    if (args.explain || args.json) && Goal::of(&scenario) == Goal::Speed {
        speed_gains.extend(easings(&scenario).iter().filter_map(|easing| {
            let eased = planning.pilot(&easing.scenario);
            speed_gain(easing, &scenario, [&pilot, &eased])
        }));
    }
    let (rows, current) = planning.measure(
        &scenario,
        &pilot,
        trace.as_ref(),
        current.as_ref(),
        Planning::seconds_left(&scenario, start),
    );
    // The rows come best first.
    let winner = rows
        .first()
        .filter(|row| row.ok().is_some())
        .map(|row| planning.offer_of(row));
    let trace = trace
        .zip(winner)
        .map(|(trace, offer)| setup.trace(&offer, scenario.keys.0, &trace))
        .transpose()?;
    let units = args.needs.units(&scenario);
    let mut advice = advise(
        &models,
        Request {
            scenario: &scenario,
            rows: &rows,
            current: current.as_ref(),
            trace,
            units,
        },
    );
    advice.if_eased.extend(speed_gains);
    drop(bar);
    for choice in advice.choice.iter_mut().chain(&mut advice.alternatives) {
        choice.build_line = args.build_line(choice, &scenario, &source);
    }
    advice.build_line = advice
        .choice
        .as_ref()
        .and_then(|choice| choice.build_line.clone());
    if source.form.probes() > 1 {
        let probes = source.form.probes();
        advice.summary.push(format!("A name takes up to {probes} lookups, so its false-positive rate is up to {probes} times these."));
    }
    args.answer(&advice, scenario, rows, start)
}

/// The plan of `NAME[:SIZE]`.
fn current(
    text: &str,
    all: &Roster,
    models: &Models,
    scenario: &Scenario,
) -> Result<Plan, UsageError> {
    let usage = |cause: &dyn std::fmt::Display| UsageError(format!("--current {text}: {cause}"));
    let (name, size) = text
        .split_once(':')
        .map_or((text, None), |(name, size)| (name, Some(size)));
    let size = size
        .map(str::parse::<ByteSize>)
        .transpose()
        .map_err(|cause| usage(&cause))?;
    let name = all.find(name).map_err(|cause| usage(&cause))?.name();
    models
        .current(name, size, scenario)
        .map_err(|cause| usage(&format!("{cause}; check its size and --keys")))
}

impl Args {
    fn answer(
        &self,
        advice: &Advice,
        scenario: Scenario,
        rows: Vec<Row>,
        start: Instant,
    ) -> anyhow::Result<()> {
        let units = self.needs.units(&scenario);
        if let Some(dir) = &self.out {
            let workload = self.workload.record(
                start,
                rows.iter()
                    .filter_map(Row::ok)
                    .map(|row| row.probes)
                    .max()
                    .unwrap_or(0),
            );
            let results = Results {
                workload,
                scenario: Some(scenario),
                rows,
                ..Results::new(filterlab_measure::machine())
            };
            filterlab_report::write(&results, dir)?;
            crate::exit::note(format_args!(
                "Report: {}",
                dir.join(filterlab_report::PAGE_FILE).display()
            ));
        }
        match (self.json, self.explain) {
            (true, _) => writeln!(io::stdout(), "{}", serde_json::to_string_pretty(advice)?)?,
            (_, true) => write!(io::stdout(), "{}", text::explained(advice, units))?,
            _ => write!(io::stdout(), "{}", text::brief(advice, units))?,
        }
        anyhow::ensure!(
            advice.choice.is_some(),
            "nothing fits. {}",
            [&advice.summary[1..], &advice.if_eased].concat().join(" ")
        );
        Ok(())
    }

    /// The command that builds the choice, if it is one of ours. A shared filter is saved as the
    /// ordinary one.
    fn build_line(&self, choice: &Choice, scenario: &Scenario, source: &Source) -> Option<String> {
        let kind: Kind = choice.filter.trim_start_matches("shared-").parse().ok()?;
        let target = Rate((choice.target_fpr * f64::from(source.form.probes())).min(0.5));
        let mut words = self.workload.build_words();
        words.extend([
            "--filter".into(),
            kind.to_string(),
            "--fpr".into(),
            format!("{:?}", target.0),
        ]);
        if scenario.changes != Changes::Static {
            words.extend(["--keys".into(), scenario.keys.0.to_string()]);
        }
        if choice.tuning != SMALLEST {
            words.extend(["--tuning".into(), choice.tuning.clone()]);
        }
        Some(format!(
            "filterlab build {} --out keys.filter",
            shell_words::join(words)
        ))
    }
}
