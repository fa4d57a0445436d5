//! Named settings, each with a lesson.

use crate::{Error, Setting};

/// A named setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preset {
    /// What `--preset` calls it.
    pub name: &'static str,
    /// What it shows.
    pub lesson: &'static str,
    bits: u64,
    hashes: u32,
    keys: u64,
}

const KIB: u64 = 8 << 10;

/// Every preset; the first is the default.
#[rustfmt::skip]
pub const PRESETS: [Preset; 7] = [
    preset("default", 120 * KIB, 7, 100_000, "Ten bits per key and the best k: half the bits are set"),
    preset("one-hash", 120 * KIB, 1, 100_000, "One bit to pass, so the rate is the fill"),
    preset("many-hashes", 120 * KIB, 20, 100_000, "More hashes fill the table and raise the rate"),
    preset("tight", 60 * KIB, 3, 100_000, "Half the memory, ten times the false positives"),
    preset("roomy", 1024 * KIB, 7, 100_000, "A rate too low for a small sample to see"),
    preset("overfull", KIB, 7, 2_000, "Four bits per key, and too many hashes for them"),
    preset("sparse", KIB, 5, 20, "So few keys that each one's bits stand out"),
];

const fn preset(
    name: &'static str,
    bits: u64,
    hashes: u32,
    keys: u64,
    lesson: &'static str,
) -> Preset {
    Preset {
        name,
        lesson,
        bits,
        hashes,
        keys,
    }
}

impl Preset {
    /// The preset of this name.
    pub fn named(name: &str) -> Result<Self, Error> {
        let found = PRESETS.into_iter().find(|preset| preset.name == name);
        found.ok_or_else(|| Error::UnknownPreset(name.to_owned()))
    }

    /// Its m, k and n.
    pub fn setting(self) -> Setting {
        Setting::nearest(self.bits, self.hashes, self.keys)
    }

    pub(crate) fn names() -> String {
        PRESETS.map(|preset| preset.name).join(", ")
    }
}

impl Default for Preset {
    fn default() -> Self {
        PRESETS[0]
    }
}
