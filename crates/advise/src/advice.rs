//! What `pick` answers. It serialises as `pick --json`.

use crate::goal::{Candidate, Goal, total_bytes};
use filterlab_measure::replay::expected_skips;
use filterlab_records::bits_per_key;
use filterlab_workload::scenario::{Changes, Scenario};
use serde::Serialize;

/// The answer for one workload.
#[derive(Clone, Debug, Serialize)]
pub struct Advice {
    /// What was made least.
    pub goal: Goal,
    /// Whether a filter is the answer at all.
    pub verdict: Verdict,
    /// The best contender that meets the needs, if any does.
    pub choice: Option<Choice>,
    /// The others that meet them, best first, each in its best plan.
    pub alternatives: Vec<Choice>,
    /// Those that do not.
    pub rejected: Vec<Rejected>,
    /// With a miss cost, the choice at rates around the chosen one.
    pub trade_off: Vec<TradeOff>,
    /// The answer in plain sentences.
    pub summary: Vec<String>,
    /// What easing one need would gain or, if nothing fits, the nearest needs that can be met.
    pub if_eased: Vec<String>,
    /// What the user of the choice must do.
    pub obligations: Vec<String>,
    /// The command that builds the choice, if it is one of ours.
    pub build_line: Option<String>,
    /// Rust lines that make the choice.
    pub rust: Option<String>,
}

/// Whether a filter is the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Use the choice.
    Filter,
    /// An exact set is the better answer.
    ExactSet,
    /// Asking the store every time is about as fast.
    NoFilter,
    /// No contender meets the needs.
    NothingFits,
}

/// A contender that meets the needs, with its figures.
#[derive(Clone, Debug, Serialize)]
pub struct Choice {
    /// Its name.
    pub filter: String,
    /// The rate to build it for.
    pub target_fpr: f64,
    /// The tuning to build it with.
    pub tuning: String,
    /// Its rate at capacity.
    pub expected_fpr: f64,
    /// Its parameters in words.
    pub parameters: String,
    /// The most heap bytes of all the scenario's filters.
    pub bytes: u64,
    /// The same, in bits per key.
    pub bits_per_key: f64,
    /// The most that a bulk build holds, beyond the keys' hashes.
    pub peak_build_bytes: u64,
    /// One lookup in one filter.
    pub lookup_ns: f64,
    /// One insert at full load, with its removal if there are deletes.
    pub change_ns: Option<f64>,
    /// Building, per key.
    pub build_ns: f64,
    /// The time per query, with a miss cost.
    pub query_ns: Option<f64>,
    /// Where keys are checked and then inserted: the new keys that will be taken for seen ones.
    pub expected_wrongly_skipped: Option<f64>,
    /// Whether the times are scaled up from a smaller table.
    pub extrapolated: bool,
    /// Whether it is within noise of the choice.
    pub tied: bool,
}

/// A contender that is out.
#[derive(Clone, Debug, Serialize)]
pub struct Rejected {
    /// Its name.
    pub filter: String,
    /// Why.
    pub reason: String,
}

/// The choice at another rate, with the speed measured at the chosen one.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct TradeOff {
    /// The rate at capacity.
    pub expected_fpr: f64,
    /// The size of all the filters.
    pub bytes: u64,
    /// The same, in bits per key.
    pub bits_per_key: f64,
    /// The time per query.
    pub query_ns: f64,
    /// Whether this is the chosen rate.
    pub chosen: bool,
}

impl Choice {
    pub(crate) fn new(candidate: &Candidate, scenario: &Scenario, tied: bool) -> Self {
        let Candidate { offer, speed } = candidate;
        let (bytes, fills) = (
            total_bytes(offer, scenario),
            matches!(scenario.changes, Changes::Inserts | Changes::Grows),
        );
        Self {
            filter: offer.contender.name().into(),
            target_fpr: offer.demand.target(),
            tuning: format!("{:?}", offer.demand.tuning()).to_lowercase(),
            expected_fpr: offer.expected_fpr,
            parameters: offer.parameters(),
            bytes,
            bits_per_key: bits_per_key(offer.bytes, scenario.keys.0),
            peak_build_bytes: bytes.saturating_add(offer.peak_bytes - offer.bytes),
            lookup_ns: speed.lookup.median,
            change_ns: speed.change.map(|change| change.median),
            build_ns: speed.build_ns,
            query_ns: candidate.query_ns(scenario),
            expected_wrongly_skipped: fills.then(|| expected_skips(offer, scenario.inserts())),
            extrapolated: speed.extrapolated_from.is_some(),
            tied,
        }
    }
}
