//! One layer of a ribbon filter: it answers for the keys that it did not bump.

use super::shape::{BAND, BUCKET, COLUMNS_AT_ONCE, Geometry, RibbonShape};
use super::solve;
use crate::file::{FileError, Reader, Writer};
use crate::hash::{advance, mix, reduce, split};
use crate::packed::mask;
use crate::shards::Sharding;
use crate::storage::reserved;
use crate::{Error, KeyHash, Owned, Storage, cpu};
use alloc::vec::Vec;
use fearless_simd::{i32x16, prelude::*, u8x64, u64x8};

/// What a key demands of the table: the slots from `start` that `coefficients` picks XOR to
/// `result`.
#[derive(Clone, Copy)]
pub(super) struct Equation {
    pub shard: u64,
    pub start: u64,
    pub coefficients: u64,
    pub result: u64,
}

impl Equation {
    #[inline(always)]
    pub fn of(hash: KeyHash, geometry: Geometry) -> Self {
        let (shard, rest) = split(hash.0, geometry.shards);
        let (high, low) = split(hash.0, 0x9e37_79b9_7f4a_7c15);
        let mixed = high ^ low;
        let result = advance(mixed) >> (64 - geometry.width);
        Self {
            shard,
            start: reduce(rest, geometry.starts),
            coefficients: mixed | 1,
            result,
        }
    }
}

/// Thresholds count pairs of slots, so that one byte reaches from none of a bucket to all of it.
const THRESHOLD_UNIT: u64 = 2;

#[inline(always)]
pub(super) fn is_bumped(start: u64, threshold: u8) -> bool {
    start % BUCKET / THRESHOLD_UNIT < threshold.into()
}

/// The lowest threshold that bumps `start`.
#[inline(always)]
pub(super) fn threshold_above(start: u64) -> u8 {
    (start % BUCKET / THRESHOLD_UNIT) as u8 + 1
}

/// A bumped key's hash in the next layer.
#[inline(always)]
pub(super) fn rehash(hash: KeyHash) -> KeyHash {
    KeyHash(mix(!hash.0))
}

/// Its calls take its [`geometry`](Self::geometry), which is too large for a view to keep of each.
#[derive(Clone, Debug)]
pub(super) struct Layer<T> {
    shards: u64,
    blocks: u64,
    words: T,
    thresholds: T,
}

/// Where a hash leads in a layer.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spot {
    pub hash: KeyHash,
    start: u64,
    word: u64,
    bucket: u64,
}

/// Bit `i`, of eight, is the parity of the bits that `low` picks in `own[i]` and `high` in `next[i]`.
#[inline(always)]
fn parities<S: Simd>(simd: S, own: &[u8], low: u64, next: &[u8], high: u64) -> u64 {
    // Parity does not depend on the order of bytes, so the masks are swapped and not the words.
    let words = |bytes: &[u8]| u8x64::from_slice(simd, &bytes[..64]).bitcast::<u64x8<S>>();
    let picked = (words(own) & low.to_le()) ^ (words(next) & high.to_le());
    #[cfg(target_arch = "x86_64")]
    if simd.level().as_avx512().is_some() {
        return (picked.count_ones() & 1).simd_eq(1).to_bitmask();
    }
    let (first, second) = picked.bitcast::<i32x16<S>>().split();
    let mut folded = first.unzip_low(second) ^ first.unzip_high(second);
    for shift in [16, 8, 4, 2, 1] {
        folded ^= folded << shift;
    }
    folded.simd_lt(0).to_bitmask()
}

