//! Bumped ribbon retrieval (Dillinger, Hübschle-Schneider, Sanders and Walzer, 2022).
//!
//! Each key is a linear equation over 64 neighbouring slots. A layer has fewer slots than keys, so
//! that hardly one is wasted, and bumps the keys that do not fit to a smaller layer.

mod layer;
mod shape;
mod solve;

pub use shape::RibbonShape;

use crate::file::{Body, FileError, Reader, Stored, Writer};
use crate::pipeline::{self, Locate, Test};
use crate::shards::Sharding;
use crate::traits::describe_from_fields;
use crate::{Build, Demand, Error, Filter, KeyCount, KeyHash, Owned, Plan, Seed, Storage, cpu};
use alloc::vec::Vec;
use fearless_simd::{Level, Simd, dispatch};
use layer::{Layer, Spot, rehash};
use shape::Geometry;

/// Each layer bumps about a thirtieth of its keys, so uniform hashes never come near this.
const MAX_LAYERS: usize = 32;

/// The smallest filter here, for a set that never changes: 6.8 bits per key at 1%, where no filter
/// can do with under 6.64.
///
/// ```
/// # use filterlab_filters::prelude::*;
/// let filter = Ribbon::from_keys((0..100_000).map(|n| n.to_string()), 0.01)?;
/// assert!(filter.contains("99999") && filter.bytes() * 8 < 7 * 100_000);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ribbon<T: Storage = Owned> {
    seed: Seed,
    demand: Demand,
    shape: RibbonShape,
    keys: u64,
    first: Layer<T>,
    /// The first layer's.
    geometry: Geometry,
    later: T::List<Layer<T>, MAX_LAYERS>,
    level: Level,
}

impl<T: Storage> Ribbon<T> {
    #[inline(always)]
    fn matches(&self, simd: impl Simd, spot: Spot) -> bool {
        match self.first.test(simd, &self.geometry, spot) {
            Some(answer) => answer & (self.keys > 0),
            None => self.matches_later(spot.hash),
        }
    }

    #[cold]
    fn matches_later(&self, mut hash: KeyHash) -> bool {
        self.later.iter().find_map(|layer| {
            hash = rehash(hash);
            let geometry = layer.geometry(self.shape);
            dispatch!(self.level, simd => layer.test(simd, &geometry, geometry.locate(hash)))
        }) == Some(true)
    }
}

impl<T: Storage> Locate for Ribbon<T> {
    type Spot = Spot;

    #[inline(always)]
    fn table_bytes(&self) -> u64 {
        self.first.bytes()
    }

    #[inline(always)]
    fn locate(&self, hash: KeyHash) -> Spot {
        self.geometry.locate(hash)
    }

    #[inline(always)]
    fn prefetch(&self, spot: Spot) {
        self.first.prefetch(&self.geometry, spot);
    }
}

impl<T: Storage> Test for Ribbon<T> {
    #[inline(always)]
    fn test(&self, simd: impl Simd, spot: Spot) -> bool {
        self.matches(simd, spot)
    }
}

impl<T: Storage> Filter for Ribbon<T> {
    describe_from_fields!();

    fn bytes(&self) -> u64 {
        self.first.bytes()
            + size_of_val::<[Layer<T>]>(&self.later) as u64
            + self.later.iter().map(Layer::bytes).sum::<u64>()
    }

    fn keys(&self) -> KeyCount {
        KeyCount::Exact(self.keys)
    }

    #[inline]
    fn contains_hash(&self, hash: KeyHash) -> bool {
        cpu::dispatch_one!(self.level, simd => self.matches(simd, self.locate(hash)))
    }

    fn contains_hashes(&self, hashes: &[KeyHash], answers: &mut [bool]) {
        pipeline::lookup(self, hashes, answers);
    }
}

impl Build for Ribbon {
    type Shape = RibbonShape;

    fn plan(demand: Demand) -> Result<Plan<RibbonShape>, Error> {
        let shape = RibbonShape::smallest(demand)?;
        let first = shape.first_layer();
        let sharding = Sharding::new(demand.keys(), first.shards);
        let scratch = sharding.scratch_bytes(solve::memory(first, sharding))
            + 8 * RibbonShape::most_bumped(demand.keys());
        Ok(Plan::new(demand, shape)?.built_with(scratch, sharding.threads))
    }

    fn build(plan: &Plan<RibbonShape>, seed: Seed, hashes: &[KeyHash]) -> Result<Self, Error> {
        plan.admit(hashes)?;
        let shape = plan.shape;
        let (first, keys, mut bumped) = Layer::build(
            shape.first_layer(),
            hashes,
            RibbonShape::most_bumped(plan.demand.keys()),
        )?;
        let mut later = Vec::new();
        while !bumped.is_empty() {
            if later.len() == MAX_LAYERS {
                return Err(Error::Unsolvable);
            }
            let layer;
            (layer, _, bumped) = Layer::build(shape.layer(bumped.len() as u64), &bumped, 0)?;
            later.push(layer);
        }
        Ok(Self {
            seed,
            demand: plan.demand,
            shape,
            keys,
            geometry: first.geometry(shape),
            first,
            later: later.into(),
            level: cpu::level(),
        })
    }
}

impl<T: Storage> Body for Ribbon<T> {
    fn write(&self, out: &mut Writer) {
        self.shape.write(out);
        out.numbers([self.keys, self.later.len() as u64 + 1]);
        [&self.first]
            .into_iter()
            .chain(&*self.later)
            .for_each(|layer| layer.write(out));
    }
}

impl<T: Storage> Stored<T> for Ribbon<T> {
    fn read(input: &mut Reader<T>, demand: Demand, seed: Seed) -> Result<Self, FileError> {
        let mut shape = RibbonShape::read(input, demand)?;
        let keys = input.number("key count", 0..=demand.keys())?;
        let layers = input.number("number of layers", 1..=MAX_LAYERS as u64 + 1)?;
        let first = Layer::read(input, shape)?;
        shape.first = [first.geometry(shape).shards, first.geometry(shape).blocks];
        let later = (1..layers)
            .map(|_| Layer::read(input, shape))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            seed,
            demand,
            shape,
            keys,
            geometry: first.geometry(shape),
            first,
            later,
            level: cpu::level(),
        })
    }
}
