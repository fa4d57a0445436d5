//! The standard Bloom filter (Bloom, 1970).

use super::BloomShape;
use super::bits::Bits;
use super::probe::{self, Cells};
use crate::error::ensure_alike;
use crate::file::{Body, FileError, Reader, Stored, Writer};
use crate::traits::describe_from_fields;
use crate::{
    Build, Demand, Error, Filter, Full, Insert, KeyCount, KeyHash, Merge, Owned, Plan, Seed, Shape,
    Storage, pipeline, storage,
};

/// The standard Bloom filter: a key sets k bits anywhere in a table of m.
///
/// It takes 9.6 bits per key at 1%. It never refuses a key; past its capacity its rate climbs.
///
/// ```
/// # use filterlab_filters::prelude::*;
/// let mut filter = Bloom::new(100_000, 0.01)?;
/// filter.insert("https://example.com/")?;
/// assert!(filter.contains("https://example.com/"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bloom<T: Storage = Owned> {
    seed: Seed,
    demand: Demand,
    bits: Bits<T>,
}

impl Bloom {
    /// An empty filter of any m and k. Its capacity is the key count that sets half its bits.
    ///
    /// ```
    /// # use filterlab_filters::{BloomShape, prelude::*};
    /// let filter = Bloom::with_shape(BloomShape::new(100, 3)?, Seed(7))?;
    /// assert_eq!(filter.demand().keys(), 23);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn with_shape(shape: BloomShape, seed: Seed) -> Result<Self, Error> {
        let capacity = shape.keys_for(shape.bits / 2);
        let demand = Demand::new(capacity, shape.fpr(capacity.max(1)).min(0.5))?;
        Ok(Self {
            seed,
            demand,
            bits: Bits::empty(shape)?,
        })
    }

    /// Adds the key with this hash, and tells how many bits that turned on.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let mut filter = Bloom::new(100_000, 0.01).unwrap();
    /// let hash = filter.seed().hash("a");
    /// assert_eq!([filter.set_bits(hash), filter.set_bits(hash)], [7, 0]);
    /// ```
    #[inline(always)]
    pub fn set_bits(&mut self, hash: KeyHash) -> u32 {
        self.bits.set(hash)
    }
}

impl<T: Storage> Bloom<T> {
    /// Its m and k, which also give a key's positions.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// assert_eq!(Bloom::new(100_000, 0.01).unwrap().shape().hashes(), 7);
    /// ```
    #[inline]
    pub fn shape(&self) -> BloomShape {
        self.bits.shape()
    }

    /// The m bits.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let filter = Bloom::from_keys(["a"], 0.01).unwrap();
    /// let mut positions = filter.shape().positions(filter.seed().hash("a"));
    /// assert!(positions.all(|position| filter.bits()[position as usize]));
    /// ```
    #[cfg(feature = "bitvec")]
    pub fn bits(&self) -> &bitvec::slice::BitSlice<u8> {
        &bitvec::slice::BitSlice::from_slice(self.bits.table())[..self.shape().bits as usize]
    }

    /// How many of its bits are set.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// assert_eq!(Bloom::new(1000, 0.01).unwrap().count_ones(), 0);
    /// ```
    pub fn count_ones(&self) -> u64 {
        self.bits.ones()
    }
}

impl<T: Storage> Filter for Bloom<T> {
    describe_from_fields!(bits.shape);

    fn bytes(&self) -> u64 {
        self.shape().bytes(0)
    }

    fn keys(&self) -> KeyCount {
        KeyCount::Estimated(self.shape().keys_for(self.count_ones()))
    }

    #[inline(always)]
    fn contains_hash(&self, hash: KeyHash) -> bool {
        probe::contains(&self.bits, hash)
    }

    fn contains_hashes(&self, hashes: &[KeyHash], answers: &mut [bool]) {
        probe::contains_batch(&self.bits, hashes, answers);
    }
}

impl Build for Bloom {
    type Shape = BloomShape;

    fn plan(demand: Demand) -> Result<Plan<BloomShape>, Error> {
        Plan::new(demand, BloomShape::smallest(demand)?)
    }

    fn build(plan: &Plan<BloomShape>, seed: Seed, hashes: &[KeyHash]) -> Result<Self, Error> {
        plan.admit(hashes)?;
        let mut filter = Self {
            seed,
            demand: plan.demand,
            bits: Bits::empty(plan.shape)?,
        };
        filter.insert_hashes(hashes)?;
        Ok(filter)
    }
}

impl Insert for Bloom {
    #[inline]
    fn insert_hash(&mut self, hash: KeyHash) -> Result<(), Full> {
        self.bits.set(hash);
        Ok(())
    }

    fn insert_hashes(&mut self, hashes: &[KeyHash]) -> Result<(), Full> {
        pipeline::update(&mut self.bits, hashes, |bits, hash| {
            bits.set(hash);
            true
        });
        Ok(())
    }

    fn clear(&mut self) {
        self.bits.table_mut().fill(0);
    }
}

impl Merge for Bloom {
    fn merge(&mut self, other: &Self) -> Result<(), Error> {
        ensure_alike(self, other)
            .map(|()| storage::unite(self.bits.table_mut(), other.bits.table()))
    }
}

#[cfg(target_has_atomic = "64")]
impl crate::shared::SetsBits for Bloom {
    const IS_ONE_LINE: bool = false;

    fn into_parts(self) -> (BloomShape, Owned) {
        (self.shape(), self.bits.into_table())
    }

    fn from_parts(demand: Demand, shape: BloomShape, seed: Seed, table: Owned) -> Self {
        Self {
            seed,
            demand,
            bits: Bits::new(shape, table),
        }
    }

    #[inline(always)]
    fn masks(
        shape: BloomShape,
        _: impl fearless_simd::Simd,
        hash: KeyHash,
    ) -> impl Iterator<Item = (u64, u64)> {
        shape
            .positions(hash)
            .map(|position| (position / 64, (1_u64 << (position % 64)).to_le()))
    }

    #[inline(always)]
    fn lines(shape: BloomShape, hash: KeyHash) -> impl Iterator<Item = u64> {
        shape.positions(hash).map(|position| position / 64)
    }
}

impl<T: Storage> Body for Bloom<T> {
    fn write(&self, out: &mut Writer) {
        self.bits.write(out);
    }
}

impl<T: Storage> Stored<T> for Bloom<T> {
    fn read(input: &mut Reader<T>, demand: Demand, seed: Seed) -> Result<Self, FileError> {
        Bits::read(input).map(|bits| Self { seed, demand, bits })
    }
}
