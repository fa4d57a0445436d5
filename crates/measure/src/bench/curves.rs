//! Sizes between the measured ones, and filters filled past their capacity.

use super::Setup;
use super::changes::{STEPS, fill_step};
use crate::{Contender, KeySet, Keys, Offer, Roster};
use filterlab_filters::Demand;
use filterlab_records::{FillCurve, FillPoint, SizeCurve, SizePoint, Timing};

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

/// Fills each contender that inserts to twice its capacity, or until it refuses a key. The capacity
/// is the demand's, up to 100,000 keys.
pub fn fill_curves(setup: &Setup, roster: &Roster, demand: Demand) -> Vec<FillCurve> {
    const ROUNDS: usize = 5;
    const PROBES: u64 = 200_000;
    let Ok(demand) = Demand::new(demand.keys().min(100_000), demand.target()) else {
        return Vec::new();
    };
    let inserting = roster
        .contenders()
        .iter()
        .filter(|contender| contender.profile().capabilities.insert);
    let offers =
        inserting.filter_map(|contender| contender.offer(demand, setup.source.mean_length()).ok());
    let offers: Vec<Offer> = offers
        .filter(|offer| setup.afford(offer, 4 * offer.peak_bytes).is_ok())
        .collect();
    let members = KeySet::members(setup.source, setup.seed, 0..2 * demand.keys(), true);
    let absent = KeySet::absent(setup.source, setup.seed, 0..PROBES, true);

    let mut fills: Vec<Fill> = offers.iter().map(|_| Fill::default()).collect();
    for round in 0..ROUNDS {
        (setup.progress)(round as f64 / ROUNDS as f64, "overfilling");
        for (offer, fill) in offers.iter().zip(&mut fills) {
            // Only the first round counts false positives, which would disturb the others' caches.
            fill.round(
                setup,
                offer,
                members.keys(),
                (round == 0).then(|| absent.keys()),
            );
        }
    }
    let curve = |(offer, fill): (&Offer, Fill)| {
        let point = |(keys, false_positives, rounds): &(u64, u64, Vec<f64>)| {
            Some(FillPoint {
                keys: *keys,
                insert_ns: Timing::of(rounds)?,
                probes: PROBES,
                false_positives: *false_positives,
            })
        };
        FillCurve {
            filter: offer.contender.name().into(),
            capacity: demand.keys(),
            target_fpr: demand.target(),
            points: fill.steps.iter().filter_map(point).collect(),
            refused_at: fill.refused_at,
        }
    };
    offers.iter().zip(fills).map(curve).collect()
}

#[derive(Default)]
struct Fill {
    /// Keys held, false positives, and each round's time per insert.
    steps: Vec<(u64, u64, Vec<f64>)>,
    refused_at: Option<u64>,
}

impl Fill {
    fn round(&mut self, setup: &Setup, offer: &Offer, members: Keys, absent: Option<Keys>) {
        let Ok(mut instance) = offer.empty(setup.seed) else {
            return;
        };
        let mut held = 0;
        for step in 0..2 * STEPS {
            let keys = members.part(step, 2 * STEPS);
            let (ns, count) = match fill_step(&mut *instance, keys) {
                Ok(timed) => timed,
                Err(accepted) => {
                    self.refused_at.get_or_insert(held + accepted as u64);
                    return;
                }
            };
            held += keys.len() as u64;
            match (absent, self.steps.get_mut(step)) {
                (Some(absent), _) => {
                    self.steps
                        .push((held, instance.find_batched(absent) as u64, Vec::new()))
                }
                (None, Some((_, _, rounds))) if count > 0 => rounds.push(ns / count as f64),
                (None, _) => {}
            }
        }
    }
}
