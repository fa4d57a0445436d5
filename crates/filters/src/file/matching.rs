//! Asking a filter file: its key form, then its filter, then its exceptions.

use super::FilterFile;
use super::exceptions::Hashes;
use crate::{Filter, Key, KeyHash, Storage};
use alloc::vec::Vec;

/// Keys that a batch takes through the filter together.
const GROUP: usize = 16_384;

impl<T: Storage> FilterFile<T> {
    /// Whether the key may be present: the answer of `filterlab query`, in every key form.
    ///
    /// Under [`KeyForm::Domain`](crate::KeyForm::Domain), the longest listed or excepted name that covers the key decides.
    ///
    /// ```
    /// # use filterlab_filters::{KeyForm, prelude::*};
    /// let file = FilterFile::new(Xor::from_keys(["ads.test"], 1e-6)?).with_key_form(KeyForm::Domain);
    /// assert!(file.contains("https://EU.ads.test/pixel") && !file.contains("badads.test"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn contains<Form>(&self, key: impl Key<Form>) -> bool {
        let bytes = key.key_bytes();
        let key = self.key_form.apply(bytes.as_ref());
        let verdict = |hash| match self.exceptions.stored.contains(hash) {
            true => Some(false),
            false => self.filter.contains_hash(hash).then_some(true),
        };
        self.probes(&key).find_map(verdict) == Some(true)
    }

    /// [`contains`](Self::contains) for each key, in order.
    ///
    /// ```
    /// # use filterlab_filters::{KeyForm, prelude::*};
    /// let file = FilterFile::new(Xor::from_keys(["ab"], 1e-6)?).with_key_form(KeyForm::Lower);
    /// assert_eq!(file.contains_batch(["AB", "cd"]), [true, false]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn contains_batch<Form>(&self, keys: impl IntoIterator<Item: Key<Form>>) -> Vec<bool> {
        let (form, seed) = (self.key_form, self.filter.seed());
        let mut keys = keys.into_iter().fuse();
        let mut answers = Vec::with_capacity(keys.size_hint().0);
        let (mut hashes, mut ends, mut found) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            let group = keys.by_ref().take(GROUP);
            hashes.clear();
            ends.clear();
            if form.covers_subdomains() {
                for key in group {
                    let bytes = key.key_bytes();
                    let key = form.apply(bytes.as_ref());
                    hashes.extend(self.probes(&key));
                    ends.push(hashes.len());
                }
            } else {
                hashes.extend(group.map(|key| seed.hash(form.apply(key.key_bytes().as_ref()))));
            }
            if hashes.is_empty() {
                return answers;
            }
            found.resize(hashes.len(), false);
            self.filter.contains_hashes(&hashes, &mut found);
            let decide = |start: usize, end: usize| {
                let listed = found[start..end].iter().position(|&found| found);
                listed.is_some_and(|at| !self.excepts_any(&hashes[start..=start + at]))
            };
            if form.covers_subdomains() {
                let mut start = 0;
                answers.extend(
                    ends.iter()
                        .map(|&end| decide(core::mem::replace(&mut start, end), end)),
                );
            } else if self.exceptions.stored.len() == 0 {
                answers.extend(&found);
            } else {
                answers.extend((0..hashes.len()).map(|at| decide(at, at + 1)));
            }
        }
    }

    fn excepts_any(&self, hashes: &[KeyHash]) -> bool {
        hashes
            .iter()
            .any(|&hash| self.exceptions.stored.contains(hash))
    }

    /// The hashes of the names that may cover `key`, longest first.
    #[inline]
    fn probes(&self, key: &[u8]) -> impl Iterator<Item = KeyHash> {
        let seed = self.filter.seed();
        self.key_form.covering(key).filter_map(move |name| {
            let hash = seed.hash(name);
            let is_unlisted = self.exceptions.top_level.as_ref().is_some_and(|listed| {
                name.len() < key.len() && !name.contains(&b'.') && !listed.contains(hash)
            });
            (!is_unlisted).then_some(hash)
        })
    }

    /// Whether its top-level names have been [declared](FilterFile::declare_top_level).
    pub fn lists_top_level(&self) -> bool {
        self.exceptions.top_level.is_some()
    }

    /// How many keys are stored as exceptions.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// assert_eq!(FilterFile::new(Xor::from_keys(["a"], 0.01).unwrap()).stored_exceptions(), 0);
    /// ```
    pub fn stored_exceptions(&self) -> u64 {
        self.exceptions.stored.len()
    }

    /// How many keys [`except_matching`](Self::except_matching) did not need to store. They may
    /// come to match if the filter gains keys.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// assert_eq!(FilterFile::new(Xor::from_keys(["a"], 0.01).unwrap()).omitted_exceptions(), 0);
    /// ```
    pub fn omitted_exceptions(&self) -> u64 {
        self.exceptions.omitted
    }
}

