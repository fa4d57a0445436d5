//! Fills in whichever of m, k and n was left out.

use crate::theory::{MOST_HASHES, best_setting, smallest};
use crate::{Error, Limits, Preset, Setting};
use filterlab_filters::{Demand, least};

/// What was asked for. With a target, what is missing is solved for; without one, it is the
/// preset's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    /// m.
    pub bits: Option<u64>,
    /// k.
    pub hashes: Option<u64>,
    /// n.
    pub keys: Option<u64>,
    /// The false-positive rate to stay within.
    pub target: Option<f64>,
    /// Where the rest comes from.
    pub preset: Preset,
}

impl Request {
    /// The setting: for a target, the least m, the least k or the most n that meets it.
    pub fn solve(self, limits: Limits) -> Result<Setting, Error> {
        let preset = self.preset.setting();
        let bits = self.bits.map(|bits| limits.bits(bits)).transpose()?;
        let hashes = self.hashes.map(|k| limits.hashes(k)).transpose()?;
        let keys = limits.keys(self.keys.unwrap_or(preset.keys()))?;
        let given = Setting::nearest(
            bits.unwrap_or(preset.bits()),
            hashes.unwrap_or(preset.hashes()),
            keys,
        );
        let solved = match self.target {
            Some(target) => self.meet(Demand::new(keys, target)?, given)?,
            None => given,
        };
        limits.admit(solved.bits(), solved.hashes().into(), solved.keys())
    }

    /// What [`solve`](Self::solve) looked for, if anything.
    pub fn unknown(self) -> Option<&'static str> {
        self.target?;
        match (self.bits, self.hashes, self.keys) {
            (None, None, _) => Some("the least memory, and its k,"),
            (None, Some(_), _) => Some("the least memory"),
            (Some(_), None, None) => Some("the most keys, and their k,"),
            (Some(_), Some(_), None) => Some("the most keys"),
            (Some(_), None, Some(_)) => Some("the fewest hashes"),
            (Some(_), Some(_), Some(_)) => None,
        }
    }

    fn meet(self, demand: Demand, given: Setting) -> Result<Setting, Error> {
        let target = demand.target();
        let meets = |setting: Setting| setting.fpr() <= target;
        let tuned = |keys: u64| match self.hashes {
            Some(_) => given.with_keys(keys),
            None => best_setting(given.bits(), keys),
        };
        let closest = match (self.bits, self.hashes, self.keys) {
            (None, None, _) => smallest(given.keys(), target)?,
            (None, Some(_), _) => {
                let bits = least(1..=1 << 60, |bits| meets(given.with_bits(bits)));
                given.with_bits(bits.ok_or(demand.unreachable())?)
            }
            (Some(_), _, None) => {
                let too_many = least(1..=u64::MAX, |keys| !meets(tuned(keys)));
                tuned(too_many.map_or(u64::MAX, |keys| keys - 1).max(1))
            }
            (Some(_), None, Some(_)) => (1..=MOST_HASHES)
                .map(|hashes| given.with_hashes(hashes))
                .find(|&setting| meets(setting))
                .unwrap_or_else(|| tuned(given.keys())),
            (Some(_), Some(_), Some(_)) => given,
        };
        if meets(closest) {
            Ok(closest)
        } else {
            Err(Error::OutOfReach { target, closest })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solve(bits: Option<u64>, hashes: Option<u64>, keys: Option<u64>) -> Result<Setting, Error> {
        let request = Request {
            bits,
            hashes,
            keys,
            target: Some(0.01),
            preset: Preset::default(),
        };
        request.solve(Limits::TERMINAL)
    }

    #[test]
    fn each_unknown_is_solved_to_the_edge_of_the_target() {
        let is_edge = |at: Setting, past: Setting| at.fpr() <= 0.01 && past.fpr() > 0.01;
        for keys in [1, 30, 100_000] {
            let solved = solve(None, Some(3), Some(keys)).unwrap();
            assert!(is_edge(solved, solved.with_bits(solved.bits() - 1)));
            assert_eq!((solved.hashes(), solved.keys()), (3, keys));
        }
        for bits in [64, 8192, 983_040] {
            let solved = solve(Some(bits), Some(3), None).unwrap();
            assert!(is_edge(solved, solved.with_keys(solved.keys() + 1)));
            let solved = solve(Some(bits), None, None).unwrap();
            assert!(is_edge(solved, best_setting(bits, solved.keys() + 1)));
        }
        let solved = solve(Some(1_500_000), None, Some(100_000)).unwrap();
        assert!(is_edge(solved, solved.with_hashes(solved.hashes() - 1)));
        let solved = solve(None, None, None).unwrap();
        assert_eq!((solved.bits() / 1000, solved.hashes()), (959, 7));
    }

    #[test]
    fn a_target_out_of_reach_is_refused_with_the_closest_rate() {
        let error = solve(Some(491_520), None, Some(100_000)).unwrap_err();
        assert!(error.to_string().contains("k = 3 gives 9.53%"), "{error}");
        for outcome in [
            solve(Some(4), None, None),
            solve(Some(983_040), Some(1), Some(100_000)),
        ] {
            assert!(matches!(outcome, Err(Error::OutOfReach { .. })));
        }
    }
}
