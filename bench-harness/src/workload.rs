//! The options that say which keys and contenders `bench` and `pick` work on.

use crate::exit::UsageError;
use crate::key_files::{self, KeyFileArgs, KeyPart};
use crate::planning;
use anyhow::Context;
use clap::ValueEnum;
use filterlab_advise::Models;
use filterlab_filters::{KeyForm, Seed};
use filterlab_measure::{Roster, Setup};
use filterlab_records::{ByteSize, Rate, Scenario, Workload};
use filterlab_workload::keyfile::{Format, Purpose};
use filterlab_workload::scenario::{self, BUILT_IN};
use filterlab_workload::{KeyList, KeySource, OwnKeys, Trace, Urls};
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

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
    urls: Urls,
    own: Option<OwnKeys>,
    pub form: KeyForm,
}

impl Source {
    pub fn keys(&self) -> &dyn KeySource {
        self.own.as_ref().map_or(&self.urls, |own| own)
    }

    /// How many distinct keys the user's file has, if they are from one.
    pub fn count(&self) -> Option<u64> {
        self.own.as_ref().map(OwnKeys::count)
    }
}

impl WorkloadArgs {
    /// The contenders to measure. Those made for threads take part only with threads, or by name.
    pub fn roster(&self, all: &Roster, threads: u16) -> Result<Roster, UsageError> {
        let roster = all
            .only(&self.filters)
            .map_err(|error| UsageError(error.to_string()))?;
        let is_wanted = threads > 1 || !self.filters.is_empty();
        Ok(if is_wanted { roster } else { roster.unshared() })
    }

    /// The models of `roster`, which can plan for any of `all`.
    pub fn models<'a>(&self, all: &'a Roster, roster: &Roster, source: &Source) -> Models<'a> {
        let named = roster
            .contenders()
            .iter()
            .filter(|_| !self.filters.is_empty());
        Models {
            named: named.map(|contender| contender.name().into()).collect(),
            machine_bytes: filterlab_measure::machine().memory_bytes,
            ..planning::models(all, roster, source.keys().mean_length())
        }
    }

    pub fn scenario(&self) -> anyhow::Result<Option<Scenario>> {
        let load = |path: &PathBuf| {
            scenario::load(path)
                .with_context(|| format!("cannot read the scenario {}", path.display()))
        };
        self.scenario.as_ref().map(load).transpose()
    }

    /// `has_trace` tells that the options for key files have another file to describe.
    pub fn source(&self, has_trace: bool) -> anyhow::Result<Source> {
        let urls = Urls::new(self.seed);
        let Some(path) = &self.input else {
            let remedy = "--column, --separator, --format and --lenient describe a key file; give one with --input";
            anyhow::ensure!(
                has_trace || self.key_file == KeyFileArgs::default(),
                UsageError(remedy.into())
            );
            return Ok(Source {
                urls,
                own: None,
                form: KeyForm::Trimmed,
            });
        };
        let (keys, summary) = key_files::read_all(path, &self.key_file.to_store(self.key)?)?;
        let own = OwnKeys::new(&keys).with_context(|| no_keys(path))?;
        Ok(Source {
            urls,
            own: Some(own),
            form: summary.form,
        })
    }

    /// The queries in `path`. The input's options describe it too, if its name gives the same format.
    pub fn trace(&self, path: &Path, source: &Source) -> anyhow::Result<Trace> {
        let format = |path: &Path| Format::of_file(&path.file_name()?.to_string_lossy());
        let is_alike = self
            .input
            .as_deref()
            .is_none_or(|input| format(input) == format(path));
        let layout = if is_alike {
            &self.key_file
        } else {
            &KeyFileArgs::default()
        };
        let (queries, _) =
            key_files::read_all(path, &layout.options(Purpose::Query(source.form))?)?;
        let none = KeyList::default();
        Trace::new(
            &queries,
            source.own.as_ref().map_or(&none, OwnKeys::keys),
            source.form,
        )
        .with_context(|| no_keys(path))
    }

    /// The arguments that make `build` read the same keys and hash them alike.
    pub fn build_words(&self) -> Vec<String> {
        let mut words = match &self.input {
            Some(path) => [vec![path.to_string_lossy().into()], self.key_file.words()].concat(),
            None => vec!["keys.txt".into()],
        };
        if let Some(part) = self.key.and_then(|part| part.to_possible_value()) {
            words.extend(["--key".into(), part.get_name().into()]);
        }
        if self.seed != Seed::default().0 {
            words.extend(["--seed".into(), self.seed.to_string()]);
        }
        words
    }

    pub fn setup<'a>(&self, source: &'a Source, progress: &'a dyn Fn(f64, &str)) -> Setup<'a> {
        let memory_budget = self
            .memory_budget
            .map_or_else(filterlab_measure::memory_budget, |budget| budget.0);
        Setup {
            source: source.keys(),
            seed: Seed(self.seed),
            memory_budget,
            progress,
        }
    }

    /// The record of a run that began at `start` and has just ended.
    pub fn record(&self, start: Instant, max_probes: u64) -> Workload {
        let file_name = |path: &PathBuf| {
            path.file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        let words = std::env::args_os()
            .skip(1)
            .map(|word| word.to_string_lossy().into_owned());
        let now = humantime::format_rfc3339(SystemTime::now()).to_string();
        Workload {
            input: self.input.as_ref().map(file_name),
            seed: self.seed,
            hash: "XXH3-64".into(),
            max_probes,
            command: format!("filterlab {}", shell_words::join(words)),
            version: env!("CARGO_PKG_VERSION").into(),
            seconds: start.elapsed().as_secs_f64(),
            date: now.split_once('T').map(|(date, _)| date.into()),
        }
    }
}

fn no_keys(path: &Path) -> String {
    format!(
        "{} has no keys; give a file with one key a line",
        path.display()
    )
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
            scenario::parse(text)
                .map(|scenario| scenario.description)
                .unwrap_or_default()
        )
    };
    format!(
        "Scenarios (`filterlab scenario NAME` prints one to copy and change):\n{}\n{examples}",
        BUILT_IN.map(line).concat()
    )
}
