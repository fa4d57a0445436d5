//! The list of contenders.

use crate::contenders::ours::{Fixed, Inserts, Removes, ours};
use crate::contenders::shared::shared;
use crate::contenders::{
    cuckoofilter, fastbloom, fastbloom_atomic, growable_bloom, hash_set, pleat, qfilter, sbbf, xorf,
};
use crate::{Contender, overfill};
use filterlab_filters::prelude::*;
use filterlab_records::Family;
use std::sync::Arc;

/// The contenders of a run, in the order of its report.
#[derive(Clone, Debug)]
pub struct Roster(Vec<Contender>);

/// A name that no contender has.
#[derive(Clone, Debug, thiserror::Error)]
#[error("no contender is called {name:?}; choose from {known}")]
pub struct UnknownContender {
    name: String,
    known: String,
}

impl Roster {
    /// Every contender that comes with filterlab.
    pub fn standard() -> Self {
        Self(vec![
            ours::<Bloom, Inserts>(
                Family::Bloom,
                "The classic: each key sets a few bits anywhere in the table.",
            ),
            ours::<CountingBloom, Removes>(
                Family::CountingBloom,
                "A Bloom filter of 4-bit counters, so that keys can be deleted.",
            ),
            ours::<SplitBlock, Inserts>(
                Family::SplitBlock,
                "A Bloom filter that keeps each key's bits in one 256-bit block, as Parquet does.",
            ),
            ours::<WideBlock, Inserts>(
                Family::SplitBlock,
                "A Bloom filter that keeps each key's bits in one 512-bit cache line.",
            ),
            ours::<ScalableBloom, Inserts>(
                Family::Bloom,
                "Bloom filters of doubling size, for a set whose size is unknown.",
            ),
            ours::<Cuckoo, Removes>(
                Family::Cuckoo,
                "The classic cuckoo filter: a key's fingerprint lies in one of two buckets.",
            ),
            ours::<WindowedCuckoo, Removes>(
                Family::Cuckoo,
                "A cuckoo filter with overlapping buckets, which is smaller than a Bloom filter.",
            ),
            ours::<Breadcrumb, Removes>(
                Family::Quotient,
                "Short fingerprints in order within a cache line, for a set with steady deletes.",
            ),
            ours::<Xor, Fixed>(
                Family::Xor,
                "For a fixed set: three slots combine to a key's fingerprint.",
            ),
            ours::<Fuse, Fixed>(
                Family::Fuse,
                "An xor filter whose three slots lie close together, which saves space.",
            ),
            ours::<Ribbon, Fixed>(
                Family::Ribbon,
                "For a fixed set: one linear equation for each key, in close to the least possible space.",
            ),
            shared::<Bloom>(Family::Bloom),
            shared::<SplitBlock>(Family::SplitBlock),
            fastbloom::contender(),
            fastbloom_atomic::contender(),
            growable_bloom::contender(),
            sbbf::contender(),
            cuckoofilter::contender(),
            qfilter::fixed(),
            qfilter::growing(),
            xorf::xor(),
            xorf::fuse(),
            pleat::homogeneous(),
            pleat::standard(),
            hash_set::contender(),
        ])
    }

    /// The roster with one more contender, in place of any of the same name.
    pub fn with(mut self, contender: Contender) -> Self {
        self.0.retain(|other| other.name() != contender.name());
        self.0.push(contender);
        self
    }

    /// The contender of this name, with or without its `crate-`.
    pub fn find(&self, name: &str) -> Result<&Contender, UnknownContender> {
        let named = |name: &str| self.0.iter().find(|contender| contender.name() == name);
        let name = name.trim();
        named(name)
            .or_else(|| named(&format!("crate-{name}")))
            .ok_or_else(|| UnknownContender {
                name: name.into(),
                known: Vec::from_iter(self.0.iter().map(Contender::name)).join(", "),
            })
    }

    /// Only the contenders with these names, or all if there are no names.
    pub fn only(&self, names: &[impl AsRef<str>]) -> Result<Self, UnknownContender> {
        let found = names
            .iter()
            .map(|name| self.find(name.as_ref()).map(Contender::name));
        let names = found.collect::<Result<Vec<&str>, _>>()?;
        let wanted = |contender: &&Contender| names.is_empty() || names.contains(&contender.name());
        Ok(Self(self.0.iter().filter(wanted).cloned().collect()))
    }

    /// The same without the contenders that are made for sharing between threads.
    pub fn unshared(mut self) -> Self {
        self.0.retain(|contender| !contender.profile().shared);
        self
    }

    /// The same, with each profile saying what its contender does when it is overfilled.
    pub fn overfilled(mut self) -> Self {
        let keys = overfill::keys();
        for contender in &mut self.0 {
            let outcome = overfill::run(contender, keys.keys());
            Arc::make_mut(&mut contender.profile).overfill = outcome;
        }
        self
    }

    /// The contenders in order.
    pub fn contenders(&self) -> &[Contender] {
        &self.0
    }
}
