//! Sizes between the measured ones, and filters filled past their capacity.

use crate::phases::changes::{STEPS, fill_step};
use crate::scheduler::{Schedule, Turns, new_group};
use crate::{Call, Contender, KeySet, Offer, Roster, Setup};
use filterlab_filters::Demand;
use filterlab_records::{Count, FillCurve, FillPoint, Scenario, SizeCurve, SizePoint};

const ROUNDS: usize = 7;
const PROBES: u64 = 100_000;

/// Each contender's planned size from a thousand keys to a hundred million at `main`'s target, and
/// from 50% to one in a billion at its key count.
pub fn size_curves(roster: &Roster, main: Demand, mean_length: f64) -> Vec<SizeCurve> {
    let by_keys = (0..=120).map(|step| {
        (
            (1e3 * 10_f64.powf(f64::from(step) / 24.0)).round() as u64,
            main.target(),
        )
    });
    let by_target =
        (6..=180).map(|step| (main.keys(), 10_f64.powf(f64::from(-step) / 20.0).min(0.5)));
    let curve = |contender: &Contender| {
        let point = |(keys, target_fpr)| {
            let offer = contender
                .offer(Demand::new(keys, target_fpr).ok()?, mean_length)
                .ok()?;
            Some(SizePoint {
                keys,
                target_fpr,
                bytes: offer.bytes,
            })
        };
        SizeCurve {
            filter: contender.name().into(),
            by_keys: by_keys.clone().filter_map(point).collect(),
            by_target: by_target.clone().filter_map(point).collect(),
        }
    };
    roster.contenders().iter().map(curve).collect()
}

impl Setup<'_> {
    /// Fills each contender that inserts to twice its capacity, or until it refuses a key. The
    /// capacity is the demand's, up to 100,000 keys.
    pub fn fill_curves(&self, roster: &Roster, demand: Demand) -> Vec<FillCurve> {
        let Ok(demand) = Demand::new(demand.keys().min(100_000), demand.target()) else {
            return Vec::new();
        };
        let scenario = Scenario {
            keys: Count(2 * demand.keys()),
            ..Scenario::default()
        };
        let mut offers = self.offers(roster, &scenario, demand).0;
        offers.retain(|offer| offer.profile().capabilities.insert && offer.demand == demand);
        let members = KeySet::members(self.source, self.seed, 0..2 * demand.keys(), true);
        let absent = KeySet::absent(self.source, self.seed, 0..PROBES, true);
        let empty = |offer: &Offer| FillCurve {
            filter: offer.contender.name().into(),
            capacity: demand.keys(),
            target_fpr: demand.target(),
            points: Vec::new(),
            refused_at: None,
        };
        let mut all: Vec<Turns<_, usize>> = offers
            .iter()
            .map(|offer| Turns::new((offer, empty(offer))))
            .collect();
        let progress = |share| (self.progress)(share, "overfilling");
        Schedule::exactly(1 + ROUNDS).run(&mut all, &progress, |(offer, curve), rounds, round| {
            let (mut instance, mut held) = (offer.empty(self.seed)?, 0);
            for step in 0..2 * STEPS {
                let keys = members.keys().part(step, 2 * STEPS);
                let [_, (ns, count)] = match fill_step(&mut *instance, keys) {
                    Ok(passes) => passes,
                    Err(accepted) => {
                        curve.refused_at.get_or_insert(held + accepted as u64);
                        break;
                    }
                };
                held += keys.len() as u64;
                // The first round counts false positives, which would disturb its times.
                if round > 0 {
                    rounds.record(step, ns, count);
                } else {
                    let false_positives = instance.count(Call::Batch, absent.keys()) as u64;
                    curve.points.push(FillPoint {
                        keys: held,
                        insert_ns: Default::default(),
                        probes: PROBES,
                        false_positives,
                    });
                }
            }
            Ok(())
        });
        let group = new_group();
        let finish = |Turns {
                          state: (_, curve),
                          rounds,
                          ..
                      }: Turns<(_, FillCurve), usize>| {
            let mut timings = rounds.timings(group);
            let timed = |(step, point)| {
                Some(FillPoint {
                    insert_ns: timings.remove(&step)?,
                    ..point
                })
            };
            FillCurve {
                points: curve
                    .points
                    .into_iter()
                    .enumerate()
                    .filter_map(timed)
                    .collect(),
                ..curve
            }
        };
        all.into_iter().map(finish).collect()
    }
}
