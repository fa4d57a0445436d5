//! Cuckoo filters: a key's fingerprint sits in one of two groups of slots.

mod bulk;
mod layout;
mod search;
mod shape;
mod slots;

pub use layout::{Buckets, Windows};
pub use shape::CuckooShape;

use crate::file::{FileError, Reader, Stored, Writer};
use crate::packed::Packed;
use crate::pipeline::{self, Locate, Test};
use crate::shards::Sharding;
use crate::{
    Build, Demand, Error, Filter, Full, Insert, KeyCount, KeyHash, Plan, Remove, Seed, Shape,
    Tuning, table,
};
use fearless_simd::Simd;
use layout::{Layout, Place};
use slots::Slots;

/// The classic cuckoo filter, with four slots to a bucket.
///
/// It takes 10.5 bits a key at 1%. It takes its whole capacity, and a few percent past that it
/// refuses inserts. Its table holds up to eight repeats of a key.
///
/// ```
/// # use filterlab_filters::prelude::*;
/// let mut filter = Cuckoo::new(1000, 0.001)?;
/// filter.insert("a")?;
/// assert!(filter.remove("a") && !filter.contains("a"));
/// # Ok::<(), Error>(())
/// ```
pub type Cuckoo = CuckooFilter<Buckets>;

/// A cuckoo filter over overlapping windows: it removes keys, and is smaller than a Bloom filter.
///
/// It takes 9.5 bits a key at 1% and 12.7 at 0.1%. Inserts slow down near capacity, so use
/// [`Tuning::Roomy`] for a set that stays full and turns over. Its table holds up to four
/// repeats of a key.
///
/// ```
/// # use filterlab_filters::prelude::*;
/// let demand = Demand::new(1_000_000, 0.01)?;
/// assert!(WindowedCuckoo::plan(demand)?.bytes < Bloom::plan(demand)?.bytes);
/// # Ok::<(), Error>(())
/// ```
pub type WindowedCuckoo = CuckooFilter<Windows>;

/// The algorithm behind [`Cuckoo`] and [`WindowedCuckoo`].
#[derive(Clone, Debug)]
pub struct CuckooFilter<L> {
    seed: Seed,
    demand: Demand,
    slots: Slots<L>,
    /// Entries for which no search found a slot. Nearly always empty.
    stash: Vec<Place>,
    keys: u64,
}

impl<L: Layout> CuckooFilter<L> {
    fn assemble(demand: Demand, seed: Seed, slots: Slots<L>, keys: u64, stashed: &[Place]) -> Self {
        let mut stash = Vec::with_capacity(slots.shape.stash() as usize);
        stash.extend(stashed);
        Self {
            seed,
            demand,
            slots,
            stash,
            keys,
        }
    }

    #[inline(always)]
    fn holds(&self, places: [Place; 2]) -> bool {
        match self.slots.is_narrow() && self.stash.is_empty() {
            true => self.slots.holds_either(places),
            false => self.holds_slowly(places[0]),
        }
    }

    #[cold]
    #[inline(never)]
    fn holds_slowly(&self, first: Place) -> bool {
        let places = [first, self.slots.other(first)];
        self.slots.holds_either_wide(places) | self.stashed(places).is_some()
    }

    fn stashed(&self, places: [Place; 2]) -> Option<usize> {
        self.stash.iter().position(|place| places.contains(place))
    }

    #[inline(always)]
    fn add(&mut self, places: [Place; 2]) -> bool {
        let added =
            self.slots.put(places[0]) || self.slots.put(places[1]) || self.squeeze_in(places);
        self.keys += u64::from(added);
        added
    }

    #[inline(never)]
    fn squeeze_in(&mut self, places: [Place; 2]) -> bool {
        if search::make_room(&mut self.slots, places) {
            return true;
        }
        let has_room = (self.stash.len() as u64) < self.slots.shape.stash();
        if has_room {
            self.stash.push(places[0]);
        }
        has_room
    }

    /// Takes from the stash first, to have it empty again as soon as can be.
    #[inline(always)]
    fn discard(&mut self, places: [Place; 2]) -> bool {
        let unstashed = !self.stash.is_empty()
            && self
                .stashed(places)
                .map(|at| self.stash.remove(at))
                .is_some();
        let found = unstashed || self.slots.take(places[0]) || self.slots.take(places[1]);
        self.keys = self.keys.saturating_sub(found.into());
        found
    }
}

impl<L: Layout> Locate for CuckooFilter<L> {
    type Spot = [Place; 2];

    #[inline(always)]
    fn table_bytes(&self) -> u64 {
        self.slots.packed.bytes().len() as u64
    }

