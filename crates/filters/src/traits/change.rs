//! The changes that some filters take.

use super::hashing::Hashing;
use crate::{Build, Demand, Error, Filter, Full, Key, KeyHash, Seed};

/// A filter that takes keys after it is made. A refused insert leaves every earlier key in place.
pub trait Insert: Build {
    /// An empty filter for `capacity` keys at the `target` false-positive rate.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// assert!(!Bloom::new(1000, 0.01)?.contains("anything"));
    /// # Ok::<(), Error>(())
    /// ```
    fn new(capacity: u64, target: f64) -> Result<Self, Error> {
        Self::empty(Demand::new(capacity, target)?, Seed::default())
    }

    /// An empty filter with a tuning or seed of one's own.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let filter = Cuckoo::empty(Demand::new(1000, 0.01)?.tuned(Tuning::Roomy), Seed(7))?;
    /// assert_eq!(filter.seed(), Seed(7));
    /// # Ok::<(), Error>(())
    /// ```
    fn empty(demand: Demand, seed: Seed) -> Result<Self, Error> {
        Self::build(&Self::plan(demand)?, seed, &[])
    }

    /// Adds the key with this hash.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let mut filter = Bloom::new(1000, 0.01)?;
    /// filter.insert_hash(filter.seed().hash("a"))?;
    /// assert!(filter.contains("a"));
    /// # Ok::<(), Error>(())
    /// ```
    fn insert_hash(&mut self, hash: KeyHash) -> Result<(), Full>;

    /// Adds the keys with these hashes in order, and stops at one that is refused.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let mut filter = Bloom::new(1000, 0.01)?;
    /// filter.insert_hashes(&["a", "b"].map(|key| filter.seed().hash(key)))?;
    /// assert!(filter.contains("b"));
    /// # Ok::<(), Error>(())
    /// ```
    fn insert_hashes(&mut self, hashes: &[KeyHash]) -> Result<(), Full>;

    /// Forgets every key.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let mut filter = Cuckoo::from_keys(["a"], 0.01)?;
    /// filter.clear();
    /// assert!(!filter.contains("a") && filter.keys().get() == 0);
    /// # Ok::<(), Error>(())
    /// ```
    fn clear(&mut self);

    /// Adds the key.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let mut filter = SplitBlock::new(1000, 0.01)?;
    /// filter.insert("a")?;
    /// assert!(filter.contains("a"));
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    fn insert<Form>(&mut self, key: impl Key<Form>) -> Result<(), Full> {
        self.insert_hash(self.seed().hash(key))
    }

    /// Adds the keys in order, and stops at one that is refused.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let mut filter = Cuckoo::new(10, 0.01)?;
    /// let refused = filter.insert_batch((0..1000).map(|n| n.to_string())).unwrap_err();
    /// assert!(refused.accepted >= 10);
    /// assert!((0..refused.accepted).all(|n| filter.contains(n.to_string())));
    /// # Ok::<(), Error>(())
    /// ```
    fn insert_batch<Form>(&mut self, keys: impl IntoIterator<Item: Key<Form>>) -> Result<(), Full> {
        Hashing::new(self.seed(), keys).insert(|hashes| self.insert_hashes(hashes))
    }
}

/// A filter that forgets keys. It is a multiset: a key inserted twice is removed twice.
///
/// Remove only keys that were inserted. Removing a false positive takes another key with it.
pub trait Remove: Insert {
    /// Removes the key with this hash, and tells whether it was found.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let mut filter = CountingBloom::from_keys(["a"], 0.01)?;
    /// assert!(filter.remove_hash(filter.seed().hash("a")));
    /// # Ok::<(), Error>(())
    /// ```
    fn remove_hash(&mut self, hash: KeyHash) -> bool;

    /// Removes the keys with these hashes, and tells how many were found.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let mut filter = Cuckoo::from_keys(["a", "b"], 0.01)?;
    /// assert_eq!(filter.remove_hashes(&["a", "b"].map(|key| filter.seed().hash(key))), 2);
    /// # Ok::<(), Error>(())
    /// ```
    fn remove_hashes(&mut self, hashes: &[KeyHash]) -> usize;

    /// Removes the key, and tells whether it was found.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let mut filter = WindowedCuckoo::from_keys(["a"], 0.01)?;
    /// assert!(filter.remove("a") && !filter.contains("a"));
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    fn remove<Form>(&mut self, key: impl Key<Form>) -> bool {
        self.remove_hash(self.seed().hash(key))
    }

    /// Removes the keys, and tells how many were found.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let mut filter = Cuckoo::from_keys(["a", "b", "c"], 0.01)?;
    /// assert_eq!(filter.remove_batch(["a", "b"]), 2);
    /// # Ok::<(), Error>(())
    /// ```
    fn remove_batch<Form>(&mut self, keys: impl IntoIterator<Item: Key<Form>>) -> usize {
        Hashing::new(self.seed(), keys).count(|hashes| self.remove_hashes(hashes))
    }
}

/// A filter that unites with another made for the same demand and seed.
pub trait Merge: Filter {
    /// Adds every key of `other`. The union's distinct keys count against the capacity.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let (mut all, mut shard) = (Bloom::new(1000, 0.01)?, Bloom::new(1000, 0.01)?);
    /// shard.insert("a")?;
    /// all.merge(&shard)?;
    /// assert!(all.contains("a"));
    /// assert!(all.merge(&Bloom::new(2000, 0.01)?).is_err());
    /// # Ok::<(), Error>(())
    /// ```
    fn merge(&mut self, other: &Self) -> Result<(), Error>;
}
