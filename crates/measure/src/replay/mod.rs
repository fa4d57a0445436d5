//! The one engine that replays every scenario.

mod stretch;

pub(crate) use stretch::Stretch;

use crate::bench::{Setback, Setup};
use crate::stopwatch::{rotated, timed};
use crate::{Contender, KeySet, Offer, Roster};
use filterlab_filters::{Demand, Tuning};
use filterlab_records::{
    Capabilities, Checkpoint, Count, Replay, ReplayRow, Replayed, Status, Timing,
};
use filterlab_workload::scenario::{Changes, Costs, Scenario, Stream};

const ROUNDS: usize = 3;
const CHECKPOINTS: u64 = 16;
/// Steps made at a time, which bounds the memory of a long replay.
const STRETCH: u64 = 250_000;

/// Why a contender with these capabilities cannot follow a set that changes so, if it cannot.
pub fn cannot_follow(capabilities: Capabilities, changes: Changes) -> Option<&'static str> {
    match changes {
        Changes::Static => None,
        _ if !capabilities.insert => Some("it takes no keys once built"),
        Changes::Deletes if !capabilities.remove => Some("it cannot remove keys"),
        Changes::Grows if !capabilities.grow => Some("it cannot grow past its capacity"),
        _ => None,
    }
}

/// How many of `keys` new keys, each checked and then inserted, the model says will be taken for
/// seen ones: the rate summed over the fill.
pub fn expected_skips(offer: &Offer, keys: u64) -> f64 {
    const SLICES: u64 = 200;
    let rate_in =
        |slice: u64| offer.fpr_at(((slice as f64 + 0.5) / SLICES as f64 * keys as f64) as u64);
    (0..SLICES).map(rate_in).sum::<f64>() * keys as f64 / SLICES as f64
}

/// Replays the scenario on every contender, each sized for `demand`.
pub fn replay(setup: &Setup, roster: &Roster, scenario: &Scenario, demand: Demand) -> Replay {
    let enter =
        |contender| enter(setup, scenario, contender, demand).map(|offer| (offer, Vec::new()));
    let mut entries: Vec<Result<(Offer, Vec<Round>), Setback>> =
        roster.contenders().iter().map(enter).collect();
    for round in 0..ROUNDS {
        for (done, at) in rotated(entries.len(), round, ROUNDS).enumerate() {
            let share = (round as f64 + done as f64 / entries.len() as f64) / ROUNDS as f64;
            if let Ok((offer, rounds)) = &mut entries[at] {
                (setup.progress)(share, &format!("replaying: {}", offer.contender.name()));
                match play(setup, scenario, offer) {
                    Ok(round) => rounds.push(round),
                    Err(reason) => entries[at] = Err((Status::Failed, reason)),
                }
            }
        }
    }
    let row = |(contender, entry): (&Contender, Result<(Offer, Vec<Round>), Setback>)| {
        let replayed = entry
            .as_ref()
            .ok()
            .and_then(|(offer, rounds)| summarise(scenario, offer, rounds));
        let lost = replayed
            .as_ref()
            .map(|replayed| replayed.false_negatives)
            .filter(|&lost| lost > 0);
        let lost = lost.map(|lost| {
            (
                Status::Failed,
                format!("it did not find {} of its keys", Count(lost)),
            )
        });
        let (status, reason) = entry.err().or(lost).unzip();
        ReplayRow {
            profile: contender.profile().clone(),
            status: status.unwrap_or(Status::Ok),
            reason,
            replayed,
        }
    };
    Replay {
        scenario: scenario.name.clone(),
        description: scenario.description.clone(),
        keys: scenario.keys.0,
        filters: scenario.filters.0,
        target_fpr: demand.target(),
        miss_cost_ns: scenario.miss_cost.map(|cost| cost.0),
        rows: roster.contenders().iter().zip(entries).map(row).collect(),
    }
}

fn enter(
    setup: &Setup,
    scenario: &Scenario,
    contender: &Contender,
    demand: Demand,
) -> Result<Offer, Setback> {
    if let Some(reason) = cannot_follow(contender.profile().capabilities, scenario.changes) {
        return Err((Status::Skipped, reason.into()));
    }
    let tuning = if scenario.changes == Changes::Deletes {
        Tuning::Roomy
    } else {
        Tuning::Smallest
    };
    let offer = contender.offer(demand.tuned(tuning), setup.source.mean_length());
    let offer = offer.map_err(|error| (Status::Unreachable, error.to_string()))?;
    let grown = if scenario.changes == Changes::Deletes {
        0
    } else {
        offer.bytes_at(scenario.inserts())
    };
    setup
        .afford(
            &offer,
            setup.shelf_bytes(&offer, scenario).saturating_add(grown),
        )
        .map(|()| offer)
}

impl Setup<'_> {
    /// The most memory that building a scenario's filters takes, keys included.
    pub(crate) fn shelf_bytes(&self, offer: &Offer, scenario: &Scenario) -> u64 {
        // Each filter's struct and the allocator's headers, which add up over many small ones.
        const PER_FILTER: u64 = 256;
        let keys = KeySet::memory(
            scenario.total_keys(),
            offer.needs_bytes,
            self.source.mean_length(),
        );
        let filters = (offer.bytes + PER_FILTER).saturating_mul(scenario.filters.0);
        keys.saturating_add(filters)
            .saturating_add(offer.peak_bytes - offer.bytes)
    }
}

