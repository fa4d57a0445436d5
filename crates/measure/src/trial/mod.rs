//! Quick measurements for `pick`: at the real size where time allows, else extrapolated.

mod race;
mod yardstick;

use crate::Offer;
use crate::bench::Setup;
use filterlab_filters::Demand;
use filterlab_records::Timing;
use filterlab_workload::scenario::Scenario;
use race::Race;
use std::time::{Duration, Instant};
use yardstick::Yardstick;

/// How fast an offer is in a scenario.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speed {
    /// One lookup in one filter, at the scenario's hit rate, batched if it says so.
    pub lookup: Timing,
    /// One insert into a full filter, with its removal if there are deletes. None if the set is static.
    pub change: Option<Timing>,
    /// Building, per key.
    pub build_ns: f64,
    /// The keys that it was measured with, if these figures are scaled up from fewer.
    pub extrapolated_from: Option<u64>,
}

/// Measures offers in a scenario. An error says why an offer is unfit.
pub trait Measurer {
    /// Rough speeds of all the offers, in a moment.
    fn estimate(&mut self, scenario: &Scenario, offers: &[Offer]) -> Vec<Result<Speed, String>>;

    /// Speeds from a run side by side. The offers come most promising first, and those for which
    /// there is no time keep their estimate.
    fn measure(&mut self, scenario: &Scenario, offers: &[Offer]) -> Vec<Result<Speed, String>>;
}

/// Keys in a first, quick run.
const PILOT_KEYS: u64 = 60_000;
/// Keys in the largest run. Its tables are well past the cache.
const MOST_KEYS: u64 = 50_000_000;
const MOST_MEMORY: u64 = 3 << 30;
/// Larger pilots are of filters that no one would use.
const MOST_PILOT_BYTES: u64 = 128 << 20;

/// The [`Measurer`] that really builds and times filters on this machine.
pub struct Trials<'a> {
    setup: Setup<'a>,
    yardstick: Yardstick,
    /// Overrides the time allowed for builds.
    build_time: Option<Duration>,
}

impl<'a> Trials<'a> {
    /// Trials that keep `pick` within 10 s up to 10M keys, and 60 s beyond.
    pub fn new(setup: Setup<'a>) -> Self {
        let setup = Setup {
            memory_budget: setup.memory_budget.min(MOST_MEMORY),
            ..setup
        };
        Self {
            setup,
            yardstick: Yardstick::default(),
            build_time: None,
        }
    }

    /// Trials that take the time and memory to build every offer.
    pub fn exhaustive(setup: Setup<'a>) -> Self {
        Self {
            setup,
            yardstick: Yardstick::default(),
            build_time: Some(Duration::MAX),
        }
    }

    /// Races the offers that `admit` lets in, with at most `most_keys` keys. `admit` is given the
    /// offer's number, its keys, and the memory held so far with its own peak.
    fn run(
        &mut self,
        scenario: &Scenario,
        offers: &[Offer],
        most_keys: u64,
        mut admit: impl FnMut(usize, u64, u64) -> bool,
    ) -> Vec<Option<Result<Speed, String>>> {
        let scaled = scenario.clone().cut_to(most_keys);
        let (keys, filters) = (scaled.keys.0, scaled.filters.0);
        let mut race = Race::new(&self.setup, &scaled, most_keys == PILOT_KEYS);
        let mut enter = |(at, offer): (usize, &Offer)| {
            let demand = Demand::new(keys, offer.demand.target())
                .ok()?
                .tuned(offer.demand.tuning());
            let small = offer
                .contender
                .offer(demand, self.setup.source.mean_length())
                .ok()?;
            let memory = race
                .held_bytes()
                .saturating_add(self.setup.shelf_bytes(&small, &scaled));
            admit(at, scaled.total_keys(), memory).then(|| (race.enter(&small), small))
        };
        let entered: Vec<Option<(usize, Offer)>> =
            offers.iter().enumerate().map(&mut enter).collect();
        let speeds = race.finish();

        let extrapolate = |(entry, offer): (Option<(usize, Offer)>, &Offer)| {
            let (lane, small) = entry?;
            let mut scale = |speed: Speed| {
                let batch = scenario.batch && offer.profile().capabilities.batch;
                let tables = [
                    small.bytes * filters,
                    offer.bytes.saturating_mul(scenario.filters.0),
                ];
                let speed = self.yardstick.scale(
                    speed,
                    batch,
                    tables,
                    [small.peak_bytes, offer.peak_bytes],
                );
                Speed {
                    extrapolated_from: Some(scaled.total_keys()),
                    ..speed
                }
            };
            let is_real = scaled.total_keys() == scenario.total_keys();
            Some(
                speeds[lane]
                    .clone()
                    .map(|speed| if is_real { speed } else { scale(speed) }),
            )
        };
        entered.into_iter().zip(offers).map(extrapolate).collect()
    }
}

impl Measurer for Trials<'_> {
    fn estimate(&mut self, scenario: &Scenario, offers: &[Offer]) -> Vec<Result<Speed, String>> {
        let share = (PILOT_KEYS as f64 / scenario.keys.0 as f64).min(1.0);
        let speeds = self.run(scenario, offers, PILOT_KEYS, |at, _, _| {
            offers[at].bytes as f64 * share < MOST_PILOT_BYTES as f64
        });
        speeds
            .into_iter()
            .map(|speed| speed.unwrap_or(Err("it is too large to try".into())))
            .collect()
    }

    fn measure(&mut self, scenario: &Scenario, offers: &[Offer]) -> Vec<Result<Speed, String>> {
        let start = Instant::now();
        let estimates = self.estimate(scenario, offers);
        let allowed = Duration::from_secs(if scenario.total_keys() <= 10_000_000 {
            3
        } else {
            27
        });
        let (allowed, budget) = (
            self.build_time.unwrap_or(allowed).as_secs_f64(),
            self.setup.memory_budget,
        );
        let admit = |at: usize, keys: u64, memory: u64| {
            // Making the keys' bytes and freeing them again takes longer than the build.
            let chores = if offers[at].needs_bytes { 5.0 } else { 1.0 };
            let seconds = estimates[at].as_ref().map_or(f64::NAN, |speed| {
                chores * speed.build_ns * keys as f64 / 1e9
            });
            // No one slow build may crowd out the rest.
            memory <= budget
                && seconds < allowed / 2.0
                && start.elapsed().as_secs_f64() + seconds < allowed
        };
        let speeds = self.run(scenario, offers, MOST_KEYS, admit);
        speeds
            .into_iter()
            .zip(estimates)
            .map(|(speed, estimate)| speed.unwrap_or(estimate))
            .collect()
    }
}
