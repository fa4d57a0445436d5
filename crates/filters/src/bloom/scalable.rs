//! The scalable Bloom filter (Almeida, Baquero, Preguiça and Hutchison, 2007).

use super::BloomShape;
use super::bits::Bits;
use super::probe::{self, Cells};
use crate::file::{Body, FileError, Reader, Stored, Writer};
use crate::traits::describe_from_fields;
use crate::{
    Build, Demand, Error, Filter, Full, Insert, KeyCount, KeyHash, Owned, Plan, Seed, Shape,
    Storage, pipeline,
};
use core::fmt;

/// Each stage has twice the capacity of the last, at this much of its rate. The rates form a
/// geometric series that sums to the target.
const TIGHTENING: f64 = 0.85;
/// Stages smaller than this cost more in lookups than they save in space.
const LEAST_CAPACITY: u64 = 64;
const MAX_STAGES: usize = 48;
/// Keys that a batch takes through all the stages together.
const GROUP: usize = 2048;

/// A Bloom filter for a set of unknown size: when full, it adds a larger stage.
///
/// Its capacity is only a first guess. It stays within its target however far it grows, and each
/// doubling adds a stage to every lookup of an absent key.
///
/// ```
/// # use filterlab_filters::prelude::*;
/// let mut filter = ScalableBloom::new(100, 0.01)?;
/// filter.insert_batch((0..100_000).map(|n| n.to_string()))?;
/// assert!(filter.contains("99999") && filter.expected_fpr() < 0.01);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ScalableBloom<T: Storage = Owned> {
    seed: Seed,
    demand: Demand,
    shape: ScalableShape,
    /// The stages before the newest, oldest first.
    full: T::List<Bits<T>, MAX_STAGES>,
    newest: Bits<T>,
    /// Keys that have turned on a bit in the newest stage.
    in_newest: u64,
}

/// A scalable Bloom filter's first capacity and overall target, from which its stages follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScalableShape(Demand);

impl ScalableShape {
    #[inline]
    fn capacity(self, index: usize) -> u64 {
        self.0.keys().max(LEAST_CAPACITY).saturating_mul(1 << index)
    }

    fn stage(self, index: usize) -> Result<Demand, Error> {
        Demand::new(
            self.capacity(index),
            self.0.target() * (1.0 - TIGHTENING) * libm::pow(TIGHTENING, index as f64),
        )
    }

    /// A stage is sized for its table alone. Equal hashes add to the whole filter's rate however
    /// large its stages are, and must not stop it from growing.
    fn table(stage: Demand) -> Result<BloomShape, Error> {
        BloomShape::for_table(stage.keys(), stage.target()).ok_or(stage.unreachable())
    }

    fn empty_stage(self, index: usize) -> Result<Bits<Owned>, Error> {
        Bits::empty(Self::table(self.stage(index)?)?)
    }

    /// The stages that hold `keys` keys, and how many each has.
    fn stages(self, keys: u64) -> impl Iterator<Item = (BloomShape, u64)> {
        let mut left = keys.max(1);
        (0..MAX_STAGES).map_while(move |index| {
            let demand = self.stage(index).ok().filter(|_| left > 0)?;
            let held = left.min(demand.keys());
            left -= held;
            Some((Self::table(demand).ok()?, held.min(keys)))
        })
    }
}

impl Shape for ScalableShape {
    fn bytes(&self, keys: u64) -> u64 {
        let with_header =
            |(stage, _): (BloomShape, u64)| stage.bytes(0) + size_of::<Bits<Owned>>() as u64;
        self.stages(keys)
            .map(with_header)
            .sum::<u64>()
            .saturating_sub(size_of::<Bits<Owned>>() as u64)
    }

    fn table_fpr(&self, keys: u64) -> f64 {
        self.stages(keys).fold(0.0, |any, (stage, held)| {
            any + (1.0 - any) * stage.table_fpr(held)
        })
    }
}

impl fmt::Display for ScalableShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "stages that double from {} keys",
            self.0.keys().max(LEAST_CAPACITY)
        )
    }
}

impl ScalableBloom {
    #[inline]
    fn room(&self) -> u64 {
        self.shape.capacity(self.full.len()) - self.in_newest
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Error> {
        let next = self.shape.empty_stage(self.full.len() + 1)?;
        let full = core::mem::take(&mut self.full).into_iter();
        self.full = full
            .chain([core::mem::replace(&mut self.newest, next)])
            .collect();
        self.in_newest = 0;
        Ok(())
    }
}

/// The hashes of a group that no stage has matched so far, and their places in it.
struct Unmatched {
    hashes: [KeyHash; GROUP],
    places: [u16; GROUP],
    count: usize,
}

impl Unmatched {
    /// A stage sees only the hashes that no earlier one had.
    fn after<'a, T: Storage + 'a>(
        stages: impl Iterator<Item = &'a Bits<T>>,
        group: &[KeyHash],
    ) -> Self {
        let mut left = Self {
            hashes: [KeyHash(0); GROUP],
            places: core::array::from_fn(|at| at as u16),
            count: group.len(),
        };
        left.hashes[..group.len()].copy_from_slice(group);
        let mut found = [false; GROUP];
        for stage in stages {
            let found = &mut found[..core::mem::take(&mut left.count)];
            probe::contains_batch(stage, &left.hashes[..found.len()], found);
            for (at, &found) in found.iter().enumerate() {
                (left.hashes[left.count], left.places[left.count]) =
                    (left.hashes[at], left.places[at]);
                left.count += usize::from(!found);
            }
        }
        left
    }
}

impl<T: Storage> ScalableBloom<T> {
    /// The newest first, since it has the most keys.
    #[inline]
    fn stages(&self) -> impl DoubleEndedIterator<Item = &Bits<T>> {
        self.full.iter().chain([&self.newest]).rev()
    }
}

impl<T: Storage> Filter for ScalableBloom<T> {
    describe_from_fields!();

