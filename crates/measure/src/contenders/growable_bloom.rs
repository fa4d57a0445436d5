//! `growable-bloom-filter`. It has no call that takes a hash, so it is given the hash as its key.

use super::{HASH_RECIPE, rival};
use crate::{Contender, Key, Keys, Subject};
use filterlab_filters::{Demand, Error, Plan, Seed, Shape};
use filterlab_records::Family;
use growable_bloom_filter::GrowableBloom;
use std::f64::consts::LN_2;
use std::fmt;

/// Each stage has twice the capacity of the last, at this much of its rate.
const TIGHTENING: f64 = 0.851_562_5;
/// The rate must hold over this many stages: a million times the first one's keys.
const STAGES: usize = 20;

pub fn contender() -> Contender {
    let about = "Bloom filters of doubling size, for a set whose size is unknown.";
    let mut profile = rival(
        "crate-growable-bloom",
        Family::Bloom,
        ("growable-bloom-filter", "2.1.1"),
        about,
    );
    (profile.capabilities.insert, profile.capabilities.grow) = (true, true);
    Contender::new::<Growable>(profile)
}

/// The crate gives the rate that it is asked for to its first stage alone, and the later ones add
/// nearly six times as much. So it is asked for a lower one.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Stages {
    capacity: u64,
    first_fpr: f64,
}

impl Stages {
    /// For each stage in use: its slices, the bits of each, and its keys.
    fn with(self, keys: u64) -> impl Iterator<Item = (f64, f64, f64)> {
        (0..48).map_while(move |stage| {
            let capacity = self.capacity as f64 * f64::from(stage).exp2();
            let left = keys.max(1) as f64 - (capacity - self.capacity as f64);
            let slices = (self.first_fpr * TIGHTENING.powi(stage))
                .recip()
                .log2()
                .ceil();
            (left > 0.0).then(|| (slices, (capacity / LN_2).ceil(), left.min(capacity)))
        })
    }
}

impl Shape for Stages {
    fn bytes(&self, keys: u64) -> u64 {
        self.with(keys)
            .map(|(slices, bits, _)| (slices * bits / 8.0).ceil() as u64)
            .sum()
    }

    /// Its double hashing confuses any two keys that agree in both hashes within a slice.
    fn table_fpr(&self, keys: u64) -> f64 {
        let of_stage = |(slices, bits, keys): (f64, f64, f64)| {
            (-(-keys / bits).exp_m1()).powf(slices) + keys / (bits * bits)
        };
        self.with(keys).map(of_stage).sum()
    }
}

impl fmt::Display for Stages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stages that double from {} keys", self.capacity)
    }
}

struct Growable(GrowableBloom, Stages);

impl Subject for Growable {
    type Shape = Stages;

    fn plan(demand: Demand, _: f64) -> Result<Plan<Stages>, Error> {
        let capacity = demand.keys().max(1);
        let holds = |shape: &Stages| {
            shape.table_fpr(capacity.saturating_mul(1 << STAGES)) <= demand.target()
        };
        let mut shapes = ((-4.0 * demand.target().log2()) as u32..256).map(|quarters| Stages {
            capacity,
            first_fpr: (-f64::from(quarters) / 4.0).exp2(),
        });
        Plan::new(demand, shapes.find(holds).ok_or(demand.unreachable())?)
    }

    fn build(plan: &Plan<Stages>, _: Seed, keys: Keys) -> Result<Self, String> {
        let mut filter = Self(
            GrowableBloom::new(plan.shape.first_fpr, plan.shape.capacity as usize),
            plan.shape,
        );
        filter.insert_batch(keys);
        Ok(filter)
    }

    fn bytes(&self) -> u64 {
        if self.0.is_empty() {
            0
        } else {
            self.1.bytes(self.0.len() as u64)
        }
    }

    #[inline]
    fn contains(&self, key: Key) -> bool {
        self.0.contains(key.hash.0)
    }

    #[inline]
    fn insert(&mut self, key: Key) -> bool {
        self.0.insert(key.hash.0);
        true
    }

    fn recipe(plan: &Plan<Stages>) -> Option<String> {
        let Stages {
            capacity,
            first_fpr,
        } = plan.shape;
        Some(format!(
            "{HASH_RECIPE}\nlet mut filter = growable_bloom_filter::GrowableBloom::new({first_fpr:?}, {capacity});\n\
             for key in &keys {{ filter.insert(hash(key)); }}\nlet maybe = filter.contains(hash(keys[0]));"
        ))
    }
}
