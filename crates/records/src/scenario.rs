//! A workload: its needs and its mix of operations.

use crate::{ByteSize, Count, Nanos, Rate};
use serde::{Deserialize, Serialize};

const MAX_FILTERS: u64 = 10_000_000;

/// A scenario's values are out of range or contradict each other.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("{0}")]
pub struct InvalidScenario(&'static str);

/// A workload. Only `keys` is required.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// Whether keys come hashed already.
    pub hashed: bool,
    /// Threads that use one filter at once.
    pub threads: u16,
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Changes {
    /// All keys are known at the start.
    Static,
    /// Keys arrive over time, up to a known count.
    Inserts,
    /// Keys arrive and leave.
    Deletes,
    /// Keys arrive, and the count is only a guess.
    Grows,
    /// Keys arrive and leave, and the count is only a guess.
    GrowsAndDeletes,
}

impl Changes {
    /// Whether keys leave.
    pub fn deletes(self) -> bool {
        matches!(self, Self::Deletes | Self::GrowsAndDeletes)
    }

    /// Whether the count is only a guess.
    pub fn grows(self) -> bool {
        matches!(self, Self::Grows | Self::GrowsAndDeletes)
    }

    /// Whether the set only gains keys, each checked and then inserted.
    pub fn only_gains(self) -> bool {
        matches!(self, Self::Inserts | Self::Grows)
    }
}

/// What `pick` makes least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Optimize {
    /// Bytes.
    Memory,
    /// The time spent in the filter.
    Speed,
}

/// The work of keeping filters current, which `pick` charges to each query.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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
            format: 1,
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
            hashed: false,
            threads: 1,
            hit_rate: Rate(0.0),
            miss_cost: None,
            queries: Count(1_000_000),
            turnover: 1.0,
            upkeep: Upkeep::default(),
        }
    }
}

impl Scenario {
    /// Refuses values that are out of range or contradict each other.
    pub fn check(&self) -> Result<(), InvalidScenario> {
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
            (
                (1..=256).contains(&self.threads),
                "`threads` must be from 1 to 256",
            ),
            (
                self.filters.0 == 1 || self.threads == 1,
                "threads share one filter; drop `threads` or set `filters = 1`",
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
                "the changes per query must be from 0.001 to 1000",
            ),
        ];
        rules
            .into_iter()
            .try_for_each(|(holds, broken)| holds.then_some(()).ok_or(InvalidScenario(broken)))
    }

    /// The same mix with at most `most` keys in all, and about ten times as many lookups at most.
    /// The memory shrinks with the keys.
    pub fn cut_to(self, most: u64) -> Self {
        let (keys, total) = (self.keys.0.min(most), self.total_keys());
        let cut = Self {
            keys: Count(keys),
            filters: Count(self.filters.0.min(most / keys.max(1))),
            ..self
        };
        let share = cut.total_keys() as f64 / total as f64;
        Self {
            memory: cut
                .memory
                .map(|bytes| ByteSize((bytes.0 as f64 * share).ceil() as u64)),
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
            _ => (self.keys.0 as f64 * self.turnover).ceil() as u64,
        }
    }

    /// Inserts per query, each with a removal if there are deletes: one, unless it is stated.
    pub fn changes_per_query(&self) -> f64 {
        match self.changes {
            Changes::Static => 0.0,
            _ => self.upkeep.changes_per_query.unwrap_or(1.0),
        }
    }
}
