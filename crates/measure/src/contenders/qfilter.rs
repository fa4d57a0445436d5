//! `qfilter`, a quotient filter.

use super::{HASH_RECIPE, sorted_distinct};
use crate::{Contender, Key, Keys, Subject, crate_profile};
use filterlab_filters::{Demand, Error, Plan, Seed, Shape};
use filterlab_records::{Capabilities, Family};
use std::fmt;

pub fn contender() -> Contender {
    let mut profile = crate_profile("crate-qfilter", Family::Quotient, "qfilter", "0.3.1");
    profile.capabilities = Capabilities {
        insert: true,
        remove: true,
        merge: true,
        ..Capabilities::default()
    };
    Contender::new::<Qfilter>(profile)
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Quotient {
    remainder_bits: u8,
    fingerprint_bits: u8,
    bytes: u64,
}

impl Quotient {
    /// The rate to ask the crate for, to get these remainders. It assumes a full table, so asking
    /// for the target itself would often cost it a bit a key.
    fn nominal_fpr(remainder_bits: u8) -> f64 {
        0.5_f64.powi(remainder_bits.into())
    }
}

impl Shape for Quotient {
    fn bytes(&self, _: u64) -> u64 {
        self.bytes
    }

    fn table_fpr(&self, keys: u64) -> f64 {
        -(-(keys as f64) * 0.5_f64.powi(self.fingerprint_bits.into())).exp_m1()
    }
}

impl fmt::Display for Quotient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let slots = 1_u64 << (self.fingerprint_bits - self.remainder_bits);
        write!(f, "{}-bit remainders, {slots} slots", self.remainder_bits)
    }
}

struct Qfilter(qfilter::Filter);

impl Subject for Qfilter {
    type Shape = Quotient;

    fn plan(demand: Demand, _: f64) -> Result<Plan<Quotient>, Error> {
        let mut shapes = (1..64).map_while(|remainder_bits| {
            let specs =
                qfilter::filter_specs(demand.keys(), Quotient::nominal_fpr(remainder_bits)).ok()?;
            Some(Quotient {
                remainder_bits,
                fingerprint_bits: specs.fingerprint_bits,
                bytes: specs.memory_bytes_max as u64,
            })
        });
        let shape = shapes
            .find(|shape| shape.meets(demand))
            .ok_or(demand.unreachable())?;
        Ok(Plan::new(demand, shape)?.built_with(8 * demand.keys(), 1))
    }

    /// Its builder for sorted fingerprints is several times faster than inserts, sort included.
    fn build(plan: &Plan<Quotient>, _: Seed, keys: Keys) -> Result<Self, String> {
        let empty = qfilter::Filter::new(
            plan.demand.keys(),
            Quotient::nominal_fpr(plan.shape.remainder_bits),
        );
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
        let (keys, rate) = (
            plan.demand.keys(),
            Quotient::nominal_fpr(plan.shape.remainder_bits),
        );
        Some(format!(
            "{HASH_RECIPE}\nlet mut filter = qfilter::Filter::new({keys}, {rate:?})?;\n\
             for key in &keys {{ filter.insert_fingerprint(true, hash(key))?; }}\n\
             let maybe = filter.contains_fingerprint(hash(keys[0]));"
        ))
    }
}
