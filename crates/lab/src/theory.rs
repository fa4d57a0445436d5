//! What follows from the filter's model: the best k, the spread of the fill, sizes by target.

use crate::Setting;
use filterlab_filters::{Bloom, Build, Demand, Error, Shape};
use filterlab_records::{ByteSize, Count};
use std::f64::consts::LN_2;

/// The most hashes that a filter takes.
pub const MOST_HASHES: u32 = 64;

/// The rows of the look-up table.
pub const TARGETS: [f64; 9] = [0.1, 0.05, 0.01, 0.001, 1e-4, 1e-5, 1e-6, 1e-7, 1e-9];

/// These bits and keys with the k that gives the lowest rate.
pub fn best_setting(bits: u64, keys: u64) -> Setting {
    let rate = |setting: Setting| setting.shape().table_fpr(keys);
    // The exact optimum is at (m/n) ln 2 or, on a tiny table, somewhat below.
    let ideal = (bits as f64 / keys as f64 * LN_2).ceil() as u32;
    let mut best = Setting::nearest(bits, ideal, keys);
    loop {
        let fewer = best.with_hashes(best.hashes() - 1);
        if rate(fewer) >= rate(best) {
            return best;
        }
        best = fewer;
    }
}

/// The standard deviation, between tables, of the number of bits set. It is well below a
/// binomial's, because the number of throws is fixed.
pub fn set_bits_deviation(setting: Setting) -> f64 {
    let (bits, set) = (setting.bits() as f64, setting.fill());
    let throws = setting.keys() as f64 * f64::from(setting.hashes());
    let together = (throws * (-(bits - 1.0).powi(-2)).max(-1.0).ln_1p()).exp_m1();
    let covariance = (1.0 - set).powi(2) * together;
    let variance = bits * set * (1.0 - set) + bits * (bits - 1.0) * covariance;
    variance.max(0.0).sqrt()
}

/// The smallest filter that holds `keys` keys at the `target` rate.
pub fn smallest(keys: u64, target: f64) -> Result<Setting, Error> {
    let plan = Bloom::plan(Demand::new(keys, target)?)?;
    Ok(Setting::of(plan.shape, keys))
}

/// Round targets, each with its smallest filter.
pub fn sizes_by_target(keys: u64) -> Result<Vec<(f64, Setting)>, Error> {
    let row = |&target: &f64| Ok((target, smallest(keys, target)?));
    TARGETS.iter().map(row).collect()
}

/// `120 KiB`, or `100 bits` for a table too small to round to bytes.
pub fn size_in_words(bits: u64) -> String {
    match bits {
        1 => "1 bit".to_owned(),
        ..8192 => format!("{} bits", Count(bits)),
        _ => format!("{:#}", ByteSize(bits.div_ceil(8))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_k_is_the_least_of_all() {
        for (bits, keys) in [(983_040, 100_000), (8192, 2000), (64, 2), (30, 1), (9, 20)] {
            let rate = |&hashes: &u32| Setting::nearest(bits, hashes, keys).fpr();
            let least = (1..=MOST_HASHES).min_by(|a, b| rate(a).total_cmp(&rate(b)));
            assert_eq!(Some(best_setting(bits, keys).hashes()), least, "{bits}");
        }
    }

    #[test]
    fn the_spread_of_the_fill_matches_enumeration() {
        // Two throws at four bits set one bit a quarter of the time, and otherwise two.
        let deviation = set_bits_deviation(Setting::nearest(4, 2, 1));
        assert!((deviation.powi(2) - 3.0 / 16.0).abs() < 1e-12);
        assert_eq!(set_bits_deviation(Setting::nearest(1, 3, 5)), 0.0);
    }
}
