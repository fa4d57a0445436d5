//! The filters of `filterlab-filters` that threads insert into at once.

use super::ours::profile;
use crate::{Contender, Key, Keys, Subject};
use filterlab_filters::{Demand, Error, Filter, Named, Plan, Seed, Shareable, Shared};
use filterlab_records::{Family, Profile};

const BATCH: usize = 2048;

/// The contender for the shared form of `F`.
pub fn shared<F: Shareable + Named>(family: Family) -> Contender {
    let about = format!(
        "A {} filter that threads insert into at once, with no lock.",
        F::KIND
    );
    let profile = profile(F::KIND, family, &about);
    Contender::new::<Shared<F>>(Profile {
        name: format!("shared-{}", F::KIND),
        classic: false,
        ..profile
    })
}

fn first_sight<F: Shareable>(filter: &Shared<F>, in_batches: bool, keys: Keys) -> usize {
    if !in_batches {
        return keys
            .hashes()
            .iter()
            .filter(|&&hash| filter.first_sight_hash(hash))
            .count();
    }
    let mut is_new = [false; BATCH];
    let of_batch = |hashes: &[_]| {
        filter.first_sight_hashes(hashes, &mut is_new[..hashes.len()]);
        is_new[..hashes.len()]
            .iter()
            .filter(|&&is_new| is_new)
            .count()
    };
    keys.hashes().chunks(BATCH).map(of_batch).sum()
}

impl<F: Shareable + Named> Subject for Shared<F> {
    type Shape = F::Shape;

    const SHARED: Option<fn(&Self, bool, Keys) -> usize> = Some(first_sight);

    fn plan(demand: Demand, _: f64) -> Result<Plan<F::Shape>, Error> {
        F::plan(demand)
    }

    fn build(plan: &Plan<F::Shape>, seed: Seed, keys: Keys) -> Result<Self, String> {
        F::build(plan, seed, keys.hashes())
            .map(Self::from)
            .map_err(|error| error.to_string())
    }

    fn bytes(&self) -> u64 {
        Filter::bytes(self)
    }

    #[inline]
    fn contains(&self, key: Key) -> bool {
        self.contains_hash(key.hash)
    }

    fn contains_batch(&self, keys: Keys, answers: &mut [bool]) {
        self.contains_hashes(keys.hashes(), answers);
    }

    #[inline]
    fn insert(&mut self, key: Key) -> bool {
        self.first_sight_hash(key.hash);
        true
    }

    fn insert_batch(&mut self, keys: Keys) -> usize {
        first_sight(self, true, keys);
        keys.len()
    }

    fn recipe(plan: &Plan<F::Shape>) -> Option<String> {
        let (kind, keys, target) = (F::KIND, plan.demand.keys(), plan.demand.target());
        Some(format!(
            "use filterlab_filters::prelude::*;\nlet filter = Shared{kind:?}::new({keys}, {target:?})?;\n\
             filter.insert_batch(&keys); // From any thread, as is first_sight.\nlet maybe = filter.contains(keys[0]);"
        ))
    }
}
