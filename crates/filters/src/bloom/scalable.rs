//! The scalable Bloom filter (Almeida, Baquero, Preguiça and Hutchison, 2007).

use super::{Bloom, BloomShape};
use crate::file::{FileError, Reader, Stored, Writer};
use crate::traits::describe_from_fields;
use crate::{
    Build, Demand, Error, Filter, Full, Insert, KeyCount, KeyHash, Plan, Seed, Shape, pipeline,
    table,
};
use std::fmt;

/// Each stage has twice the capacity of the last, at this much of its rate. The rates form a
/// geometric series that sums to the target.
const TIGHTENING: f64 = 0.85;
/// Stages smaller than this cost more in lookups than they save in space.
const LEAST_CAPACITY: u64 = 64;
const MAX_STAGES: u64 = 48;
/// Keys that a batch takes through all the stages together.
const GROUP: usize = 4096;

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
pub struct ScalableBloom {
    seed: Seed,
    demand: Demand,
    shape: ScalableShape,
    /// The stages before the newest, oldest first.
    full: Vec<Bloom>,
    newest: Bloom,
    /// Keys that have turned on a bit in the newest stage.
    in_newest: u64,
}

/// A scalable Bloom filter's first capacity and overall target, from which its stages follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScalableShape(Demand);

impl ScalableShape {
    fn stage(self, index: usize) -> Result<Demand, Error> {
        let capacity = self.0.keys().max(LEAST_CAPACITY).saturating_mul(1 << index);
        Demand::new(
            capacity,
            self.0.target() * (1.0 - TIGHTENING) * libm::pow(TIGHTENING, index as f64),
        )
    }

    /// A stage is sized for its table alone. Equal hashes add to the whole filter's rate however
    /// large its stages are, and must not stop it from growing.
    fn table(stage: Demand) -> Result<BloomShape, Error> {
        BloomShape::for_table(stage.keys(), stage.target()).ok_or(stage.unreachable())
    }

    fn empty_stage(self, index: usize, seed: Seed) -> Result<Bloom, Error> {
        let stage = self.stage(index)?;
        Bloom::blank(stage, Self::table(stage)?, seed)
    }

