//! Rows for a scenario within a time limit: measured at the real size where time allows, and
//! otherwise scaled up from a smaller one.

use crate::calibration::MemoryCalibration;
use crate::correction::replace_and_correct;
use crate::{Call, Failure, Job, Offer, Setup};
use filterlab_filters::Demand;
use filterlab_records::{Measured, Operation, Row, Scenario, Status};
use filterlab_workload::Trace;
use std::iter::successors;

/// Keys in a first, quick run.
const PILOT_KEYS: u64 = 50_000;
/// Keys in the largest run. Its tables are well past the cache.
const MOST_KEYS: u64 = 50_000_000;
const MOST_MEMORY: u64 = 3 << 30;

/// Measures the offers for one scenario.
pub struct Trials<'a> {
    setup: Setup<'a>,
    calibration: MemoryCalibration,
}

impl<'a> Trials<'a> {
    /// Trials that stay within 3 GiB.
    pub fn new(setup: Setup<'a>) -> Self {
        let memory_budget = setup.memory_budget.min(MOST_MEMORY);
        Self {
            setup: Setup {
                memory_budget,
                ..setup
            },
            calibration: MemoryCalibration::within(memory_budget / 4),
        }
    }

    /// The mean length of its keys, in bytes.
    pub fn mean_length(&self) -> f64 {
        self.setup.source.mean_length()
    }

    /// A rough row for each offer, in a moment.
    pub fn pilot(
        &mut self,
        scenario: &Scenario,
        operations: &[Operation],
        offers: &[Offer],
    ) -> Vec<Row> {
        let job = Job {
            seconds: 0.4,
            is_hurried: true,
            ..Job::new(scenario, operations)
        };
        self.scaled(&job, PILOT_KEYS, offers)
    }

    /// Replaces the pilot's `rows` with ones measured side by side. The offers come most promising
    /// first, and those for which there is no time keep the pilot's row, corrected. It aims
    /// to take `seconds`, and leaves offers out rather than pass the `deadline`.
    pub fn measure(
        &mut self,
        scenario: &Scenario,
        trace: Option<&Trace>,
        operations: &[Operation],
        offers: &[Offer],
        rows: &mut [Row],
        [seconds, deadline]: [f64; 2],
    ) {
        let cut = scenario.clone().cut_to(MOST_KEYS);
        let (mut admitted, mut spent, mut all_chores) = (Vec::new(), 0.0, 0.0);
        for (at, (offer, row)) in offers.iter().zip(&*rows).enumerate() {
            let ns = |operation| row.time(operation).map_or(0.0, |timing| timing.median);
            let fill =
                ns(Operation::Insert).min(2.0 * ns(Operation::Build)) + ns(Operation::BatchInsert);
            // Threads check and insert in a table that is built for them.
            let is_shared = ns(Operation::FirstSight) + ns(Operation::BatchFirstSight) > 0.0;
            let build = ns(Operation::Build) * if is_shared { 2.0 } else { 1.0 };
            let builds = (build + fill) * cut.total_keys() as f64 / 1e9;
            // Making the keys' bytes and freeing them again takes longer than the build.
            let chores = if offer.needs_bytes { 3.0 * builds } else { 0.0 };
            let own = builds + chores;
            let all: Vec<Offer> = admitted
                .iter()
                .chain([&at])
                .map(|&at| self.cut(&offers[at], &cut))
                .collect();
            let fits =
                self.setup.bytes_for(&cut, &Vec::from_iter(&all)) <= self.setup.memory_budget;
            // No one slow build may crowd out the rest.
            if row.status == Status::Ok
                && fits
                && own < seconds / 3.0
                && spent + own < 0.6 * seconds
            {
                spent += own + 0.05 * (cut.total_keys() as f64 / 1e6).min(2.0);
                all_chores += chores;
                admitted.push(at);
            }
        }
        let trace = trace.filter(|_| cut.total_keys() == scenario.keys.0);
        let job = Job {
            scenario,
            trace,
            operations,
            seconds: seconds - all_chores,
            is_hurried: true,
            was_checked: false,
            deadline: deadline - all_chores,
            max_probes: 250_000,
        };
        let chosen: Vec<Offer> = admitted.iter().map(|&at| offers[at].clone()).collect();
        let measured = admitted
            .into_iter()
            .zip(self.scaled(&job, MOST_KEYS, &chosen))
            .filter(|(_, row)| {
                row.status != Status::Skipped && row.reason != Some(Failure::OutOfTime.to_string())
            });
        replace_and_correct(rows, measured.collect());
    }

