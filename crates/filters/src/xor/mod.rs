//! Xor and binary fuse filters: a key's fingerprint is the XOR of its three slots.
//!
//! Up to some millions of keys there is one table, which makes lookups quickest. A larger set is
//! cut into shards, so that its build stays in the cache and in little memory.

mod graph;
mod lookup;
mod records;
mod shape;
mod solve;

pub use graph::{Blocks, Segments};
pub use shape::XorShape;

use crate::file::{Body, FileError, Reader, Stored, Writer};
use crate::shards::Sharding;
use crate::storage::reserved;
use crate::traits::describe_from_fields;
use crate::{
    Build, Demand, Error, Filter, KeyCount, KeyHash, Owned, Plan, Seed, Storage, Tuning, packed,
    pipeline,
};
use alloc::vec::Vec;
use graph::{Geometry, Graph};
use records::Record;
use solve::Solver;

/// The xor filter, for a set that never changes: 1.23 slots a key, 8.6 bits at 1%.
///
/// Under about 20,000 keys it is smaller than [`Fuse`].
///
/// ```
/// # use filterlab_filters::prelude::*;
/// assert!(Xor::from_keys(["a", "b"], 0.01)?.contains("a"));
/// # Ok::<(), Error>(())
/// ```
pub type Xor<T = Owned> = XorFilter<Blocks, T>;

/// The binary fuse filter, for a set that never changes: 1.13 slots a key from a million keys,
/// 7.9 bits at 1%.
///
/// ```
/// # use filterlab_filters::prelude::*;
/// assert!(Fuse::from_keys(["a", "b"], 0.01)?.contains("a"));
/// # Ok::<(), Error>(())
/// ```
pub type Fuse<T = Owned> = XorFilter<Segments, T>;

/// The algorithm behind [`Xor`] and [`Fuse`].
#[derive(Clone, Debug)]
pub struct XorFilter<G, T: Storage = Owned> {
    seed: Seed,
    demand: Demand,
    shape: XorShape<G>,
    keys: u64,
    layout: Layout,
    /// The first shard's. It is valid, and the table has room for it in every equal shard.
    geometry: Geometry,
    multiplier: u64,
    /// A [`Record`] for each shard.
    records: T,
    /// Where each of unequal shards begins, unless it is a view.
    first_slots: Vec<u64>,
    /// The shape's slots, packed.
    slots: T,
}

/// How a lookup finds its shard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Layout {
    One,
    Equal,
    Unequal,
    /// It has no keys, and matches nothing.
    Empty,
}

/// Its low bits are what a key's slots XOR to.
#[inline(always)]
fn fingerprint(mixed: u64) -> u64 {
    mixed ^ (mixed >> 32)
}

impl<G: Graph, T: Storage> XorFilter<G, T> {
    /// Nothing, if the shards do not fit the table. Unless `is_checked`, it reads one record only.
    fn assemble(
        demand: Demand,
        seed: Seed,
        shape: XorShape<G>,
        keys: u64,
        [records, slots]: [T; 2],
        is_checked: bool,
    ) -> Option<Self> {
        let all = records::of(&records);
        let (multiplier, geometry) = records::read(&all[0]);
        let geometries = all
            .iter()
            .take(if is_checked { all.len() } else { 1 })
            .map(|record| records::read(record).1);
        let used = geometries.clone().try_fold(0_u64, |used, own| {
            used.checked_add(own.slots()).filter(|_| G::is_valid(own))
        });
        let are_equal = geometry.slots().checked_mul(shape.shards) == Some(shape.slots)
            && geometries.clone().all(|own| own == geometry);
        let layout = match shape.shards {
            _ if used? > shape.slots => return None,
            _ if keys == 0 => Layout::Empty,
            1 => Layout::One,
            _ if are_equal && !records::is_reserved(multiplier) => Layout::Equal,
            _ => Layout::Unequal,
        };
        let mut first_slots = Vec::new();
        if T::IS_OWNED && layout == Layout::Unequal {
            first_slots = reserved(shape.shards).unwrap_or_default();
            first_slots.extend(geometries.scan(0, |next, own| {
                Some(core::mem::replace(next, *next + own.slots()))
            }));
        }
        Some(Self {
            seed,
            demand,
            shape,
            keys,
            layout,
            geometry,
            multiplier,
            records,
            first_slots,
            slots,
        })
    }
}

