//! Bloom filters that keep a key's bits in one block (Putze, Sanders and Singler, 2007).
//!
//! A block has eight words, and a key sets one bit in each. The high half of its hash chooses the
//! block, and the low half, times a salt for each word, chooses the bit. With 32-bit words this is
//! Apache Parquet's split-block filter. With 64-bit words a block fills a cache line, and the loads
//! of the blocks are more even, which saves space.

mod shape;

pub use shape::{BlockShape, SplitBlockShape};

use crate::error::ensure_alike;
use crate::file::{Body, FileError, Reader, Stored, Writer};
use crate::pipeline::{self, Locate, Test};
use crate::traits::describe_from_fields;
use crate::{
    Build, Demand, Error, Filter, Full, Insert, KeyCount, KeyHash, Merge, Owned, Plan, Seed, Shape,
    Storage, cpu, least, storage,
};
use fearless_simd::{Level, dispatch, prelude::*, u32x8, u64x4};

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

/// 256 bits of a block.
type Part = [u8; 32];

/// A Bloom filter that keeps a key's eight bits in one 256-bit block: the fastest filter here.
///
/// It takes 10.5 bits per key at 1%, and falls behind at lower rates: 16.9 at 0.1%. It never
/// refuses a key; past its capacity its rate climbs.
///
/// ```
/// # use filterlab_filters::prelude::*;
/// let filter = SplitBlock::from_keys(["a", "b"], 0.01)?;
/// assert_eq!(filter.contains_batch(["a", "b"]), [true, true]);
/// # Ok::<(), Error>(())
/// ```
pub type SplitBlock<T = Owned> = BlockFilter<1, T>;

/// A Bloom filter that keeps a key's eight bits in one 512-bit cache line.
///
/// It takes 10.1 bits per key at 1% and 15.7 at 0.1%, and past the cache it is as fast as
/// [`SplitBlock`]. It never refuses a key; past its capacity its rate climbs.
///
/// ```
/// # use filterlab_filters::prelude::*;
/// let demand = Demand::new(1_000_000, 0.001)?;
/// assert!(WideBlock::plan(demand)?.bytes < SplitBlock::plan(demand)?.bytes);
/// # Ok::<(), Error>(())
/// ```
pub type WideBlock<T = Owned> = BlockFilter<2, T>;

/// The algorithm behind [`SplitBlock`] and [`WideBlock`]. A block has `PARTS` times 256 bits.
#[derive(Clone, Debug)]
pub struct BlockFilter<const PARTS: usize, T: Storage = Owned> {
    seed: Seed,
    demand: Demand,
    shape: BlockShape<PARTS>,
    /// Exactly the shape's bytes.
    table: T,
    /// Kept here, since a single lookup is too short to ask for it again.
    level: Level,
}

/// A key's bits in one part of its block, as 32-bit words.
#[inline(always)]
fn key_bits<const PARTS: usize, S: Simd>(simd: S, low_half: u32, part: usize) -> u32x8<S> {
    const { assert!(PARTS == 1 || PARTS == 2) };
    if PARTS == 1 {
        return u32x8::splat(simd, 1) << ((u32x8::simd_from(simd, SALTS) * low_half) >> 27);
    }
    // As 64-bit lanes, the salts have high halves of zero, which stay zero.
    let salts = SALTS.as_chunks::<4>().0[part].map(u64::from);
    let places = (u32x8::simd_from(simd, bytemuck::cast::<_, [u32; 8]>(salts)) * low_half) >> 26;
    let bits = u64x4::splat(simd, 1) << places.bitcast::<u64x4<S>>();
    words(simd, bytemuck::cast(<[u64; 4]>::from(bits).map(u64::to_le)))
}

#[inline(always)]
fn words<S: Simd>(simd: S, part: Part) -> u32x8<S> {
    u32x8::simd_from(
        simd,
        bytemuck::cast::<Part, [u32; 8]>(part).map(u32::from_le),
    )
}

#[inline(always)]
fn bytes<S: Simd>(words: u32x8<S>) -> Part {
    bytemuck::cast(<[u32; 8]>::from(words).map(u32::to_le))
}

#[inline(always)]
fn has<const PARTS: usize>(simd: impl Simd, block: &[Part; PARTS], low_half: u32) -> bool {
    let mut missing = u32x8::splat(simd, 0);
    for (at, &part) in block.iter().enumerate() {
        missing |= key_bits::<PARTS, _>(simd, low_half, at) & !words(simd, part);
    }
    missing.simd_eq(0).all_true()
}

