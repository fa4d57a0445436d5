//! Cuts hashes into shards by their high bits, in parallel and in little memory.
//!
//! Bulk builds start here. It is what makes them independent of the keys' order and of the number
//! of threads, and a shard is small enough to be worked on in the cache. Each thread keeps its
//! working memory from one shard to the next, since a third of a build would go on faulting it in.

use crate::hash::reduce;
use crate::sort::sort_piece;
use crate::storage::reserved;
use crate::{Error, KeyHash, Plan, Shape, cpu, parallel};
use alloc::vec::Vec;
use core::ops::Range;

/// Hashes sorted at once: they, their copy and their counts fit the second-level cache.
const PIECE: u64 = 16_000;
/// A large input is scanned once per round, so that only a round's share of it is ever copied.
const ROUND: u64 = 1_500_000;
const MAX_ROUNDS: u64 = 4;

/// How a number of hashes is cut. Shard `i` has the hashes with `reduce(hash, shards) == i`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sharding {
    keys: u64,
    shards: u64,
    pieces_per_shard: u64,
    shards_per_round: u64,
    pub threads: usize,
}

/// One thread's hashes of each piece of a round.
type Bins = Vec<Vec<KeyHash>>;

/// The hashes of one shard, with their repeats.
#[derive(Clone, Copy)]
pub(crate) struct Shard<'a> {
    sharding: Sharding,
    bins: &'a [Bins],
    first_piece: usize,
}

/// The memory in which shards are sorted. It is allocated when it is first used.
#[derive(Default)]
pub(crate) struct Sorted {
    /// The last shard's distinct hashes, in order.
    pub hashes: Vec<KeyHash>,
    counts: Vec<u32>,
}

impl<'a> Shard<'a> {
    fn piece(self, at: usize) -> impl Iterator<Item = &'a [KeyHash]> + Clone {
        self.bins
            .iter()
            .map(move |bins| &bins[self.first_piece + at][..])
    }

    /// Its hashes, in parts that are roughly in order.
    pub fn parts(self) -> impl Iterator<Item = &'a [KeyHash]> + Clone {
        (0..self.sharding.pieces_per_shard as usize).flat_map(move |at| self.piece(at))
    }

    pub fn sort(self, Sorted { hashes, counts }: &mut Sorted) -> Result<(), Error> {
        let (sharding, len) = (self.sharding, self.parts().map(<[_]>::len).sum::<usize>());
        if counts.capacity() == 0 {
            *counts = reserved(2 * sharding.keys.clamp(1, 2 * PIECE))?;
        }
        if hashes.capacity() < len {
            *hashes = Vec::new();
            *hashes = reserved(sharding.shard_keys().max(len as u64))?;
        }
        hashes.clear();
        for at in 0..sharding.pieces_per_shard as usize {
            let start = hashes.len();
            hashes.resize(
                start + self.piece(at).map(<[_]>::len).sum::<usize>(),
                KeyHash(0),
            );
            sort_piece(
                self.piece(at),
                sharding.shards * sharding.pieces_per_shard,
                counts,
                &mut hashes[start..],
            );
        }
        hashes.dedup();
        Ok(())
    }
}

impl Sharding {
    pub fn new(keys: u64, shards: u64) -> Self {
        let (threads, rounds) = (
            parallel::threads(shards),
            (keys / ROUND).clamp(1, MAX_ROUNDS),
        );
        Self {
            keys,
            shards,
            pieces_per_shard: keys.div_ceil(shards * PIECE).max(1),
            shards_per_round: shards
                .div_ceil(rounds)
                .next_multiple_of(threads as u64)
                .min(shards),
            threads,
        }
    }

    /// For a caller that wants the hashes in order, however they are cut.
    fn in_order(keys: u64) -> Self {
        Self::new(keys, (keys / (4 * PIECE)).max(1))
    }

