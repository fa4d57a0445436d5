//! What every filter can do, and what some can.

use crate::{Demand, Error, Full, KeyHash, Plan, Seed, Shape, Tuning, count_distinct};

/// Keys hashed at a time by the batch calls: the hashes stay in the first-level cache.
const HASHED_AT_ONCE: usize = 2048;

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
/// What it was made for, and how it stands:
///
/// ```
/// # use filterlab_filters::prelude::*;
/// let mut filter = Cuckoo::new(1000, 0.01)?;
/// filter.insert("key")?;
/// assert_eq!(filter.seed(), Seed::default());
/// assert_eq!(filter.demand().keys(), 1000);
/// assert_eq!(filter.keys().get(), 1);
/// assert!(filter.bytes() < 1600);
/// assert!(filter.parameters().contains("10-bit"));
/// assert!(filter.expected_fpr() < filter.fpr_at(1000) && filter.fpr_at(1000) <= 0.01);
/// # Ok::<(), Error>(())
/// ```
pub trait Filter: Send + Sync {
    /// The seed that it hashes keys with.
    fn seed(&self) -> Seed;

    /// The capacity and target that it was made for.
    fn demand(&self) -> Demand;

    /// Its parameters in words.
    fn parameters(&self) -> String;

    /// The heap bytes that it holds.
    fn bytes(&self) -> u64;

    /// How many keys it holds. The Bloom filters scan their table to tell.
    fn keys(&self) -> KeyCount;

    /// The false-positive rate that its model gives with `keys` keys in it.
    fn fpr_at(&self, keys: u64) -> f64;

    /// The false-positive rate that its model gives now.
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

    /// Whether the key may be present.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let filter = Ribbon::from_keys(["a"], 1e-6)?;
    /// assert!(filter.contains("a") && filter.contains(b"a") && !filter.contains("b"));
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    fn contains(&self, key: impl AsRef<[u8]>) -> bool
    where
        Self: Sized,
    {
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
    fn contains_batch(&self, keys: impl IntoIterator<Item: AsRef<[u8]>>) -> Vec<bool>
    where
        Self: Sized,
    {
        let mut keys = Hashing::new(self.seed(), keys);
        let mut answers = Vec::with_capacity(keys.keys.size_hint().0);
        while let Some(hashes) = keys.next_hashes() {
            let done = answers.len();
            answers.resize(done + hashes.len(), false);
            self.contains_hashes(hashes, &mut answers[done..]);
        }
        answers
    }
}

/// A filter that can be sized from a demand and built from all its keys at once.
pub trait Build: Filter + Sized {
    /// Its parameters.
    type Shape: Shape;

    /// The tunings that give it different plans.
    const TUNINGS: &[Tuning] = &[Tuning::Smallest];

    /// The smallest parameters that meet the demand, and what they cost. Allocates no table.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let plan = Bloom::plan(Demand::new(100_000_000, 0.01)?)?;
    /// assert_eq!(plan.bytes / 1_000_000, 119);
    /// # Ok::<(), Error>(())
    /// ```
    fn plan(demand: Demand) -> Result<Plan<Self::Shape>, Error>;

    /// The filter of the keys with these hashes under `seed`. Their order and repeats make no
    /// difference to it. More distinct hashes than were planned for are an error.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let (plan, seed) = (Fuse::plan(Demand::new(2, 0.01)?)?, Seed(7));
    /// let filter = Fuse::build(&plan, seed, &[seed.hash("a"), seed.hash("b")])?;
    /// assert!(filter.contains("b"));
    /// # Ok::<(), Error>(())
    /// ```
    fn build(plan: &Plan<Self::Shape>, seed: Seed, hashes: &[KeyHash]) -> Result<Self, Error>;

    /// The smallest filter of these keys at the `target` false-positive rate.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let filter = Fuse::from_keys("one\ntwo\ntwo".lines(), 0.01)?;
    /// assert_eq!(filter.keys().get(), 2);
    /// # Ok::<(), Error>(())
    /// ```
    fn from_keys(keys: impl IntoIterator<Item: AsRef<[u8]>>, target: f64) -> Result<Self, Error> {
        let seed = Seed::default();
        let hashes: Vec<KeyHash> = keys.into_iter().map(|key| seed.hash(key)).collect();
        Self::build(
            &Self::plan(Demand::new(count_distinct(&hashes), target)?)?,
            seed,
            &hashes,
        )
    }
}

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
    fn insert(&mut self, key: impl AsRef<[u8]>) -> Result<(), Full> {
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
    fn insert_batch(&mut self, keys: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<(), Full> {
        let (mut keys, mut done) = (Hashing::new(self.seed(), keys), 0);
        while let Some(hashes) = keys.next_hashes() {
            self.insert_hashes(hashes).map_err(|full| Full {
                accepted: done + full.accepted,
            })?;
            done += hashes.len();
        }
        Ok(())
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
    fn remove(&mut self, key: impl AsRef<[u8]>) -> bool {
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
    fn remove_batch(&mut self, keys: impl IntoIterator<Item: AsRef<[u8]>>) -> usize {
        let (mut keys, mut found) = (Hashing::new(self.seed(), keys), 0);
        while let Some(hashes) = keys.next_hashes() {
            found += self.remove_hashes(hashes);
        }
        found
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

/// Hashes a stream of keys a stretch at a time.
struct Hashing<I> {
    seed: Seed,
    keys: std::iter::Fuse<I>,
    hashes: Vec<KeyHash>,
}

impl<I: Iterator<Item: AsRef<[u8]>>> Hashing<I> {
    fn new(seed: Seed, keys: impl IntoIterator<IntoIter = I>) -> Self {
        Self {
            seed,
            keys: keys.into_iter().fuse(),
            hashes: Vec::new(),
        }
    }

    #[inline]
    fn next_hashes(&mut self) -> Option<&[KeyHash]> {
        let seed = self.seed;
        self.hashes.clear();
        self.hashes.extend(
            self.keys
                .by_ref()
                .take(HASHED_AT_ONCE)
                .map(|key| seed.hash(key)),
        );
        (!self.hashes.is_empty()).then_some(&self.hashes)
    }
}

/// The part of [`Filter`] that follows from a filter's `seed`, `demand` and `shape` fields.
macro_rules! describe_from_fields {
    () => {
        #[inline]
        fn seed(&self) -> $crate::Seed {
            self.seed
        }

        fn demand(&self) -> $crate::Demand {
            self.demand
        }

        fn parameters(&self) -> String {
            self.shape.to_string()
        }

        fn fpr_at(&self, keys: u64) -> f64 {
            $crate::Shape::fpr(&self.shape, keys)
        }
    };
}
pub(crate) use describe_from_fields;
