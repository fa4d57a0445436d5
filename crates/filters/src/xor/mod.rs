//! Xor and binary fuse filters: a key's fingerprint is the XOR of its three slots.
//!
//! `xorf` solves each shard at 32 bits. The table is linear over XOR, so the low bits of every
//! slot are a filter of that width.

mod graph;
mod lookup;
mod shape;
mod solve;

pub use graph::{Blocks, Graph, Segments};
pub use shape::XorShape;

use crate::file::{FileError, Reader, Stored, Writer};
use crate::packed::{Packed, mask};
use crate::shards::Sharding;
use crate::traits::describe_from_fields;
use crate::{Build, Demand, Error, Filter, KeyCount, KeyHash, Plan, Seed, Tuning, table};
use graph::Geometry;

/// The xor filter, for a set that never changes: 1.23 slots a key, 8.6 bits at 1%.
///
/// Under about 20,000 keys it is smaller than [`Fuse`].
///
/// ```
/// # use filterlab_filters::prelude::*;
/// assert!(Xor::from_keys(["a", "b"], 0.01)?.contains("a"));
/// # Ok::<(), Error>(())
/// ```
pub type Xor = XorFilter<Blocks>;

/// The binary fuse filter, for a set that never changes: 1.13 slots a key from a million keys,
/// 7.9 bits at 1%.
///
/// ```
/// # use filterlab_filters::prelude::*;
/// assert!(Fuse::from_keys(["a", "b"], 0.01)?.contains("a"));
/// # Ok::<(), Error>(())
/// ```
pub type Fuse = XorFilter<Segments>;

/// The algorithm behind [`Xor`] and [`Fuse`].
#[derive(Clone, Debug)]
pub struct XorFilter<G> {
    seed: Seed,
    demand: Demand,
    shape: XorShape<G>,
    keys: u64,
    shards: Vec<Shard>,
    /// A copy of the shard, if there is just one: it saves a small, cold filter a cache miss.
    only: Option<Geometry>,
    slots: Packed,
}

#[derive(Clone, Copy, Debug)]
struct Shard {
    geometry: Geometry,
    first_slot: u64,
}

impl<G: Graph> XorFilter<G> {
    fn append(&mut self, geometry: Geometry, solution: &[u32]) {
        let first_slot = self
            .shards
            .last()
            .map_or(0, |last| last.first_slot + last.geometry.slots());
        self.shards.push(Shard {
            geometry,
            first_slot,
        });
        self.only = (self.shape.shards == 1).then_some(geometry);
        // Only hashes that are far from uniform outgrow the plan.
        self.shape.slots = self.shape.slots.max(first_slot + geometry.slots());
        self.slots
            .0
            .resize(Packed::words_for(self.shape.bits()) as usize, 0);
        let width = self.shape.width;
        for (slot, &value) in (first_slot..).zip(solution) {
            self.slots
                .flip_in_sequence(slot * u64::from(width), u64::from(value) & mask(width));
        }
    }
}

impl<G: Graph> Filter for XorFilter<G> {
    describe_from_fields!();

    fn bytes(&self) -> u64 {
        table::held(&self.slots.0) + table::held(&self.shards)
    }

    fn keys(&self) -> KeyCount {
        KeyCount::Exact(self.keys)
    }

    #[inline]
    fn contains_hash(&self, hash: KeyHash) -> bool {
        self.look_up(hash)
    }

    fn contains_hashes(&self, hashes: &[KeyHash], answers: &mut [bool]) {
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
        let (demand, shape) = (plan.demand, plan.shape);
        if shape.shards > 1 {
            table::keep_freed_memory(plan.peak_bytes);
        }
        let (shards, slots) = (
            Vec::with_capacity(shape.shards as usize),
            Packed::zeroed(shape.bits())?,
        );
        let (mut filter, mut outcome) = (
            Self {
                seed,
                demand,
                shape,
                keys: 0,
                shards,
                only: None,
                slots,
            },
            Ok(()),
        );
        Sharding::new(hashes.len() as u64, shape.shards).solve(
            hashes,
            |shard| (shard.len() as u64, solve::shard::<G>(&shard)),
            |(keys, solved)| match solved {
                Ok((geometry, solution)) => {
                    filter.keys += keys;
                    filter.append(geometry, &solution);
                }
                Err(error) => outcome = Err(error),
            },
        );
        outcome.map(|()| filter)
    }
}

