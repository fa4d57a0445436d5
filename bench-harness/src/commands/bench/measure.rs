//! What `bench` measures: a grid of key counts and targets, or one scenario and its replay.

use super::grid::Length;
use crate::planning::Planning;
use anyhow::bail;
use filterlab_advise::{Goal, Models, operations, price_replay};
use filterlab_filters::Demand;
use filterlab_measure::{Job, Offer, Roster, Setup, Trials, memory_limit, size_curves};
use filterlab_records::Operation::{self, *};
use filterlab_records::{Count, Measured, Rate, Replay, ReplayRow, Results, Row, Scenario, Status};

const ON_ONE_THREAD: [Operation; 18] = [
    Alone,
    AloneHashed,
    UrlMixed,
    BatchUrlMixed,
    ReadmeUrlMixed,
    Mixed,
    Hit,
    Miss,
    BatchMixed,
    BatchHit,
    BatchMiss,
    Build,
    Insert,
    InsertLast,
    BatchInsert,
    Remove,
    Churn,
    BatchChurn,
];
const ON_SEVERAL: [Operation; 4] = [Mixed, BatchMixed, FirstSight, BatchFirstSight];
/// The size curves are drawn at the key count nearest to this, like the report's headline.
const HEADLINE_KEYS: u64 = 100_000;

pub struct Bench<'a> {
    pub setup: Setup<'a>,
    pub roster: &'a Roster,
    pub length: Length,
}

