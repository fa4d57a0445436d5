//! What a contender implements.

use crate::{Key, Keys};
use filterlab_filters::{Demand, Error, Plan, Seed, Shape, Tuning};
use filterlab_records::{Capabilities, Family, Origin, Profile};
use filterlab_workload::KeySource;

/// Counts the matches among some probes.
pub type CountMatches = Box<dyn Fn(Keys) -> usize + Sync>;

/// A filter as the harness drives it. Mark `contains`, `insert` and `remove` `#[inline]`, so that
/// the timed loops are compiled around them.
pub trait Subject: Sized + Send + Sync + 'static {
    /// Its parameters and their models.
    type Shape: Shape;

    /// Whether it needs [`Key::bytes`] as well as the hash.
    const NEEDS_BYTES: bool = false;

    /// The tunings that give it different plans.
    const TUNINGS: &[Tuning] = &[Tuning::Smallest];

    /// If threads can insert into it at once: checks and inserts keys, in a batch or one by one,
    /// and counts those that were new. Otherwise threads share it behind a lock.
    const SHARED: Option<fn(&Self, bool, Keys) -> usize> = None;

    /// What one filter takes beside its table, in memory or in a file.
    fn overhead_bytes() -> u64 {
        size_of::<Self>() as u64
    }

    /// The smallest parameters that meet the demand, for keys of this mean length in bytes.
    fn plan(demand: Demand, mean_length: f64) -> Result<Plan<Self::Shape>, Error>;

    /// Builds from all the keys, which may repeat, the best way that it offers. The error says
    /// why it could not.
    fn build(plan: &Plan<Self::Shape>, seed: Seed, keys: Keys) -> Result<Self, String>;

    /// The heap bytes that it holds.
    fn bytes(&self) -> u64;

    /// Whether the key may be present.
    fn contains(&self, key: Key) -> bool;

    /// Sets each of `answers` to whether that key may be present.
    #[inline]
    fn contains_batch(&self, keys: Keys, answers: &mut [bool]) {
        keys.iter(Self::NEEDS_BYTES)
            .zip(answers)
            .for_each(|(key, answer)| *answer = self.contains(key));
    }

    /// Adds the key, and tells whether it was accepted.
    fn insert(&mut self, _key: Key) -> bool {
        false
    }

    /// Adds keys up to the first that is refused, and tells how many that was.
    fn insert_batch(&mut self, keys: Keys) -> usize {
        keys.iter(Self::NEEDS_BYTES)
            .take_while(|&key| self.insert(key))
            .count()
    }

    /// Removes the key, and tells whether it was found.
    fn remove(&mut self, _key: Key) -> bool {
        false
    }

    /// Removes the keys, and counts those found.
    fn remove_batch(&mut self, keys: Keys) -> usize {
        keys.iter(Self::NEEDS_BYTES)
            .filter(|&key| self.remove(key))
            .count()
    }

    /// Rust lines that make this filter just as it is timed, for `pick` to show. They may use `?`, and `keys`, a
    /// `Vec<&str>`.
    fn recipe(_plan: &Plan<Self::Shape>) -> Option<String> {
        None
    }

    /// The same filter of the same keys with the hasher that its README shows, as a count of the
    /// matches among some probes. Its keys are the first members of `source`.
    fn as_in_readme(_plan: &Plan<Self::Shape>, _source: &dyn KeySource) -> Option<CountMatches> {
        None
    }
}

/// The profile of a contender from another package, with no capabilities yet.
pub fn crate_profile(name: &str, family: Family, package: &str, version: &str) -> Profile {
    Profile {
        name: name.into(),
        family,
        origin: Origin::Crate,
        package: package.into(),
        version: version.into(),
        classic: false,
        capabilities: Capabilities::default(),
        about: String::new(),
        shared: false,
        overfill: None,
    }
}
