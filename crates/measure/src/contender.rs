//! Contenders and their plans, with their types erased.

use crate::instance::Shelf;
use crate::{Instance, KeySet, Keys, Subject};
use filterlab_filters::{Demand, Error, Plan, Seed, Shape, Tuning};
use filterlab_records::Profile;
use filterlab_workload::KeySource;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

/// A filter that can be planned, built and measured.
#[derive(Clone, Debug)]
pub struct Contender {
    profile: Arc<Profile>,
    tunings: &'static [Tuning],
    offer: fn(&Contender, Demand, f64) -> Result<Offer, Error>,
}

impl Contender {
    /// The contender that `S` implements.
    pub fn new<S: Subject>(profile: Profile) -> Self {
        let offer = |contender: &Self, demand, mean_length| {
            let plan = S::plan(demand, mean_length)?;
            Ok(Offer {
                contender: contender.clone(),
                demand,
                bytes: plan.bytes,
                peak_bytes: plan.peak_bytes,
                build_threads: plan.build_threads,
                expected_fpr: plan.expected_fpr,
                needs_bytes: S::NEEDS_BYTES,
                plan: Arc::new(Typed::<S>(plan)),
            })
        };
        Self {
            profile: Arc::new(profile),
            tunings: S::TUNINGS,
            offer,
        }
    }

    /// What it is.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Its name on the command line.
    pub fn name(&self) -> &str {
        &self.profile.name
    }

    /// The tunings that give it different offers.
    pub fn tunings(&self) -> &'static [Tuning] {
        self.tunings
    }

    /// How it would meet the demand, for keys of this mean length. Allocates no table.
    pub fn offer(&self, demand: Demand, mean_length: f64) -> Result<Offer, Error> {
        (self.offer)(self, demand, mean_length)
    }
}

/// A contender's [`Plan`] for one demand.
#[derive(Clone)]
pub struct Offer {
    /// Whose it is.
    pub contender: Contender,
    /// What was asked.
    pub demand: Demand,
    /// The most heap bytes that it holds at capacity.
    pub bytes: u64,
    /// The most that it holds while building.
    pub peak_bytes: u64,
    /// The threads that its build uses.
    pub build_threads: usize,
    /// The false-positive rate at capacity.
    pub expected_fpr: f64,
    /// Whether it must be given keys with their bytes.
    pub needs_bytes: bool,
    plan: Arc<dyn ErasedPlan>,
}

/// Counts the matches among some probes.
pub type CountMatches = Box<dyn Fn(Keys) -> usize>;

impl Offer {
    /// What its contender is.
    pub fn profile(&self) -> &Profile {
        self.contender.profile()
    }

    /// Its parameters in words.
    pub fn parameters(&self) -> String {
        self.plan.parameters()
    }

    /// The false-positive rate with `keys` keys in it.
    pub fn fpr_at(&self, keys: u64) -> f64 {
        self.plan.fpr_at(keys)
    }

    /// The heap bytes with `keys` keys in it.
    pub fn bytes_at(&self, keys: u64) -> u64 {
        self.plan.bytes_at(keys)
    }

    /// Rust lines that make it.
    pub fn recipe(&self) -> Option<String> {
        self.plan.recipe()
    }

    /// One filter of these keys. The error says why not.
    pub fn build(&self, seed: Seed, keys: Keys) -> Result<Box<dyn Instance>, String> {
        self.build_many(seed, keys, 1)
    }

    /// One filter of no keys.
    pub fn empty(&self, seed: Seed) -> Result<Box<dyn Instance>, String> {
        self.build(seed, KeySet::default().keys())
    }

    /// So many filters, each of its own equal part of the keys. A panic becomes an error, so that
    /// one contender cannot end a run.
    pub fn build_many(
        &self,
        seed: Seed,
        keys: Keys,
        filters: usize,
    ) -> Result<Box<dyn Instance>, String> {
        let built = catch_unwind(AssertUnwindSafe(|| self.plan.build(seed, keys, filters)));
        built.unwrap_or_else(|_| Err("its build panicked".into()))
    }

    pub(crate) fn as_in_readme(&self, source: &dyn KeySource) -> Option<CountMatches> {
        self.plan.as_in_readme(source)
    }
}

trait ErasedPlan: Send + Sync {
    fn parameters(&self) -> String;
    fn fpr_at(&self, keys: u64) -> f64;
    fn bytes_at(&self, keys: u64) -> u64;
    fn recipe(&self) -> Option<String>;
    fn build(&self, seed: Seed, keys: Keys, filters: usize) -> Result<Box<dyn Instance>, String>;
    fn as_in_readme(&self, source: &dyn KeySource) -> Option<CountMatches>;
}

struct Typed<S: Subject>(Plan<S::Shape>);

impl<S: Subject> ErasedPlan for Typed<S> {
    fn parameters(&self) -> String {
        self.0.shape.to_string()
    }

    fn fpr_at(&self, keys: u64) -> f64 {
        self.0.shape.fpr(keys)
    }

    fn bytes_at(&self, keys: u64) -> u64 {
        self.0.shape.bytes(keys)
    }

    fn recipe(&self) -> Option<String> {
        S::recipe(&self.0)
    }

    fn build(&self, seed: Seed, keys: Keys, filters: usize) -> Result<Box<dyn Instance>, String> {
        let mut shelf = Vec::with_capacity(filters);
        for index in 0..filters {
            shelf.push(S::build(&self.0, seed, keys.part(index, filters))?);
        }
        Ok(Box::new(Shelf(shelf)))
    }

    fn as_in_readme(&self, source: &dyn KeySource) -> Option<CountMatches> {
        S::as_in_readme(&self.0, source)
    }
}
