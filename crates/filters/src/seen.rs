//! Check, then insert.

use crate::{Full, Insert};

/// Tells new keys from ones seen before, as a crawler must.
///
/// A false positive makes a new key look seen, and it is then not inserted. Removing that key
/// would take another with it, so a `SeenSet` gives no way to remove.
#[derive(Clone, Debug)]
pub struct SeenSet<F>(F);

impl<F: Insert> SeenSet<F> {
    /// Wraps a filter.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let seen = SeenSet::new(ScalableBloom::new(1000, 0.001)?);
    /// assert_eq!(seen.filter().keys().get(), 0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn new(filter: F) -> Self {
        Self(filter)
    }

    /// Records the key, and tells whether it is certainly new.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let mut seen = SeenSet::new(Bloom::new(1000, 0.001)?);
    /// assert!(seen.first_sight("https://example.com/")?);
    /// assert!(!seen.first_sight("https://example.com/")?);
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    pub fn first_sight(&mut self, key: impl AsRef<[u8]>) -> Result<bool, Full> {
        let hash = self.0.seed().hash(key);
        if self.0.contains_hash(hash) {
            return Ok(false);
        }
        self.0.insert_hash(hash).map(|()| true)
    }

    /// The filter, for lookups, or to clone and save.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let seen = SeenSet::new(Bloom::from_keys(["a"], 0.01)?);
    /// assert!(seen.filter().contains("a"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn filter(&self) -> &F {
        &self.0
    }
}