impl<G: Graph, T: Storage> Filter for XorFilter<G, T> {
    describe_from_fields!();

    fn bytes(&self) -> u64 {
        (self.slots.len() + self.records.len() + size_of_val(&self.first_slots[..])) as u64
    }

    fn keys(&self) -> KeyCount {
        KeyCount::Exact(self.keys)
    }

    #[inline(always)]
    fn contains_hash(&self, hash: KeyHash) -> bool {
        self.look_up(hash)
    }

    fn contains_hashes(&self, hashes: &[KeyHash], answers: &mut [bool]) {
        pipeline::check_lengths(hashes, answers);
        self.look_up_batch(hashes, answers);
    }
}

impl<G: Graph> Build for XorFilter<G> {
    type Shape = XorShape<G>;

    const TUNINGS: &[Tuning] = &[Tuning::Smallest, Tuning::Aligned];

    fn plan(demand: Demand) -> Result<Plan<Self::Shape>, Error> {
        XorShape::plan(demand)
    }

    fn build(plan: &Plan<Self::Shape>, seed: Seed, hashes: &[KeyHash]) -> Result<Self, Error> {
        plan.admit(hashes)?;
        let (shape, (_, planned)) = (plan.shape, XorShape::<G>::cut(plan.demand.keys()));
        let shape = XorShape {
            slots: shape.shards * planned.slots(),
            ..shape
        };
        let (mut records, mut slots) = (
            Owned::zeroed(shape.shards * size_of::<Record>() as u64)?,
            packed::zeroed(shape.bits())?,
        );
        let (mut shard, mut keys) = (0, 0);
        let take = |solver: &Solver| {
            let (multiplier, geometry, distinct) = solver.solution.ok_or(Error::Unsolvable)?;
            records.as_chunks_mut().0.as_chunks_mut().0[shard] = records::new(multiplier, geometry);
            packed::append(
                &mut slots,
                shard as u64 * planned.slots() * u64::from(shape.width),
                shape.width,
                solver.values(),
            );
            (shard, keys) = (shard + 1, keys + distinct);
            Ok(())
        };
        Sharding::new(hashes.len() as u64, shape.shards).solve(
            hashes,
            |own, solver: &mut Solver| solver.solve::<G>(own, shape.shards, planned),
            take,
        )?;
        Self::assemble(plan.demand, seed, shape, keys, [records, slots], true)
            .ok_or(Error::Unsolvable)
    }
}

impl<G: Graph, T: Storage> Body for XorFilter<G, T> {
    fn write(&self, out: &mut Writer) {
        out.numbers([
            self.shape.width.into(),
            self.shape.slots,
            self.keys,
            self.shape.shards,
        ]);
        out.bytes(&self.records);
        out.table(&self.slots);
    }
}

impl<G: Graph, T: Storage> Stored<T> for XorFilter<G, T> {
    fn read(input: &mut Reader<T>, demand: Demand, seed: Seed) -> Result<Self, FileError> {
        let width = input.number("fingerprint width", 1..=shape::MAX_WIDTH.into())? as u32;
        let slots = input.number("table size", 1..=1 << 56)?;
        let keys = input.number("key count", 0..=slots)?;
        let shape = XorShape {
            width,
            shards: input.number("number of shards", 1..=slots)?,
            slots,
            graph: core::marker::PhantomData,
        };
        let tables = [
            input.bytes(shape.shards * size_of::<Record>() as u64)?,
            input.table(packed::bytes_for(shape.bits()))?,
        ];
        Self::assemble(demand, seed, shape, keys, tables, input.is_checked)
            .ok_or(FileError::Damaged("shard"))
    }
}
