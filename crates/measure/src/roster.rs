//! The list of contenders.

use crate::Contender;
use crate::contenders::ours::{Fixed, Inserts, Removes, ours};
use crate::contenders::{cuckoofilter, fastbloom, hash_set, pleat, qfilter, sbbf, xorf};
use filterlab_filters::prelude::*;
use filterlab_records::Family;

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
            ours::<Bloom, Inserts>(Family::Bloom),
            ours::<CountingBloom, Removes>(Family::CountingBloom),
            ours::<SplitBlock, Inserts>(Family::SplitBlock),
            ours::<ScalableBloom, Inserts>(Family::Bloom),
            ours::<Cuckoo, Removes>(Family::Cuckoo),
            ours::<WindowedCuckoo, Removes>(Family::Cuckoo),
            ours::<Xor, Fixed>(Family::Xor),
            ours::<Fuse, Fixed>(Family::Fuse),
            ours::<Ribbon, Fixed>(Family::Ribbon),
            fastbloom::contender(),
            sbbf::contender(),
            cuckoofilter::contender(),
            qfilter::contender(),
            xorf::xor(),
            xorf::fuse(),
            pleat::contender(),
            hash_set::contender(),
        ])
    }

    /// The roster with one more contender, in place of any of the same name.
    pub fn with(mut self, contender: Contender) -> Self {
        self.0.retain(|other| other.name() != contender.name());
        self.0.push(contender);
        self
    }

    /// Only the contenders with these names, or all if there are no names.
    pub fn only(&self, names: &[impl AsRef<str>]) -> Result<Self, UnknownContender> {
        let names: Vec<&str> = names.iter().map(|name| name.as_ref().trim()).collect();
        let known: Vec<&str> = self.0.iter().map(Contender::name).collect();
        if let Some(&name) = names.iter().find(|name| !known.contains(name)) {
            return Err(UnknownContender {
                name: name.into(),
                known: known.join(", "),
            });
        }
        let wanted = |contender: &&Contender| names.is_empty() || names.contains(&contender.name());
        Ok(Self(self.0.iter().filter(wanted).cloned().collect()))
    }

    /// The contenders in order.
    pub fn contenders(&self) -> &[Contender] {
        &self.0
    }
}
