//! `filterlab pick`.

mod text;

pub use text::write_rejected;

use crate::exit::UsageError;
use crate::progress::Progress;
use crate::workload::{self, WorkloadArgs};
use filterlab_advise::Field;
use filterlab_measure::Roster;
use filterlab_measure::trial::Trials;
use filterlab_records::{ByteSize, Count, Nanos, Rate};
use filterlab_workload::scenario::{Changes, Optimize, Scenario};
use std::io::{self, Write};

/// Choose a filter for a workload, by measuring on this machine
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("size").required(true).multiple(true).args(["keys", "input", "scenario"]),
    after_help = workload::help_with_scenarios(
        "Examples:\n  filterlab pick --keys 10M --static\n  filterlab pick --keys 50M --memory 64MiB --deletes --miss-cost 100us\n  \
         filterlab pick --scenario crawler --keys 500M"
    )
)]
pub struct Args {
    /// Distinct keys
    #[arg(long, value_name = "N")]
    keys: Option<Count>,

    #[command(flatten)]
    workload: WorkloadArgs,

    /// The highest false-positive rate allowed [default: 1%, unless --memory alone or --miss-cost chooses it]
    #[arg(long, value_name = "P", value_parser = workload::target)]
    fpr: Option<Rate>,

    /// The most memory allowed; alone, it asks for the lowest rate that fits
    #[arg(long, value_name = "SIZE")]
    memory: Option<ByteSize>,

    /// All keys are known at the start [default: they are inserted over time]
    #[arg(long = "static", group = "changes")]
    fixed: bool,

    /// Keys are removed as well as inserted
    #[arg(long, group = "changes")]
    deletes: bool,

    /// The key count is only a guess
    #[arg(long, group = "changes")]
    grows: bool,

    /// What to make least [default: memory]
    #[arg(long, value_name = "WHAT", value_parser = ["memory", "speed"], conflicts_with = "miss_cost")]
    optimize: Option<String>,

    /// Lookups come in batches
    #[arg(long)]
    batch: bool,

    /// The share of queries that are for members [default: 0]
    #[arg(long, value_name = "P")]
    hit_rate: Option<Rate>,

    /// What a visit to the real store costs; pick then chooses the rate too
    #[arg(long, value_name = "TIME")]
    miss_cost: Option<Nanos>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, roster: &Roster) -> anyhow::Result<()> {
    let roster = &args.workload.roster(roster)?;
    let (scenario, source) = (
        args.workload.scenario()?.unwrap_or_default(),
        args.workload.source()?,
    );
    let scenario = args.overriding(scenario, source.count);
    scenario
        .check()
        .map_err(|error| UsageError(error.to_string()))?;

    let bar = Progress::new();
    let progress = |share: f64, doing: &str| bar.show(share, doing);
    let field = Field {
        roster,
        mean_length: source.keys.mean_length(),
        machine_bytes: filterlab_measure::machine().memory_bytes,
    };
    let advice = filterlab_advise::pick(
        field,
        &scenario,
        &mut Trials::new(args.workload.setup(&source, &progress)),
    );
    drop(bar);

    match args.json {
        true => writeln!(io::stdout(), "{}", serde_json::to_string_pretty(&advice)?)?,
        false => text::write(&mut io::stdout(), &advice)?,
    }
    anyhow::ensure!(
        advice.choice.is_some(),
        "nothing fits. {}",
        [&advice.summary[1..], &advice.if_eased].concat().join(" ")
    );
    Ok(())
}

impl Args {
    fn overriding(&self, file: Scenario, input_keys: Option<u64>) -> Scenario {
        let flags = [
            (self.fixed, Changes::Static),
            (self.deletes, Changes::Deletes),
            (self.grows, Changes::Grows),
        ];
        let optimize = self.optimize.as_deref().map(|what| {
            if what == "speed" {
                Optimize::Speed
            } else {
                Optimize::Memory
            }
        });
        // Either flag sets the goal, so it overrides both of the file's ways to.
        let (optimize, miss_cost) = match (optimize, self.miss_cost) {
            (None, None) => (file.optimize, file.miss_cost),
            given => given,
        };
        Scenario {
            keys: self.keys.or(input_keys.map(Count)).unwrap_or(file.keys),
            changes: flags
                .into_iter()
                .find(|(given, _)| *given)
                .map_or(file.changes, |(_, changes)| changes),
            fpr: self.fpr.or(file.fpr),
            memory: self.memory.or(file.memory),
            batch: self.batch || file.batch,
            hit_rate: self.hit_rate.unwrap_or(file.hit_rate),
            optimize,
            miss_cost,
            ..file
        }
    }
}
