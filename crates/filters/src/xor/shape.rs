//! An xor or fuse filter's width and shards.

use super::graph::{Geometry, Graph};
use super::records::Record;
use super::solve;
use crate::plan::table_target;
use crate::shards::Sharding;
use crate::{Demand, Error, Plan, Shape, Tuning, packed};
use core::fmt;
use core::marker::PhantomData;

/// A fingerprint folds a hash in half.
pub(super) const MAX_WIDTH: u32 = 32;
/// Shards would cost a lookup in the cache a quarter of its speed.
const MOST_IN_ONE_TABLE: u64 = 8_000_000;

/// An xor or fuse filter's fingerprint width, shards and slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct XorShape<G> {
    pub(super) width: u32,
    pub(super) shards: u64,
    pub(super) slots: u64,
    pub(super) graph: PhantomData<G>,
}

impl<G: Graph> XorShape<G> {
    /// The shards for so many keys, and the geometry of each. An odd number can be a multiplier.
    pub(super) fn cut(keys: u64) -> (u64, Geometry) {
        if keys <= MOST_IN_ONE_TABLE {
            return (1, G::alone(keys));
        }
        let shards = (keys / G::SHARD_KEYS - 1) | 1;
        (
            shards,
            G::one_of_many(
                keys.div_ceil(shards),
                crate::shards::most_in_one(keys, shards),
            ),
        )
    }

    pub(super) fn plan(demand: Demand) -> Result<Plan<Self>, Error> {
        let mut width = libm::ceil(-libm::log2(table_target(demand)?)) as u32;
        if demand.tuning() == Tuning::Aligned {
            width = width.next_power_of_two().max(8);
        }
        let (shards, geometry) = Self::cut(demand.keys());
        let shape = |width: u32| Self {
            width: width.min(MAX_WIDTH),
            shards,
            slots: shards * geometry.slots(),
            graph: PhantomData,
        };
        // Rounding in the logarithm can leave the width a hair short.
        let plan =
            Plan::new(demand, shape(width)).or_else(|_| Plan::new(demand, shape(width + 1)))?;
        let sharding = Sharding::new(demand.keys(), shards);
        Ok(plan.built_with(
            sharding.scratch_bytes(solve::memory(geometry, sharding)),
            sharding.threads,
        ))
    }

    pub(super) fn bits(self) -> u64 {
        self.slots * u64::from(self.width)
    }
}

impl<G: Graph> Shape for XorShape<G> {
    fn bytes(&self, _: u64) -> u64 {
        packed::bytes_for(self.bits()) + self.shards * size_of::<Record>() as u64
    }

    fn table_fpr(&self, keys: u64) -> f64 {
        if keys == 0 {
            0.0
        } else {
            libm::exp2(-f64::from(self.width))
        }
    }
}

impl<G: Graph> fmt::Display for XorShape<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-bit fingerprints, {} slots", self.width, self.slots)?;
        if self.shards > 1 {
            write!(f, " in {} shards", self.shards)
        } else {
            Ok(())
        }
    }
}
