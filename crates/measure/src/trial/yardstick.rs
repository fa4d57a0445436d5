//! Scales a speed to a larger table, by how much slower this machine's memory is at that size.

use super::Speed;
use crate::stopwatch::timed;
use filterlab_filters::{Filter, KeyHash, Seed, SplitBlock, SplitBlockShape};
use filterlab_records::Timing;
use std::collections::BTreeMap;

/// Tables from the first-level cache to where main memory gets no slower, as powers of two.
const SIZES: std::ops::RangeInclusive<u32> = 16..=29;
const PROBES: usize = 50_000;
const PASSES: usize = 8;

/// Times of an empty split-block filter, whose lookups read one cache line whatever it holds.
#[derive(Default)]
pub(super) struct Yardstick(BTreeMap<u32, [f64; 2]>);

impl Yardstick {
    /// Scales `speed` from the first size of `tables` to the second, and its build by `peaks`.
    ///
    /// A slower operation overlaps fewer of its waits for memory with those of the next. Adding
    /// the yardstick's slowdown times the root of how much slower the operation is fits the
    /// built-in contenders to within about a factor of two, even from in the cache to far past it.
    pub fn scale(&mut self, speed: Speed, batch: bool, tables: [u64; 2], peaks: [u64; 2]) -> Speed {
        let mut scaled = |ns: f64, batch: bool, [from, to]: [u64; 2]| {
            let (near, far) = (self.ns(from, batch), self.ns(to, batch));
            ns + (far - near).max(0.0) * (ns / near).sqrt()
        };
        let build_ns = scaled(speed.build_ns, false, peaks);
        let mut timing = |timing: Timing, batch: bool| {
            let median = scaled(timing.median, batch, tables);
            // A guess is given a spread of half of what was added.
            let doubt = (median - timing.median) / 2.0;
            let spread = |end: f64| end * median / timing.median;
            Timing {
                median,
                low: (spread(timing.low) - doubt).max(0.0),
                high: spread(timing.high) + doubt,
            }
        };
        let (lookup, change) = (
            timing(speed.lookup, batch),
            speed.change.map(|change| timing(change, false)),
        );
        Speed {
            lookup,
            change,
            build_ns,
            ..speed
        }
    }

    /// Interpolates between the powers of two on either side.
    fn ns(&mut self, bytes: u64, batch: bool) -> f64 {
        let log2 = (bytes as f64)
            .log2()
            .clamp((*SIZES.start()).into(), (*SIZES.end()).into());
        let mut at = |log2: f64| {
            self.0
                .entry(log2 as u32)
                .or_insert_with(|| time(1 << log2 as u32))[usize::from(batch)]
        };
        at(log2.floor()) * (1.0 - log2.fract()) + at(log2.ceil()) * log2.fract()
    }
}

/// The time of a single and of a batch lookup. If the table cannot be had, that of a smaller one.
fn time(bytes: u64) -> [f64; 2] {
    let Ok(filter) =
        SplitBlockShape::new(bytes / 32).and_then(|shape| SplitBlock::with_shape(shape, Seed(0)))
    else {
        return time(bytes / 2);
    };
    let mut rng = fastrand::Rng::with_seed(0);
    let mut answers = vec![false; PROBES];
    [false, true].map(|batch| {
        let pass = |_| {
            let hashes: Vec<KeyHash> = (0..PROBES).map(|_| KeyHash(rng.u64(..))).collect();
            let ((), ns) = timed(|| match batch {
                true => filter.contains_hashes(&hashes, &mut answers),
                false => hashes
                    .iter()
                    .zip(&mut answers)
                    .for_each(|(&hash, answer)| *answer = filter.contains_hash(hash)),
            });
            std::hint::black_box(&answers);
            ns / PROBES as f64
        };
        Timing::of(&(0..PASSES).map(pass).collect::<Vec<_>>()).map_or(1.0, |timing| timing.median)
    })
}
