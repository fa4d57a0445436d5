//! This machine's memory, timed with no filter and none of our filters' code: one read of a random
//! cache line for each key.

use crate::fence::fence;
use crate::scheduler::{Schedule, Turns, new_group, timed};
use crate::{Call, allocator};
use filterlab_filters::{Build, Demand, SplitBlock};
use filterlab_records::{MemoryLimit, Timing};
use prefetch_index::prefetch_index;
use std::collections::BTreeMap;

/// Tables from the first-level cache to where main memory gets no slower, as powers of two.
const SIZES: std::ops::RangeInclusive<f64> = 16.0..=29.0;
const PASS: usize = 32_768;
/// The ways to read: alone, in a loop, and prefetching so many keys ahead.
const WAYS: [(Call, usize); 6] = [
    (Call::Alone, 0),
    (Call::Loop, 0),
    (Call::Batch, 0),
    (Call::Batch, 16),
    (Call::Batch, 40),
    (Call::Batch, 96),
];

#[inline(never)]
fn read(table: &[u8], hashes: &[u64], (call, ahead): (Call, usize)) -> u8 {
    let at = |hash: u64| ((u128::from(hash) * table.len() as u128) >> 64) as usize;
    let mut sum = 0_u8;
    let mut add = |hash| sum = sum.wrapping_add(table[at(hash)]);
    match (call, ahead) {
        (Call::Alone, _) => hashes.iter().for_each(|&hash| {
            fence();
            add(hash);
        }),
        (_, 0) => hashes.iter().copied().for_each(add),
        _ => hashes
            .iter()
            .zip(&hashes[ahead..])
            .for_each(|(&hash, &coming)| {
                prefetch_index(table, at(coming));
                add(hash);
            }),
    }
    sum
}

/// The time of a read from a table of this size: alone, in a loop, and the best way in a batch.
fn time(bytes: u64, rounds: usize) -> Option<[Timing; 3]> {
    allocator::prepare_allocator();
    let mut table = Vec::new();
    table.try_reserve_exact(bytes as usize).ok()?;
    table.resize(bytes as usize, 1_u8);
    let (mut random, mut ways) = (fastrand::Rng::with_seed(0), WAYS.map(Turns::<_, ()>::new));
    let mut hashes = |len: usize| Vec::from_iter((0..len).map(|_| random.u64(..)));
    read(
        &table,
        &hashes((table.len() / 16).clamp(PASS, 1 << 20)),
        WAYS[1],
    );
    Schedule::exactly(rounds).run(&mut ways, &|_| {}, |&mut way, rounds, _| {
        let hashes = hashes(if way.0 == Call::Alone { PASS / 8 } else { PASS });
        rounds.record(
            (),
            timed(|| read(&table, &hashes, way)).1,
            hashes.len() - way.1,
        );
        Ok(())
    });
    let mut timings = ways
        .iter()
        .filter_map(|way| way.rounds.timings(new_group()).remove(&()));
    Some([
        timings.next()?,
        timings.next()?,
        timings.min_by(|a, b| a.median.total_cmp(&b.median))?,
    ])
}

/// The least that a batch lookup can take in a table the size of this demand's split-block filter.
pub fn memory_limit(demand: Demand, most_bytes: u64) -> Option<MemoryLimit> {
    let bytes = SplitBlock::plan(demand)
        .ok()
        .map(|plan| plan.bytes)
        .filter(|&bytes| bytes <= most_bytes)?;
    let [.., ns] = time(bytes, 15)?;
    Some(MemoryLimit {
        keys: demand.keys(),
        target_fpr: demand.target(),
        bytes,
        ns,
    })
}

/// Scales times to a larger table, by how much slower this machine's memory is at that size.
pub(crate) struct MemoryCalibration {
    most_bytes: u64,
    times: BTreeMap<u32, [f64; 3]>,
}

impl MemoryCalibration {
    pub fn within(most_bytes: u64) -> Self {
        Self {
            most_bytes,
            times: BTreeMap::new(),
        }
    }

    /// Scales a time from the first size of table to the second.
    ///
    /// A slower operation overlaps fewer of its waits for memory with those of the next, or, alone,
    /// has more of them. The powers below fit the built-in contenders to within about a factor of
    /// two, even from in the cache to far past it. The spread gains half of what was added.
    pub fn scale(&mut self, timing: &Timing, call: Call, [from, to]: [u64; 2]) -> Timing {
        let (near, far) = (self.ns(from, call), self.ns(to, call));
        let power = if call == Call::Alone { 0.25 } else { 0.5 };
        let added = (far - near).max(0.0) * (timing.median / near).powf(power);
        let scaled = timing.map(|ns| ns * (1.0 + added / timing.median));
        Timing {
            low: (scaled.low - added / 2.0).max(0.0),
            high: scaled.high + added / 2.0,
            ..scaled
        }
    }

    /// Interpolates between the powers of two on either side.
    fn ns(&mut self, bytes: u64, call: Call) -> f64 {
        let log2 = (bytes.min(self.most_bytes) as f64)
            .log2()
            .clamp(*SIZES.start(), *SIZES.end());
        let medians =
            |log2: f64| time(1 << log2 as u32, 5).map_or([1.0; 3], |all| all.map(|one| one.median));
        let mut at = |log2: f64| {
            self.times
                .entry(log2 as u32)
                .or_insert_with(|| medians(log2))[call as usize]
        };
        at(log2.floor()) * (1.0 - log2.fract()) + at(log2.ceil()) * log2.fract()
    }
}
