//! `pleat`'s homogeneous ribbon filter.

use super::HASH_RECIPE;
use crate::{Contender, Key, Keys, Subject, crate_profile};
use filterlab_filters::{Demand, Error, Plan, Seed, Shape};
use filterlab_records::Family;
use pleat::filter::Ribbon;
use std::fmt;

pub fn contender() -> Contender {
    let mut profile = crate_profile("crate-pleat", Family::Ribbon, "pleat", "0.1.0");
    profile.capabilities.batch = true;
    Contender::new::<Pleat>(profile)
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Columns {
    width: u64,
    slots: u64,
}

impl Columns {
    fn new(width: u64, keys: u64) -> Self {
        let overhead = 1.0 + (4.0 + width as f64 * 0.25) / 64.0;
        Self {
            width,
            slots: ((overhead * keys as f64) as u64)
                .next_multiple_of(64)
                .max(128),
        }
    }
}

impl Shape for Columns {
    fn bytes(&self, _: u64) -> u64 {
        self.slots * self.width / 8
    }

    /// The crate states 2^-r. Crowded stretches of the table add to that: the second term is fitted
    /// to the mean of 200 tables of 200,000 keys at widths from 2 to 18. One table can be far from it.
    fn table_fpr(&self, _: u64) -> f64 {
        let stated = 0.5_f64.powi(self.width as i32);
        stated + 0.003 * stated.sqrt()
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-bit results, {} slots", self.width, self.slots)
    }
}

/// Its width is a compile-time constant, and a run's is not.
trait AnyWidth: Send + Sync {
    fn bytes(&self) -> usize;
    fn contains(&self, hash: u64) -> bool;
    fn contains_batch(&self, hashes: &[u64], answers: &mut [bool]);
}

impl<const R: usize> AnyWidth for Ribbon<R> {
    fn bytes(&self) -> usize {
        self.size_bytes()
    }

    fn contains(&self, hash: u64) -> bool {
        self.contains(hash)
    }

    fn contains_batch(&self, hashes: &[u64], answers: &mut [bool]) {
        self.contains_batch(hashes, answers);
    }
}

/// Its parallel build is slower than this one on two cores.
fn build<const R: usize>(hashes: &[u64]) -> Box<dyn AnyWidth> {
    Box::new(Ribbon::<R>::from_keys_pleated(hashes))
}

type Builder = fn(&[u64]) -> Box<dyn AnyWidth>;

macro_rules! builders {
    ($($width:literal)*) => { &[$(build::<$width>),*] };
}
const BUILDERS: &[Builder] = builders!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32);

struct Pleat(Box<dyn AnyWidth>);

impl Subject for Pleat {
    type Shape = Columns;

    fn plan(demand: Demand, _: f64) -> Result<Plan<Columns>, Error> {
        let keys = demand.keys();
        let mut shapes = (1..=BUILDERS.len() as u64).map(|width| Columns::new(width, keys));
        let shape = shapes
            .find(|shape| shape.meets(demand))
            .ok_or(demand.unreachable())?;
        Ok(Plan::new(demand, shape)?.built_with(8 * (shape.slots + keys) + 4096, 1))
    }

    fn build(plan: &Plan<Columns>, _: Seed, keys: Keys) -> Result<Self, String> {
        Ok(Self(BUILDERS[plan.shape.width as usize - 1](
            keys.numbers(),
        )))
    }

    fn bytes(&self) -> u64 {
        self.0.bytes() as u64
    }

    #[inline]
    fn contains(&self, key: Key) -> bool {
        self.0.contains(key.hash.0)
    }

    fn contains_batch(&self, keys: Keys, answers: &mut [bool]) {
        self.0.contains_batch(keys.numbers(), answers);
    }

    fn recipe(plan: &Plan<Columns>) -> Option<String> {
        Some(format!(
            "{HASH_RECIPE}\nlet hashes: Vec<u64> = keys.iter().map(|key| hash(key)).collect();\n\
             let filter = pleat::filter::Ribbon::<{}>::from_keys_pleated(&hashes);\n\
             let maybe = filter.contains(hash(keys[0]));",
            plan.shape.width
        ))
    }
}