impl Layer<Owned> {
    /// The layer, its distinct keys, and the next layer's hashes.
    pub fn build(
        geometry: Geometry,
        hashes: &[KeyHash],
        most_bumped: u64,
    ) -> Result<(Self, u64, Vec<KeyHash>), Error> {
        let Geometry { shards, blocks, .. } = geometry;
        let mut layer = Self {
            shards,
            blocks,
            words: Owned::zeroed(8 * geometry.words())?,
            thresholds: Owned::zeroed(geometry.buckets())?,
        };
        let (mut shard, mut keys, mut bumped) = (0, 0, reserved(most_bumped)?);
        let take = |solver: &solve::Solver| {
            let (words, buckets) = (solver.words.as_flattened(), solver.thresholds.len());
            layer.words[shard * words.len()..][..words.len()].copy_from_slice(words);
            layer.thresholds[shard * buckets..][..buckets].copy_from_slice(&solver.thresholds);
            bumped.extend(solver.bumped.iter().copied().map(rehash));
            (shard, keys) = (shard + 1, keys + solver.keys());
            Ok(())
        };
        Sharding::new(hashes.len() as u64, shards).solve(
            hashes,
            |shard, solver: &mut solve::Solver| solver.solve(geometry, shard),
            take,
        )?;
        Ok((layer, keys, bumped))
    }
}

impl Geometry {
    #[inline(always)]
    pub fn locate(&self, hash: KeyHash) -> Spot {
        let Equation { shard, start, .. } = Equation::of(hash, *self);
        Spot {
            hash,
            start,
            word: shard * self.shard_words + self.block_word(start / BAND),
            bucket: shard * self.shard_buckets + start / BUCKET,
        }
    }
}

impl<T: Storage> Layer<T> {
    #[inline(always)]
    pub fn bytes(&self) -> u64 {
        (self.words.len() + self.thresholds.len()) as u64
    }

    #[inline(always)]
    pub fn geometry(&self, shape: RibbonShape) -> Geometry {
        shape.geometry(self.shards, self.blocks)
    }

    #[inline(always)]
    pub fn prefetch(&self, geometry: &Geometry, spot: Spot) {
        let (mut byte, last) = (
            8 * spot.word,
            8 * (spot.word + geometry.width + geometry.width.next_multiple_of(COLUMNS_AT_ONCE)) - 1,
        );
        cpu::prefetch(&self.thresholds, spot.bucket);
        cpu::prefetch(&self.words, last);
        while byte < last {
            cpu::prefetch(&self.words, byte);
            byte += 64;
        }
    }

    /// Whether the hash's equation holds, or `None` if it is bumped.
    #[inline(always)]
    pub fn test<S: Simd>(&self, simd: S, geometry: &Geometry, spot: Spot) -> Option<bool> {
        if is_bumped(spot.start, self.thresholds[spot.bucket as usize]) {
            return None;
        }
        let Equation {
            coefficients,
            result,
            ..
        } = Equation::of(spot.hash, *geometry);
        let (low, high) = (
            coefficients << (spot.start % BAND),
            coefficients >> 1 >> (63 - spot.start % BAND),
        );
        // A narrow block is read as a wide one and its top bit dropped, which takes no branch.
        let width = geometry.width - u64::from(spot.start / BAND < geometry.narrow);
        let (mut found, mut column) = (0, 0);
        while column < geometry.width {
            let own = 8 * (spot.word + column) as usize;
            let words = &self.words[own..own + 8 * (width + COLUMNS_AT_ONCE) as usize];
            found |= parities(simd, words, low, &words[8 * width as usize..], high) << column;
            column += COLUMNS_AT_ONCE;
        }
        Some((found ^ result) & mask(width as u32) == 0)
    }

    pub fn write(&self, out: &mut Writer) {
        out.numbers([self.shards, self.blocks]);
        out.table(&self.words);
        out.table(&self.thresholds);
    }

    pub fn read(input: &mut Reader<T>, shape: RibbonShape) -> Result<Self, FileError> {
        let geometry @ Geometry { shards, blocks, .. } = shape.read_layer(input)?;
        Ok(Self {
            shards,
            blocks,
            words: input.table(8 * geometry.words())?,
            thresholds: input.table(geometry.buckets())?,
        })
    }
}
