//! `qfilter`, a quotient filter.

use super::{HASH_RECIPE, rival, sorted_distinct};
use crate::{Contender, Key, Keys, Subject};
use filterlab_filters::{Demand, Error, Plan, Seed, Shape};
use filterlab_records::{Capabilities, Family};
use std::fmt;

/// The growing filter can take this many times its capacity. Each doubling costs it a bit a key.
const GROWTH: u64 = 64;

pub fn fixed() -> Contender {
    contender::<1>(
        "crate-qfilter",
        "A quotient filter, which keeps fingerprints in order.",
    )
}

pub fn growing() -> Contender {
    contender::<GROWTH>(
        "crate-qfilter-growing",
        "A quotient filter that doubles when full, up to 64 times its capacity.",
    )
}

fn contender<const G: u64>(name: &str, about: &str) -> Contender {
    let mut profile = rival(name, Family::Quotient, ("qfilter", "0.3.1"), about);
    profile.capabilities = Capabilities {
        insert: true,
        remove: true,
        merge: true,
        grow: G > 1,
        batch: false,
    };
    Contender::new::<Qfilter<G>>(profile)
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Quotient {
    /// The rate to ask the crate for. It assumes a full table, so asking for the target itself
    /// would often cost it a bit a key.
    nominal_fpr: f64,
    capacity: u64,
    most_keys: u64,
    fingerprint_bits: u8,
}

impl Quotient {
    /// The bits of the quotient and of the remainder with so many keys.
    fn split(&self, keys: u64) -> (u8, u8) {
        let specs = qfilter::filter_specs(keys.clamp(self.capacity, self.most_keys), 0.5);
        let quotient = specs.map_or(0, |specs| specs.fingerprint_bits - 1);
        (quotient, self.fingerprint_bits - quotient)
    }
}

impl Shape for Quotient {
    /// Blocks of 64 slots, each with 17 bytes of their own, and 8 bytes of padding.
    fn bytes(&self, keys: u64) -> u64 {
        let (quotient, remainder) = self.split(keys);
        (1 << quotient) / 64 * (17 + 8 * u64::from(remainder)) + 8
    }

    fn table_fpr(&self, keys: u64) -> f64 {
        -(-(keys as f64) * 0.5_f64.powi(self.fingerprint_bits.into())).exp_m1()
    }
}

impl fmt::Display for Quotient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (quotient, remainder) = self.split(0);
        write!(f, "{remainder}-bit remainders, {} slots", 1_u64 << quotient)
    }
}

/// It grows to `G` times its capacity.
struct Qfilter<const G: u64>(qfilter::Filter);

impl<const G: u64> Subject for Qfilter<G> {
    type Shape = Quotient;

    fn plan(demand: Demand, _: f64) -> Result<Plan<Quotient>, Error> {
        let (capacity, most_keys) = (demand.keys(), G * demand.keys());
        let mut shapes = (1..64).map_while(|bits| {
            let nominal_fpr = 0.5_f64.powi(bits);
            let fingerprint_bits = qfilter::filter_specs(most_keys, nominal_fpr)
                .ok()?
                .fingerprint_bits;
            Some(Quotient {
                nominal_fpr,
                capacity,
                most_keys,
                fingerprint_bits,
            })
        });
        let shape = shapes.find(|shape| shape.fpr(most_keys.max(1)) <= demand.target());
        let shape = shape.ok_or(demand.unreachable())?;
        Ok(Plan::new(demand, shape)?.built_with(8 * demand.keys(), 1))
    }

    /// Its builder for sorted fingerprints is several times faster than inserts, sort included.
    fn build(plan: &Plan<Quotient>, _: Seed, keys: Keys) -> Result<Self, String> {
        let Quotient {
            capacity,
            most_keys,
            nominal_fpr,
            ..
        } = plan.shape;
        let empty = qfilter::Filter::new_resizeable(capacity, most_keys, nominal_fpr);
        let mut builder = qfilter::Builder::new(empty.map_err(|error| error.to_string())?);
        // The fingerprint is a hash's low bits. Keys that share it must both be kept.
        let bits = plan.shape.fingerprint_bits.into();
        for hash in sorted_distinct(keys.numbers().iter().map(|hash| hash.rotate_right(bits))) {
            builder
                .insert_fingerprint(true, hash.rotate_left(bits))
                .map_err(|error| error.to_string())?;
        }
        Ok(Self(builder.into_filter()))
    }

    fn bytes(&self) -> u64 {
        self.0.memory_usage() as u64
    }

    #[inline]
    fn contains(&self, key: Key) -> bool {
        self.0.contains_fingerprint(key.hash.0)
    }

    /// Without `true`, which keeps equal fingerprints apart, removals would lose keys.
    #[inline]
    fn insert(&mut self, key: Key) -> bool {
        self.0.insert_fingerprint(true, key.hash.0).is_ok()
    }

    #[inline]
    fn remove(&mut self, key: Key) -> bool {
        self.0.remove_fingerprint(key.hash.0)
    }

    fn recipe(plan: &Plan<Quotient>) -> Option<String> {
        let Quotient {
            capacity,
            most_keys,
            nominal_fpr,
            ..
        } = plan.shape;
        Some(format!(
            "{HASH_RECIPE}\nlet mut filter = qfilter::Filter::new_resizeable({capacity}, {most_keys}, {nominal_fpr:?})?;\n\
             for key in &keys {{ filter.insert_fingerprint(true, hash(key))?; }}\n\
             let maybe = filter.contains_fingerprint(hash(keys[0]));"
        ))
    }
}
