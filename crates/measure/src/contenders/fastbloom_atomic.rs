//! `fastbloom`'s filter for threads, with the same m and k as our `bloom`.

use super::fastbloom::Fastbloom;
use super::{HASH_RECIPE, rival};
use crate::{Contender, Key, Keys, Subject};
use fastbloom::AtomicBloomFilter;
use filterlab_filters::{Bloom, BloomShape, Build, Demand, Error, Plan, Seed};
use filterlab_records::Family;

pub fn contender() -> Contender {
    let about = "A Bloom filter that threads insert into at once, with no lock.";
    let mut profile = rival(
        "crate-fastbloom-atomic",
        Family::Bloom,
        ("fastbloom", "0.17.0"),
        about,
    );
    (profile.capabilities.insert, profile.capabilities.merge) = (true, true);
    Contender::new::<AtomicBloomFilter>(profile)
}

impl Subject for AtomicBloomFilter {
    type Shape = BloomShape;

    /// Its insert tells whether the key was there, and it has no batch call.
    const SHARED: Option<fn(&Self, bool, Keys) -> usize> = Some(|filter, _, keys| {
        keys.numbers()
            .iter()
            .filter(|&&hash| !filter.insert_hash(hash))
            .count()
    });

    fn plan(demand: Demand, _: f64) -> Result<Plan<BloomShape>, Error> {
        let mut plan = Bloom::plan(demand)?;
        plan.peak_bytes = 2 * plan.bytes;
        Ok(plan)
    }

    /// Filling the plain filter and copying its words is several times as fast as atomic inserts.
    fn build(plan: &Plan<BloomShape>, seed: Seed, keys: Keys) -> Result<Self, String> {
        let Fastbloom(plain) = Fastbloom::build(plan, seed, keys)?;
        let words = Self::from_vec(plain.iter().collect());
        Ok(words.seed(&0).hashes(plan.shape.hashes()))
    }

    fn bytes(&self) -> u64 {
        size_of_val(self.as_slice()) as u64
    }

    #[inline]
    fn contains(&self, key: Key) -> bool {
        self.contains_hash(key.hash.0)
    }

    #[inline]
    fn insert(&mut self, key: Key) -> bool {
        self.insert_hash(key.hash.0);
        true
    }

    fn recipe(plan: &Plan<BloomShape>) -> Option<String> {
        let (bits, hashes) = (plan.shape.bits(), plan.shape.hashes());
        Some(format!(
            "{HASH_RECIPE}\nlet mut plain = fastbloom::BloomFilter::with_num_bits({bits}).hashes({hashes});\n\
             for key in &keys {{ plain.insert_hash(hash(key)); }}\n\
             let filter = fastbloom::AtomicBloomFilter::from_vec(plain.iter().collect()).hashes({hashes});\nlet maybe = filter.contains_hash(hash(keys[0]));"
        ))
    }
}