impl FilterFile {
    /// Makes these keys never match, whatever is added to the filter later. Each takes 8 bytes.
    ///
    /// ```
    /// # use filterlab_filters::{KeyForm, prelude::*};
    /// let mut file = FilterFile::new(Xor::from_keys(["ads.test"], 1e-6)?).with_key_form(KeyForm::Domain);
    /// file.except(["ok.ads.test"]);
    /// assert!(file.contains("eu.ads.test") && !file.contains("www.ok.ads.test"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn except<Form>(&mut self, keys: impl IntoIterator<Item: Key<Form>>) {
        let (form, seed) = (self.key_form, self.filter.seed());
        let hashes = keys
            .into_iter()
            .map(|key| seed.hash(form.apply(key.key_bytes().as_ref())));
        self.exceptions.stored.extend(hashes);
    }

    /// [`except`](Self::except) in far less space: it stores only the keys that match now, and
    /// returns their number. Call it again with the same keys whenever the filter gains keys.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let mut file = FilterFile::new(Xor::from_keys(["a", "b"], 1e-6)?);
    /// assert_eq!(file.except_matching(["b", "c"]), 1);
    /// assert!(!file.contains("b") && file.omitted_exceptions() == 1);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn except_matching<Form>(&mut self, keys: impl IntoIterator<Item: Key<Form>>) -> u64 {
        let (mut matching, mut omitted) = (Vec::new(), Vec::new());
        for key in keys {
            let bytes = key.key_bytes();
            let key = self.key_form.apply(bytes.as_ref());
            let hash = self.filter.seed().hash(&key);
            match self.contains(&key) {
                true => matching.push(hash),
                false if self.exceptions.stored.contains(hash) => {}
                false => omitted.push(hash),
            }
        }
        let before = self.exceptions.stored.len();
        self.exceptions.stored.extend(matching);
        self.exceptions.omitted = crate::count_distinct(&omitted);
        self.exceptions.stored.len() - before
    }

    /// Under [`KeyForm::Domain`](crate::KeyForm::Domain), declares which names of one label, such as `zip`, the filter
    /// holds, in addition to any declared before. From then on no other one covers its subdomains,
    /// so no false positive can block the whole of `com`. Call it even if there are none.
    ///
    /// ```
    /// # use filterlab_filters::{KeyForm, prelude::*};
    /// let mut file = FilterFile::new(Xor::from_keys(["zip"], 1e-6)?).with_key_form(KeyForm::Domain);
    /// file.declare_top_level(["zip"]);
    /// assert!(file.contains("setup.zip"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn declare_top_level(&mut self, names: impl IntoIterator<Item: AsRef<[u8]>>) {
        let (form, seed) = (self.key_form, self.filter.seed());
        if form.covers_subdomains() {
            let hashes = names
                .into_iter()
                .map(|name| seed.hash(form.apply(name.as_ref())));
            self.exceptions
                .top_level
                .get_or_insert(Hashes::NONE)
                .extend(hashes);
        }
    }
}
