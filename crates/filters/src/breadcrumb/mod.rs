//! The breadcrumb filter (SIGMOD 2026), after its description.
//!
//! A hash gives a front bucket, a quotient and a remainder. A front bucket is one cache line of
//! remainders in order of their quotients. When it is full, it passes its last entry to the emptier
//! of two back buckets, and a removal fetches the first such entry back. Most operations touch one
//! line, and none moves more than two entries, so a full filter stays quick under steady changes.
//!
//! Here a back bucket is ordered by the front bucket that an entry came from, and the entry carries
//! its quotient. That gives both kinds of bucket one layout, for remainders of any width.

mod bucket;
mod shape;
mod table;

pub use shape::BreadcrumbShape;

use crate::file::{Body, FileError, Reader, Stored, Writer};
use crate::pipeline::{self, Locate};
use crate::shards::Sharding;
use crate::stash::Stash;
use crate::traits::describe_from_fields;
use crate::{
    Build, Demand, Error, Filter, Full, Insert, KeyCount, KeyHash, Owned, Plan, Remove, Seed,
    Shape, Storage, cpu,
};
use fearless_simd::{Level, Simd, dispatch};
use table::{Spot, Table};

/// Keys that a batch lookup takes through the front buckets together.
const GROUP: usize = 2048;

/// A filter for a set with steady inserts and removals, which stay quick when it is full.
///
/// It takes 11.9 bits per key at 0.4%, and no fewer than 10.8 at any rate. It takes its whole
/// capacity, and several percent past that it refuses inserts.
///
/// ```
/// # use filterlab_filters::prelude::*;
/// let mut filter = Breadcrumb::new(100_000, 0.004)?;
/// filter.insert_batch(["a", "b"])?;
/// assert!(filter.remove("a") && !filter.contains("a") && filter.contains("b"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Breadcrumb<T: Storage = Owned> {
    seed: Seed,
    demand: Demand,
    table: Table<T>,
    keys: u64,
    level: Level,
}

impl Breadcrumb {
    #[inline(always)]
    fn add(&mut self, simd: impl Simd, spot: Spot) -> bool {
        let added = self.table.add(simd, spot);
        self.keys += u64::from(added);
        added
    }

    #[inline(always)]
    fn discard(&mut self, simd: impl Simd, spot: Spot) -> bool {
        let found = self.table.discard(simd, spot);
        self.keys = self.keys.saturating_sub(found.into());
        found
    }

    #[inline(always)]
    fn changing(&mut self, simd: impl Simd) -> Changing<'_> {
        self.table.settle(simd);
        Changing(self)
    }

    /// The spot of a key that is about to be changed.
    #[inline(always)]
    fn approach(&self, hash: KeyHash) -> Spot {
        let spot = self.table.locate(hash);
        self.table.prefetch(spot);
        self.table.prefetch_backs(spot);
        spot
    }
}

/// The filter as batches of changes see it: they prefetch the back buckets too.
struct Changing<'a>(&'a mut Breadcrumb);

impl Locate for Changing<'_> {
    type Spot = Spot;

    #[inline(always)]
    fn table_bytes(&self) -> u64 {
        self.0.table.lines.len() as u64
    }

    #[inline(always)]
    fn locate(&self, hash: KeyHash) -> Spot {
        self.0.table.locate(hash)
    }

    #[inline(always)]
    fn prefetch(&self, spot: Spot) {
        self.0.table.prefetch(spot);
        self.0.table.prefetch_backs(spot);
    }
}

impl<T: Storage> Breadcrumb<T> {
    /// For the one lookup in twenty-five that the front bucket does not settle.
    #[cold]
    #[inline(never)]
    fn holds_anywhere(&self, hash: KeyHash) -> bool {
        cpu::dispatch_one!(self.level, simd => self.table.holds(simd, self.table.locate(hash)))
    }

    /// Those lookups are put off, while their back buckets come from memory.
    #[inline(always)]
    fn look_up_group(&self, simd: impl Simd, hashes: &[KeyHash], answers: &mut [bool]) {
        let (table, mut found) = (&self.table, [None; GROUP]);
        pipeline::run(
            &mut found,
            hashes.len().min(GROUP),
            pipeline::is_far(table.lines.len() as u64),
            #[inline(always)]
            |_, at| table.locate(hashes[at]),
            #[inline(always)]
            |_, spot| table.prefetch(spot),
            #[inline(always)]
            |found, at, spot| {
                found[at] = table.is_in_front(simd, spot);
                true
            },
        );
        let (mut unsettled, mut count) = ([0_u16; GROUP], 0);
        for (at, (answer, found)) in (0..).zip(answers.iter_mut().zip(found)) {
            (*answer, unsettled[count % GROUP]) = (found == Some(true), at);
            count += usize::from(found.is_none());
        }
        let spots = unsettled[..count]
            .iter()
            .map(|&at| (usize::from(at), table.locate(hashes[usize::from(at)])));
        spots
            .clone()
            .for_each(|(_, spot)| table.prefetch_backs(spot));
        for (at, spot) in spots {
            answers[at] = table.holds(simd, spot);
        }
    }
}

