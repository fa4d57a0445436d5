//! Cuts hashes into sorted shards without repeats, in parallel and in little memory.
//!
//! Bulk builds start here. It is what makes them independent of the keys' order and of the number
//! of threads, and a shard is small enough to be worked on in the cache.

use crate::hash::reduce;
use crate::{KeyHash, Plan, Shape};
use rayon::prelude::*;
use std::ops::Range;

/// Hashes sorted at once: they, their copy and their counts fit the second-level cache.
const PIECE: u64 = 16_000;
/// A large input is scanned once per round, so that only a round's share of it is ever copied.
const ROUND: u64 = 1_500_000;
const MAX_ROUNDS: u64 = 6;

/// How a number of hashes is cut. Shard `i` has the hashes with `reduce(hash, shards) == i`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sharding {
    keys: u64,
    shards: u64,
    pieces_per_shard: u64,
    shards_per_round: u64,
    pub threads: usize,
}

impl Sharding {
    pub fn new(keys: u64, shards: u64) -> Self {
        // Small builds leave the thread pool unstarted.
        let threads = if shards > 1 {
            shards.min(rayon::current_num_threads() as u64)
        } else {
            1
        };
        let rounds = (keys / ROUND).clamp(1, MAX_ROUNDS);
        Self {
            keys,
            shards,
            pieces_per_shard: keys.div_ceil(shards * PIECE).max(1),
            shards_per_round: shards
                .div_ceil(rounds)
                .next_multiple_of(threads)
                .min(shards),
            threads: threads as usize,
        }
    }

    /// For a caller that wants the hashes in order, however they are cut.
    fn in_order(keys: u64) -> Self {
        Self::new(keys, (keys / (4 * PIECE)).max(1))
    }

    /// Gives `take` the distinct hashes in order, a stretch at a time.
    pub fn for_each_in_order(hashes: &[KeyHash], mut take: impl FnMut(&[KeyHash])) {
        Self::in_order(hashes.len() as u64).solve(hashes, |shard| shard, |shard| take(&shard));
    }

    /// `plan`, for a build by [`for_each_in_order`](Self::for_each_in_order) that takes
    /// `scratch_bytes` of its own.
    pub fn planned_in_order<S: Shape>(plan: Plan<S>, scratch_bytes: u64) -> Plan<S> {
        let sharding = Self::in_order(plan.demand.keys());
        plan.built_with(
            scratch_bytes + sharding.scratch_bytes(0, 8 * sharding.shard_keys()),
            sharding.threads,
        )
    }

    /// The most hashes that a shard gets, if they are uniform.
    pub fn shard_keys(self) -> u64 {
        most_in_one(self.keys, self.shards)
    }

    /// Shards solved between two turns of the caller.
    fn batch(self) -> u64 {
        (self.threads as u64 * (16 / self.pieces_per_shard).max(1)).min(self.shards_per_round)
    }

    fn bin_capacity(self) -> u64 {
        most_in_one(
            self.keys.div_ceil(self.threads as u64),
            self.shards * self.pieces_per_shard,
        )
    }

    /// The most memory that [`solve`](Self::solve) takes, if a solver works in `working` bytes and
    /// its result takes `result` bytes.
    pub fn scratch_bytes(self, working: u64, result: u64) -> u64 {
        let threads = self.threads as u64;
        let bins = threads * self.shards_per_round * self.pieces_per_shard;
        let sorting = 8 * self.shard_keys() + 8 * self.keys.min(2 * PIECE) + 64;
        bins * (8 * self.bin_capacity() + 24)
            + threads * (sorting + working + 64)
            + self.batch() * (result + 128)
    }

    /// Gives each shard's sorted, distinct hashes to `solve`, on any thread, and the results to
    /// `take`, in the order of the shards.
    pub fn solve<T: Send>(
        self,
        hashes: &[KeyHash],
        solve: impl Fn(Vec<KeyHash>) -> T + Sync,
        mut take: impl FnMut(T),
    ) {
        let pieces = self.shards * self.pieces_per_shard;
        let parts: Vec<&[KeyHash]> = hashes
            .chunks(hashes.len().div_ceil(self.threads).max(1))
            .collect();
        let new_bins = |_| {
            let bins = 0..self.shards_per_round * self.pieces_per_shard;
            bins.map(|_| Vec::with_capacity(self.bin_capacity() as usize))
                .collect()
        };
        let mut bins: Vec<Vec<Vec<KeyHash>>> = parts.iter().map(new_bins).collect();

        for round in stretches(0..self.shards, self.shards_per_round) {
            let wanted = round.start * self.pieces_per_shard..round.end * self.pieces_per_shard;
            let gather =
                |(bins, part): (&mut Vec<_>, &&[_])| scatter(part, pieces, wanted.clone(), bins);
            if self.threads == 1 {
                bins.iter_mut().zip(&parts).for_each(gather);
            } else {
                bins.par_iter_mut().zip(&parts).for_each(gather);
            }
            let solve_shard = |shard: u64| {
                let first = ((shard - round.start) * self.pieces_per_shard) as usize;
                solve(sorted(
                    &bins,
                    first..first + self.pieces_per_shard as usize,
                    pieces,
                ))
            };
            for batch in stretches(round.clone(), self.batch()) {
                if self.threads == 1 {
                    batch.map(solve_shard).for_each(&mut take);
                } else {
                    let solved: Vec<T> = batch.into_par_iter().map(solve_shard).collect();
                    solved.into_iter().for_each(&mut take);
                }
            }
        }
    }
}

