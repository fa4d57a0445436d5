//! One contender at one key count and target.

use crate::{Operation, Profile, Proportion, SMALLEST, Timing, bits_per_key};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// One contender at one key count, target and thread count.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Who it is.
    #[serde(flatten)]
    pub profile: Profile,
    /// Its trade of space for speed.
    #[serde(default = "smallest")]
    pub tuning: String,
    /// Distinct keys.
    pub keys: u64,
    /// The rate asked for.
    pub target_fpr: f64,
    /// Threads that worked at once. With more than one, times are wall time over all their keys.
    pub threads: u64,
    /// Whether it ran.
    pub status: Status,
    /// Why it did not, or why it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The figures, if it was built. A failed row can have them too.
    #[serde(flatten)]
    pub measured: Option<Measured>,
}

pub(crate) fn smallest() -> String {
    SMALLEST.into()
}

/// Whether a contender ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It ran and passed every check.
    Ok,
    /// No size of it meets the target.
    Unreachable,
    /// It is over the memory budget, or cannot do what the scenario does.
    Skipped,
    /// It lost or refused a key, or broke another check.
    Failed,
}

/// The figures of a contender that was built.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    /// Its parameters in words, such as `7 hashes, 959,296 bits`.
    pub parameters: String,
    /// Heap bytes held, by its own account.
    pub bytes: u64,
    /// Heap bytes held, by the counting allocator, if one was installed.
    pub allocated_bytes: Option<u64>,
    /// The most that it held while building, beyond the input hashes.
    pub peak_build_bytes: u64,
    /// Threads that its build used.
    pub build_threads: u64,
    /// The false-positive rate by its model.
    pub expected_fpr: f64,
    /// Absent keys looked up.
    pub probes: u64,
    /// How many of them matched.
    pub false_positives: u64,
    /// Members that it did not find.
    pub false_negatives: u64,
    /// Whether it passed the test of deletes.
    pub deletes: bool,
    /// That test's counts, if it can remove keys.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delete_check: Option<DeleteCheck>,
    /// The time of each operation that it has.
    pub ns: BTreeMap<Operation, Timing>,
    /// In a run for a scenario, the most that its plan says each filter takes.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub planned_bytes: Option<u64>,
    /// The keys that it was really measured with, if its times are scaled up from fewer.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub extrapolated_from: Option<u64>,
    /// Rust lines that make it as it was timed.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub recipe: Option<String>,
    /// What its models say of filling it, if it takes inserts.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub outlook: Option<Outlook>,
}

/// A filter's course by its models, as keys are checked and then inserted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outlook {
    /// The new keys that will be taken for seen ones.
    pub wrongly_skipped: f64,
    /// The keys in the overfull filter below, as a multiple of its capacity.
    pub overfull: u64,
    /// Its rate then.
    pub overfull_fpr: f64,
    /// Its size then.
    pub overfull_bytes: u64,
}

/// Half the keys removed, then put back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeleteCheck {
    /// Keys removed.
    pub removed: u64,
    /// Removed keys that still matched: false positives now.
    pub still_matching: u64,
    /// Keys that were not found although held, before or after the refill.
    pub lost: u64,
    /// Whether it took every removed key back.
    pub refilled: bool,
}

impl Measured {
    /// The size of one filter that every table and ranking uses: the planned one if it has that.
    pub fn size(&self) -> u64 {
        self.planned_bytes.unwrap_or(self.bytes)
    }

    /// The measured false-positive rate.
    pub fn fpr(&self) -> Proportion {
        Proportion::new(self.false_positives, self.probes)
    }
}

impl Row {
    /// The contender's name, with its tuning unless that is the usual one: `fuse (aligned)`.
    pub fn label(&self) -> String {
        label(&self.profile, &self.tuning)
    }

    /// The time of an operation, if the row passed every check and has it.
    pub fn time(&self, operation: Operation) -> Option<&Timing> {
        self.ok()?.ns.get(&operation)
    }

    /// The figures, if the row passed every check.
    pub fn ok(&self) -> Option<&Measured> {
        self.measured.as_ref().filter(|_| self.status == Status::Ok)
    }

    /// Space in bits per key, if it was built.
    pub fn bits_per_key(&self) -> Option<f64> {
        Some(bits_per_key(self.measured.as_ref()?.size(), self.keys))
    }

    /// What makes this row impossible, if anything.
    pub(crate) fn flaw(&self) -> Option<&'static str> {
        if !(self.target_fpr > 0.0 && self.target_fpr < 1.0) {
            return Some("has a target_fpr that is not between 0 and 1");
        }
        let Some(measured) = &self.measured else {
            return (self.status == Status::Ok).then_some("lacks a figure or has a mistyped one");
        };
        if !(0.0..=1.0).contains(&measured.expected_fpr) {
            Some("has an expected_fpr that is not between 0 and 1")
        } else if measured.false_positives > measured.probes {
            Some("has more false positives than probes")
        } else if !measured.ns.values().all(Timing::is_possible) {
            Some("has a time that is negative or outside its own spread")
        } else {
            None
        }
    }
}

pub(crate) fn label(profile: &Profile, tuning: &str) -> String {
    match tuning {
        SMALLEST => profile.name.clone(),
        _ => format!("{} ({tuning})", profile.name),
    }
}
