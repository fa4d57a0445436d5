//! Lookups of keys that are not hashed yet.

use super::Hashing;
use crate::{Filter, Key};
use alloc::vec::Vec;

/// The lookups of keys, which every [`Filter`] has. They stand apart from it so that `dyn Filter`
/// has them too.
///
/// ```
/// # use filterlab_filters::prelude::*;
/// let filter: &dyn Filter = &Fuse::from_keys(["a"], 0.01)?;
/// assert!(filter.contains("a"));
/// # Ok::<(), Error>(())
/// ```
pub trait Contains: Filter {
    /// Whether the key may be present.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let filter = Ribbon::from_keys(["a"], 1e-6)?;
    /// assert!(filter.contains("a") && filter.contains(b"a") && !filter.contains("b"));
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    fn contains<Form>(&self, key: impl Key<Form>) -> bool {
        self.contains_hash(self.seed().hash(key))
    }

    /// Whether each key may be present, in order.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let filter = Ribbon::from_keys(["a"], 1e-6)?;
    /// assert_eq!(filter.contains_batch(["a", "b"]), [true, false]);
    /// # Ok::<(), Error>(())
    /// ```
    fn contains_batch<Form>(&self, keys: impl IntoIterator<Item: Key<Form>>) -> Vec<bool> {
        Hashing::new(self.seed(), keys)
            .answers(|hashes, answers| self.contains_hashes(hashes, answers))
    }
}

impl<F: Filter + ?Sized> Contains for F {}

/// The same as a filter's own methods, which need no import.
macro_rules! inherent_contains {
    () => {
        /// Whether the key may be present.
        #[inline]
        pub fn contains<Form>(&self, key: impl $crate::Key<Form>) -> bool {
            $crate::Contains::contains(self, key)
        }

        /// Whether each key may be present, in order.
        pub fn contains_batch<Form>(
            &self,
            keys: impl IntoIterator<Item: $crate::Key<Form>>,
        ) -> alloc::vec::Vec<bool> {
            $crate::Contains::contains_batch(self, keys)
        }
    };
}
pub(crate) use inherent_contains;

impl dyn Filter + '_ {
    inherent_contains!();
}
