//! The standard Bloom filter (Bloom, 1970).

use super::BloomShape;
use super::probe::{self, Cells};
use crate::error::ensure_alike;
use crate::file::{FileError, Reader, Stored, Writer};
use crate::traits::describe_from_fields;
use crate::{
    Build, Demand, Error, Filter, Full, Insert, KeyCount, KeyHash, Merge, Plan, Seed, Shape,
    pipeline, table,
};
use bitvec::prelude::{BitSlice, BitVec, Lsb0};
use prefetch_index::prefetch_index;
use std::borrow::Cow;

/// The standard Bloom filter: a key sets k bits anywhere in a table of m.
///
/// It takes 9.6 bits a key at 1%. It never refuses a key; past its capacity its rate climbs.
///
/// ```
/// # use filterlab_filters::prelude::*;
/// let mut filter = Bloom::new(100_000, 0.01)?;
/// filter.insert("https://example.com/")?;
/// assert!(filter.contains("https://example.com/"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bloom {
    seed: Seed,
    demand: Demand,
    shape: BloomShape,
    /// Whole words, so that hot loops can use the raw slice.
    table: BitVec<u64, Lsb0>,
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
        Self::blank(demand, shape, seed)
    }

    pub(super) fn blank(demand: Demand, shape: BloomShape, seed: Seed) -> Result<Self, Error> {
        let table = BitVec::from_vec(table::zeroed(shape.bits.div_ceil(64))?);
        Ok(Self {
            seed,
            demand,
            shape,
            table,
        })
    }

    /// Its m and k, which also give a key's positions.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// assert_eq!(Bloom::new(100_000, 0.01).unwrap().shape().hashes(), 7);
    /// ```
    #[inline]
    pub fn shape(&self) -> BloomShape {
        self.shape
    }

    /// The m bits.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let filter = Bloom::from_keys(["a"], 0.01).unwrap();
    /// let mut positions = filter.shape().positions(filter.seed().hash("a"));
    /// assert!(positions.all(|position| filter.bits()[position as usize]));
    /// ```
    pub fn bits(&self) -> &BitSlice<u64, Lsb0> {
        &self.table[..self.shape.bits as usize]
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
        let words = self.table.as_raw_mut_slice();
        let set = |position: u64| {
            let (word, bit) = (&mut words[(position / 64) as usize], 1 << (position % 64));
            let was_clear = *word & bit == 0;
            *word |= bit;
            u32::from(was_clear)
        };
        self.shape.positions(hash).map(set).sum()
    }
}

impl Cells for Bloom {
    #[inline(always)]
    fn shape(&self) -> BloomShape {
        self.shape
    }

    #[inline(always)]
    fn cell_bytes(&self) -> u64 {
        self.shape.bytes(0)
    }

    #[inline(always)]
    fn cell(&self, position: u64) -> u64 {
        self.table.as_raw_slice()[(position / 64) as usize] >> (position % 64)
    }

    #[inline(always)]
    fn prefetch_cell(&self, position: u64) {
        prefetch_index(self.table.as_raw_slice(), (position / 64) as usize);
    }
}

impl Filter for Bloom {
    describe_from_fields!();

    fn bytes(&self) -> u64 {
        self.table.capacity() as u64 / 8
    }

    fn keys(&self) -> KeyCount {
        KeyCount::Estimated(self.shape.keys_for(self.bits().count_ones() as u64))
    }

    #[inline]
    fn contains_hash(&self, hash: KeyHash) -> bool {
        probe::contains(self, hash)
    }

    fn contains_hashes(&self, hashes: &[KeyHash], answers: &mut [bool]) {
        probe::contains_batch(self, hashes, answers);
    }
}

impl Build for Bloom {
    type Shape = BloomShape;

    fn plan(demand: Demand) -> Result<Plan<BloomShape>, Error> {
        Plan::new(demand, BloomShape::smallest(demand)?)
    }

    fn build(plan: &Plan<BloomShape>, seed: Seed, hashes: &[KeyHash]) -> Result<Self, Error> {
        plan.admit(hashes)?;
        let mut filter = Self::blank(plan.demand, plan.shape, seed)?;
        filter.insert_hashes(hashes)?;
        Ok(filter)
    }
}

impl Insert for Bloom {
    #[inline]
    fn insert_hash(&mut self, hash: KeyHash) -> Result<(), Full> {
        self.set_bits(hash);
        Ok(())
    }

    fn insert_hashes(&mut self, hashes: &[KeyHash]) -> Result<(), Full> {
        pipeline::update(self, hashes, |filter, hash| {
            filter.insert_hash(hash).is_ok()
        });
        Ok(())
    }
}

impl Merge for Bloom {
    fn merge(&mut self, other: &Self) -> Result<(), Error> {
        ensure_alike(self, other)?;
        let theirs = other.table.as_raw_slice();
        self.table
            .as_raw_mut_slice()
            .iter_mut()
            .zip(theirs)
            .for_each(|(ours, theirs)| *ours |= theirs);
        Ok(())
    }
}

impl Stored for Bloom {
    fn write(&self, out: &mut Writer) {
        let mut words = Cow::from(self.table.as_raw_slice());
        if cfg!(target_endian = "big") {
            words
                .to_mut()
                .iter_mut()
                .for_each(|word| *word = word.to_le());
        }
        self.shape.write(out);
        out.table(&words);
    }

    fn read(input: &mut Reader, demand: Demand, seed: Seed) -> Result<Self, FileError> {
        let shape = BloomShape::read(input)?;
        let mut words: Vec<u64> = input.table(shape.bits.div_ceil(64))?;
        words
            .iter_mut()
            .for_each(|word| *word = u64::from_le(*word));
        Ok(Self {
            seed,
            demand,
            shape,
            table: BitVec::from_vec(words),
        })
    }
}