    #[inline(always)]
    fn locate(&self, hash: KeyHash) -> [Place; 2] {
        let first = self.slots.first_place(hash);
        [first, self.slots.other(first)]
    }

    #[inline(always)]
    fn prefetch(&self, [first, second]: [Place; 2]) {
        self.slots.prefetch(first);
        self.slots.prefetch(second);
    }
}

impl<L: Layout> Test for CuckooFilter<L> {
    #[inline(always)]
    fn test(&self, _: impl Simd, places: [Place; 2]) -> bool {
        self.holds(places)
    }
}

impl<L: Layout> Filter for CuckooFilter<L> {
    #[inline]
    fn seed(&self) -> Seed {
        self.seed
    }

    fn demand(&self) -> Demand {
        self.demand
    }

    fn parameters(&self) -> String {
        self.slots.shape.to_string()
    }

    fn bytes(&self) -> u64 {
        table::held(&self.slots.packed.0) + table::held(&self.stash)
    }

    fn keys(&self) -> KeyCount {
        KeyCount::Exact(self.keys)
    }

    fn fpr_at(&self, keys: u64) -> f64 {
        self.slots.shape.fpr(keys)
    }

    #[inline]
    fn contains_hash(&self, hash: KeyHash) -> bool {
        self.holds(self.locate(hash))
    }

    fn contains_hashes(&self, hashes: &[KeyHash], answers: &mut [bool]) {
        pipeline::lookup(self, hashes, answers);
    }
}

impl<L: Layout> Build for CuckooFilter<L> {
    type Shape = CuckooShape<L>;

    const TUNINGS: &[Tuning] = &[Tuning::Smallest, Tuning::Roomy];

    fn plan(demand: Demand) -> Result<Plan<Self::Shape>, Error> {
        let waiting = bulk::most_waiting::<L>(demand.keys()) * size_of::<Place>() as u64;
        Ok(Sharding::planned_in_order(
            Plan::new(demand, CuckooShape::smallest(demand)?)?,
            waiting,
        ))
    }

    fn build(plan: &Plan<Self::Shape>, seed: Seed, hashes: &[KeyHash]) -> Result<Self, Error> {
        plan.admit(hashes)?;
        let mut slots = Slots::new(plan.shape, Packed::zeroed(plan.shape.bits())?);
        let (keys, homeless) = bulk::fill(&mut slots, hashes);
        if homeless.len() as u64 > plan.shape.stash() {
            return Err(Error::Unsolvable);
        }
        Ok(Self::assemble(plan.demand, seed, slots, keys, &homeless))
    }
}

impl<L: Layout> Insert for CuckooFilter<L> {
    #[inline]
    fn insert_hash(&mut self, hash: KeyHash) -> Result<(), Full> {
        self.add(self.locate(hash))
            .then_some(())
            .ok_or(Full { accepted: 0 })
    }

    fn insert_hashes(&mut self, hashes: &[KeyHash]) -> Result<(), Full> {
        let accepted = pipeline::update(self, hashes, Self::add);
        (accepted == hashes.len())
            .then_some(())
            .ok_or(Full { accepted })
    }
}

impl<L: Layout> Remove for CuckooFilter<L> {
    #[inline]
    fn remove_hash(&mut self, hash: KeyHash) -> bool {
        self.discard(self.locate(hash))
    }

    fn remove_hashes(&mut self, hashes: &[KeyHash]) -> usize {
        pipeline::count_updates(self, hashes, Self::discard)
    }
}

impl<L: Layout> Stored for CuckooFilter<L> {
    fn write(&self, out: &mut Writer) {
        self.slots.shape.write(out);
        out.numbers([self.keys]);
        out.table(&self.slots.packed.0);
        out.numbers([self.stash.len() as u64]);
        self.stash
            .iter()
            .for_each(|place| out.numbers([place.group, place.print]));
    }

    fn read(input: &mut Reader, demand: Demand, seed: Seed) -> Result<Self, FileError> {
        let shape = CuckooShape::read(input)?;
        let keys = input.number("key count", 0..=shape.slots() + shape.stash())?;
        let slots = Slots::new(shape, Packed(input.table(Packed::words_for(shape.bits()))?));
        let mut stash = Vec::new();
        for _ in 0..input.number("stash", 0..=shape.stash())? {
            let group = input.number("stash", 0..=shape.groups - 1)?;
            stash.push(Place {
                group,
                print: input.number("stash", 1..=u64::MAX)?,
            });
        }
        Ok(Self::assemble(demand, seed, slots, keys, &stash))
    }
}
