//! Cuckoo filters: a key's fingerprint sits in one of two groups of slots.

mod bulk;
mod layout;
mod search;
mod shape;
mod slots;

pub use layout::{Buckets, Windows};
pub use shape::CuckooShape;

use crate::file::{Body, FileError, Reader, Stored, Writer};
use crate::pipeline::{self, Locate, Test};
use crate::shards::Sharding;
use crate::stash::Stash;
use crate::traits::describe_from_fields;
use crate::{
    Build, Demand, Error, Filter, Full, Insert, KeyCount, KeyHash, Owned, Plan, Remove, Seed,
    Shape, Storage, Tuning, lanes, packed,
};
use fearless_simd::Simd;
use layout::{Layout, Place};
use slots::Slots;

/// The classic cuckoo filter, with four slots to a bucket.
///
/// It takes 10.5 bits per key at 1%. It takes its whole capacity, and a few percent past that it
/// refuses inserts. Its table holds up to eight repeats of a key.
///
/// ```
/// # use filterlab_filters::prelude::*;
/// let mut filter = Cuckoo::new(1000, 0.001)?;
/// filter.insert("a")?;
/// assert!(filter.remove("a") && !filter.contains("a"));
/// # Ok::<(), Error>(())
/// ```
pub type Cuckoo<T = Owned> = CuckooFilter<Buckets, T>;

/// A cuckoo filter over overlapping windows: it removes keys, and is smaller than a Bloom filter.
///
/// It takes 9.5 bits per key at 1% and 12.7 at 0.1%. Inserts slow down near capacity, so use
/// [`Tuning::Roomy`] for a set that stays full and turns over. Its table holds up to four
/// repeats of a key.
///
/// ```
/// # use filterlab_filters::prelude::*;
/// let demand = Demand::new(1_000_000, 0.01)?;
/// assert!(WindowedCuckoo::plan(demand)?.bytes < Bloom::plan(demand)?.bytes);
/// # Ok::<(), Error>(())
/// ```
pub type WindowedCuckoo<T = Owned> = CuckooFilter<Windows, T>;

/// The algorithm behind [`Cuckoo`] and [`WindowedCuckoo`].
#[derive(Clone, Debug)]
pub struct CuckooFilter<L, T: Storage = Owned> {
    seed: Seed,
    demand: Demand,
    slots: Slots<L, T>,
    /// Entries for which no search found a slot.
    stash: Stash<T>,
    keys: u64,
}

/// Whether a stashed entry is in either place.
fn is_either(places: [Place; 2]) -> impl Fn([u64; 2]) -> bool {
    move |[group, print]| places.contains(&Place { group, print })
}

impl<L: Layout, T: Storage> CuckooFilter<L, T> {
    /// Whether a lookup is two reads and nothing else.
    #[inline(always)]
    fn is_plain(&self) -> bool {
        self.slots.is_narrow() && self.stash.is_empty()
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    fn holds(&self, places: [Place; 2]) -> bool {
        match self.is_plain() {
            // SAFETY: places come only from `locate`, which keeps them within the table.
            true => unsafe { self.slots.holds_either(places) },
            false => self.holds_slowly(places[0]),
        }
    }

    #[cold]
    #[inline(never)]
    fn holds_slowly(&self, first: Place) -> bool {
        let places = [first, self.slots.other(first)];
        self.slots.holds_either_wide(places) | self.stash.iter().any(is_either(places))
    }
}

impl<L: Layout> CuckooFilter<L> {
    #[inline(always)]
    fn add(&mut self, places: [Place; 2]) -> bool {
        let added =
            self.slots.put(places[0]) || self.slots.put(places[1]) || self.squeeze_in(places);
        self.keys += u64::from(added);
        added
    }

    #[inline(never)]
    fn squeeze_in(&mut self, places: [Place; 2]) -> bool {
        search::make_room(&mut self.slots, places)
            || self.stash.push([places[0].group, places[0].print])
    }

    /// Takes from the stash first, to have it empty again as soon as can be.
    #[inline(always)]
    fn discard(&mut self, places: [Place; 2]) -> bool {
        let unstashed = !self.stash.is_empty() && self.stash.take(is_either(places));
        let found = unstashed || self.slots.take(places[0]) || self.slots.take(places[1]);
        self.keys = self.keys.saturating_sub(found.into());
        found
    }
}

impl<L: Layout, T: Storage> Locate for CuckooFilter<L, T> {
    type Spot = [Place; 2];

    #[inline(always)]
    fn table_bytes(&self) -> u64 {
        self.slots.packed.len() as u64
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

impl<L: Layout, T: Storage> Test for CuckooFilter<L, T> {
    #[inline(always)]
    fn test(&self, _: impl Simd, places: [Place; 2]) -> bool {
        self.holds(places)
    }
}

impl<L: Layout, T: Storage> Filter for CuckooFilter<L, T> {
    describe_from_fields!(slots.shape);

    fn bytes(&self) -> u64 {
        self.slots.shape.bytes(0)
    }

    fn keys(&self) -> KeyCount {
        KeyCount::Exact(self.keys)
    }

    #[inline(always)]
    fn contains_hash(&self, hash: KeyHash) -> bool {
        self.holds(self.locate(hash))
    }

    fn contains_hashes(&self, hashes: &[KeyHash], answers: &mut [bool]) {
        match self.is_plain() && lanes::suits(&self.slots.packed) {
            true => lanes::lookup(
                hashes,
                answers,
                #[inline(always)]
                |level, hashes| self.slots.holds_in_lanes(level, hashes),
                |hash| self.contains_hash(hash),
            ),
            false => pipeline::lookup(self, hashes, answers),
        }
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
        let (mut slots, mut stash) = (
            Slots::new(plan.shape, packed::zeroed(plan.shape.bits())?),
            Stash::new(plan.shape.stash())?,
        );
        let (keys, homeless) = bulk::fill(&mut slots, hashes)?;
        if !homeless
            .iter()
            .all(|place| stash.push([place.group, place.print]))
        {
            return Err(Error::Unsolvable);
        }
        Ok(Self {
            seed,
            demand: plan.demand,
            slots,
            stash,
            keys,
        })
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

    fn clear(&mut self) {
        self.slots.packed.fill(0);
        self.stash.clear();
        self.keys = 0;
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

impl<L: Layout, T: Storage> Body for CuckooFilter<L, T> {
    fn write(&self, out: &mut Writer) {
        self.slots.shape.write(out);
        out.numbers([self.keys]);
        out.table(&self.slots.packed);
        self.stash.write(out);
    }
}

impl<L: Layout, T: Storage> Stored<T> for CuckooFilter<L, T> {
    fn read(input: &mut Reader<T>, demand: Demand, seed: Seed) -> Result<Self, FileError> {
        let shape = CuckooShape::read(input)?;
        let keys = input.number("key count", 0..=shape.slots() + shape.stash())?;
        let slots = Slots::new(shape, input.table(packed::bytes_for(shape.bits()))?);
        Ok(Self {
            seed,
            demand,
            slots,
            stash: Stash::read(input, shape.stash())?,
            keys,
        })
    }
}
