//! From a scenario's needs to measured rows, for `pick` and `bench --scenario` alike.

use filterlab_advise::{Goal, Models, Times, by_promise, operations, rank};
use filterlab_filters::{Demand, Tuning};
use filterlab_measure::{Contender, Offer, Roster, Trials};
use filterlab_records::{Plan, Row, Scenario};
use filterlab_workload::Trace;
use std::time::Instant;

fn offer(
    roster: &Roster,
    (name, tuning, keys, target): (&str, &str, u64, f64),
    mean_length: f64,
) -> Option<Offer> {
    let demand = Demand::new(keys, target)
        .ok()?
        .tuned(Tuning::named(tuning)?);
    roster.find(name).ok()?.offer(demand, mean_length).ok()
}

/// The models of `roster`, which can plan for any of `all`, with keys of this mean length.
pub fn models<'a>(all: &'a Roster, roster: &Roster, mean_length: f64) -> Models<'a> {
    let entry = |contender: &Contender| {
        (
            contender.profile().clone(),
            contender
                .tunings()
                .iter()
                .map(|tuning| tuning.name())
                .collect(),
        )
    };
    Models {
        contenders: roster.contenders().iter().map(entry).collect(),
        planner: Box::new(move |name, tuning, keys, target| {
            Some(offer(all, (name, tuning, keys, target), mean_length)?.plan())
        }),
        named: Vec::new(),
        machine_bytes: None,
    }
}

/// Plans and measures the contenders of one roster.
pub struct Planning<'a> {
    /// Their models.
    pub models: &'a Models<'a>,
    /// Whoever those can plan for.
    pub roster: &'a Roster,
    /// Their measurement.
    pub trials: Trials<'a>,
}

impl Planning<'_> {
    /// The time that a `pick` which began at `start` has left for measuring at the real size: what
    /// it aims for, and the most.
    pub fn seconds_left(scenario: &Scenario, start: Instant) -> [f64; 2] {
        let totals = match scenario.total_keys() {
            ..=1_000_000 => [5.0, 8.5],
            1_000_001..=10_000_000 => [7.5, 8.5],
            _ => [30.0, 35.0],
        };
        totals.map(|total: f64| (total - start.elapsed().as_secs_f64()).max(total / 3.0))
    }

    fn offer(&self, key: (&str, &str, u64, f64)) -> Offer {
        offer(self.roster, key, self.trials.mean_length()).expect("a plan comes from an offer")
    }

    /// The offers that the plans were made from.
    pub fn offers(&self, plans: &[Plan]) -> Vec<Offer> {
        plans
            .iter()
            .map(|plan| self.offer((&plan.profile.name, &plan.tuning, plan.keys, plan.target_fpr)))
            .collect()
    }

    /// The offer that a row was measured from.
    pub fn offer_of(&self, row: &Row) -> Offer {
        self.offer((&row.profile.name, &row.tuning, row.keys, row.target_fpr))
    }

    /// A rough row for each plan that meets the needs, in a moment.
    pub fn pilot(&mut self, scenario: &Scenario) -> Vec<Row> {
        let (plans, _) = self.models.plans(scenario);
        let rows = self
            .trials
            .pilot(scenario, &operations(scenario), &self.offers(&plans));
        if Goal::of(scenario) != Goal::QueryTime {
            return rows;
        }
        // The best rate depends on the filter's own speed, which is known only now.
        let again = |(plan, row): (&Plan, &Row)| {
            Times::of(row, scenario).map_or(plan.clone(), |times| {
                self.models.at_best_rate(plan, &times, scenario)
            })
        };
        let plans = Vec::from_iter(plans.iter().zip(&rows).map(again));
        self.trials
            .pilot(scenario, &operations(scenario), &self.offers(&plans))
    }

    /// Measures the plans of the `pilot` side by side, with the `current` one, in
    /// [`seconds`](Self::seconds_left).
    ///
    /// Returns the best row of each contender and tuning, a row with the reason for each contender
    /// that is out, and the current one's row.
    pub fn measure(
        &mut self,
        scenario: &Scenario,
        pilot: &[Row],
        trace: Option<&Trace>,
        current: Option<&Plan>,
        seconds: [f64; 2],
    ) -> (Vec<Row>, Option<Row>) {
        let (operations, current) = (
            operations(scenario),
            self.offers(current.cloned().as_slice()),
        );
        let mut rows = if current.is_empty() {
            Vec::new()
        } else {
            self.trials.pilot(scenario, &operations, &current)
        };
        rows.extend(
            by_promise(pilot, scenario)
                .into_iter()
                .map(|at| pilot[at].clone()),
        );
        let offers = Vec::from_iter(rows.iter().map(|row| self.offer_of(row)));
        self.trials
            .measure(scenario, trace, &operations, &offers, &mut rows, seconds);
        let current = rows.drain(..current.len()).next();

        let ranking = rank(&rows, scenario, true);
        let best = ranking.ranked.iter().map(|one| one.candidate.row);
        let (mut labels, (_, infeasible)) = (
            std::collections::HashSet::new(),
            self.models.at_ceiling(scenario),
        );
        let kept = best
            .chain(ranking.infeasible.iter().map(|(row, _)| *row))
            .filter(|row| labels.insert(row.label()));
        let out = infeasible
            .into_iter()
            .map(|(profile, reason)| reason.row(profile, scenario));
        (kept.cloned().chain(out).collect(), current)
    }
}
