//! The contenders that finished a scenario's replay, and who leads among them.

use crate::ranking::{Lead, map_timing};
use crate::run::Run;
use filterlab_records::{
    Family, Profile, Proportion, QueryCost, Replay, Replayed, Status, Timing, bits_per_key,
};

/// A replay that ran to the end and passed.
#[derive(Clone, Copy)]
pub struct Finisher<'a> {
    pub profile: &'a Profile,
    pub replayed: &'a Replayed,
    pub bits: f64,
}

impl Finisher<'_> {
    pub fn fpr(self) -> Proportion {
        Proportion::new(self.replayed.false_positives, self.replayed.probes)
    }

    /// The time per query with the store, as uncertain as the filter's own part of it.
    pub fn query(self) -> Option<Timing> {
        let rest = self.replayed.query_ns? - self.replayed.ns.median;
        Some(map_timing(self.replayed.ns, |ns| ns + rest))
    }
}

pub struct Scenario<'a> {
    pub replay: &'a Replay,
    pub finishers: Vec<Finisher<'a>>,
}

impl<'a> Scenario<'a> {
    /// The run's scenario, if it had one.
    pub fn of(run: &Run<'a>) -> Option<Self> {
        let replay = run.results.replay.as_ref()?;
        let finisher = |&profile: &&'a Profile| {
            let row = replay
                .rows
                .iter()
                .find(|row| row.profile.name == profile.name && row.status == Status::Ok)?;
            let replayed = row.replayed.as_ref()?;
            Some(Finisher {
                profile,
                replayed,
                bits: bits_per_key(replayed.bytes, replay.keys.saturating_mul(replay.filters)),
            })
        };
        Some(Self {
            replay,
            finishers: run.profiles.iter().filter_map(finisher).collect(),
        })
    }

    pub fn filters(&self) -> impl Iterator<Item = Finisher<'a>> {
        self.finishers
            .iter()
            .copied()
            .filter(|one| one.profile.family != Family::Exact)
    }

    pub fn smallest(&self) -> Option<Lead<'a>> {
        Lead::by_size(
            self.finishers
                .iter()
                .map(|one| (one.profile.name.as_str(), one.bits)),
        )
    }

    pub fn lead(&self, time: impl Fn(Finisher) -> Option<Timing>) -> Option<Lead<'a>> {
        Lead::by_time(
            self.finishers
                .iter()
                .filter_map(|&one| Some((one.profile.name.as_str(), time(one)?))),
        )
    }

    pub fn fastest(&self) -> Option<Lead<'a>> {
        self.lead(|one| Some(one.replayed.ns))
    }

    /// The least time per query for the space, by the rule that `pick` uses.
    pub fn best_value(&self) -> Option<Lead<'a>> {
        self.lead(|one| {
            Some(map_timing(one.query()?, |ns| {
                QueryCost::score(ns, one.bits).exp()
            }))
        })
    }
}
