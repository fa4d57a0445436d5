//! A filter's m, k and n, and how large they may be.

use crate::theory::{MOST_HASHES, size_in_words};
use crate::{Error, Protocol};
use filterlab_filters::{BloomShape, Shape};
use filterlab_records::Count;
use std::fmt;

/// Above this rate a filter is refused as saturated.
const SATURATED: f64 = 0.9;
const MIB: u64 = 8 << 20;

/// n keys in m bits with k hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting {
    shape: BloomShape,
    keys: u64,
}

impl Setting {
    /// The nearest setting that a filter can have.
    pub(crate) fn nearest(bits: u64, hashes: u32, keys: u64) -> Self {
        let shape = BloomShape::new(bits.clamp(1, 1 << 60), hashes.clamp(1, MOST_HASHES));
        Self {
            shape: shape.expect("both were clamped"),
            keys: keys.max(1),
        }
    }

    pub(crate) fn of(shape: BloomShape, keys: u64) -> Self {
        Self { shape, keys }
    }

    pub(crate) fn with_bits(self, bits: u64) -> Self {
        Self::nearest(bits, self.hashes(), self.keys)
    }

    pub(crate) fn with_hashes(self, hashes: u32) -> Self {
        Self::nearest(self.bits(), hashes, self.keys)
    }

    pub(crate) fn with_keys(self, keys: u64) -> Self {
        Self::nearest(self.bits(), self.hashes(), keys)
    }

    pub(crate) fn shape(self) -> BloomShape {
        self.shape
    }

    /// The table size, m.
    pub fn bits(self) -> u64 {
        self.shape.bits()
    }

    /// The positions per key, k.
    pub fn hashes(self) -> u32 {
        self.shape.hashes()
    }

    /// The key count, n.
    pub fn keys(self) -> u64 {
        self.keys
    }

    /// m / n.
    pub fn bits_per_key(self) -> f64 {
        self.bits() as f64 / self.keys as f64
    }

    /// The share of bits that theory expects to be set.
    pub fn fill(self) -> f64 {
        self.shape.fill(self.keys)
    }

    /// The false-positive rate by the usual formula, fill^k.
    pub fn formula_fpr(self) -> f64 {
        self.shape.formula_fpr(self.keys)
    }

    /// The exact expected rate. It exceeds the formula on tiny tables, and where keys that share
    /// a hash are the main cause.
    pub fn fpr(self) -> f64 {
        self.shape.fpr(self.keys)
    }

    /// Whether most false positives are keys that share their 64-bit hash with a member.
    pub(crate) fn is_at_hash_floor(self) -> bool {
        self.fpr() > 2.0 * self.shape.table_fpr(self.keys)
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (keys, size) = (keys_in_words(self.keys), size_in_words(self.bits()));
        write!(f, "{keys} in {size} with k = {}", self.hashes())
    }
}

pub(crate) fn keys_in_words(keys: u64) -> String {
    format!("{} key{}", Count(keys), if keys == 1 { "" } else { "s" })
}

/// The largest experiment that one way of using the lab runs, which bounds its time and memory.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    place: &'static str,
    remedy: &'static str,
    pub(crate) bits: u64,
    pub(crate) keys: u64,
    pub(crate) probes: u64,
    pub(crate) usual_probes: u64,
    /// Probes for each point of a chart.
    pub(crate) chart_probes: u64,
}

impl Limits {
    /// For one experiment.
    pub const TERMINAL: Self = Self {
        place: "the lab",
        remedy: "; `filterlab size` plans larger filters without building them",
        bits: 1024 * MIB,
        keys: 100_000_000,
        probes: 100_000_000_000,
        usual_probes: Protocol::PROBES,
        chart_probes: 0,
    };

    /// For a page in a folder, which builds about forty filters.
    pub const FOLDER: Self = Self {
        place: "a page",
        remedy: "; `filterlab lab` without --out or --serve takes more",
        bits: 64 * MIB,
        keys: 10_000_000,
        chart_probes: 1_000_000,
        ..Self::TERMINAL
    };

    /// For one request to the interactive page.
    pub const INTERACTIVE: Self = Self {
        place: "the interactive page",
        bits: 8 * MIB,
        keys: 500_000,
        probes: 10_000_000,
        usual_probes: 200_000,
        chart_probes: 50_000,
        ..Self::FOLDER
    };

    /// The setting, unless it is too large or saturated.
    pub fn admit(self, bits: u64, hashes: u64, keys: u64) -> Result<Setting, Error> {
        let setting = Setting::nearest(self.bits(bits)?, self.hashes(hashes)?, self.keys(keys)?);
        if setting.fpr() > SATURATED {
            return Err(Error::Saturated(setting));
        }
        Ok(setting)
    }

    /// The probe count, unless it is zero or too large. Without one, the usual count.
    pub fn probes(self, probes: Option<u64>) -> Result<u64, Error> {
        let probes = probes.unwrap_or(self.usual_probes);
        let is_final = self.probes == Self::TERMINAL.probes;
        let remedy = if is_final { "" } else { self.remedy };
        Self { remedy, ..self }.within("probes", probes, self.probes)
    }

    pub(crate) fn bits(self, bits: u64) -> Result<u64, Error> {
        self.within("bits", bits, self.bits)
    }

    pub(crate) fn keys(self, keys: u64) -> Result<u64, Error> {
        self.within("keys", keys, self.keys)
    }

    pub(crate) fn hashes(self, hashes: u64) -> Result<u32, Error> {
        let limits = Self { remedy: "", ..self };
        Ok(limits.within("hashes", hashes, MOST_HASHES.into())? as u32)
    }

    fn within(self, what: &'static str, value: u64, most: u64) -> Result<u64, Error> {
        if (1..=most).contains(&value) {
            return Ok(value);
        }
        Err(Error::OutOfRange {
            place: self.place,
            what,
            value,
            most,
            remedy: if value == 0 { "" } else { self.remedy },
        })
    }
}
