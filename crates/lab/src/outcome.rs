//! What one filter measured, and whether theory agrees.

use crate::Setting;
use crate::theory::set_bits_deviation;
use filterlab_filters::Bloom;
use filterlab_records::{Proportion, TOLERATED_SIGMAS};

/// In a sparse table the bits set twice are a handful, with a longer tail than a normal curve's.
const SLACK_BITS: f64 = 3.0;

/// The measurements of one filled filter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// Its m, k and the distinct keys in it.
    pub setting: Setting,
    /// The bits set, by a full scan.
    pub set_bits: u64,
    /// The absent keys that it accepted, of those tried.
    pub false_positives: Proportion,
}

impl Outcome {
    pub(crate) fn of(filter: &Bloom, keys: u64, false_positives: Proportion) -> Self {
        Self {
            setting: Setting::of(filter.shape(), keys),
            set_bits: filter.bits().count_ones() as u64,
            false_positives,
        }
    }

    /// The share of bits that are set.
    pub fn fill(self) -> f64 {
        self.set_bits as f64 / self.setting.bits() as f64
    }

    /// The rate that theory expects of a table with this setting.
    pub fn expected_fpr(self) -> f64 {
        self.setting.fpr()
    }

    /// The rate of this very table: its measured fill to the power k.
    pub fn table_fpr(self) -> f64 {
        self.fill().powi(self.setting.hashes() as i32)
    }

    /// Whether chance explains both the fill and the count of false positives.
    ///
    /// Tables differ as well as samples do, so the fill is held against theory and the count
    /// against the fill.
    pub fn agrees(self) -> bool {
        self.worst_sigmas() <= TOLERATED_SIGMAS
    }

    /// How many standard deviations the count of false positives lies from [`Self::table_fpr`].
    pub(crate) fn rate_sigmas(self) -> f64 {
        self.false_positives.sigmas_from(self.table_fpr()).abs()
    }

    /// How many standard deviations the fill lies from theory.
    pub(crate) fn fill_sigmas(self) -> f64 {
        let expected = self.setting.fill() * self.setting.bits() as f64;
        let deviation = set_bits_deviation(self.setting) + SLACK_BITS / TOLERATED_SIGMAS;
        (self.set_bits as f64 - expected).abs() / deviation
    }

    pub(crate) fn worst_sigmas(self) -> f64 {
        self.rate_sigmas().max(self.fill_sigmas())
    }
}
