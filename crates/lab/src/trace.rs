//! One key's way through the filter.

use filterlab_filters::{Bloom, Filter};
use serde::Serialize;

/// A key's k bits and the filter's answer.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Trace {
    pub key: String,
    pub positions: Vec<u64>,
    /// The bit at each position, 0 or 1.
    pub bits: Vec<u8>,
    pub possibly_present: bool,
    /// The truth, which a filter does not know.
    pub inserted: bool,
    /// The positions that were 0 until the user inserted this key.
    #[serde(skip)]
    pub turned_on: Vec<u64>,
}

impl Trace {
    pub fn of(filter: &Bloom, key: &str, inserted: bool) -> Self {
        let positions: Vec<u64> = filter.shape().positions(filter.seed().hash(key)).collect();
        let bit = |&position: &u64| u8::from(filter.bits()[position as usize]);
        Self {
            key: key.to_owned(),
            bits: positions.iter().map(bit).collect(),
            positions,
            possibly_present: filter.contains(key),
            inserted,
            turned_on: Vec::new(),
        }
    }

    /// Each position, and whether its bit is set.
    pub fn steps(&self) -> impl Iterator<Item = (u64, bool)> {
        let is_set = self.bits.iter().map(|&bit| bit == 1);
        self.positions.iter().copied().zip(is_set)
    }

    pub fn verdict(&self) -> &'static str {
        if self.possibly_present {
            "possibly present"
        } else {
            "certainly absent"
        }
    }

    /// Why the verdict follows, and whether it is right.
    pub fn reason(&self) -> String {
        let zeros = self.steps().filter(|&(_, is_set)| !is_set).count();
        let verb = if zeros == 1 { "is" } else { "are" };
        match (zeros, self.inserted) {
            (0, true) => "Every one of its bits is 1, and it was indeed inserted.".into(),
            (0, false) => "Other keys set every one of its bits: a false positive.".into(),
            _ => format!("{zeros} of its bits {verb} 0, and inserting it would have set them all."),
        }
    }
}
