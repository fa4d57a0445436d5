//! Offers built and timed side by side in one scenario.

use super::Speed;
use crate::bench::Setup;
use crate::replay::Stretch;
use crate::stopwatch::{rotated, timed};
use crate::{Instance, KeySet, Offer};
use filterlab_records::{Proportion, Rate, Timing};
use filterlab_workload::scenario::{Changes, Scenario, Stream};

const WINDOWS: usize = 4;
/// Steps of churn in a timed round.
const CHURN_STEPS: u64 = 10_000;

/// From this many keys, chance moves a sound filter's rate by no more than about 2%.
const STEADY_KEYS: u64 = 20_000;

pub(super) struct Race<'a> {
    setup: &'a Setup<'a>,
    scenario: &'a Scenario,
    is_pilot: bool,
    /// Made when the first offer that needs them enters.
    members: [Option<KeySet>; 2],
    lanes: Vec<Result<Lane, String>>,
}

struct Lane {
    instance: Box<dyn Instance>,
    bytes: u64,
    needs_bytes: bool,
    target: f64,
    build_ns: f64,
    lookups: Vec<f64>,
    changes: Vec<f64>,
}

impl<'a> Race<'a> {
    pub fn new(setup: &'a Setup<'a>, scenario: &'a Scenario, is_pilot: bool) -> Self {
        Self {
            setup,
            scenario,
            is_pilot,
            members: [None, None],
            lanes: Vec::new(),
        }
    }

    fn rounds(&self) -> usize {
        match self.scenario.total_keys() {
            _ if self.is_pilot => 3,
            0..=1_000_000 => 11,
            _ => 7,
        }
    }

    pub fn held_bytes(&self) -> u64 {
        self.lanes.iter().flatten().map(|lane| lane.bytes).sum()
    }

    /// Builds the offer, and returns its place in the results.
    pub fn enter(&mut self, offer: &Offer) -> usize {
        if !self.is_pilot {
            (self.setup.progress)(0.0, &format!("building: {}", offer.contender.name()));
        }
        let lane = self.build(offer);
        self.lanes.push(lane);
        self.lanes.len() - 1
    }

    /// In a set that only fills, the last keys go in one by one and are timed.
    fn build(&mut self, offer: &Offer) -> Result<Lane, String> {
        let (setup, scenario, rounds) = (self.setup, self.scenario, self.rounds());
        let make = || {
            KeySet::members(
                setup.source,
                setup.seed,
                0..scenario.total_keys(),
                offer.needs_bytes,
            )
        };
        let members = self.members[usize::from(offer.needs_bytes)]
            .get_or_insert_with(make)
            .keys();
        let fills = matches!(scenario.changes, Changes::Inserts | Changes::Grows);
        let timed_inserts = if fills {
            members.len().div_ceil(20).min(20_000)
        } else {
            0
        };
        let (first, last) = members.split_at(members.len() - timed_inserts);

        let (built, ns) =
            timed(|| offer.build_many(setup.seed, first, scenario.filters.0 as usize));
        let (mut instance, mut changes) = (built?, Vec::new());
        for keys in (0..rounds)
            .map(|round| last.part(round, rounds))
            .filter(|keys| !keys.is_empty())
        {
            let (accepted, ns) = timed(|| instance.insert_each(keys));
            if accepted < keys.len() {
                return Err("it refused a key within its capacity".into());
            }
            changes.push(ns / accepted as f64);
        }
        let (bytes, build_ns) = (
            offer.bytes * scenario.filters.0,
            ns / first.len().max(1) as f64,
        );
        Ok(Lane {
            instance,
            bytes,
            needs_bytes: offer.needs_bytes,
            target: offer.demand.target(),
            build_ns,
            lookups: Vec::new(),
            changes,
        })
    }

