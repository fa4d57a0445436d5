//! One layer of a ribbon filter: it answers for the keys that it did not bump.

use super::shape::{BAND, BUCKET, COLUMNS_AT_ONCE, Geometry, RibbonShape};
use super::solve;
use crate::file::{FileError, Reader, Writer};
use crate::hash::{advance, mix, reduce, split};
use crate::packed::mask;
use crate::shards::Sharding;
use crate::{Error, KeyHash, table};
use fearless_simd::{i32x16, prelude::*, u64x8};
use prefetch_index::prefetch_index;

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

#[derive(Clone, Debug)]
pub(super) struct Layer {
    geometry: Geometry,
    words: Vec<u64>,
    thresholds: Vec<u8>,
}

/// Where a hash leads in a layer.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spot {
    pub hash: KeyHash,
    start: u64,
    word: usize,
    bucket: usize,
}

/// Bit `i`, of eight, is the parity of the bits that `low` picks in `own[i]` and `high` in `next[i]`.
#[inline(always)]
fn parities<S: Simd>(simd: S, own: &[u64], low: u64, next: &[u64], high: u64) -> u64 {
    // Parity does not depend on the order of bytes, so the masks are swapped and not the words.
    let picked = (u64x8::from_slice(simd, &own[..8]) & low.to_le())
        ^ (u64x8::from_slice(simd, &next[..8]) & high.to_le());
    let (first, second) = picked.bitcast::<i32x16<S>>().split();
    let mut folded = first.unzip_low(second) ^ first.unzip_high(second);
    for shift in [16, 8, 4, 2, 1] {
        folded ^= folded << shift;
    }
    folded.simd_lt(0).to_bitmask()
}

impl Layer {
    /// The layer, its distinct keys, and the next layer's hashes.
    pub fn build(
        geometry: Geometry,
        hashes: &[KeyHash],
        most_bumped: u64,
    ) -> Result<(Self, u64, Vec<KeyHash>), Error> {
        let mut layer = Self {
            geometry,
            words: table::zeroed(geometry.words())?,
            thresholds: table::zeroed(geometry.buckets())?,
        };
        let (mut shard, mut keys, mut bumped) = (0, 0, Vec::with_capacity(most_bumped as usize));
        let take = |solved: solve::Solved| {
            let (words, buckets) = (solved.words.len(), solved.thresholds.len());
            layer.words[shard * words..][..words].copy_from_slice(&solved.words);
            layer.thresholds[shard * buckets..][..buckets].copy_from_slice(&solved.thresholds);
            bumped.extend(solved.bumped.into_iter().map(rehash));
            keys += solved.keys;
            shard += 1;
        };
        Sharding::new(hashes.len() as u64, geometry.shards).solve(
            hashes,
            |shard| solve::shard(geometry, &shard),
            take,
        );
        Ok((layer, keys, bumped))
    }

    #[inline(always)]
    pub fn bytes(&self) -> u64 {
        table::held(&self.words) + table::held(&self.thresholds)
    }

    #[inline(always)]
    pub fn locate(&self, hash: KeyHash) -> Spot {
        let geometry = self.geometry;
        let Equation { shard, start, .. } = Equation::of(hash, geometry);
        let word = (shard * geometry.shard_words + geometry.block_word(start / BAND)) as usize;
        Spot {
            hash,
            start,
            word,
            bucket: (shard * geometry.shard_buckets + start / BUCKET) as usize,
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, spot: Spot) {
        let last = spot.word
            + (self.geometry.width + self.geometry.width.next_multiple_of(COLUMNS_AT_ONCE))
                as usize
            - 1;
        prefetch_index(&self.thresholds, spot.bucket);
        prefetch_index(&self.words, last);
        let mut word = spot.word;
        while word < last {
            prefetch_index(&self.words, word);
            word += 8;
        }
    }

    /// Whether the hash's equation holds, or `None` if it is bumped.
    #[inline(always)]
    pub fn test<S: Simd>(&self, simd: S, spot: Spot) -> Option<bool> {
        if is_bumped(spot.start, self.thresholds[spot.bucket]) {
            return None;
        }
        let Equation {
            coefficients,
            result,
            ..
        } = Equation::of(spot.hash, self.geometry);
        let (low, high) = (
            coefficients << (spot.start % BAND),
            coefficients >> 1 >> (63 - spot.start % BAND),
        );
        // A narrow block is read as a wide one and its top bit dropped, which takes no branch.
        let width = self.geometry.width - u64::from(spot.start / BAND < self.geometry.narrow);
        let (mut found, mut column) = (0, 0);
        while column < self.geometry.width {
            let own = spot.word + column as usize;
            let words = &self.words[own..own + (width + COLUMNS_AT_ONCE) as usize];
            found |= parities(simd, words, low, &words[width as usize..], high) << column;
            column += COLUMNS_AT_ONCE;
        }
        Some((found ^ result) & mask(width as u32) == 0)
    }

    pub fn write(&self, out: &mut Writer) {
        out.numbers([self.geometry.shards, self.geometry.blocks]);
        out.table(&self.words);
        out.table(&self.thresholds);
    }

    pub fn read(input: &mut Reader, shape: RibbonShape) -> Result<Self, FileError> {
        let geometry = shape.read_layer(input)?;
        Ok(Self {
            geometry,
            words: input.table(geometry.words())?,
            thresholds: input.table(geometry.buckets())?,
        })
    }
}
