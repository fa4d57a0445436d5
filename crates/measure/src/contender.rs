//! Contenders and their plans, with their types erased.

use crate::instance::FilterSet;
use crate::{CountMatches, Failure, Instance, KeySet, Keys, SkipReason, Subject};
use filterlab_filters::{Demand, Error, Plan, Seed, Shape, Tuning};
use filterlab_records::{Profile, Row, Status};
use filterlab_workload::KeySource;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

type Planner = fn(&Contender, Demand, f64) -> Result<Offer, Error>;

/// A filter that can be planned, built and measured.
#[derive(Clone, Debug)]
pub struct Contender {
    pub(crate) profile: Arc<Profile>,
    tunings: &'static [Tuning],
    /// One for each of its types. The first that can meet a demand does.
    planners: Arc<[Planner]>,
}

fn offer<S: Subject>(
    contender: &Contender,
    demand: Demand,
    mean_length: f64,
) -> Result<Offer, Error> {
    let plan = S::plan(demand, mean_length)?;
    Ok(Offer {
        contender: contender.clone(),
        demand,
        bytes: plan.bytes,
        overhead_bytes: S::overhead_bytes(),
        peak_bytes: plan.peak_bytes,
        build_threads: plan.build_threads,
        expected_fpr: plan.expected_fpr,
        needs_bytes: S::NEEDS_BYTES,
        plan: Arc::new(Typed::<S>(plan)),
    })
}

impl Contender {
    /// The contender that `S` implements.
    pub fn new<S: Subject>(profile: Profile) -> Self {
        let profile = Arc::new(Profile {
            shared: S::SHARED.is_some(),
            ..profile
        });
        Self {
            profile,
            tunings: S::TUNINGS,
            planners: Arc::new([offer::<S>]),
        }
    }

    /// The same contender with one more type, for demands that the earlier ones cannot meet. A
    /// crate whose width is a type's parameter is so driven with no call or branch to choose it.
    pub fn or<S: Subject>(self) -> Self {
        let planners = self.planners.iter().copied().chain([offer::<S> as Planner]);
        Self {
            planners: planners.collect(),
            ..self
        }
    }

    /// The same contender under another name.
    pub fn renamed(&self, name: &str) -> Self {
        Self {
            profile: Arc::new(Profile {
                name: name.into(),
                ..self.profile().clone()
            }),
            ..self.clone()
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
        let mut offers = self
            .planners
            .iter()
            .map(|plan| plan(self, demand, mean_length));
        let first = offers.next().unwrap_or(Err(demand.unreachable()));
        first.or_else(|error| offers.flatten().next().ok_or(error))
    }

    /// Its row for this demand, with no figures yet.
    pub(crate) fn row(&self, demand: Demand) -> Row {
        Row {
            profile: self.profile().clone(),
            tuning: demand.tuning().name().into(),
            keys: demand.keys(),
            target_fpr: demand.target(),
            threads: 1,
            status: Status::Ok,
            reason: None,
            measured: None,
        }
    }

    pub(crate) fn absent_row(&self, demand: Demand, reason: &SkipReason) -> Row {
        Row {
            status: reason.status(),
            reason: Some(reason.to_string()),
            ..self.row(demand)
        }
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
    /// What one filter takes beside its table.
    pub overhead_bytes: u64,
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

impl Offer {
    /// What its contender is.
    pub fn profile(&self) -> &Profile {
        self.contender.profile()
    }

    /// Its figures as a record.
    pub fn plan(&self) -> filterlab_records::Plan {
        filterlab_records::Plan {
            profile: self.profile().clone(),
            tuning: self.demand.tuning().name().into(),
            keys: self.demand.keys(),
            target_fpr: self.demand.target(),
            expected_fpr: self.expected_fpr,
            bytes: self.bytes,
            overhead_bytes: self.overhead_bytes,
            peak_bytes: self.peak_bytes,
            grown_fpr: self
                .profile()
                .capabilities
                .grow
                .then(|| self.fpr_at(10 * self.demand.keys())),
            parameters: self.parameters(),
        }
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

    /// One filter of these keys.
    pub fn build(&self, seed: Seed, keys: Keys) -> Result<Box<dyn Instance>, Failure> {
        self.build_many(seed, keys, 1)
    }

    /// One filter of no keys.
    pub fn empty(&self, seed: Seed) -> Result<Box<dyn Instance>, Failure> {
        self.build(seed, KeySet::default().keys())
    }

    /// So many filters, each of its own equal part of the keys. A panic becomes an error, so that
    /// one contender cannot end a run.
    pub fn build_many(
        &self,
        seed: Seed,
        keys: Keys,
        filters: usize,
    ) -> Result<Box<dyn Instance>, Failure> {
        let built = catch_unwind(AssertUnwindSafe(|| self.plan.build(seed, keys, filters)));
        built.unwrap_or(Err(Failure::Panicked))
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
    fn build(&self, seed: Seed, keys: Keys, filters: usize) -> Result<Box<dyn Instance>, Failure>;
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

    fn build(&self, seed: Seed, keys: Keys, filters: usize) -> Result<Box<dyn Instance>, Failure> {
        let mut set = FilterSet {
            filters: Vec::with_capacity(filters),
            seed,
        };
        for index in 0..filters {
            let built = S::build(&self.0, seed, keys.part(index, filters));
            set.filters.push(built.map_err(Failure::Build)?);
        }
        Ok(Box::new(set))
    }

    fn as_in_readme(&self, source: &dyn KeySource) -> Option<CountMatches> {
        S::as_in_readme(&self.0, source)
    }
}
