//! `cuckoofilter`. Its fingerprints are always 8 bits, so it meets a lower target by a lower load.

use super::{HASH_RECIPE, rival, sorted_distinct};
use crate::{Contender, Key, Keys, Subject};
use cuckoofilter::CuckooFilter;
use filterlab_filters::{Demand, Error, Plan, Seed, Shape};
use filterlab_records::Family;
use std::fmt;

/// It gives up after 500 evictions, which happens from about 95%.
const MAX_LOAD: f64 = 0.93;
/// Its bucket numbers have 32 bits.
const MAX_SLOTS_LOG2: u32 = 34;

pub fn contender() -> Contender {
    let about =
        "A cuckoo filter with 8-bit fingerprints, which meets a low rate by staying mostly empty.";
    let mut profile = rival(
        "crate-cuckoofilter",
        Family::Cuckoo,
        ("cuckoofilter", "0.5.0"),
        about,
    );
    (profile.capabilities.insert, profile.capabilities.remove) = (true, true);
    Contender::new::<Cuckoofilter>(profile)
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Slots(u64);

impl Shape for Slots {
    fn bytes(&self, _: u64) -> u64 {
        self.0
    }

    fn table_fpr(&self, keys: u64) -> f64 {
        // One of the 256 fingerprints marks a vacancy, and its keys take the next.
        let same_fingerprint = (254.0 + 4.0) / (256.0 * 256.0);
        -(-8.0 * same_fingerprint * keys as f64 / self.0 as f64).exp_m1()
    }
}

impl fmt::Display for Slots {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "8-bit fingerprints, {} buckets of 4", self.0 / 4)
    }
}

// In a file of its own, so that the recipe is the very code that is timed.
include!("pass_through.rs");

struct Cuckoofilter(CuckooFilter<PassThrough>);

impl Subject for Cuckoofilter {
    type Shape = Slots;

    fn plan(demand: Demand, _: f64) -> Result<Plan<Slots>, Error> {
        let fewest = (demand.keys() as f64 / MAX_LOAD) as u64 + 3 * demand.keys().isqrt() + 8;
        let mut sizes = (0..=MAX_SLOTS_LOG2).map(|log2| Slots(1 << log2));
        let slots = sizes.find(|slots| slots.0 >= fewest && slots.meets(demand));
        Plan::new(demand, slots.ok_or(demand.unreachable())?)
    }

    fn build(plan: &Plan<Slots>, _: Seed, keys: Keys) -> Result<Self, String> {
        let fill = |hashes: &[u64]| {
            let mut filter = CuckooFilter::with_capacity(plan.shape.0 as usize);
            hashes
                .iter()
                .all(|hash| filter.add(hash).is_ok())
                .then_some(Self(filter))
        };
        // Repeats only matter to it once they crowd a bucket, so it pays for a sort only then.
        let filter =
            fill(keys.numbers()).or_else(|| fill(&sorted_distinct(keys.numbers().iter().copied())));
        filter.ok_or("an insert failed, which makes it drop an earlier key".into())
    }

    fn bytes(&self) -> u64 {
        (self.0.memory_usage() - size_of_val(&self.0)) as u64
    }

    #[inline]
    fn contains(&self, key: Key) -> bool {
        self.0.contains(&key.hash.0)
    }

    /// A refusal drops an earlier key.
    #[inline]
    fn insert(&mut self, key: Key) -> bool {
        self.0.add(&key.hash.0).is_ok()
    }

    #[inline]
    fn remove(&mut self, key: Key) -> bool {
        self.0.delete(&key.hash.0)
    }

    fn recipe(plan: &Plan<Slots>) -> Option<String> {
        Some(format!(
            "{}{HASH_RECIPE}\nlet mut filter = cuckoofilter::CuckooFilter::<PassThrough>::with_capacity({});\n\
             for key in &keys {{ filter.add(&hash(key))?; }} // After an error it has lost a key: rebuild it.\n\
             let maybe = filter.contains(&hash(keys[0]));",
            include_str!("pass_through.rs"),
            plan.shape.0
        ))
    }
}
