//! Bumped ribbon retrieval (Dillinger, Hübschle-Schneider, Sanders and Walzer, 2022).
//!
//! Each key is a linear equation over 64 neighbouring slots. A layer has fewer slots than keys, so
//! that hardly one is wasted, and bumps the keys that do not fit to a smaller layer.

mod layer;
mod shape;
mod solve;

pub use shape::RibbonShape;

use crate::file::{FileError, Reader, Stored, Writer};
use crate::pipeline::{self, Locate, Test};
use crate::shards::Sharding;
use crate::traits::describe_from_fields;
use crate::{Build, Demand, Error, Filter, KeyCount, KeyHash, Plan, Seed, cpu, table};
use fearless_simd::{Simd, dispatch};
use layer::{Layer, Spot, rehash};

/// Each layer bumps about a thirtieth of its keys, so uniform hashes never come near this.
const MAX_LAYERS: usize = 32;

/// The smallest filter here, for a set that never changes: 6.8 bits a key at 1%, where no filter
/// can do with under 6.64.
///
/// ```
/// # use filterlab_filters::prelude::*;
/// let filter = Ribbon::from_keys((0..100_000).map(|n| n.to_string()), 0.01)?;
/// assert!(filter.contains("99999") && filter.bytes() * 8 < 7 * 100_000);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ribbon {
    seed: Seed,
    demand: Demand,
    shape: RibbonShape,
    keys: u64,
    first: Layer,
    later: Vec<Layer>,
}

impl Ribbon {
    #[inline(always)]
    fn matches(&self, simd: impl Simd, spot: Spot) -> bool {
        match self.first.test(simd, spot) {
            Some(answer) => answer & (self.keys > 0),
            None => self.matches_later(spot.hash),
        }
    }

    #[cold]
    fn matches_later(&self, mut hash: KeyHash) -> bool {
        self.later.iter().find_map(|layer| {
            hash = rehash(hash);
            dispatch!(cpu::level(), simd => layer.test(simd, layer.locate(hash)))
        }) == Some(true)
    }
}

impl Locate for Ribbon {
    type Spot = Spot;

    #[inline(always)]
    fn table_bytes(&self) -> u64 {
        self.first.bytes()
    }

    #[inline(always)]
    fn locate(&self, hash: KeyHash) -> Spot {
        self.first.locate(hash)
    }

    #[inline(always)]
    fn prefetch(&self, spot: Spot) {
        self.first.prefetch(spot);
    }
}

impl Test for Ribbon {
    #[inline(always)]
    fn test(&self, simd: impl Simd, spot: Spot) -> bool {
        self.matches(simd, spot)
    }
}

impl Filter for Ribbon {
    describe_from_fields!();

    fn bytes(&self) -> u64 {
        self.first.bytes()
            + table::held(&self.later)
            + self.later.iter().map(Layer::bytes).sum::<u64>()
    }

    fn keys(&self) -> KeyCount {
        KeyCount::Exact(self.keys)
    }

    #[inline]
    fn contains_hash(&self, hash: KeyHash) -> bool {
        cpu::dispatch_one!(cpu::level(), simd => self.matches(simd, self.locate(hash)))
    }

    fn contains_hashes(&self, hashes: &[KeyHash], answers: &mut [bool]) {
        pipeline::lookup(self, hashes, answers);
    }
}

impl Build for Ribbon {
    type Shape = RibbonShape;

    fn plan(demand: Demand) -> Result<Plan<RibbonShape>, Error> {
        let shape = RibbonShape::smallest(demand)?;
        let first = shape.layer(demand.keys());
        let sharding = Sharding::new(demand.keys(), first.shards);
        let (working, result) = solve::memory(first, sharding.shard_keys());
        let scratch = sharding.scratch_bytes(working, result) + 8 * shape.most_bumped();
        Ok(Plan::new(demand, shape)?.built_with(scratch, sharding.threads))
    }

    fn build(plan: &Plan<RibbonShape>, seed: Seed, hashes: &[KeyHash]) -> Result<Self, Error> {
        plan.admit(hashes)?;
        let shape = plan.shape;
        let (first, keys, mut bumped) =
            Layer::build(shape.layer(shape.capacity), hashes, shape.most_bumped())?;
        let mut later = Vec::new();
        while !bumped.is_empty() {
            if later.len() == MAX_LAYERS {
                return Err(Error::Unsolvable);
            }
            let layer;
            (layer, _, bumped) = Layer::build(shape.layer(bumped.len() as u64), &bumped, 0)?;
            later.push(layer);
        }
        later.shrink_to_fit();
        Ok(Self {
            seed,
            demand: plan.demand,
            shape,
            keys,
            first,
            later,
        })
    }
}

impl Stored for Ribbon {
    fn write(&self, out: &mut Writer) {
        self.shape.write(out);
        out.numbers([self.keys, self.later.len() as u64 + 1]);
        [&self.first]
            .into_iter()
            .chain(&self.later)
            .for_each(|layer| layer.write(out));
    }

    fn read(input: &mut Reader, demand: Demand, seed: Seed) -> Result<Self, FileError> {
        let shape = RibbonShape::read(input, demand)?;
        let keys = input.number("key count", 0..=demand.keys())?;
        let layers = input.number("number of layers", 1..=MAX_LAYERS as u64 + 1)?;
        let first = Layer::read(input, shape)?;
        let mut later = (1..layers)
            .map(|_| Layer::read(input, shape))
            .collect::<Result<Vec<_>, _>>()?;
        later.shrink_to_fit();
        Ok(Self {
            seed,
            demand,
            shape,
            keys,
            first,
            later,
        })
    }
}
