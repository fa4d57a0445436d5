//! Replays a scenario's own mix of operations.

mod steps;

use crate::scheduler::{Rounds, Schedule, Turns, new_group};
use crate::{Call, Failure, KeySet, Offer, Setup, allocator};
use filterlab_records::{Checkpoint, ReplayRow, Replayed, Scenario, Status, TraceCounts};
use filterlab_workload::Trace;
use filterlab_workload::scenario::Stream;
use steps::StepBatch;

const CHECKPOINTS: u64 = 16;
/// Steps made at a time, which bounds the memory of a long replay.
const AT_ONCE: u64 = 250_000;

/// The counts of a replay, which are the same in every round.
#[derive(Default)]
struct Counts {
    bytes: u64,
    queries: u64,
    /// Without their times.
    checkpoints: Vec<Checkpoint>,
}

impl Setup<'_> {
    /// A row for each offer, in order. Rounds go on for about `seconds`.
    pub fn replay(&self, scenario: &Scenario, offers: &[Offer], seconds: f64) -> Vec<ReplayRow> {
        allocator::prepare_allocator();
        let mut all: Vec<Turns<_, Option<usize>>> = offers
            .iter()
            .map(|offer| Turns::new((offer, Counts::default())))
            .collect();
        let schedule = Schedule {
            deadline: f64::INFINITY,
            least: 3,
            usual: 9,
            most: 9,
            seconds,
        };
        schedule.run(
            &mut all,
            &|share| (self.progress)(share, "replaying"),
            |(offer, counts), rounds, _| {
                self.play(scenario, offer, rounds)
                    .map(|counted| *counts = counted)
            },
        );
        let group = new_group();
        let row = |Turns {
                       state: (offer, counts),
                       rounds,
                       failure,
                   }: Turns<(&Offer, Counts), _>| ReplayRow {
            profile: offer.profile().clone(),
            tuning: offer.demand.tuning().name().into(),
            status: if failure.is_some() {
                Status::Failed
            } else {
                Status::Ok
            },
            replayed: summarise(scenario, offer, counts, &rounds, group)
                .filter(|_| failure.is_none()),
            reason: failure.map(|failure| failure.to_string()),
        };
        all.into_iter().map(row).collect()
    }

    /// Records the time of each checkpoint under its number, and of the whole under none.
    fn play(
        &self,
        scenario: &Scenario,
        offer: &Offer,
        rounds: &mut Rounds<Option<usize>>,
    ) -> Result<Counts, Failure> {
        let mut stream = Stream::new(scenario, self.seed.0);
        let (first, asked) = (stream.held(), scenario.filters_asked());
        let members = KeySet::members(self.source, self.seed, first.clone(), offer.needs_bytes);
        let mut instance =
            offer.build_many(self.seed, members.keys(), scenario.filters.0 as usize)?;
        drop(members);

        let (total, mut counts, mut total_ns) =
            (Stream::replay_len(scenario), Counts::default(), 0.0);
        let parts = CHECKPOINTS.min(total);
        for part in 0..parts {
            let (start, end) = (total * part / parts, total * (part + 1) / parts);
            let (mut ns, mut probes, mut false_positives) = (0.0, 0, 0);
            for done in (start..end).step_by(AT_ONCE as usize) {
                let steps = StepBatch::next(
                    self,
                    scenario,
                    &mut stream,
                    AT_ONCE.min(end - done),
                    offer.needs_bytes,
                );
                let (matches, taken) = steps.play(&mut *instance)?;
                (ns, false_positives) = (ns + taken, false_positives + matches);
                probes += steps.queries * asked - steps.hits;
                counts.queries += steps.queries;
            }
            rounds.record(Some(part as usize), ns, ((end - start) * asked) as usize);
            total_ns += ns;
            let turnover = (stream.held().end - first.end) as f64 / scenario.keys.0 as f64;
            counts.checkpoints.push(Checkpoint {
                operations: end * asked,
                turnover,
                ns: Default::default(),
                probes,
                false_positives,
            });
        }
        rounds.record(None, total_ns, (total * asked) as usize);
        // A count of matches can hide a lost key behind a false positive, so look at them all.
        for start in stream
            .held()
            .step_by(AT_ONCE as usize)
            .filter(|_| scenario.filters.0 == 1)
        {
            let numbers = start..stream.held().end.min(start + AT_ONCE);
            let held = KeySet::members(self.source, self.seed, numbers, offer.needs_bytes);
            Failure::unless_found(instance.count(Call::Batch, held.keys()), held.keys().len())?;
        }
        Ok(Counts {
            bytes: instance.bytes(),
            ..counts
        })
    }

    /// What the offer, built of the first `members` keys, makes of the trace.
    pub fn trace(
        &self,
        offer: &Offer,
        members: u64,
        trace: &Trace,
    ) -> Result<TraceCounts, Failure> {
        let members = KeySet::members(self.source, self.seed, 0..members, offer.needs_bytes);
        let filter = offer.build(self.seed, members.keys())?;
        let lookups = KeySet::generate(
            self.seed,
            0..trace.lookups(),
            offer.needs_bytes,
            |at, out| out.extend(trace.lookup(at).0),
        );
        let matching = trace
            .misses()
            .iter()
            .filter(|&miss| filter.count(Call::Loop, lookups.keys().slice(miss.clone())) > 0);
        Ok(trace.counts(offer.expected_fpr, matching.count() as u64))
    }
}

fn summarise(
    scenario: &Scenario,
    offer: &Offer,
    mut counts: Counts,
    rounds: &Rounds<Option<usize>>,
    group: u64,
) -> Option<Replayed> {
    let mut timings = rounds.timings(group);
    for (at, checkpoint) in counts.checkpoints.iter_mut().enumerate() {
        checkpoint.ns = timings.remove(&Some(at))?;
    }
    let total = |of: fn(&Checkpoint) -> u64| counts.checkpoints.iter().map(of).sum::<u64>();
    let (probes, false_positives) = (
        total(|part| part.probes),
        total(|part| part.false_positives),
    );
    let fills = scenario.changes.only_gains();
    Some(Replayed {
        bytes: counts.bytes,
        operations: counts.checkpoints.last()?.operations,
        queries: counts.queries,
        ns: timings.remove(&None)?,
        query_ns: None,
        probes,
        false_positives,
        expected_false_positives: if fills {
            offer.expected_skips(probes)
        } else {
            probes as f64 * offer.expected_fpr
        },
        wrongly_skipped: fills.then_some(false_positives),
        false_negatives: 0,
        checkpoints: counts.checkpoints,
    })
}
