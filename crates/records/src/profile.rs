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
    /// Quotient filters.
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
