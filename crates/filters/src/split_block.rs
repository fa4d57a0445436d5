//! The split-block Bloom filter, laid out as in Apache Parquet.

use crate::error::ensure_alike;
use crate::file::{FileError, Reader, Stored, Writer};
use crate::pipeline::{self, Locate, Test};
use crate::plan::table_target;
use crate::traits::describe_from_fields;
use crate::{
    Build, Demand, Error, Filter, Full, Insert, KeyCount, KeyHash, Merge, Plan, Seed, Shape, cpu,
    least, table,
};
use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, prelude::*, u32x8};
use prefetch_index::prefetch_index;
use std::fmt;

const SALTS: [u32; 8] = [
    0x47b6_137b,
    0x4497_4d91,
    0x8824_ad5b,
    0xa2b7_289d,
    0x7054_95c7,
    0x2df1_424b,
    0x9efc_4947,
    0x5c6b_fb31,
];

/// Eight little-endian words, aligned so that a block never spans two cache lines.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
struct Block([u32; 8]);

/// A Bloom filter that keeps a key's eight bits in one 256-bit block: the fastest filter here.
///
/// It takes 10.5 bits a key at 1%, and falls behind at lower rates: 16.9 at 0.1%. It never
/// refuses a key; past its capacity its rate climbs.
///
/// ```
/// # use filterlab_filters::prelude::*;
/// let filter = SplitBlock::from_keys(["a", "b"], 0.01)?;
/// assert_eq!(filter.contains_batch(["a", "b"]), [true, true]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SplitBlock {
    seed: Seed,
    demand: Demand,
    shape: SplitBlockShape,
    blocks: Vec<Block>,
    /// Kept here, since a single lookup is too short to ask for it again.
    level: Level,
}

/// A split-block filter's number of blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SplitBlockShape {
    blocks: u64,
}

impl SplitBlockShape {
    /// Parquet's limit.
    const MAX_BLOCKS: u64 = (1 << 31) - 1;

    /// So many blocks of 32 bytes.
    ///
    /// ```
    /// # use filterlab_filters::{Shape, SplitBlockShape};
    /// assert_eq!(SplitBlockShape::new(32).unwrap().bytes(0), 1024);
    /// ```
    pub fn new(blocks: u64) -> Result<Self, Error> {
        let valid = (1..=Self::MAX_BLOCKS)
            .contains(&blocks)
            .then_some(Self { blocks });
        valid.ok_or(Error::InvalidShape(
            "a split-block filter has 1 to 2^31 - 1 blocks",
        ))
    }
}

impl Shape for SplitBlockShape {
    fn bytes(&self, _: u64) -> u64 {
        32 * self.blocks
    }

    /// Sums over the binomial number of keys in the probe's block. Crowded blocks give most of the
    /// false positives, so the formula for the mean block is 1.5 to 3 times too low.
    fn table_fpr(&self, keys: u64) -> f64 {
        let in_block = |held: f64| {
            let same_low_half = held / f64::from(u32::MAX);
            libm::pow(1.0 - libm::pow(31.0 / 32.0, held), 8.0) + same_low_half
        };
        let (keys, blocks) = (keys as f64, self.blocks as f64);
        let mean = keys / blocks;
        if self.blocks == 1 || mean > 400.0 {
            return in_block(mean);
        }
        let (mut chance, mut fpr) = (libm::exp(keys * libm::log1p(-1.0 / blocks)), 0.0);
        for held in 1..=(mean + 12.0 * mean.sqrt() + 20.0).min(keys) as u32 {
            let held = f64::from(held);
            chance *= (keys - held + 1.0) / (held * (blocks - 1.0));
            fpr += chance * in_block(held);
        }
        fpr
    }
}

impl fmt::Display for SplitBlockShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} blocks of 256 bits", self.blocks)
    }
}

/// One bit in each of a block's words.
#[inline(always)]
fn key_bits<S: Simd>(simd: S, low_half: u32) -> u32x8<S> {
    u32x8::splat(simd, 1) << ((u32x8::simd_from(simd, SALTS) * low_half) >> 27)
}

impl Block {
    #[inline(always)]
    fn words<S: Simd>(&self, simd: S) -> u32x8<S> {
        u32x8::simd_from(simd, self.0.map(u32::from_le))
    }

    #[inline(always)]
    fn has(&self, simd: impl Simd, low_half: u32) -> bool {
        (key_bits(simd, low_half) & !self.words(simd))
            .simd_eq(0)
            .all_true()
    }

    #[inline(always)]
    fn set(&mut self, simd: impl Simd, low_half: u32) {
        self.0 = <[u32; 8]>::from(self.words(simd) | key_bits(simd, low_half)).map(u32::to_le);
    }
}

