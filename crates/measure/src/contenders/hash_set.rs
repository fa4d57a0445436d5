//! An exact set of the keys themselves: what a filter saves you from. It is the table behind the
//! standard library's `HashSet`, given the same hashes as the filters.

use super::{HASH_RECIPE, rival};
use crate::{Contender, Key, Keys, Subject};
use filterlab_filters::{Demand, Error, Plan, Seed, Shape};
use filterlab_records::{Capabilities, Family};
use hashbrown::HashTable;
use std::fmt;

pub fn contender() -> Contender {
    let mut profile = rival(
        "hash-set",
        Family::Exact,
        ("hashbrown", "0.17.2"),
        "No filter: the keys themselves, with no false positives.",
    );
    profile.capabilities = Capabilities {
        insert: true,
        remove: true,
        merge: true,
        grow: true,
        batch: false,
    };
    Contender::new::<HashSet>(profile)
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Boxes {
    capacity: u64,
    mean_length: f64,
}

impl Shape for Boxes {
    /// A pointer, a length and a control byte in each bucket, at most seven eighths full. The keys'
    /// own bytes are a sum of random lengths, with room for chance.
    fn bytes(&self, keys: u64) -> u64 {
        let buckets = (keys.max(self.capacity) * 8 / 7 + 1)
            .next_power_of_two()
            .max(4);
        let keys = keys as f64;
        buckets * (size_of::<Box<[u8]>>() as u64 + 1)
            + 16
            + (self.mean_length * (keys + 3.0 * keys.sqrt())) as u64
    }

    fn table_fpr(&self, _: u64) -> f64 {
        0.0
    }

    /// It compares bytes, so equal hashes do not fool it.
    fn fpr(&self, _: u64) -> f64 {
        0.0
    }
}

impl fmt::Display for Boxes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "whole keys of {:.0} bytes on average", self.mean_length)
    }
}

struct HashSet {
    seed: Seed,
    table: HashTable<Box<[u8]>>,
}

impl Subject for HashSet {
    type Shape = Boxes;

    const NEEDS_BYTES: bool = true;

    fn plan(demand: Demand, mean_length: f64) -> Result<Plan<Boxes>, Error> {
        // The allocator's header and rounding on each key are no part of `bytes`, but must fit.
        let overhead = 16 * demand.keys();
        Ok(Plan::new(
            demand,
            Boxes {
                capacity: demand.keys(),
                mean_length,
            },
        )?
        .built_with(overhead, 1))
    }

    fn build(plan: &Plan<Boxes>, seed: Seed, keys: Keys) -> Result<Self, String> {
        let mut set = Self {
            seed,
            table: HashTable::with_capacity(plan.shape.capacity as usize),
        };
        set.insert_batch(keys);
        Ok(set)
    }

    fn bytes(&self) -> u64 {
        (self.table.allocation_size() + self.table.iter().map(|key| key.len()).sum::<usize>())
            as u64
    }

    #[inline]
    fn contains(&self, key: Key) -> bool {
        self.table
            .find(key.hash.0, |held| **held == *key.bytes)
            .is_some()
    }

    #[inline]
    fn insert(&mut self, key: Key) -> bool {
        let entry = self.table.entry(
            key.hash.0,
            |held| **held == *key.bytes,
            |held| self.seed.hash(held).0,
        );
        entry.or_insert_with(|| key.bytes.into());
        true
    }

    #[inline]
    fn remove(&mut self, key: Key) -> bool {
        self.table
            .find_entry(key.hash.0, |held| **held == *key.bytes)
            .map(|entry| entry.remove())
            .is_ok()
    }

    fn recipe(plan: &Plan<Boxes>) -> Option<String> {
        Some(format!(
            "{HASH_RECIPE}\nlet mut set = hashbrown::HashTable::<Box<str>>::with_capacity({});\n\
             for &key in &keys {{ set.entry(hash(key), |held| **held == *key, |held| hash(held)).or_insert_with(|| key.into()); }}\n\
             let maybe = set.find(hash(keys[0]), |held| **held == *keys[0]).is_some();",
            plan.shape.capacity
        ))
    }
}