    /// Gives each lane that has not failed a turn in each round.
    fn take_turns(
        &mut self,
        rounds: usize,
        mut turn: impl FnMut(&mut Lane, usize, usize) -> Result<(), String>,
    ) {
        for round in 0..rounds {
            for at in rotated(self.lanes.len(), round, rounds) {
                if let Some(Err(reason)) = self.lanes[at]
                    .as_mut()
                    .ok()
                    .map(|lane| turn(lane, at, round))
                {
                    self.lanes[at] = Err(reason);
                }
            }
        }
    }

    fn time_lookups(&mut self) {
        let (setup, scenario) = (self.setup, self.scenario);
        let lookups = if self.is_pilot {
            20_000
        } else {
            (scenario.total_keys() / 16).clamp(60_000, 250_000)
        };
        let len = lookups.div_ceil(scenario.filters_asked());
        let with_bytes = self.lanes.iter().flatten().any(|lane| lane.needs_bytes);
        let mut stream = Stream::lookups(scenario, setup.seed.0);
        let windows =
            [(); WINDOWS].map(|()| Stretch::next(setup, scenario, &mut stream, len, with_bytes));
        self.take_turns(self.rounds(), |lane, _, round| {
            // The first passes bring the table back into the cache, as far as it fits.
            let (mut last_ns, mut seen) = (0.0, Proportion::default());
            for window in (round..round + 3).map(|pass| &windows[pass % WINDOWS]) {
                let false_positives;
                (false_positives, last_ns) = lane.play(window)?;
                seen.events += false_positives;
                seen.trials += len * scenario.filters_asked() - window.hits;
            }
            if scenario.keys.0 >= STEADY_KEYS && !seen.is_within(lane.target * 1.02) {
                return Err(format!(
                    "built for {}, it measured {seen}",
                    Rate(lane.target)
                ));
            }
            lane.lookups
                .push(last_ns / (len * scenario.filters_asked()) as f64);
            Ok(())
        });
    }

    /// A table that has just been built has its vacancies in easier places than one that has been
    /// turning over, so half its keys are replaced first, as far as time allows.
    fn time_churn(&mut self) {
        let (setup, scenario) = (self.setup, self.scenario);
        let settling_ns = if self.is_pilot { 1e7 } else { 1e8 };
        let mut streams = vec![Stream::churn(scenario, setup.seed.0); self.lanes.len()];
        let mut churn = |lane: &mut Lane, at: usize| {
            lane.play(&Stretch::next(
                setup,
                scenario,
                &mut streams[at],
                CHURN_STEPS,
                lane.needs_bytes,
            ))
            .map(|(_, ns)| ns)
        };
        self.take_turns(1, |lane, at, _| {
            let (mut steps, mut spent) = (0, 0.0);
            while steps < scenario.keys.0 && spent < settling_ns {
                (steps, spent) = (steps + CHURN_STEPS, spent + churn(lane, at)?);
            }
            Ok(())
        });
        self.take_turns(self.rounds(), |lane, at, _| {
            churn(lane, at)?;
            let ns = churn(lane, at)?;
            lane.changes.push(ns / (CHURN_STEPS / 2) as f64);
            Ok(())
        });
    }

    /// The speeds, in the order of entry.
    pub fn finish(mut self) -> Vec<Result<Speed, String>> {
        self.members = [None, None];
        if !self.is_pilot {
            (self.setup.progress)(0.7, "timing");
        }
        self.time_lookups();
        if self.scenario.changes == Changes::Deletes {
            self.time_churn();
        }
        let speed = |lane: Lane| {
            let lookup = Timing::of(&lane.lookups).ok_or("it was not timed")?;
            Ok(Speed {
                lookup,
                change: Timing::of(&lane.changes),
                build_ns: lane.build_ns,
                extrapolated_from: None,
            })
        };
        self.lanes
            .into_iter()
            .map(|lane| lane.and_then(speed))
            .collect()
    }
}

impl Lane {
    /// The false positives and the nanoseconds.
    fn play(&mut self, stretch: &Stretch) -> Result<(u64, f64), String> {
        let (tally, ns) = stretch.play(&mut *self.instance)?;
        if tally.false_negatives > 0 {
            Err("it lost keys".into())
        } else {
            Ok((tally.false_positives, ns))
        }
    }
}