/// One replay on one contender.
struct Round {
    build_ns: f64,
    bytes: u64,
    false_negatives: u64,
    legs: Vec<Leg>,
}

/// The steps between two checkpoints.
#[derive(Clone, Copy, Default)]
struct Leg {
    steps: u64,
    queries: u64,
    inserted_by_end: u64,
    ns: f64,
    probes: u64,
    false_positives: u64,
}

fn play(setup: &Setup, scenario: &Scenario, offer: &Offer) -> Result<Round, String> {
    let mut stream = Stream::new(scenario, setup.seed.0);
    let first = stream.held();
    let members = KeySet::members(setup.source, setup.seed, first.clone(), offer.needs_bytes);
    let (built, build_ns) =
        timed(|| offer.build_many(setup.seed, members.keys(), scenario.filters.0 as usize));
    let mut instance = built?;
    drop(members);

    let (total, mut false_negatives, mut legs) = (Stream::replay_len(scenario), 0, Vec::new());
    let count = CHECKPOINTS.min(total);
    for index in 0..count {
        let mut leg = Leg {
            steps: total * (index + 1) / count - total * index / count,
            ..Leg::default()
        };
        for done in (0..leg.steps).step_by(STRETCH as usize) {
            let stretch = Stretch::next(
                setup,
                scenario,
                &mut stream,
                STRETCH.min(leg.steps - done),
                offer.needs_bytes,
            );
            let (tally, ns) = stretch.play(&mut *instance)?;
            leg.ns += ns;
            leg.queries += stretch.queries;
            leg.probes += stretch.queries * scenario.filters_asked() - stretch.hits;
            leg.false_positives += tally.false_positives;
            false_negatives += tally.false_negatives;
        }
        legs.push(Leg {
            inserted_by_end: stream.held().end - first.end,
            ..leg
        });
    }
    if scenario.filters.0 == 1 {
        // A count of matches can hide a lost key behind a false positive, so look at them all.
        for start in stream.held().step_by(STRETCH as usize) {
            let numbers = start..stream.held().end.min(start + STRETCH);
            let held = KeySet::members(setup.source, setup.seed, numbers, offer.needs_bytes);
            false_negatives += (held.keys().len() - instance.find_batched(held.keys())) as u64;
        }
    }
    Ok(Round {
        build_ns,
        bytes: instance.bytes(),
        false_negatives,
        legs,
    })
}

/// The counts are the same in every round; the times are not.
fn summarise(scenario: &Scenario, offer: &Offer, rounds: &[Round]) -> Option<Replayed> {
    let timing =
        |of: &dyn Fn(&Round) -> f64| Timing::of(&rounds.iter().map(of).collect::<Vec<_>>());
    let Round { bytes, legs, .. } = rounds.first()?;
    let total = |of: fn(&Leg) -> u64| legs.iter().map(of).sum::<u64>();
    let (probes, false_positives) = (total(|leg| leg.probes), total(|leg| leg.false_positives));
    // A scan is a lookup in each filter.
    let operations = |steps: u64| steps * scenario.filters_asked();
    let all_operations = operations(total(|leg| leg.steps));
    let ns =
        timing(&|round| round.legs.iter().map(|leg| leg.ns).sum::<f64>() / all_operations as f64)?;

    let mut steps = 0;
    let checkpoint = |(at, leg): (usize, &Leg)| {
        steps += leg.steps;
        Some(Checkpoint {
            operations: operations(steps),
            turnover: leg.inserted_by_end as f64 / scenario.keys.0 as f64,
            ns: timing(&|round| round.legs[at].ns / operations(leg.steps) as f64)?,
            probes: leg.probes,
            false_positives: leg.false_positives,
        })
    };
    let fills = matches!(scenario.changes, Changes::Inserts | Changes::Grows);
    let expected_false_positives = if fills {
        expected_skips(offer, probes)
    } else {
        probes as f64 * offer.expected_fpr
    };
    let costs = Costs {
        // The changes were timed among the lookups.
        lookup_ns: ns.median * all_operations as f64
            / operations(total(|leg| leg.queries)).max(1) as f64,
        change_ns: 0.0,
        build_ns: timing(&|round| round.build_ns / scenario.total_keys() as f64)?.median,
        fpr: false_positives as f64 / probes.max(1) as f64,
        bytes: *bytes,
    };
    Some(Replayed {
        bytes: *bytes,
        operations: all_operations,
        ns,
        query_ns: scenario.query_ns(costs),
        probes,
        false_positives,
        expected_false_positives,
        wrongly_skipped: fills.then_some(false_positives),
        false_negatives: rounds.iter().map(|round| round.false_negatives).max()?,
        checkpoints: legs
            .iter()
            .enumerate()
            .map(checkpoint)
            .collect::<Option<_>>()?,
    })
}
