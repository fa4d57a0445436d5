//! Scenarios: a workload's needs and its mix of operations, as a small TOML file.

mod cost;
mod stream;

pub use cost::Costs;
pub use stream::{Action, KeyNumber, Step, Stream};

use crate::Urls;
use filterlab_records::{ByteSize, Count, Nanos, Rate};
use serde::Deserialize;
use std::io::Read;
use std::path::Path;

/// The version of scenario files that this release reads.
const FORMAT: u64 = 1;
const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_FILTERS: u64 = 10_000_000;

/// The scenarios that come with filterlab: name and file.
pub const BUILT_IN: [(&str, &str); 6] = [
    ("crawler", include_str!("../../scenarios/crawler.toml")),
    ("blocklist", include_str!("../../scenarios/blocklist.toml")),
    ("sstable", include_str!("../../scenarios/sstable.toml")),
    (
        "cache-guard",
        include_str!("../../scenarios/cache-guard.toml"),
    ),
    (
        "light-wallet",
        include_str!("../../scenarios/light-wallet.toml"),
    ),
    ("log-index", include_str!("../../scenarios/log-index.toml")),
];

/// A workload. Only `keys` is required.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    /// The file's version.
    pub format: u64,
    /// What reports call it.
    pub name: String,
    /// What it models.
    pub description: String,
    /// Distinct keys in each filter.
    pub keys: Count,
    /// Filters side by side, each with keys of its own.
    pub filters: Count,
    /// Whether a query asks every filter, not one.
    pub scan: bool,
    /// How the set changes.
    pub changes: Changes,
    /// The ceiling on each filter's false-positive rate.
    pub fpr: Option<Rate>,
    /// The ceiling on the memory of all the filters.
    pub memory: Option<ByteSize>,
    /// What to make least.
    pub optimize: Option<Optimize>,
    /// Whether lookups come in batches.
    pub batch: bool,
    /// The share of queries that are for members.
    pub hit_rate: Rate,
    /// What a visit to the store behind the filter costs.
    pub miss_cost: Option<Nanos>,
    /// Queries to replay, if the set is static.
    pub queries: Count,
    /// Inserts to replay, as a multiple of `keys`, if it is not.
    pub turnover: f64,
    /// The work of keeping the filters current.
    pub upkeep: Upkeep,
}

/// How a set changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Changes {
    /// All keys are known at the start.
    Static,
    /// Keys arrive over time, up to a known count.
    Inserts,
    /// Keys arrive and leave.
    Deletes,
    /// Keys arrive, and the count is only a guess.
    Grows,
}

/// What `pick` makes least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Optimize {
    /// Bytes.
    Memory,
    /// The time spent in the filter.
    Speed,
}

/// The work of keeping filters current, which `pick` charges to each query.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Upkeep {
    /// Queries between two builds of all the filters.
    pub queries_per_build: Option<Count>,
    /// What sending one byte of a newly built filter costs.
    pub byte_cost: Nanos,
    /// Whether the build's own time counts.
    pub count_build: bool,
    /// Inserts per query; with deletes, each comes with a removal.
    pub changes_per_query: Option<f64>,
}

impl Default for Upkeep {
    fn default() -> Self {
        Self {
            queries_per_build: None,
            byte_cost: Nanos(0.0),
            count_build: true,
            changes_per_query: None,
        }
    }
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            format: FORMAT,
            name: "custom".into(),
            description: String::new(),
            keys: Count(0),
            filters: Count(1),
            scan: false,
            changes: Changes::Inserts,
            fpr: None,
            memory: None,
            optimize: None,
            batch: false,
            hit_rate: Rate(0.0),
            miss_cost: None,
            queries: Count(1_000_000),
            turnover: 1.0,
            upkeep: Upkeep::default(),
        }
    }
}

