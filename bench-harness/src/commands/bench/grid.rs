//! The key counts and targets of each length of run.

use filterlab_filters::{Demand, Error};
use filterlab_records::{Count, QuantityError};

/// How long a run may take on two cores: 10 s, 2 minutes or 45 minutes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    Quick,
    Usual,
    Full,
}

impl Length {
    /// Key counts, and at which of them the lower targets are measured too.
    fn keys(self) -> (&'static [u64], &'static [u64]) {
        match self {
            Self::Quick => (&[100_000], &[]),
            Self::Usual => (&[10_000, 100_000, 1_000_000, 4_000_000], &[100_000]),
            Self::Full => (
                &[
                    1000,
                    10_000,
                    100_000,
                    1_000_000,
                    10_000_000,
                    30_000_000,
                    100_000_000,
                ],
                &[100_000, 1_000_000],
            ),
        }
    }

    /// The time that the rounds at one key count may take. They end sooner if nothing is in doubt.
    pub fn seconds(self, keys: u64) -> f64 {
        let (least, per_million) = match self {
            Self::Quick => (4.0, 4.0),
            Self::Usual => (9.0, 7.0),
            Self::Full => (18.0, 3.0),
        };
        least + per_million * keys as f64 / 1e6
    }

    pub fn max_probes(self) -> u64 {
        match self {
            Self::Quick => 4_000_000,
            Self::Usual => 30_000_000,
            Self::Full => 200_000_000,
        }
    }

    /// Every pair of the given key counts and targets. Where either is not given, this length's own.
    pub fn demands(self, keys: &[u64], targets: &[f64]) -> Result<Vec<Demand>, Error> {
        let (own_keys, at_lower_targets) = self.keys();
        let (all_keys, lower_keys) = if keys.is_empty() {
            (own_keys, at_lower_targets)
        } else {
            (keys, &[][..])
        };
        let pairs = |keys: &[u64], targets: &[f64]| -> Vec<(u64, f64)> {
            targets
                .iter()
                .flat_map(|&target| keys.iter().map(move |&keys| (keys, target)))
                .collect()
        };
        let pairs = match targets {
            [] => [
                pairs(all_keys, &[0.01]),
                pairs(lower_keys, &[0.001, 0.0001]),
            ]
            .concat(),
            _ => pairs(all_keys, targets),
        };
        let first_of_each = pairs
            .iter()
            .enumerate()
            .filter(|(at, pair)| !pairs[..*at].contains(pair));
        first_of_each
            .map(|(_, &(keys, target))| Demand::new(keys, target))
            .collect()
    }
}

/// Counts between commas. No count starts with 0, so `300,000` can only be one.
pub fn counts(text: &str) -> Result<Vec<Count>, QuantityError> {
    match text.parse() {
        Ok(count) if text.contains(",0") => Ok(vec![count]),
        _ => text.split(',').map(str::parse).collect(),
    }
}
