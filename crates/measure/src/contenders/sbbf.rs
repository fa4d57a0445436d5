//! `sbbf-rs-safe`, with the same blocks as our `split-block`.

use super::{HASH_RECIPE, rival};
use crate::{Contender, Key, Keys, Subject};
use filterlab_filters::{Build, Demand, Error, Plan, Seed, SplitBlock, SplitBlockShape};
use filterlab_records::Family;

pub fn contender() -> Contender {
    let mut profile = rival(
        "crate-sbbf",
        Family::SplitBlock,
        ("sbbf-rs-safe", "0.3.2"),
        "Parquet's split-block Bloom filter.",
    );
    profile.capabilities.insert = true;
    Contender::new::<Sbbf>(profile)
}

struct Sbbf(sbbf_rs_safe::Filter);

impl Subject for Sbbf {
    type Shape = SplitBlockShape;

    fn plan(demand: Demand, _: f64) -> Result<Plan<SplitBlockShape>, Error> {
        SplitBlock::plan(demand)
    }

    fn build(plan: &Plan<SplitBlockShape>, _: Seed, keys: Keys) -> Result<Self, String> {
        // It takes whole bits per key; 8 bits for each byte gives it any size.
        let mut filter = Self(sbbf_rs_safe::Filter::new(8, plan.bytes as usize));
        filter.insert_batch(keys);
        Ok(filter)
    }

    fn bytes(&self) -> u64 {
        self.0.as_bytes().len() as u64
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

    fn recipe(plan: &Plan<SplitBlockShape>) -> Option<String> {
        Some(format!(
            "{HASH_RECIPE}\nlet mut filter = sbbf_rs_safe::Filter::new(8, {});\n\
             for key in &keys {{ filter.insert_hash(hash(key)); }}\nlet maybe = filter.contains_hash(hash(keys[0]));",
            plan.bytes
        ))
    }
}
