//! The options that say which keys and contenders `bench` and `pick` work on.

use crate::exit::UsageError;
use crate::key_files::{self, KeyFileArgs, KeyPart};
use anyhow::Context;
use filterlab_filters::Seed;
use filterlab_measure::Roster;
use filterlab_measure::bench::Setup;
use filterlab_records::{ByteSize, Rate};
use filterlab_workload::scenario::{BUILT_IN, Scenario};
use filterlab_workload::{KeySource, OwnKeys, Urls};
use std::path::PathBuf;

// No doc comment: clap would make it the help of the command that flattens this.
#[derive(clap::Args)]
pub struct WorkloadArgs {
    /// Use the keys in this file, or - for standard input, in place of seeded URLs
    #[arg(long, value_name = "FILE", conflicts_with = "keys")]
    pub input: Option<PathBuf>,

    #[command(flatten)]
    key_file: KeyFileArgs,

    /// What to reduce each key of --input to
    #[arg(long, value_name = "PART", requires = "input")]
    key: Option<KeyPart>,

    /// A scenario from the list below, or a TOML file; flags override its values
    #[arg(long, value_name = "NAME|FILE")]
    scenario: Option<PathBuf>,

    /// Only these contenders; `size` lists them [default: all]
    #[arg(long, value_name = "NAME,..", value_delimiter = ',')]
    filters: Vec<String>,

    /// The seed of the URLs, the probes and the hash
    #[arg(long, value_name = "S", default_value_t = Seed::default().0)]
    pub seed: u64,

    /// The most memory to measure in [default: 7GiB, or 3/4 of what is free]
    #[arg(long, value_name = "SIZE")]
    memory_budget: Option<ByteSize>,
}

/// The keys to work on.
pub struct Source {
    pub keys: Box<dyn KeySource>,
    /// How many distinct keys the user's file has, if they are from one.
    pub count: Option<u64>,
}

impl WorkloadArgs {
    pub fn roster(&self, all: &Roster) -> Result<Roster, UsageError> {
        all.only(&self.filters)
            .map_err(|error| UsageError(error.to_string()))
    }

    pub fn scenario(&self) -> anyhow::Result<Option<Scenario>> {
        let load = |path: &PathBuf| {
            Scenario::load(path)
                .with_context(|| format!("cannot read the scenario {}", path.display()))
        };
        self.scenario.as_ref().map(load).transpose()
    }

    pub fn source(&self) -> anyhow::Result<Source> {
        let Some(path) = &self.input else {
            if self.key_file != KeyFileArgs::default() {
                return Err(UsageError(
                    "--column, --separator, --format and --lenient describe a key file; give one with --input".into(),
                )
                .into());
            }
            return Ok(Source {
                keys: Box::new(Urls::new(self.seed)),
                count: None,
            });
        };
        let own = OwnKeys::new(&key_files::read_all(path, &self.key_file.to_store(self.key)?)?.0);
        let own = own.with_context(|| {
            format!(
                "{} has no keys; give a file with one key a line",
                path.display()
            )
        })?;
        Ok(Source {
            count: Some(own.count()),
            keys: Box::new(own),
        })
    }

    /// One thread and no more than the least probes, for the caller to change.
    pub fn setup<'a>(&self, source: &'a Source, progress: &'a dyn Fn(f64, &str)) -> Setup<'a> {
        let memory_budget = self
            .memory_budget
            .map_or_else(filterlab_measure::memory_budget, |budget| budget.0);
        Setup {
            source: &*source.keys,
            seed: Seed(self.seed),
            memory_budget,
            max_probes: 0,
            threads: 1,
            progress,
        }
    }
}

/// Parses a target false-positive rate.
pub fn target(text: &str) -> Result<Rate, String> {
    match text.parse::<Rate>().map_err(|error| error.to_string())? {
        rate if rate.0 > 0.0 && rate.0 <= 0.5 => Ok(rate),
        _ => Err(
            "a target false-positive rate is above 0 and at most 50%; write it like 1% or 0.01"
                .into(),
        ),
    }
}

/// A command's examples, followed by the built-in scenarios.
pub fn help_with_scenarios(examples: &str) -> String {
    let line = |(name, text): (&str, &str)| {
        format!(
            "  {name:13} {}\n",
            Scenario::parse(text)
                .map(|scenario| scenario.description)
                .unwrap_or_default()
        )
    };
    format!(
        "Scenarios (`filterlab scenario NAME` prints one to copy and change):\n{}\n{examples}",
        BUILT_IN.map(line).concat()
    )
}
