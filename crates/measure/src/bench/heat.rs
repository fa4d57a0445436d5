//! Contenders measured side by side: each takes its turn in every round, so that a slow spell of
//! the machine falls on all alike.

use super::accuracy::{self, Sample};
use super::lookups::{self, Probes};
use super::{Comparison, Setup, blank_row, changes};
use crate::contender::CountMatches;
use crate::stopwatch::{Rounds, rotated, timed};
use crate::{Instance, KeySet, Keys, Offer, allocator};
use filterlab_filters::{BareReads, Build, SplitBlock};
use filterlab_records::{Count, Measured, MemoryLimit, Operation, Row, Status};

const LOOKUP_ROUNDS: usize = 9;

/// A contender may hold this much beyond its own account: its struct, and the harness's box.
const UNACCOUNTED_BYTES: u64 = 2048;

/// Rounds of builds, inserts and removals, each of which goes through every key.
fn change_rounds(keys: usize) -> usize {
    match keys {
        0..=300_000 => 9,
        300_001..=1_500_000 => 5,
        1_500_001..=50_000_000 => 3,
        _ => 2,
    }
}

fn unaccounted_bytes(measured: &Measured) -> u64 {
    measured
        .allocated_bytes
        .map_or(0, |held| held.abs_diff(measured.bytes))
}

/// One contender's state through a heat.
struct Entrant<'a> {
    offer: &'a Offer,
    instance: Option<Box<dyn Instance>>,
    as_in_readme: Option<CountMatches>,
    measured: Option<Measured>,
    rounds: Rounds,
    threaded: Rounds,
    failure: Option<String>,
}

/// Gives each contender that has not failed a turn in each round.
fn take_turns(
    setup: &Setup,
    entrants: &mut [Entrant],
    (doing, from, to): (&str, f64, f64),
    rounds: usize,
    mut turn: impl FnMut(&mut Entrant, usize) -> Result<(), String>,
) {
    for round in 0..rounds {
        for (done, at) in rotated(entrants.len(), round, rounds).enumerate() {
            let share = (round as f64 + done as f64 / entrants.len() as f64) / rounds as f64;
            let entrant = &mut entrants[at];
            if entrant.failure.is_none() {
                (setup.progress)(
                    from + (to - from) * share,
                    &format!("{doing}: {}", entrant.offer.contender.name()),
                );
                entrant.failure = turn(entrant, round).err();
            }
        }
    }
}

/// `offers` are for one demand, and there is at least one.
pub(super) fn run(setup: &Setup, offers: &[&Offer]) -> Comparison {
    let demand = offers[0].demand;
    let with_bytes = offers.iter().any(|offer| offer.needs_bytes);
    let members = KeySet::members(setup.source, setup.seed, 0..demand.keys(), with_bytes);
    let (members, rounds) = (members.keys(), change_rounds(members.keys().len()));
    let entrants = &mut offers.iter().copied().map(Entrant::new).collect::<Vec<_>>()[..];

    // Threads that are still starting would disturb both the clock and the count of bytes.
    rayon::broadcast(|_| ());
    take_turns(
        setup,
        entrants,
        ("building", 0.0, 0.35),
        rounds,
        |entrant, _| entrant.build(setup, members),
    );
    take_turns(
        setup,
        entrants,
        ("finding every key", 0.35, 0.4),
        1,
        |entrant, _| entrant.find_members(setup, members),
    );
    let mut samples: Vec<_> = entrants.iter_mut().filter_map(Entrant::built).collect();
    accuracy::sample(setup, &mut samples);
    let limit = time_lookups(setup, entrants);

    entrants
        .iter_mut()
        .for_each(|entrant| (entrant.instance, entrant.as_in_readme) = (None, None));
    take_turns(
        setup,
        entrants,
        ("inserting and removing", 0.65, 1.0),
        rounds,
        |entrant, round| {
            let check = changes::round(
                entrant.offer,
                setup.seed,
                members,
                round == 0,
                &mut entrant.rounds,
            )?;
            let Some((check, measured)) = check.zip(entrant.measured.as_mut()) else {
                return Ok(());
            };
            let verdict = changes::judge(check, entrant.offer.expected_fpr);
            (measured.deletes, measured.delete_check) = (verdict.is_ok(), Some(check));
            measured.false_negatives += check.lost;
            verdict
        },
    );
    Comparison {
        rows: entrants
            .iter()
            .flat_map(|entrant| entrant.rows(setup))
            .collect(),
        limit,
    }
}