    /// Gives `take` the distinct hashes in order, some at a time.
    pub fn for_each_in_order(
        hashes: &[KeyHash],
        mut take: impl FnMut(&[KeyHash]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        Self::in_order(hashes.len() as u64).solve(
            hashes,
            |shard, sorted| shard.sort(sorted),
            |sorted: &Sorted| take(&sorted.hashes),
        )
    }

    /// `plan`, for a build by [`for_each_in_order`](Self::for_each_in_order) that takes
    /// `scratch_bytes` of its own.
    pub fn planned_in_order<S: Shape>(plan: Plan<S>, scratch_bytes: u64) -> Plan<S> {
        let sharding = Self::in_order(plan.demand.keys());
        plan.built_with(
            scratch_bytes + sharding.scratch_bytes(sharding.sorting_bytes()),
            sharding.threads,
        )
    }

    /// The most hashes that a shard gets, if they are uniform.
    pub fn shard_keys(self) -> u64 {
        most_in_one(self.keys, self.shards)
    }

    fn bin_capacity(self) -> u64 {
        most_in_one(
            self.keys.div_ceil(self.threads as u64),
            self.shards * self.pieces_per_shard,
        )
    }

    /// The most memory that a [`Sorted`] takes.
    pub fn sorting_bytes(self) -> u64 {
        8 * self.shard_keys() + 8 * self.keys.clamp(1, 2 * PIECE)
    }

    /// The most memory that [`solve`](Self::solve) takes, if a thread works in `working` bytes.
    pub fn scratch_bytes(self, working: u64) -> u64 {
        let bins = self.shards_per_round * self.pieces_per_shard * (8 * self.bin_capacity() + 24);
        self.threads as u64 * (bins + working + 256)
    }

    /// Gives each shard to `solve`, on any thread, with that thread's working memory. `take` is
    /// given that memory next, in the order of the shards.
    pub fn solve<W: Default + Send>(
        self,
        hashes: &[KeyHash],
        solve: impl Fn(Shard, &mut W) -> Result<(), Error> + Sync,
        mut take: impl FnMut(&W) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (pieces, part) = (
            self.shards * self.pieces_per_shard,
            hashes.len().div_ceil(self.threads).max(1),
        );
        let new_bins = |_| {
            (0..self.shards_per_round * self.pieces_per_shard)
                .map(|_| reserved(self.bin_capacity()))
                .collect()
        };
        let mut bins = hashes
            .chunks(part)
            .map(new_bins)
            .collect::<Result<Vec<Bins>, Error>>()?;
        let mut workers = Vec::from_iter((0..self.threads).map(|_| W::default()));

        for round in ranges(0..self.shards, self.shards_per_round) {
            let wanted = round.start * self.pieces_per_shard..round.end * self.pieces_per_shard;
            parallel::try_for_each(&mut bins, |(at, bins)| {
                scatter(
                    hashes.chunks(part).nth(at).unwrap_or_default(),
                    pieces,
                    wanted.clone(),
                    bins,
                )
            })?;
            for batch in ranges(round.clone(), self.threads as u64) {
                let workers = &mut workers[..(batch.end - batch.start) as usize];
                parallel::try_for_each(workers, |(at, worker)| {
                    let index = batch.start + at as u64;
                    let first_piece = ((index - round.start) * self.pieces_per_shard) as usize;
                    solve(
                        Shard {
                            sharding: self,
                            bins: &bins,
                            first_piece,
                        },
                        worker,
                    )
                })?;
                workers.iter().try_for_each(&mut take)?;
            }
        }
        Ok(())
    }
}

/// The most that one of `bins` gets of `keys` uniform hashes: six standard deviations over the mean.
pub(crate) fn most_in_one(keys: u64, bins: u64) -> u64 {
    let mean = keys.div_ceil(bins);
    (mean + 6 * mean.isqrt() + 8).min(keys)
}

fn ranges(all: Range<u64>, len: u64) -> impl Iterator<Item = Range<u64>> {
    all.clone()
        .step_by(len as usize)
        .map(move |start| start..all.end.min(start + len))
}

/// Refills `bins` with the hashes of the `wanted` pieces.
fn scatter(
    hashes: &[KeyHash],
    pieces: u64,
    wanted: Range<u64>,
    bins: &mut Bins,
) -> Result<(), Error> {
    const SIFTED: usize = 512;
    bins.iter_mut().for_each(Vec::clear);
    let least = |piece: u64| (u128::from(piece) << 64).div_ceil(pieces.into());
    let (first, span) = (
        least(wanted.start) as u64,
        (least(wanted.end) - least(wanted.start) - 1) as u64,
    );
    let mut kept = [KeyHash(0); SIFTED];
    for mut chunk in hashes.chunks(SIFTED) {
        (0..SIFTED as u64)
            .step_by(8)
            .for_each(|at| cpu::prefetch(chunk, 2 * SIFTED as u64 + at));
        if span < u64::MAX {
            // Sifting first has no branch to mispredict.
            let mut count = 0;
            for &hash in chunk {
                kept[count % SIFTED] = hash;
                count += usize::from(hash.0.wrapping_sub(first) <= span);
            }
            chunk = &kept[..count];
        }
        for &hash in chunk {
            let bin = &mut bins[(reduce(hash.0, pieces) - wanted.start) as usize];
            if bin.len() == bin.capacity() {
                bin.try_reserve(1)
                    .map_err(|_| Error::OutOfMemory(16 * bin.len() as u64))?;
            }
            cpu::prefetch(bin, bin.len() as u64 + 16);
            bin.push(hash);
        }
    }
    Ok(())
}

pub(crate) fn try_count_distinct(hashes: &[KeyHash]) -> Result<u64, Error> {
    let mut count = 0;
    Sharding::for_each_in_order(hashes, |shard| {
        count += shard.len() as u64;
        Ok(())
    })?;
    Ok(count)
}

/// How many distinct hashes there are, to plan a bulk build for. A large input takes a little over
/// 2 more bytes a hash. Without that much memory, it counts the repeats too.
///
/// ```
/// # use filterlab_filters::{Seed, count_distinct};
/// assert_eq!(count_distinct(&["a", "b", "a"].map(|key| Seed(0).hash(key))), 2);
/// ```
pub fn count_distinct(hashes: &[KeyHash]) -> u64 {
    try_count_distinct(hashes).unwrap_or(hashes.len() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_are_the_sorted_distinct_hashes_cut_by_their_high_bits() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (len, shards, spread) in [
            (0, 1, 64),
            (5, 3, 64),
            (70_000, 1, 12),
            (200_000, 7, 64),
            (9_000_000, 5, 64),
        ] {
            let mut hashes: Vec<KeyHash> = (0..len)
                .map(|_| KeyHash(rng.u64(..) >> (64 - spread)))
                .collect();
            hashes.extend_from_within(..len / 10);
            let (mut joined, mut index) = (Vec::new(), 0);
            let take = |shard: &Sorted| {
                assert!(
                    shard
                        .hashes
                        .iter()
                        .all(|hash| reduce(hash.0, shards) == index)
                );
                joined.extend_from_slice(&shard.hashes);
                index += 1;
                Ok(())
            };
            Sharding::new(hashes.len() as u64, shards)
                .solve(&hashes, |shard, sorted| shard.sort(sorted), take)
                .unwrap();
            hashes.sort_unstable();
            hashes.dedup();
            assert!(index == shards && joined == hashes);
        }
    }
}
