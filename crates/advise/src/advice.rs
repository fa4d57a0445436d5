//! What `pick` answers. It serialises as `pick --json`.

use crate::eased::{easings, modelled_gain, nearest};
use crate::prose::Prose;
use crate::size::least_bytes;
use crate::{
    Candidate, Goal, Infeasible, Models, Ranked, SAVING_PER_BIT, Standing, Units, rank,
    unfiltered_ns,
};
use filterlab_records::{
    Count, Operation, Outcome, Profile, Row, Scenario, TIE, TraceCounts, bits_per_key,
};
use serde::Serialize;

/// An exact set this small stays in the cache, and is simpler than any filter.
const SMALL_EXACT_SET: u64 = 256 << 10;

/// A scenario, and what was measured for it.
pub struct Request<'a> {
    /// The needs, which have passed [`Scenario::check`].
    pub scenario: &'a Scenario,
    /// A row for each plan, and one that gives the reason for each contender with none.
    pub rows: &'a [Row],
    /// What the user runs now.
    pub current: Option<&'a Row>,
    /// What the winner makes of the user's own queries.
    pub trace: Option<TraceCounts>,
    /// How the user writes sizes and rates.
    pub units: Units,
}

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
    /// What the user runs now, and whether to keep it.
    pub current: Option<Current>,
    /// What the choice makes of the user's own queries.
    pub trace: Option<TraceCounts>,
    /// More about the choice, in plain sentences.
    pub details: Vec<String>,
}