impl SplitBlock {
    /// An empty filter of any number of blocks. Its capacity is the key count that gives 1%.
    ///
    /// ```
    /// # use filterlab_filters::{SplitBlockShape, prelude::*};
    /// let filter = SplitBlock::with_shape(SplitBlockShape::new(32)?, Seed(0))?;
    /// assert_eq!(filter.bytes(), 1024);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn with_shape(shape: SplitBlockShape, seed: Seed) -> Result<Self, Error> {
        let too_many = least(1..=u64::MAX, |keys| shape.fpr(keys) > 0.01).unwrap_or(1);
        Self::build(
            &Plan::new(Demand::new(too_many - 1, 0.01)?, shape)?,
            seed,
            &[],
        )
    }

    /// The table. Given Parquet's hashes (XXH64 with seed 0), it is Parquet's bitset.
    ///
    /// ```
    /// # use filterlab_filters::{KeyHash, SplitBlockShape, prelude::*};
    /// let mut filter = SplitBlock::with_shape(SplitBlockShape::new(32)?, Seed(0))?;
    /// filter.insert_hash(KeyHash(xxhash_rust::xxh64::xxh64(b"hello", 0)))?;
    /// let block = [20, 9, 10, 7, 9, 31, 28, 27].map(|bit| (1_u32 << bit).to_le_bytes());
    /// assert_eq!(filter.bitset()[4 * 32..5 * 32], block.concat());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn bitset(&self) -> &[u8] {
        bytemuck::cast_slice(&self.blocks)
    }
}

impl Locate for SplitBlock {
    /// The block, and the half of the hash that chooses the bits.
    type Spot = (u32, u32);

    #[inline(always)]
    fn table_bytes(&self) -> u64 {
        self.shape.bytes(0)
    }

    #[inline(always)]
    fn locate(&self, hash: KeyHash) -> (u32, u32) {
        (
            (((hash.0 >> 32) * self.blocks.len() as u64) >> 32) as u32,
            hash.0 as u32,
        )
    }

    #[inline(always)]
    fn prefetch(&self, (block, _): (u32, u32)) {
        prefetch_index(&self.blocks, block as usize);
    }
}

impl Test for SplitBlock {
    #[inline(always)]
    fn test(&self, simd: impl Simd, (block, low_half): (u32, u32)) -> bool {
        self.blocks[block as usize].has(simd, low_half)
    }
}

impl Filter for SplitBlock {
    describe_from_fields!();

    fn bytes(&self) -> u64 {
        table::held(&self.blocks)
    }

    fn keys(&self) -> KeyCount {
        let ones: u64 = self
            .blocks
            .iter()
            .flat_map(|block| block.0)
            .map(|word| u64::from(word.count_ones()))
            .sum();
        let bits = 256.0 * self.shape.blocks as f64;
        let fill = (ones as f64).min(bits - 0.5) / bits;
        KeyCount::Estimated((libm::log1p(-fill) / libm::log1p(-8.0 / bits)).round() as u64)
    }

    #[inline]
    fn contains_hash(&self, hash: KeyHash) -> bool {
        let (block, low_half) = self.locate(hash);
        let block = &self.blocks[block as usize];
        cpu::dispatch_one!(self.level, simd => block.has(simd, low_half))
    }

    fn contains_hashes(&self, hashes: &[KeyHash], answers: &mut [bool]) {
        pipeline::lookup(self, hashes, answers);
    }
}

impl Build for SplitBlock {
    type Shape = SplitBlockShape;

    fn plan(demand: Demand) -> Result<Plan<SplitBlockShape>, Error> {
        table_target(demand)?;
        let blocks = least(1..=SplitBlockShape::MAX_BLOCKS, |blocks| {
            SplitBlockShape { blocks }.meets(demand)
        });
        Plan::new(
            demand,
            SplitBlockShape {
                blocks: blocks.ok_or(demand.unreachable())?,
            },
        )
    }

    fn build(plan: &Plan<SplitBlockShape>, seed: Seed, hashes: &[KeyHash]) -> Result<Self, Error> {
        plan.admit(hashes)?;
        let blocks = table::zeroed(plan.shape.blocks)?;
        let mut filter = Self {
            seed,
            demand: plan.demand,
            shape: plan.shape,
            blocks,
            level: cpu::level(),
        };
        filter.insert_hashes(hashes)?;
        Ok(filter)
    }
}

impl Insert for SplitBlock {
    #[inline]
    fn insert_hash(&mut self, hash: KeyHash) -> Result<(), Full> {
        let (block, low_half) = self.locate(hash);
        let block = &mut self.blocks[block as usize];
        cpu::dispatch_one!(self.level, simd => block.set(simd, low_half));
        Ok(())
    }

    fn insert_hashes(&mut self, hashes: &[KeyHash]) -> Result<(), Full> {
        dispatch!(self.level, simd => pipeline::update(
            self,
            hashes,
            #[inline(always)]
            |filter, (block, low_half)| {
                filter.blocks[block as usize].set(simd, low_half);
                true
            },
        ));
        Ok(())
    }
}

impl Merge for SplitBlock {
    fn merge(&mut self, other: &Self) -> Result<(), Error> {
        ensure_alike(self, other)?;
        let ours: &mut [u8] = bytemuck::cast_slice_mut(&mut self.blocks);
        ours.iter_mut()
            .zip(other.bitset())
            .for_each(|(ours, theirs)| *ours |= theirs);
        Ok(())
    }
}

impl Stored for SplitBlock {
    fn write(&self, out: &mut Writer) {
        out.numbers([self.shape.blocks]);
        out.table(&self.blocks);
    }

    fn read(input: &mut Reader, demand: Demand, seed: Seed) -> Result<Self, FileError> {
        let shape = SplitBlockShape {
            blocks: input.number("number of blocks", 1..=SplitBlockShape::MAX_BLOCKS)?,
        };
        Ok(Self {
            seed,
            demand,
            shape,
            blocks: input.table(shape.blocks)?,
            level: cpu::level(),
        })
    }
}