    /// The stages that hold `keys` keys, and how many each has.
    fn stages(self, keys: u64) -> impl Iterator<Item = (BloomShape, u64)> {
        let mut left = keys.max(1);
        (0..MAX_STAGES as usize).map_while(move |index| {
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
            |(stage, _): (BloomShape, u64)| stage.bytes(0) + size_of::<Bloom>() as u64;
        self.stages(keys)
            .map(with_header)
            .sum::<u64>()
            .saturating_sub(size_of::<Bloom>() as u64)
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
    fn room(&self) -> u64 {
        self.newest.demand().keys() - self.in_newest
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Error> {
        let next = self.shape.empty_stage(self.full.len() + 1, self.seed)?;
        self.full.reserve_exact(1);
        self.full.push(std::mem::replace(&mut self.newest, next));
        self.in_newest = 0;
        Ok(())
    }

    /// Sets `answers` to whether any of `stages` has each hash. A stage sees only the hashes that
    /// no earlier one had.
    fn look_in<'a>(
        stages: impl Iterator<Item = &'a Bloom>,
        hashes: &[KeyHash],
        answers: &mut [bool],
    ) {
        let (mut hashes, mut indices): (Vec<KeyHash>, Vec<usize>) =
            (hashes.to_vec(), (0..hashes.len()).collect());
        let mut found = vec![false; hashes.len()];
        answers.fill(false);
        for stage in stages {
            stage.contains_hashes(&hashes, &mut found[..hashes.len()]);
            let mut left = 0;
            for at in 0..hashes.len() {
                answers[indices[at]] = found[at];
                (hashes[left], indices[left]) = (hashes[at], indices[at]);
                left += usize::from(!found[at]);
            }
            hashes.truncate(left);
        }
    }
}

impl Filter for ScalableBloom {
    describe_from_fields!();

    fn bytes(&self) -> u64 {
        table::held(&self.full)
            + self.full.iter().map(Bloom::bytes).sum::<u64>()
            + self.newest.bytes()
    }

    fn keys(&self) -> KeyCount {
        KeyCount::Estimated(
            self.full
                .iter()
                .map(|stage| stage.demand().keys())
                .sum::<u64>()
                + self.in_newest,
        )
    }

    #[inline]
    fn contains_hash(&self, hash: KeyHash) -> bool {
        self.newest.contains_hash(hash)
            || self
                .full
                .iter()
                .rev()
                .any(|stage| stage.contains_hash(hash))
    }

    fn contains_hashes(&self, hashes: &[KeyHash], answers: &mut [bool]) {
        if self.full.is_empty() {
            return self.newest.contains_hashes(hashes, answers);
        }
        assert_eq!(
            hashes.len(),
            answers.len(),
            "a batch needs one answer for each hash"
        );
        for (hashes, answers) in hashes.chunks(GROUP).zip(answers.chunks_mut(GROUP)) {
            Self::look_in(
                self.full.iter().chain([&self.newest]).rev(),
                hashes,
                answers,
            );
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
        let mut newest = plan.shape.empty_stage(0, seed)?;
        newest.insert_hashes(hashes)?;
        // From the bits, since counting inserts would depend on their order.
        let in_newest = newest.keys().get().min(plan.demand.keys());
        Ok(Self {
            seed,
            demand: plan.demand,
            shape: plan.shape,
            full: Vec::new(),
            newest,
            in_newest,
        })
    }
}

/// A key that already matches is not added again, so repeats never make the filter grow.
impl Insert for ScalableBloom {
    #[inline]
    fn insert_hash(&mut self, hash: KeyHash) -> Result<(), Full> {
        if self.full.iter().any(|stage| stage.contains_hash(hash)) {
            return Ok(());
        }
        if self.room() == 0 && !self.newest.contains_hash(hash) {
            self.grow().map_err(|_| Full { accepted: 0 })?;
        }
        self.in_newest += u64::from(self.newest.set_bits(hash) > 0);
        Ok(())
    }

    fn insert_hashes(&mut self, hashes: &[KeyHash]) -> Result<(), Full> {
        let (mut done, mut known) = (0, [false; GROUP]);
        while let Some(&next) = hashes.get(done) {
            if self.room() == 0 {
                self.insert_hash(next)
                    .map_err(|_| Full { accepted: done })?;
                done += 1;
                continue;
            }
            let len = (hashes.len() - done).min(GROUP).min(self.room() as usize);
            let group = &hashes[done..done + len];
            Self::look_in(self.full.iter(), group, &mut known[..len]);
            let new: Vec<KeyHash> = group
                .iter()
                .zip(&known)
                .filter(|(_, known)| !**known)
                .map(|(&hash, _)| hash)
                .collect();
            self.in_newest += pipeline::count_updates(&mut self.newest, &new, |stage, hash| {
                stage.set_bits(hash) > 0
            }) as u64;
            done += len;
        }
        Ok(())
    }
}

impl Stored for ScalableBloom {
    fn write(&self, out: &mut Writer) {
        out.numbers([self.full.len() as u64 + 1, self.in_newest]);
        self.full
            .iter()
            .chain([&self.newest])
            .for_each(|stage| stage.write(out));
    }

    fn read(input: &mut Reader, demand: Demand, seed: Seed) -> Result<Self, FileError> {
        let shape = ScalableShape(demand);
        let stage = |index| {
            shape
                .stage(index)
                .map_err(|_| FileError::Damaged("number of stages"))
        };
        let last = input.number("number of stages", 1..=MAX_STAGES)? as usize - 1;
        let in_newest = input.number("key count", 0..=stage(last)?.keys())?;
        let mut read_stage = |index| {
            let stage = Bloom::read(input, stage(index)?, seed)?;
            // Otherwise a small file could make the next insert allocate without bound.
            let holds_its_keys = stage.shape().bits() >= stage.demand().keys();
            holds_its_keys
                .then_some(stage)
                .ok_or(FileError::Damaged("table size"))
        };
        let mut full = (0..last)
            .map(&mut read_stage)
            .collect::<Result<Vec<_>, _>>()?;
        full.shrink_to_fit();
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