#[inline(always)]
fn set<const PARTS: usize>(simd: impl Simd, block: &mut [Part; PARTS], low_half: u32) {
    for (at, part) in block.iter_mut().enumerate() {
        *part = bytes(words(simd, *part) | key_bits::<PARTS, _>(simd, low_half, at));
    }
}

impl<const PARTS: usize> BlockFilter<PARTS> {
    /// An empty filter of any number of blocks. Its capacity is the key count that gives 1%.
    ///
    /// ```
    /// # use filterlab_filters::{SplitBlockShape, prelude::*};
    /// let filter = SplitBlock::with_shape(SplitBlockShape::new(32)?, Seed(0))?;
    /// assert_eq!(filter.bytes(), 1024);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn with_shape(shape: BlockShape<PARTS>, seed: Seed) -> Result<Self, Error> {
        let too_many = least(1..=u64::MAX, |keys| shape.fpr(keys) > 0.01).unwrap_or(1);
        Self::build(
            &Plan::new(Demand::new(too_many - 1, 0.01)?, shape)?,
            seed,
            &[],
        )
    }

    /// The filter with a copy of this [`bitset`](Self::bitset), whose keys were hashed with `seed`.
    ///
    /// Parquet hashes in its own way. Ask a bitset of Parquet's only through
    /// [`KeyHash::parquet`] and the calls on hashes, where the seed plays no part.
    ///
    /// ```
    /// # use filterlab_filters::{KeyHash, prelude::*};
    /// let mut bitset = [0; 1024];
    /// let block = [20, 9, 10, 7, 9, 31, 28, 27].map(|bit| (1_u32 << bit).to_le_bytes());
    /// bitset[4 * 32..5 * 32].copy_from_slice(&block.concat());
    /// let filter = SplitBlock::from_bitset(&bitset, Seed(0))?;
    /// assert!(filter.contains_hash(KeyHash::parquet("hello")) && filter.bitset() == bitset);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn from_bitset(bitset: &[u8], seed: Seed) -> Result<Self, Error> {
        if !bitset.len().is_multiple_of(32 * PARTS) {
            return Err(Error::InvalidShape(
                "a bitset has whole blocks; leave out any header before it",
            ));
        }
        let mut filter =
            Self::with_shape(BlockShape::new((bitset.len() / 32 / PARTS) as u64)?, seed)?;
        filter.table.copy_from_slice(bitset);
        Ok(filter)
    }

    #[inline(always)]
    fn block_mut(&mut self, hash: KeyHash) -> &mut [Part; PARTS] {
        &mut self.table.as_chunks_mut().0.as_chunks_mut().0[self.shape.block(hash) as usize]
    }
}

impl<const PARTS: usize, T: Storage> BlockFilter<PARTS, T> {
    fn assemble(demand: Demand, shape: BlockShape<PARTS>, seed: Seed, table: T) -> Self {
        assert_eq!(table.len() as u64, shape.bytes(0));
        Self {
            seed,
            demand,
            shape,
            table,
            level: cpu::level(),
        }
    }

    /// The table. For a [`SplitBlock`] that was given [`KeyHash::parquet`], it is Parquet's bitset.
    pub fn bitset(&self) -> &[u8] {
        &self.table
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    fn block(&self, hash: KeyHash) -> &[Part; PARTS] {
        // SAFETY: a hash's block is one of the shape's, and the table has them all.
        unsafe {
            self.table
                .as_chunks()
                .0
                .as_chunks()
                .0
                .get_unchecked(self.shape.block(hash) as usize)
        }
    }
}

impl<const PARTS: usize, T: Storage> Locate for BlockFilter<PARTS, T> {
    type Spot = KeyHash;

    #[inline(always)]
    fn table_bytes(&self) -> u64 {
        self.table.len() as u64
    }

    #[inline(always)]
    fn locate(&self, hash: KeyHash) -> KeyHash {
        hash
    }

    #[inline(always)]
    fn prefetch(&self, hash: KeyHash) {
        let block = self.block(hash).as_flattened();
        cpu::prefetch(block, 0);
        // A view's block may lie across two lines.
        if !T::IS_OWNED {
            cpu::prefetch(block, 32 * PARTS as u64 - 1);
        }
    }
}

impl<const PARTS: usize, T: Storage> Test for BlockFilter<PARTS, T> {
    #[inline(always)]
    fn test(&self, simd: impl Simd, hash: KeyHash) -> bool {
        has(simd, self.block(hash), hash.0 as u32)
    }
}

impl<const PARTS: usize, T: Storage> Filter for BlockFilter<PARTS, T> {
    describe_from_fields!();