    /// The same offer for the keys of a scenario that was cut. A small table may not reach the
    /// target of a large one, and then the nearest that it does reach stands in.
    fn cut(&self, offer: &Offer, cut: &Scenario) -> Offer {
        let targets = successors(Some(offer.demand.target()), |target| Some(2.0 * target));
        let mut demands = targets.map_while(|target| Demand::new(cut.keys.0, target).ok());
        let small = demands.find_map(|demand| {
            let demand = demand.tuned(offer.demand.tuning());
            offer.contender.offer(demand, self.mean_length()).ok()
        });
        small.unwrap_or_else(|| offer.clone())
    }

    /// Measures the offers with at most `most_keys` keys, and scales their rows to the job's.
    fn scaled(&mut self, job: &Job, most_keys: u64, offers: &[Offer]) -> Vec<Row> {
        let (real, cut) = (job.scenario, job.scenario.clone().cut_to(most_keys));
        let small: Vec<Offer> = offers.iter().map(|offer| self.cut(offer, &cut)).collect();
        let skipped: Vec<_> = small
            .iter()
            .map(|offer| self.setup.afford(&cut, offer).err())
            .collect();
        let running = small
            .iter()
            .zip(&skipped)
            .filter(|(_, reason)| reason.is_none());
        let running: Vec<Offer> = running.map(|(offer, _)| offer.clone()).collect();
        let job = Job {
            scenario: &cut,
            ..*job
        };
        let mut rows = self.setup.measure(&job, &running).into_iter();
        let scale = |((offer, small), skipped): ((&Offer, &Offer), Option<_>)| {
            let mut row = match skipped {
                Some(reason) => return offer.contender.absent_row(offer.demand, &reason),
                None => rows.next().expect("each offer that ran has a row"),
            };
            if let Some(measured) = row
                .measured
                .as_mut()
                .filter(|_| cut.total_keys() < real.total_keys())
            {
                let tables = [
                    small.bytes * cut.filters.0,
                    offer.bytes.saturating_mul(real.filters.0),
                ];
                for (operation, timing) in &mut measured.ns {
                    let sizes = if *operation == Operation::Build {
                        [small.peak_bytes, offer.peak_bytes]
                    } else {
                        tables
                    };
                    *timing = self
                        .calibration
                        .scale(timing, call(*operation, offer), sizes);
                }
                let (ns, deletes) = (std::mem::take(&mut measured.ns), measured.deletes);
                *measured = Measured {
                    ns,
                    deletes,
                    extrapolated_from: Some(cut.total_keys()),
                    ..offer.modelled(real.inserts())
                };
            }
            row.measured.iter_mut().for_each(|measured| {
                measured.planned_bytes = Some(offer.plan().bytes_each(real.filters.0))
            });
            Row {
                keys: real.keys.0,
                target_fpr: offer.demand.target(),
                ..row
            }
        };
        offers.iter().zip(&small).zip(skipped).map(scale).collect()
    }
}

/// How an operation's reads follow each other.
fn call(operation: Operation, offer: &Offer) -> Call {
    use Operation::*;
    match operation {
        Alone | AloneHashed => Call::Alone,
        BatchMixed | BatchUrlMixed | BatchInsert | BatchChurn | BatchFirstSight | Build
            if offer.profile().capabilities.batch =>
        {
            Call::Batch
        }
        _ => Call::Loop,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Roster;
    use filterlab_filters::Seed;
    use filterlab_records::Count;
    use filterlab_workload::Urls;

    #[test]
    fn a_pilot_has_a_small_full_table_even_where_only_a_large_one_reaches_the_target() {
        let urls = Urls::new(0);
        let mut trials = Trials::new(Setup {
            source: &urls,
            seed: Seed(0),
            memory_budget: 1 << 30,
            progress: &|_, _| {},
        });
        let scenario = Scenario {
            keys: Count(10_000_000),
            ..Scenario::default()
        };
        let growable = Roster::standard().find("growable-bloom").unwrap().clone();
        let offer = |keys| growable.offer(Demand::new(keys, 1e-6).unwrap(), Urls::MEAN_LENGTH);
        assert!(offer(PILOT_KEYS).is_err());
        let large = offer(scenario.keys.0).unwrap();

        let small = trials.cut(&large, &scenario.clone().cut_to(PILOT_KEYS));
        assert_eq!(small.demand.keys(), PILOT_KEYS);
        let rows = trials.pilot(&scenario, &[Operation::Alone], std::slice::from_ref(&large));
        assert_eq!(
            (rows[0].target_fpr, rows[0].ok().map(|row| row.bytes)),
            (1e-6, Some(large.bytes))
        );
    }
}
