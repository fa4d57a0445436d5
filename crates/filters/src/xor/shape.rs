//! An xor or fuse filter's width and shards.

use super::{Graph, Shard};
use crate::packed::Packed;
use crate::plan::table_target;
use crate::shards::Sharding;
use crate::{Demand, Error, Plan, Shape, Tuning};
use std::fmt;
use std::marker::PhantomData;

/// The widest table that `xorf` solves.
pub(super) const MAX_WIDTH: u32 = 32;

/// An xor or fuse filter's fingerprint width, shards and slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct XorShape<G> {
    pub(super) width: u32,
    pub(super) shards: u64,
    pub(super) slots: u64,
    pub(super) graph: PhantomData<G>,
}

impl<G: Graph> XorShape<G> {
    pub(super) fn plan(demand: Demand) -> Result<Plan<Self>, Error> {
        let mut width = libm::ceil(-libm::log2(table_target(demand)?)) as u32;
        if demand.tuning() == Tuning::Aligned {
            width = width.next_power_of_two().max(8);
        }
        let shards = (demand.keys() / G::SHARD_KEYS).max(1);
        let sharding = Sharding::new(demand.keys(), shards);
        let largest = sharding.shard_keys();
        let shape = |width: u32| {
            let slots = G::most_slots(demand.keys(), shards, largest);
            Self {
                width: width.min(MAX_WIDTH),
                shards,
                slots,
                graph: PhantomData,
            }
        };
        // Rounding in the logarithm can leave the width a hair short.
        let plan =
            Plan::new(demand, shape(width)).or_else(|_| Plan::new(demand, shape(width + 1)))?;
        let scratch = sharding.scratch_bytes(
            8 * largest + G::solver_bytes(largest),
            4 * G::slots(largest),
        );
        Ok(plan.built_with(scratch, sharding.threads))
    }

    pub(super) fn bits(self) -> u64 {
        self.slots * u64::from(self.width)
    }
}

impl<G: Graph> Shape for XorShape<G> {
    fn bytes(&self, _: u64) -> u64 {
        8 * Packed::words_for(self.bits()) + self.shards * size_of::<Shard>() as u64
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
