//! The counting Bloom filter (Fan, Cao, Almeida and Broder, 2000).

use super::BloomShape;
use super::probe::{self, Cells};
use crate::error::ensure_alike;
use crate::file::{Body, FileError, Reader, Stored, Writer};
use crate::shards::Sharding;
use crate::traits::describe_from_fields;
use crate::{
    Build, Demand, Error, Filter, Full, Insert, KeyCount, KeyHash, Merge, Owned, Plan, Remove,
    Seed, Shape, Storage, cpu, pipeline,
};
use core::fmt;

/// A counter that gets here has lost count, and stays.
const SATURATED: u8 = 15;

/// A Bloom filter with a 4-bit counter for each bit, so that keys can be removed.
///
/// It takes 38 bits per key at 1%, and never refuses a key.
///
/// ```
/// # use filterlab_filters::prelude::*;
/// let mut filter = CountingBloom::new(1000, 0.01)?;
/// filter.insert_batch(["a", "a"])?;
/// assert!(filter.remove("a") && filter.contains("a"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct CountingBloom<T: Storage = Owned> {
    seed: Seed,
    demand: Demand,
    shape: CountingShape,
    /// Two counters a byte, the even position in the low half.
    pairs: T,
    is_far: bool,
}

/// A counting Bloom filter's number of counters and of hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CountingShape(BloomShape);

impl Shape for CountingShape {
    fn bytes(&self, _: u64) -> u64 {
        self.0.bits.div_ceil(2)
    }

    fn table_fpr(&self, keys: u64) -> f64 {
        self.0.table_fpr(keys)
    }
}

impl fmt::Display for CountingShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "k = {}, {} 4-bit counters", self.0.hashes, self.0.bits)
    }
}

impl<T: Storage> CountingBloom<T> {
    fn assemble(demand: Demand, shape: CountingShape, seed: Seed, pairs: T) -> Self {
        Self {
            seed,
            demand,
            shape,
            is_far: probe::is_far(&pairs),
            pairs,
        }
    }
}

impl CountingBloom {
    /// Adds `step` to each of the key's counters that is at least `from` and not saturated.
    #[inline(always)]
    fn count(&mut self, hash: KeyHash, from: u8, step: i8) {
        let pairs = &mut self.pairs[..];
        for position in self.shape.0.positions(hash) {
            let (pair, shift) = (&mut pairs[(position / 2) as usize], position % 2 * 4);
            let moves = (from..SATURATED).contains(&(*pair >> shift & 15));
            *pair = pair.wrapping_add_signed((step * i8::from(moves)) << shift);
        }
    }
}

impl<T: Storage> Cells for CountingBloom<T> {
    #[inline(always)]
    fn shape(&self) -> BloomShape {
        self.shape.0
    }

    #[inline(always)]
    fn table(&self) -> &[u8] {
        &self.pairs
    }

    #[inline(always)]
    fn is_far(&self) -> bool {
        self.is_far
    }

    #[inline(always)]
    fn cell(&self, state: u64) -> u64 {
        let position = self.shape.0.position(state);
        // Any counter but 0 carries into the fifth bit.
        ((u64::from(self.pairs[(position / 2) as usize]) >> (position % 2 * 4) & 15) + 15) >> 4
    }

    #[inline(always)]
    fn prefetch_cell(&self, state: u64) {
        cpu::prefetch(&self.pairs, self.shape.0.position(state) / 2);
    }
}

impl<T: Storage> Filter for CountingBloom<T> {
    describe_from_fields!();

    fn bytes(&self) -> u64 {
        self.pairs.len() as u64
    }

    fn keys(&self) -> KeyCount {
        let set = self
            .pairs
            .iter()
            .map(|pair| u64::from(pair & 15 != 0) + u64::from(pair >> 4 != 0));
        KeyCount::Estimated(self.shape.0.keys_for(set.sum()))
    }

    #[inline]
    fn contains_hash(&self, hash: KeyHash) -> bool {
        probe::contains(self, hash)
    }

    fn contains_hashes(&self, hashes: &[KeyHash], answers: &mut [bool]) {
        probe::contains_batch(self, hashes, answers);
    }
}

impl Build for CountingBloom {
    type Shape = CountingShape;

    fn plan(demand: Demand) -> Result<Plan<CountingShape>, Error> {
        let plan = Plan::new(demand, CountingShape(BloomShape::smallest(demand)?))?;
        Ok(Sharding::planned_in_order(plan, 0))
    }

    fn build(plan: &Plan<CountingShape>, seed: Seed, hashes: &[KeyHash]) -> Result<Self, Error> {
        plan.admit(hashes)?;
        let mut filter = Self::assemble(
            plan.demand,
            plan.shape,
            seed,
            Owned::zeroed(plan.shape.bytes(0))?,
        );
        Sharding::for_each_in_order(hashes, |shard| Ok(filter.insert_hashes(shard)?))?;
        Ok(filter)
    }
}

impl Insert for CountingBloom {
    #[inline]
    fn insert_hash(&mut self, hash: KeyHash) -> Result<(), Full> {
        self.count(hash, 0, 1);
        Ok(())
    }

    fn insert_hashes(&mut self, hashes: &[KeyHash]) -> Result<(), Full> {
        pipeline::update(self, hashes, |filter, hash| {
            filter.insert_hash(hash).is_ok()
        });
        Ok(())
    }

    fn clear(&mut self) {
        self.pairs.fill(0);
    }
}

impl Remove for CountingBloom {
    #[inline]
    fn remove_hash(&mut self, hash: KeyHash) -> bool {
        let found = self.contains_hash(hash);
        if found {
            self.count(hash, 1, -1);
        }
        found
    }

    fn remove_hashes(&mut self, hashes: &[KeyHash]) -> usize {
        pipeline::count_updates(self, hashes, Self::remove_hash)
    }
}

impl Merge for CountingBloom {
    fn merge(&mut self, other: &Self) -> Result<(), Error> {
        ensure_alike(self, other)?;
        for (ours, theirs) in self.pairs.iter_mut().zip(&*other.pairs) {
            let sum = |shift: u8| {
                ((*ours >> shift & 15) + (theirs >> shift & 15)).min(SATURATED) << shift
            };
            *ours = sum(0) | sum(4);
        }
        Ok(())
    }
}

impl<T: Storage> Body for CountingBloom<T> {
    fn write(&self, out: &mut Writer) {
        self.shape.0.write(out);
        out.table(&self.pairs);
    }
}

impl<T: Storage> Stored<T> for CountingBloom<T> {
    fn read(input: &mut Reader<T>, demand: Demand, seed: Seed) -> Result<Self, FileError> {
        let shape = CountingShape(BloomShape::read(input)?);
        Ok(Self::assemble(
            demand,
            shape,
            seed,
            input.table(shape.bytes(0))?,
        ))
    }
}
