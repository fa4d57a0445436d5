//! Why an experiment cannot be run.

use crate::Setting;
use crate::setting::keys_in_words;
use crate::theory::{best_setting, size_in_words};
use filterlab_records::{Count, Rate};

/// Why an experiment cannot be run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// A value is zero or too large.
    #[error("{place} takes 1 to {} {what}, not {}{remedy}", Count(*.most), Count(*.value))]
    OutOfRange {
        /// Whose limit it is.
        place: &'static str,
        /// What was counted.
        what: &'static str,
        /// The value asked for.
        value: u64,
        /// The largest allowed.
        most: u64,
        /// Where to turn for more, if anywhere.
        remedy: &'static str,
    },
    /// The filter would say yes to nearly everything.
    #[error(
        "{} in {} bits with k = {} would answer yes to nearly everything ({} of absent \
         keys). That is {} bits per key, and 10 to 16 are usual: {}",
        keys_in_words(.0.keys()), Count(.0.bits()), .0.hashes(), Rate(.0.fpr()),
        filterlab_records::number(.0.bits_per_key()), relief(*.0)
    )]
    Saturated(Setting),
    /// The values that were given rule out the target.
    #[error(
        "a false-positive rate of {} is out of reach: {closest} gives {}; leave out the size to \
         solve for it, or raise the rate",
        Rate(*.target), Rate(.closest.fpr())
    )]
    OutOfReach {
        /// The rate asked for.
        target: f64,
        /// The setting that comes closest.
        closest: Setting,
    },
    /// No preset has this name.
    #[error("no preset is called {0:?}; choose from {names}", names = crate::Preset::names())]
    UnknownPreset(String),
    /// A value cannot be read.
    #[error("{name}: {text:?} is not {wanted}; write it like {example}")]
    Unreadable {
        /// Its field.
        name: &'static str,
        /// What was typed.
        text: String,
        /// What the field takes.
        wanted: String,
        /// A value that works.
        example: &'static str,
    },
    /// Something typed into the page cannot be used.
    #[error("{0}")]
    Unusable(String),
    /// The filter library refused.
    #[error(transparent)]
    Filter(#[from] filterlab_filters::Error),
}

fn relief(setting: Setting) -> String {
    let best = best_setting(setting.bits(), setting.keys());
    if setting.bits_per_key() >= 2.0 {
        let (hashes, rate) = (best.hashes(), Rate(best.fpr()));
        return format!("use more memory, or k = {hashes}, which gives {rate}");
    }
    let size = size_in_words(10 * setting.keys());
    format!("give them {size} or more, or use fewer keys")
}
