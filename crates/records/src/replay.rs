//! A scenario's operation mix, replayed on each contender.

use crate::{Profile, Status, Timing};
use serde::{Deserialize, Serialize};

/// One scenario's replay.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    /// The scenario's name: the user's text.
    pub scenario: String,
    /// What it models: the user's text.
    pub description: String,
    /// Keys in each filter at its fullest.
    pub keys: u64,
    /// How many filters there are side by side.
    pub filters: u64,
    /// The ceiling on each filter's rate.
    pub target_fpr: f64,
    /// What one visit to the store costs, if the scenario says.
    pub miss_cost_ns: Option<f64>,
    /// A row per contender.
    pub rows: Vec<ReplayRow>,
}

/// One contender in a replay.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplayRow {
    /// Who it is.
    #[serde(flatten)]
    pub profile: Profile,
    /// Its trade of space for speed.
    #[serde(default = "crate::row::smallest")]
    pub tuning: String,
    /// Whether it ran.
    pub status: Status,
    /// Why it did not, or why it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The figures, if it ran to the end.
    #[serde(flatten)]
    pub replayed: Option<Replayed>,
}

impl ReplayRow {
    /// The row of a contender that was not replayed, for the reason that `row` gives.
    pub fn absent(row: &crate::Row) -> Self {
        let (profile, tuning, reason) =
            (row.profile.clone(), row.tuning.clone(), row.reason.clone());
        Self {
            profile,
            tuning,
            status: row.status,
            reason,
            replayed: None,
        }
    }

    /// As [`Row::label`](crate::Row::label).
    pub fn label(&self) -> String {
        crate::row::label(&self.profile, &self.tuning)
    }
}

/// The figures of a replay that ran to the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replayed {
    /// Bytes held by all the filters at the end.
    pub bytes: u64,
    /// Operations replayed.
    pub operations: u64,
    /// How many of them were queries, each of all the filters that it asks.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub queries: u64,
    /// The time per operation in the filter, over the whole mix.
    pub ns: Timing,
    /// The time per query with the store's cost and the upkeep, if the scenario states a cost.
    pub query_ns: Option<f64>,
    /// Lookups of keys that the filter asked did not hold.
    pub probes: u64,
    /// How many of them matched.
    pub false_positives: u64,
    /// How many the model predicts.
    pub expected_false_positives: f64,
    /// Where keys are checked and then inserted: new keys taken for seen ones.
    pub wrongly_skipped: Option<u64>,
    /// Lookups of held keys that found nothing.
    pub false_negatives: u64,
    /// The replay in consecutive stretches.
    pub checkpoints: Vec<Checkpoint>,
}

/// One stretch of a replay.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// Operations replayed by its end.
    pub operations: u64,
    /// Keys inserted by its end, as a multiple of the capacity.
    pub turnover: f64,
    /// The time per operation within it.
    pub ns: Timing,
    /// Lookups of absent keys within it.
    pub probes: u64,
    /// How many of them matched.
    pub false_positives: u64,
}

/// What one filter makes of the user's own queries, repeats included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TraceCounts {
    /// How many there are.
    pub queries: u64,
    /// The share of them that are for members.
    pub hit_rate: f64,
    /// How many of the others match the filter that was built with the run's seed.
    pub false_positives: u64,
    /// By the model, the 1st, 50th and 99th percentile of that count over seeds.
    pub spread_over_seeds: [u64; 3],
    /// The ten absent keys that are asked for most, as a share of all queries for absent keys.
    pub hottest_share: f64,
    /// How often the hottest of them is asked for.
    pub hottest_queries: u64,
}
