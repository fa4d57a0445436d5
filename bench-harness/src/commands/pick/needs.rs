//! The options of `pick` that state needs.

use crate::exit::UsageError;
use crate::workload::{self, Source};
use filterlab_advise::{Goal, Units};
use filterlab_records::{ByteSize, Changes, Count, Nanos, Optimize, Rate, Scenario, Upkeep};
use filterlab_workload::Trace;

// No doc comment: clap would make it the help of `pick`.
#[derive(clap::Args)]
pub struct Needs {
    /// Distinct keys
    #[arg(long, value_name = "N")]
    keys: Option<Count>,

    /// The highest false-positive rate allowed [default: 1%, unless --memory alone or --miss-cost chooses it]
    #[arg(long, value_name = "P", value_parser = typed_target)]
    fpr: Option<(Rate, bool)>,

    /// The most memory allowed; alone, it asks for the lowest rate that fits
    #[arg(long, value_name = "SIZE")]
    memory: Option<ByteSize>,

    /// All keys are known at the start [default: they are inserted over time]
    #[arg(long = "static", conflicts_with_all = ["deletes", "grows", "changes_per_query"])]
    fixed: bool,

    /// Keys are removed as well as inserted
    #[arg(long)]
    deletes: bool,

    /// The key count is only a guess
    #[arg(long)]
    grows: bool,

    /// Inserts for each query; with --deletes, each comes with a removal [default: 1]
    #[arg(long, value_name = "N")]
    changes_per_query: Option<f64>,

    /// What to make least [default: time, among those within 15% of the least memory]
    #[arg(long, value_name = "WHAT", value_parser = ["memory", "speed"], conflicts_with = "miss_cost")]
    optimize: Option<String>,

    /// Lookups and changes come in batches
    #[arg(long)]
    batch: bool,

    /// Keys come hashed already, so leave hashing out of the times
    #[arg(long)]
    hashed: bool,

    /// Threads that use the filter at once; one that cannot be shared is timed behind a lock
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,

    /// The share of queries that are for members [default: 0]
    #[arg(long, value_name = "P")]
    hit_rate: Option<Rate>,

    /// What a visit to the real store costs; pick then chooses the rate too
    #[arg(long, value_name = "TIME")]
    miss_cost: Option<Nanos>,
}

/// A target, and whether it was written with an exponent.
fn typed_target(text: &str) -> Result<(Rate, bool), String> {
    Ok((workload::target(text)?, text.contains(['e', 'E'])))
}

impl Needs {
    /// The scenario of `file`, with these options and the user's keys and queries in their places.
    pub fn overriding(
        &self,
        file: Scenario,
        source: &Source,
        trace: Option<&Trace>,
    ) -> Result<Scenario, UsageError> {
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
        let mut scenario = Scenario {
            keys: self.keys.or(source.count().map(Count)).unwrap_or(file.keys),
            changes: match (self.fixed, self.grows, self.deletes) {
                (true, ..) => Changes::Static,
                (_, true, true) => Changes::GrowsAndDeletes,
                (_, true, _) => Changes::Grows,
                (.., true) => Changes::Deletes,
                _ => file.changes,
            },
            fpr: self.fpr.map(|(rate, _)| rate).or(file.fpr),
            memory: self.memory.or(file.memory),
            batch: self.batch || file.batch,
            hashed: self.hashed || file.hashed,
            threads: self.threads.unwrap_or(file.threads),
            hit_rate: trace
                .map(|trace| Rate(trace.hit_rate()))
                .or(self.hit_rate)
                .unwrap_or(file.hit_rate),
            upkeep: Upkeep {
                changes_per_query: self.changes_per_query.or(file.upkeep.changes_per_query),
                ..file.upkeep
            },
            optimize,
            miss_cost,
            ..file
        };
        // The lookups of one name share its rate.
        if source.form.probes() > 1
            && (scenario.fpr.is_some() || Goal::of(&scenario) != Goal::Accuracy)
        {
            scenario.fpr = Some(Rate(
                Goal::ceiling(&scenario) / f64::from(source.form.probes()),
            ));
        }
        if trace.is_some() && scenario.filters.0 > 1 {
            return Err(UsageError(
                "--queries goes to one filter; drop it, or set `filters = 1`".into(),
            ));
        }
        scenario
            .check()
            .map_err(|error| UsageError(error.to_string()))?;
        Ok(scenario)
    }

    pub fn units(&self, scenario: &Scenario) -> Units {
        Units {
            exponents: self.fpr.is_some_and(|(_, has_exponent)| has_exponent),
            ..Units::of(scenario)
        }
    }
}
