//! Measures the neighbours of a setting: other k, other m and other n.

use crate::corpus::accepted;
use crate::theory::best_setting;
use crate::{Error, Outcome, Setting};
use filterlab_filters::{Bloom, Insert, KeyHash, Seed};
use filterlab_records::Proportion;
use rayon::prelude::*;

/// Every k up to here is measured.
pub const SWEPT_HASHES: u32 = 20;
/// The curves of the chart against n.
pub const CURVE_HASHES: [u32; 7] = [1, 2, 4, 7, 10, 14, 20];
/// Points on each of those curves.
const LOADS: u64 = 8;

/// Keys that many filters share.
pub struct Sample {
    pub seed: Seed,
    pub members: Vec<KeyHash>,
    pub probes: Vec<KeyHash>,
}

impl Sample {
    /// Builds and probes one filter.
    pub fn measure(&self, setting: Setting) -> Result<Outcome, Error> {
        Ok(self.grow(setting, &[setting.keys()])?[0])
    }

    /// A filter of this setting's shape with these keys in it.
    pub fn filter(&self, setting: Setting, keys: &[KeyHash]) -> Result<Bloom, Error> {
        let mut filter = Bloom::with_shape(setting.shape(), self.seed)?;
        insert(&mut filter, keys);
        Ok(filter)
    }

    /// Fills one filter, and probes it at each of the rising key counts.
    fn grow(&self, setting: Setting, stops: &[u64]) -> Result<Vec<Outcome>, Error> {
        let (mut filter, mut held) = (self.filter(setting, &[])?, 0);
        let measure = |&keys: &u64| {
            insert(&mut filter, &self.members[held..keys as usize]);
            held = keys as usize;
            let rate = Proportion::new(accepted(&filter, &self.probes), self.probes.len() as u64);
            Outcome::of(&filter, keys, rate)
        };
        Ok(stops.iter().map(measure).collect())
    }
}

fn insert(filter: &mut Bloom, keys: &[KeyHash]) {
    let inserted = filter.insert_hashes(keys);
    inserted.expect("a Bloom filter never refuses a key");
}

/// The measured points of the three charts.
#[derive(Clone)]
pub struct Sweeps {
    pub by_hashes: Vec<Outcome>,
    pub by_bits: Vec<Outcome>,
    /// A list for each of [`CURVE_HASHES`].
    pub by_keys: Vec<Vec<Outcome>>,
}

impl Sweeps {
    /// The most keys that any sweep around `setting` inserts.
    pub fn most_keys(setting: Setting) -> u64 {
        (2 * setting.keys()).max(LOADS)
    }

    /// From a quarter of the setting's bits to four times as many, in `steps` to each doubling.
    pub fn sizes(setting: Setting, steps: i32) -> Vec<Setting> {
        let factors = (-2 * steps..=2 * steps).map(|at| (f64::from(at) / f64::from(steps)).exp2());
        let scaled =
            |factor: f64| setting.with_bits((setting.bits() as f64 * factor).round() as u64);
        let mut sizes: Vec<Setting> = factors.map(scaled).collect();
        sizes.dedup();
        sizes
    }

    pub fn measure(setting: Setting, sample: &Sample) -> Result<Self, Error> {
        let measure_all = |settings: Vec<Setting>| {
            let outcomes = settings.into_par_iter().map(|at| sample.measure(at));
            outcomes.collect::<Result<Vec<_>, _>>()
        };
        let best = best_setting(setting.bits(), setting.keys());
        let mut hashes: Vec<u32> = (1..=SWEPT_HASHES).collect();
        hashes.extend([setting.hashes(), best.hashes()]);
        hashes.sort_unstable();
        hashes.dedup();
        let stops = (1..=LOADS).map(|stop| Self::most_keys(setting) * stop / LOADS);
        let stops: Vec<u64> = stops.collect();
        let grow = |&hashes: &u32| sample.grow(setting.with_hashes(hashes), &stops);
        Ok(Self {
            by_hashes: measure_all(hashes.iter().map(|&k| setting.with_hashes(k)).collect())?,
            by_bits: measure_all(Self::sizes(setting, 2))?,
            by_keys: CURVE_HASHES
                .par_iter()
                .map(grow)
                .collect::<Result<_, _>>()?,
        })
    }

    pub fn all(&self) -> impl Iterator<Item = Outcome> {
        let by_keys = self.by_keys.iter().flatten();
        let all = self.by_hashes.iter().chain(&self.by_bits).chain(by_keys);
        all.copied()
    }
}
