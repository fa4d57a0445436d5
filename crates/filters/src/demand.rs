//! What is asked of a filter.

use crate::Error;

/// So many keys at a false-positive rate of at most so much.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Demand {
    keys: u64,
    target: f64,
    tuning: Tuning,
}

/// Space traded for speed. A filter ignores a tuning that is not among its
/// [`TUNINGS`](crate::Build::TUNINGS).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tuning {
    /// The least space that meets the target.
    #[default]
    Smallest,
    /// Slots of 8, 16 or 32 bits, which are quicker to read than packed ones.
    Aligned,
    /// A table at most 90% full, where inserts stay quick under steady inserts and removals.
    Roomy,
}

impl Tuning {
    /// Every tuning.
    pub const ALL: [Self; 3] = [Self::Smallest, Self::Aligned, Self::Roomy];

    /// Its name on the command line.
    ///
    /// ```
    /// assert_eq!(filterlab_filters::Tuning::Roomy.name(), "roomy");
    /// ```
    pub fn name(self) -> &'static str {
        ["smallest", "aligned", "roomy"][self as usize]
    }

    /// The tuning of this name.
    ///
    /// ```
    /// # use filterlab_filters::Tuning;
    /// assert_eq!(Tuning::named("roomy"), Some(Tuning::Roomy));
    /// ```
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|tuning| tuning.name() == name)
    }
}

impl Demand {
    const MAX_KEYS: u64 = 1_000_000_000_000_000;

    /// `keys` distinct keys, from 0, at a `target` rate above 0 and at most 0.5.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// assert!(Demand::new(1_000_000, 0.01).is_ok());
    /// assert!(Demand::new(1_000_000, 0.0).is_err());
    /// ```
    pub fn new(keys: u64, target: f64) -> Result<Self, Error> {
        if !(target > 0.0 && target <= 0.5) {
            return Err(Error::InvalidTarget(target));
        }
        if keys > Self::MAX_KEYS {
            return Err(Error::TooManyKeys(keys));
        }
        Ok(Self {
            keys,
            target,
            tuning: Tuning::Smallest,
        })
    }

    /// The same demand with another tuning.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let demand = Demand::new(1_000_000, 0.01)?;
    /// assert!(Cuckoo::plan(demand.tuned(Tuning::Roomy))?.bytes > Cuckoo::plan(demand)?.bytes);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn tuned(self, tuning: Tuning) -> Self {
        Self { tuning, ..self }
    }

    /// The capacity, in distinct keys.
    ///
    /// ```
    /// assert_eq!(filterlab_filters::Demand::new(500, 0.01).unwrap().keys(), 500);
    /// ```
    pub fn keys(self) -> u64 {
        self.keys
    }

    /// The false-positive rate not to be exceeded at capacity.
    ///
    /// ```
    /// assert_eq!(filterlab_filters::Demand::new(500, 0.01).unwrap().target(), 0.01);
    /// ```
    pub fn target(self) -> f64 {
        self.target
    }

    /// The trade of space for speed.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// assert_eq!(Demand::new(500, 0.01).unwrap().tuning(), Tuning::Smallest);
    /// ```
    pub fn tuning(self) -> Tuning {
        self.tuning
    }

    /// The error for a filter that cannot meet this demand.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let demand = Demand::new(500, 1e-30).unwrap();
    /// assert_eq!(Bloom::plan(demand), Err(demand.unreachable()));
    /// ```
    pub fn unreachable(self) -> Error {
        Error::Unreachable {
            keys: self.keys,
            target: self.target,
        }
    }
}
