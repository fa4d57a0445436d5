//! What every filter has.

use crate::{Demand, KeyHash, Seed};
use alloc::string::String;

/// How many distinct keys a filter holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyCount {
    /// Counted.
    Exact(u64),
    /// Judged from how full the table is.
    Estimated(u64),
}

impl KeyCount {
    /// The number, exact or not.
    ///
    /// ```
    /// assert_eq!(filterlab_filters::KeyCount::Estimated(7).get(), 7);
    /// ```
    pub fn get(self) -> u64 {
        let (Self::Exact(keys) | Self::Estimated(keys)) = self;
        keys
    }
}

/// A set that may say yes to a key that it does not hold, and never says no to one that it does.
///
/// [`Contains`](crate::Contains) has the lookups of keys that are not hashed yet.
pub trait Filter: Send + Sync {
    /// The seed that it hashes keys with.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// assert_eq!(Bloom::new(1000, 0.01)?.seed(), Seed::default());
    /// # Ok::<(), Error>(())
    /// ```
    fn seed(&self) -> Seed;

    /// The capacity and target that it was made for.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// assert_eq!(Bloom::new(1000, 0.01)?.demand().keys(), 1000);
    /// # Ok::<(), Error>(())
    /// ```
    fn demand(&self) -> Demand;

    /// Its parameters in words.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// assert!(Cuckoo::new(1000, 0.01)?.parameters().starts_with("10-bit fingerprints"));
    /// # Ok::<(), Error>(())
    /// ```
    fn parameters(&self) -> String;

    /// The bytes that it holds on the heap or, if it is a view, borrows.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// assert_eq!(Bloom::new(1000, 0.01)?.bytes(), 1200);
    /// # Ok::<(), Error>(())
    /// ```
    fn bytes(&self) -> u64;

    /// How many keys it holds. The Bloom filters scan their table to tell.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// assert_eq!(Xor::from_keys(["a", "b", "a"], 0.01)?.keys(), KeyCount::Exact(2));
    /// # Ok::<(), Error>(())
    /// ```
    fn keys(&self) -> KeyCount;

    /// The false-positive rate that its model gives with `keys` keys in it.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// let filter = Bloom::new(1000, 0.01)?;
    /// assert!(filter.fpr_at(1000) <= 0.01 && filter.fpr_at(2000) > 0.1);
    /// # Ok::<(), Error>(())
    /// ```
    fn fpr_at(&self, keys: u64) -> f64;

    /// The false-positive rate that its model gives now.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// assert!(Fuse::from_keys(["a"], 0.01)?.expected_fpr() <= 0.01);
    /// # Ok::<(), Error>(())
    /// ```
    fn expected_fpr(&self) -> f64 {
        self.fpr_at(self.keys().get())
    }

    /// Whether the key with this hash may be present.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let filter = Xor::from_keys(["a"], 1e-6)?;
    /// assert!(filter.contains_hash(filter.seed().hash("a")));
    /// # Ok::<(), Error>(())
    /// ```
    fn contains_hash(&self, hash: KeyHash) -> bool;

    /// Sets each of `answers` to whether the key with that hash may be present. Panics if the
    /// two differ in length.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let filter = Xor::from_keys(["a"], 1e-6)?;
    /// let mut answers = [false; 2];
    /// filter.contains_hashes(&["a", "b"].map(|key| filter.seed().hash(key)), &mut answers);
    /// assert_eq!(answers, [true, false]);
    /// # Ok::<(), Error>(())
    /// ```
    fn contains_hashes(&self, hashes: &[KeyHash], answers: &mut [bool]);
}

/// The part of [`Filter`] that follows from a filter's `seed`, `demand` and `shape` fields. The
/// argument is the path to a shape that lies deeper.
macro_rules! describe_from_fields {
    () => {
        describe_from_fields!(shape);
    };
    ($($shape:ident).+) => {
        #[inline]
        fn seed(&self) -> $crate::Seed {
            self.seed
        }

        fn demand(&self) -> $crate::Demand {
            self.demand
        }

        fn parameters(&self) -> alloc::string::String {
            alloc::string::ToString::to_string(&self.$($shape).+)
        }

        fn fpr_at(&self, keys: u64) -> f64 {
            $crate::Shape::fpr(&self.$($shape).+, keys)
        }
    };
}
pub(crate) use describe_from_fields;