    fn bytes(&self) -> u64 {
        self.table_bytes()
    }

    fn keys(&self) -> KeyCount {
        KeyCount::Estimated(self.shape.keys_for(storage::count_ones(&self.table)))
    }

    #[inline]
    fn contains_hash(&self, hash: KeyHash) -> bool {
        let (block, low_half) = (self.block(hash), hash.0 as u32);
        cpu::dispatch_one!(self.level, simd => has(simd, block, low_half))
    }

    fn contains_hashes(&self, hashes: &[KeyHash], answers: &mut [bool]) {
        pipeline::lookup(self, hashes, answers);
    }
}

impl<const PARTS: usize> Build for BlockFilter<PARTS> {
    type Shape = BlockShape<PARTS>;

    fn plan(demand: Demand) -> Result<Plan<Self::Shape>, Error> {
        Plan::new(demand, BlockShape::smallest(demand)?)
    }

    fn build(plan: &Plan<Self::Shape>, seed: Seed, hashes: &[KeyHash]) -> Result<Self, Error> {
        plan.admit(hashes)?;
        let mut filter = Self::assemble(
            plan.demand,
            plan.shape,
            seed,
            Owned::zeroed(plan.shape.bytes(0))?,
        );
        filter.insert_hashes(hashes)?;
        Ok(filter)
    }
}

impl<const PARTS: usize> Insert for BlockFilter<PARTS> {
    #[inline]
    fn insert_hash(&mut self, hash: KeyHash) -> Result<(), Full> {
        let (level, block, low_half) = (self.level, self.block_mut(hash), hash.0 as u32);
        cpu::dispatch_one!(level, simd => set(simd, block, low_half));
        Ok(())
    }

    fn insert_hashes(&mut self, hashes: &[KeyHash]) -> Result<(), Full> {
        dispatch!(self.level, simd => pipeline::update(
            self,
            hashes,
            #[inline(always)]
            |filter, hash| {
                set(simd, filter.block_mut(hash), hash.0 as u32);
                true
            },
        ));
        Ok(())
    }

    fn clear(&mut self) {
        self.table.fill(0);
    }
}

impl<const PARTS: usize> Merge for BlockFilter<PARTS> {
    fn merge(&mut self, other: &Self) -> Result<(), Error> {
        ensure_alike(self, other).map(|()| storage::unite(&mut self.table, &other.table))
    }
}

#[cfg(target_has_atomic = "64")]
impl<const PARTS: usize> crate::shared::SetsBits for BlockFilter<PARTS>
where
    Self:
        crate::Save + TryFrom<crate::AnyFilter, Error = Error> + Insert<Shape = BlockShape<PARTS>>,
{
    const IS_ONE_LINE: bool = true;

    fn into_parts(self) -> (Self::Shape, Owned) {
        (self.shape, self.table)
    }

    fn from_parts(demand: Demand, shape: Self::Shape, seed: Seed, table: Owned) -> Self {
        Self::assemble(demand, shape, seed, table)
    }

    #[inline(always)]
    fn masks(
        shape: Self::Shape,
        simd: impl Simd,
        hash: KeyHash,
    ) -> impl Iterator<Item = (u64, u64)> {
        let (first, mut masks) = (4 * PARTS as u64 * shape.block(hash), [[0_u64; 4]; PARTS]);
        for (at, part) in masks.iter_mut().enumerate() {
            *part = bytemuck::cast(bytes(key_bits::<PARTS, _>(simd, hash.0 as u32, at)));
        }
        (0..4 * PARTS).map(move |word| (first + word as u64, masks[word / 4][word % 4]))
    }

    #[inline(always)]
    fn lines(shape: Self::Shape, hash: KeyHash) -> impl Iterator<Item = u64> {
        core::iter::once(4 * PARTS as u64 * shape.block(hash))
    }
}

impl<const PARTS: usize, T: Storage> Body for BlockFilter<PARTS, T> {
    fn write(&self, out: &mut Writer) {
        out.numbers([self.shape.blocks]);
        out.table(&self.table);
    }
}

impl<const PARTS: usize, T: Storage> Stored<T> for BlockFilter<PARTS, T> {
    fn read(input: &mut Reader<T>, demand: Demand, seed: Seed) -> Result<Self, FileError> {
        let shape = BlockShape {
            blocks: input.number("number of blocks", 1..=BlockShape::<PARTS>::MAX_BLOCKS)?,
        };
        Ok(Self::assemble(
            demand,
            shape,
            seed,
            input.table(shape.bytes(0))?,
        ))
    }
}