/// The filter that the user runs now.
#[derive(Clone, Debug, Serialize)]
pub struct Current {
    /// Its figures.
    #[serde(flatten)]
    pub figures: Choice,
    /// Whether it meets the needs, and the choice is not clearly better.
    pub stay: bool,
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
    /// One lookup in one filter that ends before the next begins, with hashing unless keys come hashed.
    pub alone_ns: f64,
    /// The lookup that ranks it: `alone_ns`, or one of a batch if lookups come in batches.
    pub ranked_lookup_ns: f64,
    /// One of many lookups of hashed keys, in a loop or a batch.
    pub lookup_ns: f64,
    /// A query's lookups, and its share of the changes.
    pub mix_ns: f64,
    /// One insert, with its removal if there are deletes.
    pub change_ns: Option<f64>,
    /// Building, per key.
    pub build_ns: f64,
    /// The time per query, with a miss cost.
    pub query_ns: Option<f64>,
    /// Where keys are checked and then inserted: the new keys that will be taken for seen ones.
    pub expected_wrongly_skipped: Option<f64>,
    /// Whether the times are scaled up from a smaller table.
    pub extrapolated: bool,
    /// Whether it is within 10% of the choice by the goal.
    pub tied: bool,
    /// Whether its times are too noisy to tell from the choice's.
    pub undecided: bool,
    /// Whether it can refuse an insert.
    pub can_refuse: bool,
    /// The command that builds it, if it is one of ours.
    pub build_line: Option<String>,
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

impl Rejected {
    pub(crate) fn new(profile: &Profile, reason: &Infeasible) -> Self {
        Self {
            filter: profile.name.clone(),
            reason: reason.to_string(),
        }
    }
}

impl Choice {
    fn new(candidate: &Candidate, scenario: &Scenario, standing: Standing) -> Self {
        let Candidate {
            row,
            measured,
            times,
            ..
        } = candidate;
        let bytes = candidate.total_bytes(scenario);
        let ns = |operation| row.time(operation).unwrap_or(&times.lookup).median;
        let skipped = measured.outlook.filter(|_| scenario.changes.only_gains());
        Self {
            filter: row.profile.name.clone(),
            target_fpr: row.target_fpr,
            tuning: row.tuning.clone(),
            expected_fpr: measured.expected_fpr,
            parameters: measured.parameters.clone(),
            bytes,
            bits_per_key: bits_per_key(measured.size(), scenario.keys.0),
            peak_build_bytes: bytes.max(measured.peak_build_bytes),
            alone_ns: ns(if scenario.hashed {
                Operation::AloneHashed
            } else {
                Operation::Alone
            }),
            ranked_lookup_ns: times.lookup.median,
            lookup_ns: ns(if scenario.batch {
                Operation::BatchMixed
            } else {
                Operation::Mixed
            }),
            mix_ns: times.in_filter.median,
            change_ns: times.change.as_ref().map(|change| change.median),
            build_ns: times.build_ns,
            query_ns: candidate.query(scenario).map(|query| query.median),
            expected_wrongly_skipped: skipped.map(|outlook| outlook.wrongly_skipped),
            extrapolated: measured.extrapolated_from.is_some(),
            tied: standing == Standing::Tied,
            undecided: standing == Standing::Undecided,
            can_refuse: row.profile.can_refuse(),
            build_line: None,
        }
    }
}

/// Ranks the request's rows, and explains the outcome.
pub fn advise(models: &Models, request: Request) -> Advice {
    let Request {
        scenario,
        rows,
        units,
        ..
    } = request;
    let ranking = rank(rows, scenario, true);
    // A contender stands once: in its best plan, or among the rejected.
    let mut seen = std::collections::HashSet::new();
    let mut is_first = |row: &Row| seen.insert(row.profile.name.clone());
    let ranked: Vec<Ranked> = ranking
        .ranked
        .iter()
        .filter(|one| is_first(one.candidate.row))
        .cloned()
        .collect();
    let rejected = ranking.infeasible.iter().filter(|(row, _)| is_first(row));
    let mut choices = ranked
        .iter()
        .map(|one| Choice::new(&one.candidate, scenario, one.standing));
    let mut advice = Advice {
        goal: Goal::of(scenario),
        verdict: Verdict::NothingFits,
        choice: choices.next(),
        alternatives: choices.collect(),
        rejected: rejected
            .map(|(row, reason)| Rejected::new(&row.profile, reason))
            .collect(),
        trade_off: Vec::new(),
        summary: Vec::new(),
        if_eased: Vec::new(),
        obligations: Vec::new(),
        build_line: None,
        rust: None,
        current: None,
        trace: request.trace,
        details: Vec::new(),
    };
    let Some(Ranked {
        candidate: winner, ..
    }) = ranked.first()
    else {
        let (keys, ceiling) = (scenario.total_keys(), Goal::ceiling(scenario));
        let (rate, bound) = (units.rate(ceiling), units.size(least_bytes(keys, ceiling)));
        let bound = format!(
            "The lower bound for any filter of {} keys at {rate} is {bound}.",
            Count(keys)
        );
        advice.summary = vec!["No contender meets these needs.".into(), bound];
        advice.if_eased = nearest(models, scenario, units);
        return advice;
    };
    let exact = ranked
        .iter()
        .map(|one| &one.candidate)
        .find(|one| one.measured.expected_fpr == 0.0);
    let prose = Prose {
        scenario,
        ranked: &ranked,
        winner,
        units,
    };
    advice.verdict = verdict(scenario, winner, exact);
    advice.summary = prose.summary(advice.verdict, exact);
    advice
        .summary
        .extend(advice.trace.as_ref().map(|trace| prose.trace(trace)));
    if let Some(row) = request.current {
        let feasible = Candidate::feasible(row, scenario, true);
        let stay = feasible
            .as_ref()
            .is_ok_and(|current| will_do(current, &ranking.ranked, scenario));
        let current = Candidate::of(row, scenario).ok();
        let place = if stay { 0 } else { advice.summary.len() };
        advice.summary.insert(
            place,
            prose.current(row, current.as_ref(), feasible.err(), stay),
        );
        advice.current = current.map(|one| Current {
            figures: Choice::new(&one, scenario, Standing::Behind),
            stay,
        });
    }
    let gain = |easing| modelled_gain(models, &easing, scenario, winner, units);
    Advice {
        trade_off: trade_off(models, scenario, winner),
        if_eased: easings(scenario).into_iter().filter_map(gain).collect(),
        obligations: prose.obligations(),
        details: prose.details(),
        rust: winner.measured.recipe.clone(),
        ..advice
    }
}

/// Whether the current filter would share the lead, or is within 10% of the winner in every way.
fn will_do(current: &Candidate, ranked: &[Ranked], scenario: &Scenario) -> bool {
    let renamed = Row {
        tuning: "current".into(),
        ..current.row.clone()
    };
    let rows = ranked.iter().map(|one| one.candidate.row).chain([&renamed]);
    let leads = |one: &Ranked| {
        std::ptr::eq(one.candidate.row, &renamed) && one.standing != Standing::Behind
    };
    let winner = &ranked[0].candidate;
    let is_alike = current.measured.size() as f64 <= TIE * winner.measured.size() as f64
        && current.measured.expected_fpr <= TIE * winner.measured.expected_fpr
        && current.row.profile.can_refuse() <= winner.row.profile.can_refuse()
        && winner
            .times
            .in_filter
            .compare(&current.times.in_filter)
            .outcome()
            != Outcome::Faster;
    is_alike || rank(rows, scenario, true).ranked.iter().any(leads)
}

fn verdict(scenario: &Scenario, winner: &Candidate, exact: Option<&Candidate>) -> Verdict {
    let times = winner.query(scenario).zip(unfiltered_ns(scenario));
    // What is shipped must be small, and must not give the keys away.
    let is_simpler = |exact: &Candidate| {
        exact.total_bytes(scenario) <= SMALL_EXACT_SET && scenario.upkeep.byte_cost.0 == 0.0
    };
    if times.is_some_and(|(with, without)| with.median > without * (1.0 - SAVING_PER_BIT)) {
        Verdict::NoFilter
    } else if winner.measured.expected_fpr == 0.0 || exact.is_some_and(is_simpler) {
        Verdict::ExactSet
    } else {
        Verdict::Filter
    }
}

/// The winner at a 64th to 64 times its rate, whether or not that meets the needs.
fn trade_off(models: &Models, scenario: &Scenario, winner: &Candidate) -> Vec<TradeOff> {
    let Candidate { row, times, .. } = winner;
    let point = |quarterings: i32| {
        let plan = (models.planner)(
            &row.profile.name,
            &row.tuning,
            row.keys,
            row.target_fpr / 4_f64.powi(quarterings),
        )?;
        let bytes = plan.bytes_each(scenario.filters.0);
        Some(TradeOff {
            expected_fpr: plan.expected_fpr,
            bytes: bytes.saturating_mul(scenario.filters.0),
            bits_per_key: bits_per_key(bytes, row.keys),
            chosen: bytes == winner.measured.size(),
            query_ns: times.query(scenario, plan.expected_fpr, bytes)?.median,
        })
    };
    let mut points: Vec<TradeOff> = (-3..=3).filter_map(point).collect();
    points.dedup_by_key(|point| point.bytes);
    points
}