impl<G: Graph> Stored for XorFilter<G> {
    fn write(&self, out: &mut Writer) {
        out.numbers([
            self.shape.width.into(),
            self.shape.slots,
            self.keys,
            self.shape.shards,
        ]);
        for Shard { geometry, .. } in &self.shards {
            out.numbers([
                geometry.multiplier,
                geometry.stride.into(),
                geometry.starts.into(),
            ]);
        }
        out.table(&self.slots.0);
    }

    fn read(input: &mut Reader, demand: Demand, seed: Seed) -> Result<Self, FileError> {
        let width = input.number("fingerprint width", 1..=shape::MAX_WIDTH.into())? as u32;
        let slots = input.number("table size", 1..=1 << 56)?;
        let keys = input.number("key count", 0..=slots)?;
        let count = input.number(
            "number of shards",
            1..=input.left() / size_of::<Shard>() as u64,
        )?;
        let (mut shards, mut first_slot) = (Vec::with_capacity(count as usize), 0);
        for _ in 0..count {
            let multiplier = input.number("shard", 0..=u64::MAX)?;
            let mut length = || input.number("shard", 1..=u32::MAX.into());
            let geometry = Geometry {
                multiplier,
                stride: length()? as u32,
                starts: length()? as u32,
            };
            shards.push(Shard {
                geometry,
                first_slot,
            });
            first_slot += geometry.slots();
            if !G::is_valid(geometry) || first_slot > slots {
                return Err(FileError::Damaged("shard"));
            }
        }
        let shape = XorShape {
            width,
            shards: count,
            slots,
            graph: std::marker::PhantomData,
        };
        Ok(Self {
            seed,
            demand,
            shape,
            keys,
            only: (count == 1).then(|| shards[0].geometry),
            shards,
            slots: Packed(input.table(Packed::words_for(shape.bits()))?),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use xorf::Filter as _;

    #[test]
    fn sizes_and_answers_are_those_of_xorf() {
        let hashes: Vec<KeyHash> = (0..60_000_u64)
            .map(|n| Seed(0).hash(n.to_le_bytes()))
            .collect();
        for keys in [1, 2, 3, 5, 100, 1234, 11_500, 30_000] {
            let (members, demand) = (&hashes[..keys], Demand::new(keys as u64, 0.004).unwrap());
            let xor = Xor::build(&Xor::plan(demand).unwrap(), Seed(0), members).unwrap();
            let fuse = Fuse::build(&Fuse::plan(demand).unwrap(), Seed(0), members).unwrap();
            let (raw_xor, raw_fuse) = (
                xor.as_given_to_xorf(&hashes),
                fuse.as_given_to_xorf(&hashes),
            );
            let their_xor = xorf::Xor8::from(&raw_xor[..keys]);
            let their_fuse = xorf::BinaryFuse8::try_from(&raw_fuse[..keys]).unwrap();
            assert_eq!(
                [xor.shape.slots, fuse.shape.slots],
                [their_xor.len() as u64, their_fuse.len() as u64]
            );
            for (at, &hash) in hashes.iter().enumerate() {
                assert_eq!(xor.contains_hash(hash), their_xor.contains(&raw_xor[at]));
                assert_eq!(fuse.contains_hash(hash), their_fuse.contains(&raw_fuse[at]));
            }
        }
    }

    impl<G: Graph> XorFilter<G> {
        fn as_given_to_xorf(&self, hashes: &[KeyHash]) -> Vec<u64> {
            let used = self.shards[0].geometry.multiplier;
            let attempt = solve::attempts()
                .find(|attempt| attempt.multiplier == used)
                .unwrap();
            hashes.iter().map(|&hash| attempt.premix(hash)).collect()
        }
    }
}
