//! `fastbloom`, with the same m and k as our `bloom`.

use super::{HASH_RECIPE, rival};
use crate::{Contender, CountMatches, Key, Keys, Subject};
use fastbloom::BloomFilter;
use filterlab_filters::{Bloom, BloomShape, Build, Demand, Error, Plan, Seed};
use filterlab_records::Family;
use filterlab_workload::KeySource;

pub fn contender() -> Contender {
    let mut profile = rival(
        "crate-fastbloom",
        Family::Bloom,
        ("fastbloom", "0.17.0"),
        "The most used Bloom filter crate.",
    );
    (profile.capabilities.insert, profile.capabilities.merge) = (true, true);
    Contender::new::<Fastbloom>(profile)
}

pub(super) struct Fastbloom(pub BloomFilter);

fn empty(shape: BloomShape) -> BloomFilter {
    BloomFilter::with_num_bits(shape.bits() as usize)
        .seed(&0)
        .hashes(shape.hashes())
}

impl Subject for Fastbloom {
    type Shape = BloomShape;

    fn plan(demand: Demand, _: f64) -> Result<Plan<BloomShape>, Error> {
        Bloom::plan(demand)
    }

    fn build(plan: &Plan<BloomShape>, _: Seed, keys: Keys) -> Result<Self, String> {
        let mut filter = Self(empty(plan.shape));
        filter.insert_batch(keys);
        Ok(filter)
    }

    fn bytes(&self) -> u64 {
        size_of_val(self.0.as_slice()) as u64
    }

    #[inline]
    fn contains(&self, key: Key) -> bool {
        self.0.contains_hash(key.hash.0)
    }

    #[inline]
    fn insert(&mut self, key: Key) -> bool {
        self.0.insert_hash(key.hash.0);
        true
    }

    fn recipe(plan: &Plan<BloomShape>) -> Option<String> {
        let (bits, hashes) = (plan.shape.bits(), plan.shape.hashes());
        Some(format!(
            "{HASH_RECIPE}\nlet mut filter = fastbloom::BloomFilter::with_num_bits({bits}).hashes({hashes});\n\
             for key in &keys {{ filter.insert_hash(hash(key)); }}\nlet maybe = filter.contains_hash(hash(keys[0]));"
        ))
    }

    fn as_in_readme(plan: &Plan<BloomShape>, source: &dyn KeySource) -> Option<CountMatches> {
        let mut filter = empty(plan.shape);
        let mut key = Vec::new();
        for number in 0..plan.demand.keys() {
            key.clear();
            source.member(number, &mut key);
            filter.insert(&key[..]);
        }
        Some(Box::new(move |probes| {
            probes
                .iter(true)
                .filter(|key| filter.contains(key.bytes))
                .count()
        }))
    }
}
