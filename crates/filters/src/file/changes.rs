//! Changing a filter file's keys, in its key form.

use super::FilterFile;
use crate::error::ensure_same;
use crate::{Change, Error, Filter, Full, Key, KeyHash, Merge};
use alloc::vec::Vec;

/// Keys that go through the filter together.
const GROUP: usize = 4096;

impl FilterFile {
    /// Gives `change` the keys' hashes, some at a time, until it fails. Top-level names among keys
    /// that are `inserted` are declared first.
    pub(crate) fn change<Form>(
        &mut self,
        keys: impl IntoIterator<Item: Key<Form>>,
        inserted: bool,
        mut change: impl FnMut(&mut crate::AnyFilter, &[KeyHash]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (form, seed, mut keys) = (self.key_form, self.filter.seed(), keys.into_iter());
        let (mut hashes, mut top_level, mut done) = (Vec::new(), Vec::new(), 0);
        self.keys = None;
        loop {
            let declared = self.exceptions.top_level.as_mut().filter(|_| inserted);
            hashes.clear();
            hashes.extend(keys.by_ref().take(GROUP).map(|key| {
                let bytes = key.key_bytes();
                let key = form.apply(bytes.as_ref());
                let hash = seed.hash(&key);
                top_level.extend((declared.is_some() && !key.contains(&b'.')).then_some(hash));
                hash
            }));
            if let Some(declared) = declared.filter(|_| !top_level.is_empty()) {
                declared.extend(top_level.drain(..));
            }
            match change(&mut self.filter, &hashes) {
                Err(Error::Full(full)) => {
                    return Err(Full {
                        accepted: done + full.accepted,
                    }
                    .into());
                }
                Ok(()) if hashes.len() == GROUP => done += GROUP,
                outcome => return outcome,
            }
        }
    }

    /// Adds the key. A stored exception still overrules it.
    ///
    /// ```
    /// # use filterlab_filters::{KeyForm, prelude::*};
    /// let mut file = FilterFile::new(Cuckoo::new(100, 1e-6)?).with_key_form(KeyForm::Lower);
    /// file.insert("Ab")?;
    /// assert!(file.contains("aB") && file.remove("AB")? && !file.contains("ab"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn insert<Form>(&mut self, key: impl Key<Form>) -> Result<(), Error> {
        self.insert_batch([key])
    }

    /// Adds the keys in order, and stops at one that is refused.
    pub fn insert_batch<Form>(
        &mut self,
        keys: impl IntoIterator<Item: Key<Form>>,
    ) -> Result<(), Error> {
        self.filter.kind().check(Change::Insert)?;
        self.change(keys, true, |filter, hashes| filter.insert_hashes(hashes))
    }

    /// Adds the keys with these hashes, which are of keys in its key form. Top-level names among
    /// them are for the caller to [declare](Self::declare_top_level).
    pub fn insert_hashes(&mut self, hashes: &[KeyHash]) -> Result<(), Error> {
        self.filter.kind().check(Change::Insert)?;
        self.keys = None;
        self.filter.insert_hashes(hashes)
    }

    /// Removes the keys with these hashes, which are of keys in its key form, and tells how many
    /// were found.
    pub fn remove_hashes(&mut self, hashes: &[KeyHash]) -> Result<usize, Error> {
        self.filter
            .remove_hashes(hashes)
            .inspect(|_| self.keys = None)
    }

    /// Removes the key, which must have been inserted, and tells whether it was found.
    pub fn remove<Form>(&mut self, key: impl Key<Form>) -> Result<bool, Error> {
        Ok(self.remove_batch([key])? == 1)
    }

    /// Removes the keys, and tells how many were found.
    pub fn remove_batch<Form>(
        &mut self,
        keys: impl IntoIterator<Item: Key<Form>>,
    ) -> Result<usize, Error> {
        self.filter.kind().check(Change::Remove)?;
        let mut found = 0;
        self.change(keys, false, |filter, hashes| {
            filter.remove_hashes(hashes).map(|count| found += count)
        })?;
        Ok(found)
    }

    /// Forgets every key, and keeps the exceptions.
    pub fn clear(&mut self) -> Result<(), Error> {
        self.filter.clear().map(|()| self.keys = None)
    }

    /// Adds the keys and the exceptions of a file that was made with the same options.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let file = |key| Bloom::from_keys([key], 0.01).map(FilterFile::new);
    /// let mut all = file("a")?;
    /// all.merge(&file("b")?)?;
    /// assert!(all.contains("b"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        ensure_same("key form", self.key_form, other.key_form)?;
        self.filter.merge(&other.filter)?;
        self.keys = None;
        let (ours, theirs) = (&mut self.exceptions, &other.exceptions);
        ours.stored.extend(theirs.stored.iter());
        ours.omitted = ours.omitted.max(theirs.omitted);
        match (&mut ours.top_level, &theirs.top_level) {
            (Some(ours), Some(theirs)) => ours.extend(theirs.iter()),
            (ours, _) => *ours = None,
        }
        Ok(())
    }
}
