//! Check, then insert.

use crate::traits::Hashing;
use crate::{Change, Error, Filter, FilterFile, Full, Insert, Key, KeyHash};
use alloc::vec::Vec;

/// Tells new keys from ones seen before, as a crawler must.
///
/// A false positive makes a new key look seen, and it is then not inserted. Removing that key
/// would take another with it, so a `SeenSet` gives no way to remove.
#[derive(Clone, Debug)]
pub struct SeenSet<F>(F);

impl<F> SeenSet<F> {
    /// The filter, for lookups or to save.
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

/// Appends whether each hash is new, up to one that `insert` refuses. A batch lookup comes first:
/// it settles the keys of earlier calls, and brings the others' memory near.
fn sift<F: Filter>(
    filter: &mut F,
    hashes: &[KeyHash],
    is_new: &mut Vec<bool>,
    insert: impl Fn(&mut F, KeyHash) -> bool,
) -> Result<(), Full> {
    const AT_ONCE: usize = 1024;
    let (start, mut known) = (is_new.len(), [false; AT_ONCE]);
    for hashes in hashes.chunks(AT_ONCE) {
        filter.contains_hashes(hashes, &mut known[..hashes.len()]);
        for (&hash, known) in hashes.iter().zip(known) {
            let new = !known && !filter.contains_hash(hash);
            if new && !insert(filter, hash) {
                return Err(Full {
                    accepted: is_new.len() - start,
                });
            }
            is_new.push(new);
        }
    }
    Ok(())
}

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
    pub fn first_sight<Form>(&mut self, key: impl Key<Form>) -> Result<bool, Full> {
        let hash = self.0.seed().hash(key);
        if self.0.contains_hash(hash) {
            return Ok(false);
        }
        self.0.insert_hash(hash).map(|()| true)
    }

    /// The same for each key in order. The answers are appended to `is_new`, so that those before
    /// a refused key are not lost.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let (mut seen, mut is_new) = (SeenSet::new(Bloom::new(1000, 0.001)?), Vec::new());
    /// seen.first_sight_batch(["a", "b", "a"], &mut is_new)?;
    /// assert_eq!(is_new, [true, true, false]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn first_sight_batch<Form>(
        &mut self,
        keys: impl IntoIterator<Item: Key<Form>>,
        is_new: &mut Vec<bool>,
    ) -> Result<(), Full> {
        Hashing::new(self.0.seed(), keys).insert(|hashes| {
            sift(&mut self.0, hashes, is_new, |filter, hash| {
                filter.insert_hash(hash).is_ok()
            })
        })
    }
}

impl SeenSet<FilterFile> {
    /// Wraps a file of any kind that inserts and does not remove. Keys are put in the file's key
    /// form. Its exceptions, and the domains above a name, play no part.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let bytes = SplitBlock::new(1000, 0.001)?.to_bytes();
    /// let mut seen = SeenSet::from_file(FilterFile::from_bytes(&bytes)?)?;
    /// assert!(seen.first_sight("a")? && !seen.first_sight("a")?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_file(file: FilterFile) -> Result<Self, Error> {
        file.filter()
            .kind()
            .check(Change::InsertIfNew)
            .map(|()| Self(file))
    }

    /// Records the key, and tells whether it is certainly new.
    pub fn first_sight<Form>(&mut self, key: impl Key<Form>) -> Result<bool, Error> {
        let mut is_new = Vec::new();
        self.first_sight_batch([key], &mut is_new)
            .map(|()| is_new == [true])
    }

    /// The same for each key in order. The answers are appended to `is_new`.
    pub fn first_sight_batch<Form>(
        &mut self,
        keys: impl IntoIterator<Item: Key<Form>>,
        is_new: &mut Vec<bool>,
    ) -> Result<(), Error> {
        self.0.change(keys, true, |filter, hashes| {
            Ok(sift(filter, hashes, is_new, |filter, hash| {
                filter.insert_hashes(&[hash]).is_ok()
            })?)
        })
    }

    /// The file, which cannot remove.
    pub fn into_file(self) -> FilterFile {
        self.0
    }
}