impl Bench<'_> {
    fn job<'a>(&self, scenario: &'a Scenario, operations: &'a [Operation]) -> Job<'a> {
        let (seconds, max_probes) = (
            self.length.seconds(scenario.total_keys()),
            self.length.max_probes(),
        );
        Job {
            seconds,
            max_probes,
            ..Job::new(scenario, operations)
        }
    }

    /// Does `work` as the part of the run between two shares of it.
    fn part<T>(&self, [from, to]: [f64; 2], label: &str, work: impl FnOnce(&Setup) -> T) -> T {
        let progress = |share: f64, doing: &str| {
            (self.setup.progress)(from + share * (to - from), &format!("{label}{doing}"))
        };
        work(&Setup {
            progress: &progress,
            ..self.setup
        })
    }

    pub fn grid(&self, demands: &[Demand], threads: u16) -> anyhow::Result<Results> {
        let plan = |&demand: &Demand| {
            let scenario = Scenario {
                keys: Count(demand.keys()),
                hit_rate: Rate(0.5),
                ..Scenario::default()
            };
            let (offers, absent) = self.setup.offers(self.roster, &scenario, demand);
            (scenario, offers, absent)
        };
        let plans = Vec::from_iter(demands.iter().map(plan));
        if plans.iter().all(|(_, offers, _)| offers.is_empty()) {
            return nothing_can_run(&plans[0].2);
        }
        let mut results = Results::new(filterlab_measure::machine());
        let (mut done, total) = (
            0.0,
            demands
                .iter()
                .map(|demand| self.length.seconds(demand.keys()))
                .sum::<f64>()
                + 2.0,
        );
        for (&demand, (scenario, offers, absent)) in demands.iter().zip(plans) {
            let label = format!(
                "{} keys at {}, ",
                Count(demand.keys()).short(),
                Rate(demand.target())
            );
            let share = self.length.seconds(demand.keys()) / total;
            let middle = done + share * if threads > 1 { 0.7 } else { 1.0 };
            let rows = self.part([done, middle], &label, |setup| {
                setup.measure(&self.job(&scenario, &ON_ONE_THREAD), &offers)
            });
            done += share;
            let threaded = self.part([middle, done], &label, |setup| {
                self.on_threads(
                    setup,
                    &Scenario {
                        threads,
                        ..scenario
                    },
                    &offers,
                    &rows,
                )
            });
            results.rows.extend([rows, absent, threaded].concat());
            results
                .limits
                .extend(memory_limit(demand, self.setup.memory_budget));
        }
        let at_main_target = demands
            .iter()
            .filter(|demand| demand.target() == demands[0].target());
        let distance = |demand: &&Demand| {
            demand.keys().max(HEADLINE_KEYS) as f64 / demand.keys().min(HEADLINE_KEYS) as f64
        };
        let headline = *at_main_target
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(&demands[0]);
        Ok(Results {
            fill_curves: self.part([done, 1.0], "", |setup| {
                setup.fill_curves(self.roster, headline)
            }),
            size_curves: size_curves(self.roster, headline, self.setup.source.mean_length()),
            ..results
        })
    }

    /// Rows of the scenario's threads, for the offers whose `single` rows passed. They take their
    /// counts from those, and have a build's time only if the build can use threads.
    fn on_threads(
        &self,
        setup: &Setup,
        scenario: &Scenario,
        offers: &[Offer],
        single: &[Row],
    ) -> Vec<Row> {
        let passed = offers
            .iter()
            .zip(single)
            .filter_map(|(offer, row)| Some((offer.clone(), row.ok()?)));
        let (offers, counted): (Vec<Offer>, Vec<&Measured>) =
            passed.filter(|_| scenario.threads > 1).unzip();
        let job = self.job(scenario, &ON_SEVERAL);
        let mut rows = setup.measure(
            &Job {
                seconds: 0.4 * job.seconds,
                max_probes: 0,
                was_checked: true,
                ..job
            },
            &offers,
        );
        for (row, counted) in rows.iter_mut().zip(counted) {
            if let Some(Measured {
                mut ns,
                build_threads,
                peak_build_bytes,
                ..
            }) = row.measured.take()
            {
                ns.retain(|&operation, _| operation != Build || build_threads > 1);
                row.measured = Some(Measured {
                    ns,
                    build_threads,
                    peak_build_bytes,
                    ..counted.clone()
                });
            }
        }
        rows
    }

    /// Measures and replays the plans that `pick` would weigh.
    pub fn scenario(&self, models: &Models, scenario: &Scenario) -> anyhow::Result<Results> {
        let seconds = self.length.seconds(scenario.total_keys());
        let (offers, mut absent) = self.part([0.0, 0.2], "planning, ", |&setup| {
            let mut planning = Planning {
                models,
                roster: self.roster,
                trials: Trials::new(setup),
            };
            let pilot = planning.pilot(scenario);
            // Only speed gives a contender several plans to choose from.
            let seconds = if Goal::of(scenario) == Goal::Speed {
                seconds / 3.0
            } else {
                0.0
            };
            let (rows, _) =
                planning.measure(scenario, &pilot, None, None, [seconds, 2.0 * seconds]);
            let (planned, absent): (Vec<Row>, Vec<Row>) = rows
                .into_iter()
                .partition(|row| matches!(row.status, Status::Ok | Status::Failed));
            (
                Vec::from_iter(planned.iter().map(|row| planning.offer_of(row))),
                absent,
            )
        });
        let (offers, skipped) = self.setup.affordable(scenario, offers);
        absent.splice(0..0, skipped);
        if offers.is_empty() {
            return nothing_can_run(&absent);
        }
        let changes = [Insert, InsertLast, Remove]
            .into_iter()
            .filter(|_| scenario.filters.0 == 1);
        let operations = Vec::from_iter(
            [Hit, Miss, BatchMixed]
                .into_iter()
                .chain(changes)
                .chain(operations(scenario)),
        );
        let job = Job {
            seconds: 0.6 * seconds,
            ..self.job(scenario, &operations)
        };
        let mut rows = self.part([0.2, 0.6], "", |setup| setup.measure(&job, &offers));
        for (row, offer) in rows.iter_mut().zip(&offers) {
            row.measured.iter_mut().for_each(|measured| {
                measured.planned_bytes = Some(offer.plan().bytes_each(scenario.filters.0))
            });
        }
        let mut replay = Replay {
            scenario: scenario.name.clone(),
            description: scenario.description.clone(),
            keys: scenario.keys.0,
            filters: scenario.filters.0,
            target_fpr: Goal::ceiling(scenario),
            miss_cost_ns: scenario.miss_cost.map(|cost| cost.0),
            rows: self.part([0.6, 1.0], "", |setup| {
                setup.replay(scenario, &offers, 0.4 * seconds)
            }),
        };
        replay.rows.extend(absent.iter().map(ReplayRow::absent));
        price_replay(&mut replay, &rows, scenario);
        let (scenario, rows) = (Some(scenario.clone()), [rows, absent].concat());
        Ok(Results {
            scenario,
            rows,
            replay: Some(replay),
            ..Results::new(filterlab_measure::machine())
        })
    }
}

fn nothing_can_run(absent: &[Row]) -> anyhow::Result<Results> {
    let reasons = absent
        .iter()
        .filter_map(|row| Some(format!("{}: {}", row.label(), row.reason.as_ref()?)));
    let reason: String = reasons.take(1).collect();
    bail!("nothing can run ({reason}); use fewer keys, a higher --fpr or a larger --memory-budget")
}