/// Why a scenario was refused.
#[derive(Debug, thiserror::Error)]
pub enum ScenarioError {
    /// It is neither a built-in name nor a readable file.
    #[error("{0}; give a TOML file in UTF-8, or one of {names}", names = BUILT_IN.map(|(name, _)| name).join(", "))]
    Unreadable(std::io::Error),
    /// It is not TOML, or has a wrong field.
    #[error("{0}`filterlab scenario crawler` prints a file to start from")]
    Malformed(#[from] toml::de::Error),
    /// A later release wrote it.
    #[error("it has format {0}, and this filterlab reads format {FORMAT}; upgrade filterlab")]
    Newer(u64),
    /// Its values are out of range or contradict each other.
    #[error("{0}")]
    Invalid(&'static str),
}

impl Scenario {
    /// The built-in scenario of this name, or else the file at this path.
    pub fn load(name_or_path: &Path) -> Result<Self, ScenarioError> {
        if let Some((_, text)) = BUILT_IN
            .iter()
            .find(|(name, _)| name_or_path == Path::new(name))
        {
            return Self::parse(text);
        }
        let mut text = String::new();
        let read = |file: std::fs::File| {
            encoding_rs_io::DecodeReaderBytes::new(file.take(MAX_FILE_BYTES))
                .read_to_string(&mut text)
        };
        std::fs::File::open(name_or_path)
            .and_then(read)
            .map_err(ScenarioError::Unreadable)?;
        Self::parse(&text)
    }

    /// Reads the text of a scenario file. Call [`check`](Self::check) once any flags are applied.
    pub fn parse(text: &str) -> Result<Self, ScenarioError> {
        #[derive(Deserialize)]
        struct Versioned {
            format: Option<u64>,
        }
        match toml::from_str::<Versioned>(text)?.format {
            Some(newer) if newer > FORMAT => Err(ScenarioError::Newer(newer)),
            _ => Ok(toml::from_str(text)?),
        }
    }

    /// Refuses values that are out of range or contradict each other.
    pub fn check(&self) -> Result<(), ScenarioError> {
        let (is_static, upkeep) = (self.changes == Changes::Static, self.upkeep);
        let rules = [
            (
                self.keys.0 > 0,
                "the key count must be at least 1; set `keys` or give --keys",
            ),
            (
                (1..=MAX_FILTERS).contains(&self.filters.0),
                "`filters` must be from 1 to 10M",
            ),
            (
                self.keys.0.saturating_mul(self.filters.0) <= 10_u64.pow(15),
                "all filters together can have at most 1e15 keys",
            ),
            (
                self.filters.0 == 1 || is_static,
                "several filters must be static; set `changes = \"static\"` or `filters = 1`",
            ),
            (
                self.filters.0 == 1 || !self.batch,
                "a batch goes to one filter; drop `batch` or set `filters = 1`",
            ),
            (
                self.fpr.is_none_or(|fpr| fpr.0 > 0.0 && fpr.0 <= 0.5),
                "the false-positive rate must be above 0 and at most 50%",
            ),
            (
                self.memory != Some(ByteSize(0)),
                "the memory must be above 0; give a size such as 64MiB",
            ),
            (
                self.miss_cost != Some(Nanos(0.0)),
                "the miss cost must be above 0; give a time such as 100us",
            ),
            (
                self.miss_cost.is_none() || self.optimize.is_none(),
                "a miss cost sets what to optimise; drop one of the two",
            ),
            (self.queries.0 > 0, "`queries` must be at least 1"),
            (
                (0.01..=1000.0).contains(&self.turnover),
                "`turnover` must be from 0.01 to 1000",
            ),
            (
                upkeep.queries_per_build != Some(Count(0)),
                "`queries_per_build` must be at least 1",
            ),
            (
                upkeep
                    .changes_per_query
                    .is_none_or(|rate| (0.001..=1000.0).contains(&rate)),
                "`changes_per_query` must be from 0.001 to 1000",
            ),
        ];
        rules.into_iter().try_for_each(|(holds, broken)| {
            holds.then_some(()).ok_or(ScenarioError::Invalid(broken))
        })
    }

    /// The same mix with at most `most` keys in all, and about ten times as many lookups at most.
    pub fn cut_to(self, most: u64) -> Self {
        let keys = self.keys.0.min(most);
        let cut = Self {
            keys: Count(keys),
            filters: Count(self.filters.0.min(most / keys.max(1))),
            ..self
        };
        Self {
            queries: Count(
                cut.queries
                    .0
                    .min((10 * most).div_ceil(cut.filters_asked().max(1))),
            ),
            ..cut
        }
    }

    /// The keys in all the filters.
    pub fn total_keys(&self) -> u64 {
        self.keys.0 * self.filters.0
    }

    /// The filters that one query asks.
    pub fn filters_asked(&self) -> u64 {
        if self.scan { self.filters.0 } else { 1 }
    }

    /// The keys that a replay inserts.
    pub fn inserts(&self) -> u64 {
        match self.changes {
            Changes::Static => 0,
            _ => ((self.keys.0 as f64 * self.turnover).ceil() as u64).min(Urls::LIMIT),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_scenarios_are_valid_and_named_for_themselves() {
        for (name, _) in BUILT_IN {
            let scenario = Scenario::load(Path::new(name)).unwrap();
            scenario.check().unwrap();
            assert_eq!(scenario.name, name);
        }
    }

    /// Files like this one must open in every later release.
    #[test]
    fn every_field_of_format_1_is_read() {
        let text = "\u{feff}format = 1\r\nname = 'n'\ndescription = 'd'\nkeys = '1.5k'\nfilters = 2\nscan = true\n\
            changes = 'static'\nfpr = 0.02\nmemory = '1KiB'\noptimize = 'speed'\nbatch = true\nhit_rate = '5%'\n\
            miss_cost = '1ms'\nqueries = 1e3\nturnover = 2\n[upkeep]\nqueries_per_build = 9\nbyte_cost = '3ns'\n\
            count_build = false\nchanges_per_query = 0.5";
        let upkeep = Upkeep {
            queries_per_build: Some(Count(9)),
            byte_cost: Nanos(3.0),
            count_build: false,
            changes_per_query: Some(0.5),
        };
        let expected = Scenario {
            format: 1,
            name: "n".into(),
            description: "d".into(),
            keys: Count(1500),
            filters: Count(2),
            scan: true,
            changes: Changes::Static,
            fpr: Some(Rate(0.02)),
            memory: Some(ByteSize(1024)),
            optimize: Some(Optimize::Speed),
            batch: true,
            hit_rate: Rate(0.05),
            miss_cost: Some(Nanos(1e6)),
            queries: Count(1000),
            turnover: 2.0,
            upkeep,
        };
        assert_eq!(Scenario::parse(text).unwrap(), expected);
    }

    #[test]
    fn bad_files_are_refused_with_the_cause() {
        for (text, cause) in [
            ("format = 2\nnovelty = 1", "upgrade"),
            ("keyz = 5", "keyz"),
            ("keys = -5", "whole number"),
            ("keys = 5\nmiss_cost = 3", "with its unit"),
            ("keys = 5\nturnover = nan", "turnover"),
            ("keys = 5\nfilters = 2", "static"),
            ("", "at least 1"),
        ] {
            let error = Scenario::parse(text)
                .and_then(|scenario| scenario.check())
                .unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
}