impl<T: Storage> Filter for Breadcrumb<T> {
    describe_from_fields!(table.shape);

    fn bytes(&self) -> u64 {
        self.table.shape.bytes(0)
    }

    fn keys(&self) -> KeyCount {
        KeyCount::Exact(self.keys)
    }

    #[inline]
    fn contains_hash(&self, hash: KeyHash) -> bool {
        let in_front = cpu::dispatch_one!(self.level, simd => self.table.is_in_front(simd, self.table.locate(hash)));
        in_front.unwrap_or_else(|| self.holds_anywhere(hash))
    }

    fn contains_hashes(&self, hashes: &[KeyHash], answers: &mut [bool]) {
        pipeline::check_lengths(hashes, answers);
        for (hashes, answers) in hashes.chunks(GROUP).zip(answers.chunks_mut(GROUP)) {
            dispatch!(self.level, simd => self.look_up_group(simd, hashes, answers));
        }
    }
}

impl Build for Breadcrumb {
    type Shape = BreadcrumbShape;

    fn plan(demand: Demand) -> Result<Plan<BreadcrumbShape>, Error> {
        Ok(Sharding::planned_in_order(
            Plan::new(demand, BreadcrumbShape::smallest(demand)?)?,
            0,
        ))
    }

    fn build(plan: &Plan<BreadcrumbShape>, seed: Seed, hashes: &[KeyHash]) -> Result<Self, Error> {
        plan.admit(hashes)?;
        let table = Table::new(
            plan.shape,
            Owned::zeroed(plan.shape.table_bytes())?,
            Stash::new(plan.shape.stash())?,
        );
        let mut filter = Self {
            seed,
            demand: plan.demand,
            table,
            keys: 0,
            level: cpu::level(),
        };
        Sharding::for_each_in_order(hashes, |shard| {
            filter.insert_hashes(shard).map_err(|_| Error::Unsolvable)
        })?;
        Ok(filter)
    }
}

impl Insert for Breadcrumb {
    #[inline]
    fn insert_hash(&mut self, hash: KeyHash) -> Result<(), Full> {
        let spot = self.approach(hash);
        let added = dispatch!(self.level, simd => self.table.add_later(simd, spot));
        self.keys += u64::from(added);
        added.then_some(()).ok_or(Full { accepted: 0 })
    }

    fn insert_hashes(&mut self, hashes: &[KeyHash]) -> Result<(), Full> {
        let accepted = dispatch!(self.level, simd => pipeline::update(&mut self.changing(simd), hashes, #[inline(always)] |filter, spot| filter.0.add(simd, spot)));
        (accepted == hashes.len())
            .then_some(())
            .ok_or(Full { accepted })
    }

    fn clear(&mut self) {
        self.table.clear();
        self.keys = 0;
    }
}

impl Remove for Breadcrumb {
    #[inline]
    fn remove_hash(&mut self, hash: KeyHash) -> bool {
        let spot = self.approach(hash);
        dispatch!(self.level, simd => {
            self.table.settle(simd);
            self.discard(simd, spot)
        })
    }

    fn remove_hashes(&mut self, hashes: &[KeyHash]) -> usize {
        dispatch!(self.level, simd => pipeline::count_updates(&mut self.changing(simd), hashes, #[inline(always)] |filter, spot| filter.0.discard(simd, spot)))
    }
}

impl<T: Storage> Body for Breadcrumb<T> {
    fn write(&self, out: &mut Writer) {
        self.table.shape.write(out);
        out.numbers([self.keys]);
        out.table(&self.table.lines);
        self.table.stash.write(out);
    }
}

impl<T: Storage> Stored<T> for Breadcrumb<T> {
    fn read(input: &mut Reader<T>, demand: Demand, seed: Seed) -> Result<Self, FileError> {
        let shape = BreadcrumbShape::read(input)?;
        let keys = input.number("key count", 0..=shape.bytes(0))?;
        let table = Table::new(
            shape,
            input.table(shape.table_bytes())?,
            Stash::read(input, shape.stash())?,
        );
        if input.is_checked && !table.is_valid() {
            return Err(FileError::Damaged("table"));
        }
        Ok(Self {
            seed,
            demand,
            table,
            keys,
            level: cpu::level(),
        })
    }
}
