//! Gives a contender far more keys than it was made for, to see what it refuses and what it loses.

use crate::{Call, Contender, KeySet, Keys};
use filterlab_filters::{Demand, Seed};
use filterlab_records::Overfill;
use filterlab_workload::Urls;

const CAPACITY: u64 = 4000;
/// Enough to fill a table that was rounded up to meet its rate.
const MULTIPLE: u64 = 8;
/// Repeats jam a larger table sooner, so they get one.
const CAPACITY_FOR_REPEATS: u64 = 200_000;
const MOST_REFUSALS: usize = 50;
const SEED: Seed = Seed(0);

/// The keys to overfill with.
pub(crate) fn keys() -> KeySet {
    KeySet::members(&Urls::new(SEED.0), SEED, 0..CAPACITY_FOR_REPEATS / 2, true)
}

/// Nothing, if the contender takes no inserts.
pub(crate) fn run(contender: &Contender, all: Keys) -> Option<Overfill> {
    let empty = |capacity| {
        let demand = Demand::new(capacity, 0.01)
            .ok()
            .filter(|_| contender.profile().capabilities.insert)?;
        contender
            .offer(demand, Urls::MEAN_LENGTH)
            .ok()?
            .empty(SEED)
            .ok()
    };
    let keys = all.slice(0..(MULTIPLE * CAPACITY) as usize);
    let (mut filter, mut accepted, mut next) = (empty(CAPACITY)?, Vec::new(), 0);
    while next < keys.len() && accepted.len() < MOST_REFUSALS {
        let count = filter.insert(false, keys.slice(next..keys.len()));
        accepted.push(keys.slice(next..next + count));
        next += count + 1;
    }
    let lost = |keys: &Keys| (keys.len() - filter.count(Call::Loop, *keys)) as u64;
    let refuses_at =
        (accepted[0].len() < keys.len()).then(|| accepted[0].len() as f64 / CAPACITY as f64);
    let with_repeats = |_| {
        let mut filter = empty(CAPACITY_FOR_REPEATS)?;
        let at = all
            .chunks(1)
            .position(|key| (0..3).any(|_| filter.insert(false, key) == 0))?;
        Some(at as f64 / CAPACITY_FOR_REPEATS as f64)
    };
    Some(Overfill {
        accepted: accepted.iter().map(|keys| keys.len() as u64).sum(),
        lost: accepted.iter().map(lost).sum(),
        refuses_at,
        refuses_repeats_at: refuses_at.and_then(with_repeats),
    })
}
