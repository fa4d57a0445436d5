//! The one ranking of measured rows for a scenario.

use crate::needs::{check_figures, check_profile};
use crate::{Goal, Infeasible, Lead, SIZE_MARGIN, Standing, Times, clearly_smaller};
use filterlab_records::{Comparison, Measured, Rate, Row, Scenario, Timing};

/// From this many keys, chance moves a sound filter's rate by no more than about 2%.
const STEADY_KEYS: u64 = 20_000;
/// A contender's larger plan, or under the default goal a larger filter, must be this much faster
/// than a smaller one. Otherwise noise alone would choose between them.
const WORTH_MORE_SPACE: f64 = 1.05;

/// A row with its costs in a scenario.
#[derive(Clone, Debug)]
pub struct Candidate<'a> {
    /// The row.
    pub row: &'a Row,
    /// Its figures.
    pub measured: &'a Measured,
    /// Its times.
    pub times: Times,
    /// The time that ranks it.
    pub merit: Timing,
}

impl<'a> Candidate<'a> {
    /// The row's costs, whether or not it meets the needs.
    pub fn of(row: &'a Row, scenario: &Scenario) -> Result<Self, Infeasible> {
        let unmeasured = || {
            Infeasible::NotMeasured(
                row.reason
                    .clone()
                    .unwrap_or("it was not timed at this".into()),
            )
        };
        let (measured, times) = row
            .ok()
            .zip(Times::of(row, scenario))
            .ok_or_else(unmeasured)?;
        let merit = times.merit(scenario, measured.expected_fpr, measured.size());
        Ok(Self {
            row,
            measured,
            times,
            merit,
        })
    }

    /// The same, if it meets them.
    pub fn feasible(
        row: &'a Row,
        scenario: &Scenario,
        was_named: bool,
    ) -> Result<Self, Infeasible> {
        check_profile(&row.profile, scenario, was_named)?;
        let candidate = Self::of(row, scenario)?;
        let (measured, ceiling) = (candidate.measured, Goal::ceiling(scenario));
        check_figures(measured.expected_fpr, measured.size(), scenario)?;
        if row.keys >= STEADY_KEYS
            && measured.probes > 0
            && !measured.fpr().is_within(1.02 * ceiling)
        {
            return Err(Infeasible::MeasuredOverRate(measured.fpr(), Rate(ceiling)));
        }
        Ok(candidate)
    }

    /// The time per query, if the scenario has a miss cost.
    pub fn query(&self, scenario: &Scenario) -> Option<Timing> {
        self.times
            .query(scenario, self.measured.expected_fpr, self.measured.size())
    }

    /// The size of all the scenario's filters.
    pub fn total_bytes(&self, scenario: &Scenario) -> u64 {
        self.measured.size().saturating_mul(scenario.filters.0)
    }

    fn measured_keys(&self) -> u64 {
        self.measured.extrapolated_from.unwrap_or(u64::MAX)
    }
}

/// A candidate's place.
#[derive(Clone, Debug)]
pub struct Ranked<'a> {
    /// Who it is.
    pub candidate: Candidate<'a>,
    /// Where it stands beside the winner.
    pub standing: Standing,
    /// Whether time decided its place: if not, its size or its rate did, or that it refuses keys.
    pub by_time: bool,
    /// How many times as fast the winner is on the scenario's own mix.
    pub winner_speed: Comparison,
}

/// Every row's place, or why it has none.
#[derive(Clone, Debug)]
pub struct Ranking<'a> {
    /// Best first. A contender stands once for each tuning, in its best plan.
    pub ranked: Vec<Ranked<'a>>,
    /// The rows that do not meet the needs.
    pub infeasible: Vec<(&'a Row, Infeasible)>,
}

/// Ranks the rows for the scenario. Those that lose keys are out unless they `were_named`.
pub fn rank<'a>(
    rows: impl IntoIterator<Item = &'a Row>,
    scenario: &Scenario,
    were_named: bool,
) -> Ranking<'a> {
    let (mut candidates, mut infeasible) = (Vec::new(), Vec::new());
    for row in rows {
        match Candidate::feasible(row, scenario, were_named) {
            Ok(candidate) => candidates.push(candidate),
            Err(reason) => infeasible.push((row, reason)),
        }
    }
    if Goal::of(scenario) == Goal::Speed {
        let all = candidates.clone();
        let will_do = |smaller: &Candidate, larger: &Candidate| {
            smaller.row.profile.name == larger.row.profile.name
                && smaller.measured.size() < larger.measured.size()
                && smaller.measured_keys() >= larger.measured_keys()
                && larger.merit.compare(&smaller.merit).ratio < WORTH_MORE_SPACE
        };
        candidates.retain(|larger| !all.iter().any(|smaller| will_do(smaller, larger)));
    }
    let (mut ranked, mut labels) = (
        order(candidates, scenario),
        std::collections::HashSet::new(),
    );
    ranked.retain(|one| labels.insert(one.candidate.row.label()));
    Ranking { ranked, infeasible }
}