/// The most that one of `bins` gets of `keys` uniform hashes: six standard deviations over the mean.
fn most_in_one(keys: u64, bins: u64) -> u64 {
    let mean = keys.div_ceil(bins);
    (mean + 6 * mean.isqrt() + 8).min(keys)
}

fn stretches(all: Range<u64>, len: u64) -> impl Iterator<Item = Range<u64>> {
    all.clone()
        .step_by(len as usize)
        .map(move |start| start..all.end.min(start + len))
}

/// Refills `bins` with the hashes of the `wanted` pieces.
fn scatter(hashes: &[KeyHash], pieces: u64, wanted: Range<u64>, bins: &mut [Vec<KeyHash>]) {
    const SIFTED: usize = 512;
    bins.iter_mut().for_each(Vec::clear);
    let bin = |hash: KeyHash| reduce(hash.0, pieces).wrapping_sub(wanted.start);
    let mut kept = [KeyHash(0); SIFTED];
    for chunk in hashes.chunks(SIFTED) {
        // Sifting first has no branch to mispredict.
        let mut count = 0;
        for &hash in chunk {
            kept[count % SIFTED] = hash;
            count += usize::from(bin(hash) < wanted.end - wanted.start);
        }
        kept[..count]
            .iter()
            .for_each(|&hash| bins[bin(hash) as usize].push(hash));
    }
}

/// The distinct hashes, in order, of some pieces from every thread's bins.
fn sorted(bins: &[Vec<Vec<KeyHash>>], own: Range<usize>, pieces: u64) -> Vec<KeyHash> {
    let piece = |index: usize| bins.iter().map(move |bins| &bins[index][..]);
    let mut shard = Vec::with_capacity(own.clone().flat_map(piece).map(<[_]>::len).sum());
    for index in own {
        let start = shard.len();
        shard.resize(
            start + piece(index).map(<[_]>::len).sum::<usize>(),
            KeyHash(0),
        );
        sort_piece(piece(index), pieces, &mut shard[start..]);
    }
    shard.dedup();
    shard
}

/// A counting sort on the next bits leaves uniform hashes all but in place, at a third of the cost
/// of comparing them.
fn sort_piece<'a>(
    parts: impl Iterator<Item = &'a [KeyHash]> + Clone,
    pieces: u64,
    out: &mut [KeyHash],
) {
    let buckets = (2 * out.len() as u64).min(4 * PIECE);
    let bucket = |hash: KeyHash| reduce(hash.0.wrapping_mul(pieces), buckets) as usize;
    let mut next = vec![0_u32; buckets as usize];
    parts
        .clone()
        .flatten()
        .for_each(|&hash| next[bucket(hash)] += 1);
    let (mut total, mut fullest) = (0, 0);
    for count in &mut next {
        fullest = fullest.max(*count);
        total += std::mem::replace(count, total);
    }
    parts.flatten().for_each(|&hash| {
        let next = &mut next[bucket(hash)];
        out[*next as usize] = hash;
        *next += 1;
    });
    if fullest > 32 {
        return out.sort_unstable();
    }
    for placed in 1..out.len() {
        // The first swap is common and takes no branch; a second is rare.
        let (hash, before) = (out[placed], out[placed - 1]);
        (out[placed - 1], out[placed]) = (hash.min(before), hash.max(before));
        let mut at = placed - 1;
        while at > 0 && out[at - 1] > hash {
            out.swap(at - 1, at);
            at -= 1;
        }
    }
}

/// How many distinct hashes there are. A large input takes under 2 more bytes a hash.
///
/// ```
/// # use filterlab_filters::{Seed, count_distinct};
/// assert_eq!(count_distinct(&["a", "b", "a"].map(|key| Seed(0).hash(key))), 2);
/// ```
pub fn count_distinct(hashes: &[KeyHash]) -> u64 {
    let mut count = 0;
    Sharding::in_order(hashes.len() as u64).solve(
        hashes,
        |shard| shard.len() as u64,
        |len| count += len,
    );
    count
}

/// Sorts hashes and drops their repeats, in place.
///
/// ```
/// # use filterlab_filters::{KeyHash, distinct};
/// let mut hashes = vec![KeyHash(2), KeyHash(1), KeyHash(2)];
/// distinct(&mut hashes);
/// assert_eq!(hashes, [KeyHash(1), KeyHash(2)]);
/// ```
pub fn distinct(hashes: &mut Vec<KeyHash>) {
    hashes.par_sort_unstable();
    hashes.dedup();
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
            let take = |shard: Vec<KeyHash>| {
                assert!(shard.iter().all(|hash| reduce(hash.0, shards) == index));
                joined.extend(shard);
                index += 1;
            };
            Sharding::new(hashes.len() as u64, shards).solve(&hashes, |shard| shard, take);
            distinct(&mut hashes);
            assert!(index == shards && joined == hashes);
        }
    }
}