    fn bytes(&self) -> u64 {
        size_of_val::<[Bits<T>]>(&self.full) as u64
            + self
                .stages()
                .map(|stage| stage.table().len() as u64)
                .sum::<u64>()
    }

    fn keys(&self) -> KeyCount {
        KeyCount::Estimated(
            (0..self.full.len())
                .map(|index| self.shape.capacity(index))
                .sum::<u64>()
                + self.in_newest,
        )
    }

    #[inline]
    fn contains_hash(&self, hash: KeyHash) -> bool {
        probe::contains(&self.newest, hash)
            || self
                .full
                .iter()
                .rev()
                .any(|stage| probe::contains(stage, hash))
    }

    fn contains_hashes(&self, hashes: &[KeyHash], answers: &mut [bool]) {
        if self.full.is_empty() {
            return probe::contains_batch(&self.newest, hashes, answers);
        }
        pipeline::check_lengths(hashes, answers);
        answers.fill(true);
        for (hashes, answers) in hashes.chunks(GROUP).zip(answers.chunks_mut(GROUP)) {
            let left = Unmatched::after(self.stages(), hashes);
            left.places[..left.count]
                .iter()
                .for_each(|&at| answers[usize::from(at)] = false);
        }
    }
}

impl Build for ScalableBloom {
    type Shape = ScalableShape;

    fn plan(demand: Demand) -> Result<Plan<ScalableShape>, Error> {
        let shape = ScalableShape(demand);
        shape
            .stage(0)
            .and_then(ScalableShape::table)
            .map_err(|_| demand.unreachable())?;
        Plan::new(demand, shape)
    }

    fn build(plan: &Plan<ScalableShape>, seed: Seed, hashes: &[KeyHash]) -> Result<Self, Error> {
        plan.admit(hashes)?;
        let mut newest = plan.shape.empty_stage(0)?;
        pipeline::count_updates(&mut newest, hashes, |stage, hash| stage.set(hash) > 0);
        // From the bits, since counting inserts would depend on their order.
        let in_newest = newest
            .shape()
            .keys_for(newest.ones())
            .min(plan.demand.keys());
        Ok(Self {
            seed,
            demand: plan.demand,
            shape: plan.shape,
            full: Default::default(),
            newest,
            in_newest,
        })
    }
}

/// A key that already matches is not added again, so repeats never make the filter grow.
impl Insert for ScalableBloom {
    #[inline]
    fn insert_hash(&mut self, hash: KeyHash) -> Result<(), Full> {
        if self.full.iter().any(|stage| probe::contains(stage, hash)) {
            return Ok(());
        }
        if self.room() == 0 && !probe::contains(&self.newest, hash) {
            self.grow().map_err(|_| Full { accepted: 0 })?;
        }
        self.in_newest += u64::from(self.newest.set(hash) > 0);
        Ok(())
    }

    fn insert_hashes(&mut self, hashes: &[KeyHash]) -> Result<(), Full> {
        let mut done = 0;
        while let Some(&next) = hashes.get(done) {
            if self.room() == 0 {
                self.insert_hash(next)
                    .map_err(|_| Full { accepted: done })?;
                done += 1;
                continue;
            }
            let len = (hashes.len() - done).min(self.room().min(GROUP as u64) as usize);
            let new = Unmatched::after(self.full.iter(), &hashes[done..done + len]);
            self.in_newest += pipeline::count_updates(
                &mut self.newest,
                &new.hashes[..new.count],
                |stage, hash| stage.set(hash) > 0,
            ) as u64;
            done += len;
        }
        Ok(())
    }

    /// It also shrinks to its first stage.
    fn clear(&mut self) {
        if let Some(first) = core::mem::take(&mut self.full).into_iter().next() {
            self.newest = first;
        }
        self.newest.table_mut().fill(0);
        self.in_newest = 0;
    }
}

impl<T: Storage> Body for ScalableBloom<T> {
    fn write(&self, out: &mut Writer) {
        out.numbers([self.full.len() as u64 + 1, self.in_newest]);
        self.stages().rev().for_each(|stage| stage.write(out));
    }
}

impl<T: Storage> Stored<T> for ScalableBloom<T> {
    fn read(input: &mut Reader<T>, demand: Demand, seed: Seed) -> Result<Self, FileError> {
        let shape = ScalableShape(demand);
        let last = input.number("number of stages", 1..=MAX_STAGES as u64)? as usize - 1;
        let room = shape
            .stage(last)
            .map_err(|_| FileError::Damaged("number of stages"))?
            .keys();
        let in_newest = input.number("key count", 0..=room)?;
        let mut read_stage = |index| {
            // Otherwise a small file could make the next insert allocate without bound.
            let holds_its_keys = |stage: &Bits<T>| {
                let meets =
                    |own: Demand| stage.shape().formula_fpr(own.keys()) <= 2.0 * own.target();
                shape.stage(index).is_ok_and(meets)
            };
            Some(Bits::read(input)?)
                .filter(holds_its_keys)
                .ok_or(FileError::Damaged("table size"))
        };
        let full = (0..last).map(&mut read_stage).collect::<Result<_, _>>()?;
        Ok(Self {
            seed,
            demand,
            shape,
            full,
            newest: read_stage(last)?,
            in_newest,
        })
    }
}
