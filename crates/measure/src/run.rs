//! From offers to rows: what fits in memory, and who is measured side by side.

use crate::entry::{Context, Entry};
use crate::scheduler::{Turns, new_group};
use crate::{Job, KeySet, Offer, Roster, Setup, SkipReason, allocator, phases};
use filterlab_filters::{Demand, Tuning};
use filterlab_records::{ByteSize, Row, Scenario};

/// A job's probes are about this many keys.
const PROBES: u64 = 2_000_000;

impl Setup<'_> {
    /// The memory that measuring these offers side by side takes: all are held while one is built.
    pub(crate) fn bytes_for(&self, scenario: &Scenario, offers: &[&Offer]) -> u64 {
        let (mean_length, with_bytes) = (
            self.source.mean_length(),
            offers.iter().any(|offer| offer.needs_bytes),
        );
        let keys = KeySet::memory(scenario.total_keys(), with_bytes, mean_length)
            + KeySet::memory(PROBES, true, mean_length);
        let tables = scenario.filters.0 * phases::lookups::copies_held(scenario.total_keys());
        let held = offers
            .iter()
            .map(|offer| (offer.bytes + offer.overhead_bytes).saturating_mul(tables));
        let scratch = offers
            .iter()
            .map(|offer| offer.peak_bytes - offer.bytes)
            .max();
        held.chain(scratch).fold(keys, u64::saturating_add)
    }

    /// Refuses an offer that is over the budget, or whose table is both slow to allocate and far
    /// larger than the keys themselves.
    pub(crate) fn afford(&self, scenario: &Scenario, offer: &Offer) -> Result<(), SkipReason> {
        let exact_set = offer.demand.keys() as f64 * (self.source.mean_length() + 24.0);
        let bytes = self.bytes_for(scenario, &[offer]);
        if offer.bytes as f64 > (10.0 * exact_set).max(64e6) {
            Err(SkipReason::Outsized(ByteSize(offer.bytes)))
        } else if bytes > self.memory_budget {
            Err(SkipReason::OverBudget(
                ByteSize(bytes),
                ByteSize(self.memory_budget),
            ))
        } else {
            Ok(())
        }
    }

    /// The offers that can be measured, and a row for each of the others.
    pub fn affordable(
        &self,
        scenario: &Scenario,
        mut offers: Vec<Offer>,
    ) -> (Vec<Offer>, Vec<Row>) {
        let mut absent = Vec::new();
        offers.retain(|offer| {
            let skipped = self
                .afford(scenario, offer)
                .map_err(|reason| absent.push(offer.contender.absent_row(offer.demand, &reason)));
            skipped.is_ok()
        });
        (offers, absent)
    }

    /// Every contender's offers for the demand, one for each tuning that differs, and a row for
    /// each contender that will not run. Allocates no table.
    pub fn offers(
        &self,
        roster: &Roster,
        scenario: &Scenario,
        demand: Demand,
    ) -> (Vec<Offer>, Vec<Row>) {
        let (mut offers, mut absent) = (Vec::new(), Vec::new());
        for contender in roster.contenders() {
            let mut sizes = Vec::new();
            for &tuning in contender.tunings() {
                match contender.offer(demand.tuned(tuning), self.source.mean_length()) {
                    Ok(offer) if !sizes.contains(&offer.bytes) => {
                        sizes.push(offer.bytes);
                        offers.push(offer);
                    }
                    Err(cause) if tuning == Tuning::Smallest => {
                        absent.push(contender.absent_row(demand, &SkipReason::Unreachable(cause)))
                    }
                    _ => {}
                }
            }
        }
        let (offers, skipped) = self.affordable(scenario, offers);
        (offers, [skipped, absent].concat())
    }

    /// A row for each offer, in order. Those that fit in memory together take turns.
    pub fn measure(&self, job: &Job, offers: &[Offer]) -> Vec<Row> {
        allocator::prepare_allocator();
        let mut order: Vec<usize> = (0..offers.len()).collect();
        order.sort_by_key(|&at| (offers[at].needs_bytes, offers[at].peak_bytes));
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let of = |group: &[usize]| Vec::from_iter(group.iter().map(|&at| &offers[at]));
        for at in order {
            match groups.last_mut() {
                Some(group)
                    if self.bytes_for(job.scenario, &of(&[group, &[at][..]].concat()))
                        <= self.memory_budget =>
                {
                    group.push(at)
                }
                _ => groups.push(vec![at]),
            }
        }
        let (mut rows, mut done) = (Vec::new(), 0.0);
        for mut group in groups {
            group.sort_unstable();
            let share = group.len() as f64 / offers.len() as f64;
            let progress = |part: f64, doing: &str| (self.progress)(done + part * share, doing);
            let (setup, job) = (
                Setup {
                    progress: &progress,
                    ..*self
                },
                Job {
                    seconds: job.seconds * share,
                    deadline: job.deadline * share,
                    ..*job
                },
            );
            rows.extend(
                group
                    .iter()
                    .copied()
                    .zip(setup.side_by_side(&job, &of(&group))),
            );
            allocator::release_freed();
            done += share;
        }
        rows.sort_by_key(|&(at, _)| at);
        rows.into_iter().map(|(_, row)| row).collect()
    }

    fn side_by_side(&self, job: &Job, offers: &[&Offer]) -> Vec<Row> {
        let with_bytes = offers.iter().any(|offer| offer.needs_bytes);
        let members = KeySet::members(
            self.source,
            self.seed,
            0..job.scenario.total_keys(),
            with_bytes,
        );
        let mut entries: Vec<_> = offers
            .iter()
            .map(|offer| Turns::new(Entry::new(offer)))
            .collect();
        phases::run(
            &Context {
                setup: self,
                job,
                members: members.keys(),
                with_bytes,
            },
            &mut entries,
        );
        let group = new_group();
        entries.iter().map(|entry| entry.row(job, group)).collect()
    }
}
