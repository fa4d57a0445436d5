//! What a contender is. Reports and advice go by these facts, never by its name.

use serde::{Deserialize, Serialize};

/// The facts about a contender that hold at every size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// Its name on the command line.
    #[serde(rename = "filter")]
    pub name: String,
    /// The structure that it implements.
    pub family: Family,
    /// Who wrote it.
    pub origin: Origin,
    /// The package that holds it, such as `xorf`.
    pub package: String,
    /// That package's version.
    pub version: String,
    /// Whether it is one of the textbook filters that a report opens with.
    pub classic: bool,
    /// What it can do beyond lookups.
    pub capabilities: Capabilities,
    /// What it is, in a line.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub about: String,
    /// Whether threads can insert into it at once, with no lock.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub shared: bool,
    /// What it did when it was given too many keys, if that was tried.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub overfill: Option<Overfill>,
}

impl Profile {
    /// Whether it can refuse an insert. Runs of format 1 did not try, so there the family tells.
    pub fn can_refuse(&self) -> bool {
        let has_slots = matches!(self.family, Family::Cuckoo | Family::Quotient);
        self.overfill
            .map_or(has_slots, |overfill| overfill.refuses_at.is_some())
    }

    /// How many of the keys that it had accepted it lost when it was overfilled.
    pub fn lost_keys(&self) -> u64 {
        self.overfill.map_or(0, |overfill| overfill.lost)
    }
}

/// What came of inserting far more keys than a filter was made for. Places in the fill are
/// multiples of its capacity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overfill {
    /// Keys that it accepted.
    pub accepted: u64,
    /// How many of those it no longer found at the end.
    pub lost: u64,
    /// Where it first refused a key.
    pub refuses_at: Option<f64>,
    /// The same, in distinct keys, when each is inserted three times.
    pub refuses_repeats_at: Option<f64>,
}

/// A kind of structure. A family keeps one colour in every chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Family {
    /// Bloom filters with k bits anywhere in the table.
    Bloom,
    /// Bloom filters of counters.
    CountingBloom,
    /// Bloom filters with a key's bits in one block.
    SplitBlock,
    /// Cuckoo filters.
    Cuckoo,
    /// Quotient filters, and others that keep remainders in order.
    Quotient,
    /// Xor filters.
    Xor,
    /// Binary fuse filters.
    Fuse,
    /// Ribbon filters.
    Ribbon,
    /// Sets of the keys themselves, with no false positives.
    Exact,
    /// Anything else.
    Other,
}

/// Who wrote a contender.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// It is in `filterlab-filters`.
    Filterlab,
    /// It is another crate.
    Crate,
}

/// What a contender can do beyond single lookups.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capabilities {
    /// Takes keys after it is built.
    pub insert: bool,
    /// Removes keys.
    pub remove: bool,
    /// Unites with another of the same shape.
    pub merge: bool,
    /// Stays within its target past its capacity.
    pub grow: bool,
    /// Has a batch lookup of its own. Without one, a batch is a loop of single lookups.
    pub batch: bool,
}