/// Times every kind of lookup, and bare reads among them.
fn time_lookups(setup: &Setup, entrants: &mut [Entrant]) -> Option<MemoryLimit> {
    let demand = entrants[0].offer.demand;
    let probes = Probes::new(setup.source, setup.seed, demand.keys());
    let bytes = SplitBlock::plan(demand).ok().map(|plan| plan.bytes);
    let bytes = bytes.filter(|&bytes| {
        bytes
            <= 2 * entrants
                .iter()
                .map(|entrant| entrant.offer.bytes)
                .max()
                .unwrap_or(0)
    });
    let bare = bytes.and_then(|bytes| BareReads::new(bytes).ok());
    let (mut bare_rounds, mut bare_round) = (Rounds::default(), 0);
    take_turns(
        setup,
        entrants,
        ("timing lookups", 0.45, 0.65),
        LOOKUP_ROUNDS,
        |entrant, round| {
            if let Some(bare) = bare.as_ref().filter(|_| bare_round == round) {
                lookups::bare_round(bare, &probes, round, &mut bare_rounds);
                bare_round += 1;
            }
            let Some(instance) = entrant.instance.as_deref() else {
                return Ok(());
            };
            lookups::round(instance, setup.seed, &probes, round, &mut entrant.rounds)?;
            if setup.threads > 1 {
                lookups::threaded_round(instance, setup.threads, &probes, &mut entrant.threaded)?;
            }
            match &entrant.as_in_readme {
                Some(count) => lookups::readme_round(count, &probes, round, &mut entrant.rounds),
                None => Ok(()),
            }
        },
    );
    let ns = bare_rounds.timings().into_values().next()?;
    Some(MemoryLimit {
        keys: demand.keys(),
        target_fpr: demand.target(),
        bytes: bytes?,
        ns,
    })
}

impl<'a> Entrant<'a> {
    fn new(offer: &'a Offer) -> Self {
        let (rounds, threaded) = Default::default();
        Self {
            offer,
            instance: None,
            as_in_readme: None,
            measured: None,
            rounds,
            threaded,
            failure: None,
        }
    }

    fn built(&mut self) -> Option<Sample<'_>> {
        Some(Sample {
            instance: self.instance.as_deref()?,
            needs_bytes: self.offer.needs_bytes,
            measured: self.measured.as_mut()?,
        })
    }

    fn build(&mut self, setup: &Setup, members: Keys) -> Result<(), String> {
        self.instance = None;
        let ((built, ns), usage) =
            allocator::watch(|| timed(|| self.offer.build(setup.seed, members)));
        let bytes = self.instance.insert(built?).bytes();
        self.rounds.record(Operation::Build, ns, members.len());
        let measured = Measured {
            parameters: self.offer.parameters(),
            bytes,
            allocated_bytes: usage.map(|usage| usage.held),
            peak_build_bytes: usage.map_or(self.offer.peak_bytes, |usage| usage.peak),
            build_threads: self.offer.build_threads as u64,
            expected_fpr: self.offer.expected_fpr,
            ..Measured::default()
        };
        // The thread pool allocates for itself now and then, so the round least disturbed stands.
        self.measured = self
            .measured
            .take()
            .into_iter()
            .chain([measured])
            .min_by_key(unaccounted_bytes);
        Ok(())
    }

    /// Checks the built filter's size, and that it has every key by single and batch calls alike.
    fn find_members(&mut self, setup: &Setup, members: Keys) -> Result<(), String> {
        self.as_in_readme = self.offer.as_in_readme(setup.source);
        let has_batch = self.offer.profile().capabilities.batch;
        let Some(Sample {
            instance, measured, ..
        }) = self.built()
        else {
            return Ok(());
        };
        let found = instance.find_each(members);
        let found = if has_batch {
            found.min(instance.find_batched(members))
        } else {
            found
        };
        measured.false_negatives = (members.len() - found) as u64;
        if measured.false_negatives > 0 {
            return Err(format!(
                "it did not find {} of its keys",
                Count(measured.false_negatives)
            ));
        }
        match measured.allocated_bytes {
            Some(held) if unaccounted_bytes(measured) > UNACCOUNTED_BYTES + held / 1000 => {
                Err(format!(
                    "it says that it holds {} bytes, and the allocator {}",
                    Count(measured.bytes),
                    Count(held)
                ))
            }
            _ => Ok(()),
        }
    }

    /// Its row, and one for lookups from several threads if those were timed.
    fn rows(&self, setup: &Setup) -> Vec<Row> {
        let row = |rounds: &Rounds, threads: usize| {
            let setback = self.failure.clone().map(|reason| (Status::Failed, reason));
            let measured = self.measured.clone().map(|measured| Measured {
                ns: rounds.timings(),
                ..measured
            });
            Row {
                threads: threads as u64,
                measured,
                ..blank_row(self.offer.profile(), self.offer.demand, setback)
            }
        };
        let threaded = (setup.threads > 1 && self.failure.is_none())
            .then(|| row(&self.threaded, setup.threads));
        [row(&self.rounds, 1)].into_iter().chain(threaded).collect()
    }
}
