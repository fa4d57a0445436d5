//! The one line that says how a key file was read.

use super::text::quote;
use crate::KeyList;
use filterlab_filters::KeyForm;
use filterlab_records::Count;
use std::fmt;

/// Why a line is counted apart, in the order of [`REASONS`].
#[derive(Clone, Copy)]
pub enum Reason {
    Empty,
    Malformed,
    Partial,
    Exception,
    Subdomains,
}

const REASONS: [(&str, &str); 5] = [
    ("row", "with an empty cell"),
    ("row", "malformed"),
    ("rule", "naming no whole domain"),
    ("rule", "making an exception"),
    ("rule", "covering subdomains"),
];

/// How a key file was read. Shown as one line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// The file's name, format, compression, encoding and key column, in words.
    pub(super) source: String,
    /// The form that the keys were put in.
    pub form: KeyForm,
    /// How many keys were read, repeats included.
    pub keys: u64,
    /// How many lines gave no key.
    pub skipped_lines: u64,
    /// For each reason, how many lines had it, and the number of the first.
    pub(super) counted: [(u64, u64); REASONS.len()],
    pub(super) hostless: u64,
    /// The names that a blocklist exempts.
    pub exceptions: KeyList,
    pub(super) first_key: Option<Vec<u8>>,
}

impl Summary {
    pub(super) fn count(&mut self, reason: Reason, line: u64) {
        let (count, first) = &mut self.counted[reason as usize];
        (*count, *first) = (*count + 1, if *count == 0 { line } else { *first });
    }

    /// Whether any rule covers the subdomains of its names.
    pub fn covers_subdomains(&self) -> bool {
        self.counted[Reason::Subdomains as usize].0 > 0
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (keys, lines) = (counted(self.keys, "key"), self.skipped_lines);
        write!(
            f,
            "{}, {keys}, {} skipped",
            self.source,
            counted(lines, "line")
        )?;
        let hostless = (self.hostless, ("key", "with no host kept whole"));
        let reasons = self
            .counted
            .map(|(count, _)| count)
            .into_iter()
            .zip(REASONS);
        for (count, (noun, detail)) in reasons.chain([hostless]).filter(|(count, _)| *count > 0) {
            write!(f, ", {} {detail}", counted(count, noun))?;
        }
        match &self.first_key {
            Some(key) => write!(f, ", first key {}", quote(key)),
            None => Ok(()),
        }
    }
}

pub fn counted(count: u64, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", Count(count))
}