/// The places of the rows in the order in which they are worth measuring again.
pub fn by_promise(rows: &[Row], scenario: &Scenario) -> Vec<usize> {
    let candidates = rows
        .iter()
        .filter_map(|row| Candidate::of(row, scenario).ok());
    let place = |one: &Ranked| {
        rows.iter()
            .position(|row| std::ptr::eq(row, one.candidate.row))
    };
    let ranked = order(candidates.collect(), scenario);
    // One contender's many plans must not crowd out the next contender's first.
    let turn = |at: usize| {
        let earlier = ranked[..at]
            .iter()
            .filter(|other| other.candidate.row.label() == ranked[at].candidate.row.label());
        at + 4 * earlier.count()
    };
    let mut turns = Vec::from_iter(0..ranked.len());
    turns.sort_by_cached_key(|&at| turn(at));
    let mut places: Vec<usize> = turns.iter().filter_map(|&at| place(&ranked[at])).collect();
    let rest: Vec<usize> = (0..rows.len()).filter(|at| !places.contains(at)).collect();
    places.extend(rest);
    places
}

/// The goal's exact figure admits the finalists, and time orders them. The rest follow by that figure.
fn order<'a>(mut candidates: Vec<Candidate<'a>>, scenario: &Scenario) -> Vec<Ranked<'a>> {
    let goal = Goal::of(scenario);
    let figure = |one: &Candidate| match goal {
        Goal::Balanced | Goal::Memory => one.measured.size() as f64,
        Goal::Accuracy => one.measured.expected_fpr,
        Goal::Speed | Goal::QueryTime => 0.0,
    };
    candidates.sort_by(|a, b| {
        figure(a)
            .total_cmp(&figure(b))
            .then(a.merit.median.total_cmp(&b.merit.median))
    });
    let margin = if goal == Goal::Balanced {
        SIZE_MARGIN
    } else {
        1.0
    };
    let most = candidates.first().map_or(0.0, figure) * margin;
    let is_safe = |one: &Candidate| figure(one) <= most && !one.row.profile.can_refuse();
    let must_be_safe =
        goal == Goal::Balanced && scenario.changes.only_gains() && candidates.iter().any(is_safe);
    let is_finalist = |one: &Candidate| {
        if must_be_safe {
            is_safe(one)
        } else {
            figure(one) <= most
        }
    };
    let (finalists, rest): (Vec<_>, Vec<_>) = candidates.into_iter().partition(is_finalist);

    // A time that was scaled up from a smaller run than the others' counts at its slow end.
    let most_keys = finalists.iter().map(Candidate::measured_keys).max();
    let merit = |one: &Candidate| match Some(one.measured_keys()) == most_keys {
        true => one.merit.clone(),
        false => Timing {
            median: one.merit.high,
            ..one.merit.clone()
        },
    };
    let merits: Vec<Timing> = finalists.iter().map(merit).collect();
    let Some(mut lead) = Lead::by_time(merits.iter().enumerate()) else {
        return Vec::new();
    };
    if goal == Goal::Balanced {
        lead = smallest_of_the_fastest(lead, &finalists, &merits);
    }
    let winner = finalists[*lead.best()].times.in_filter.clone();
    let finalists = lead
        .order
        .into_iter()
        .map(|(at, standing)| (finalists[at].clone(), standing, true));
    let all = finalists.chain(rest.into_iter().map(|one| (one, Standing::Behind, false)));
    let ranked = all.map(|(candidate, standing, by_time)| Ranked {
        winner_speed: winner.compare(&candidate.times.in_filter),
        candidate,
        standing,
        by_time,
    });
    ranked.collect()
}

/// Gives the lead to the smallest finalist that ties with the fastest and is hardly slower.
fn smallest_of_the_fastest(
    lead: Lead<usize>,
    finalists: &[Candidate],
    merits: &[Timing],
) -> Lead<usize> {
    let (fastest, size) = (*lead.best(), |at: usize| finalists[at].measured.size());
    let will_do = |&at: &usize| {
        clearly_smaller(size(at) as f64, size(fastest) as f64)
            && merits[fastest].compare(&merits[at]).ratio < WORTH_MORE_SPACE
    };
    let tied = lead.with(Standing::Tied).copied().filter(will_do);
    let Some(smallest) = tied.min_by_key(|&at| size(at)) else {
        return lead;
    };
    let mut order = Vec::from_iter(lead.order.iter().map(|&(at, _)| (at, &merits[at])));
    order.sort_by_key(|&(at, _)| at != smallest);
    Lead::behind_first(order).unwrap_or(lead)
}
