//! Sizing as a value: a filter's parameters and what they cost, with nothing allocated.

use crate::shards::try_count_distinct;
use crate::{Demand, Error, KeyHash};
use alloc::string::{String, ToString};
use core::fmt::{Debug, Display};

/// A filter's parameters, with its models of space and false positives.
pub trait Shape: Copy + Debug + Display + PartialEq + Send + Sync + 'static {
    /// The most heap bytes that it holds with `keys` keys in it.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// assert_eq!(BloomShape::new(983_040, 7)?.bytes(100_000), 120 * 1024);
    /// # Ok::<(), Error>(())
    /// ```
    fn bytes(&self, keys: u64) -> u64;

    /// The chance that a hash that was not inserted matches, with `keys` keys in it.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// assert!((BloomShape::new(983_040, 7)?.table_fpr(100_000) - 0.0089).abs() < 0.00001);
    /// # Ok::<(), Error>(())
    /// ```
    fn table_fpr(&self, keys: u64) -> f64;

    /// The chance that an absent key matches: [`table_fpr`](Self::table_fpr), or having the very
    /// hash of a member.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// let shape = BloomShape::new(983_040, 7)?;
    /// assert!(shape.fpr(100_000) > shape.table_fpr(100_000));
    /// # Ok::<(), Error>(())
    /// ```
    fn fpr(&self, keys: u64) -> f64 {
        (self.table_fpr(keys) + hash_collisions(keys)).min(1.0)
    }

    /// Whether the rate at the demand's capacity is within its target. A demand for no keys is
    /// taken as one for a single key.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// assert!(BloomShape::new(983_040, 7)?.meets(Demand::new(100_000, 0.01)?));
    /// # Ok::<(), Error>(())
    /// ```
    fn meets(&self, demand: Demand) -> bool {
        self.fpr(demand.keys().max(1)) <= demand.target()
    }
}

/// The chance that an absent key has the hash of one of `keys` members.
fn hash_collisions(keys: u64) -> f64 {
    keys as f64 / u64::MAX as f64
}

/// What is left of the target for the table, once hash collisions have had their share.
pub(crate) fn table_target(demand: Demand) -> Result<f64, Error> {
    let left = demand.target() - hash_collisions(demand.keys().max(1));
    if left > 0.0 {
        Ok(left)
    } else {
        Err(demand.unreachable())
    }
}

/// How a filter meets a demand.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan<S> {
    /// What was asked.
    pub demand: Demand,
    /// The parameters.
    pub shape: S,
    /// The most heap bytes that it holds at capacity.
    pub bytes: u64,
    /// The most that it holds during a bulk build of distinct hashes, beyond those hashes.
    pub peak_bytes: u64,
    /// The threads that a bulk build uses.
    pub build_threads: usize,
    /// The false-positive rate at capacity. It is never above the target.
    pub expected_fpr: f64,
}

impl<S: Shape> Plan<S> {
    /// The plan that uses `shape` and builds in place, if that meets the demand.
    ///
    /// ```
    /// # use filterlab_filters::{BloomShape, Demand, Plan};
    /// let demand = Demand::new(1000, 0.01)?;
    /// assert_eq!(Plan::new(demand, BloomShape::new(16_000, 3)?)?.bytes, 2000);
    /// assert!(Plan::new(demand, BloomShape::new(1000, 3)?).is_err());
    /// # Ok::<(), filterlab_filters::Error>(())
    /// ```
    pub fn new(demand: Demand, shape: S) -> Result<Self, Error> {
        if !shape.meets(demand) {
            return Err(demand.unreachable());
        }
        let (bytes, expected_fpr) = (shape.bytes(demand.keys()), shape.fpr(demand.keys()));
        Ok(Self {
            demand,
            shape,
            bytes,
            peak_bytes: bytes,
            build_threads: 1,
            expected_fpr,
        })
    }

    /// The same plan for a build that takes `scratch_bytes` more, on so many threads.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let plan = Bloom::plan(Demand::new(1000, 0.01)?)?.built_with(500, 1);
    /// assert_eq!(plan.peak_bytes, plan.bytes + 500);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn built_with(self, scratch_bytes: u64, build_threads: usize) -> Self {
        Self {
            peak_bytes: self.bytes + scratch_bytes,
            build_threads,
            ..self
        }
    }

    /// The same figures with the parameters in words.
    pub(crate) fn described(self) -> Plan<String> {
        let Self {
            demand,
            shape,
            bytes,
            peak_bytes,
            build_threads,
            expected_fpr,
        } = self;
        Plan {
            demand,
            shape: shape.to_string(),
            bytes,
            peak_bytes,
            build_threads,
            expected_fpr,
        }
    }

    /// Refuses a bulk build that would miss the target.
    pub(crate) fn admit(&self, hashes: &[KeyHash]) -> Result<(), Error> {
        let capacity = self.demand.keys();
        if hashes.len() as u64 <= capacity {
            return Ok(());
        }
        match try_count_distinct(hashes)? {
            keys if keys > capacity => Err(Error::Overfull { keys, capacity }),
            _ => Ok(()),
        }
    }
}

/// The least number in `range` that is `enough`, given that any larger one is enough too. This
/// inverts a model: it takes a few steps if the answer is near the start, and at most 128.
///
/// ```
/// assert_eq!(filterlab_filters::least(1..=1000, |n| n * n >= 200), Some(15));
/// ```
pub fn least(range: core::ops::RangeInclusive<u64>, enough: impl Fn(u64) -> bool) -> Option<u64> {
    let (mut low, end) = range.into_inner();
    let (mut high, mut stride) = (low, 1_u64);
    while high > end || !enough(high) {
        if high >= end {
            return None;
        }
        (low, high) = (high + 1, high.saturating_add(stride).min(end));
        stride = stride.saturating_mul(2);
    }
    while low < high {
        let middle = low.midpoint(high);
        if enough(middle) {
            high = middle
        } else {
            low = middle + 1
        }
    }
    Some(high)
}
