//! Sizing a filter, and building it from all its keys.

use crate::shards::try_count_distinct;
use crate::{Contains, Demand, Error, Key, KeyHash, Plan, Seed, Shape, Tuning};
use alloc::vec::Vec;

/// A filter that can be sized from a demand and built from all its keys at once.
pub trait Build: Contains + Sized {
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
    fn from_keys<Form>(
        keys: impl IntoIterator<Item: Key<Form>>,
        target: f64,
    ) -> Result<Self, Error> {
        let seed = Seed::default();
        let hashes: Vec<KeyHash> = keys.into_iter().map(|key| seed.hash(key)).collect();
        Self::build(
            &Self::plan(Demand::new(try_count_distinct(&hashes)?, target)?)?,
            seed,
            &hashes,
        )
    }
}
