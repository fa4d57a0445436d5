//! Random changes, saves and loads, against an exact multiset.

use crate::{demand, hash, matches};
use filterlab_filters::{AnyFilter, KeyHash, Kind, prelude::*};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[derive(Clone, Debug)]
enum Step {
    Insert(Vec<u64>),
    InsertSingly(Vec<u64>),
    /// Removes the held keys at these indices, singly or as a batch.
    Remove(Vec<prop::sample::Index>, bool),
    Merge(Vec<u64>),
    SaveAndLoad,
}

/// Few enough that repeats are common.
fn keys() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(prop_oneof![0..4_u64, 0..400_u64], 0..40)
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        keys().prop_map(Step::Insert),
        keys().prop_map(Step::InsertSingly),
        (
            prop::collection::vec(any::<prop::sample::Index>(), 0..30),
            any::<bool>()
        )
            .prop_map(|(at, batch)| Step::Remove(at, batch)),
        keys().prop_map(Step::Merge),
        Just(Step::SaveAndLoad),
    ]
}

fn distinct(keys: &[u64]) -> Vec<KeyHash> {
    Vec::from_iter(std::collections::BTreeSet::from_iter(
        keys.iter().copied().map(hash),
    ))
}

/// How many were found, if the filter removes.
fn remove(filter: &mut AnyFilter, hashes: &[KeyHash], batch: bool) -> Option<usize> {
    match batch {
        true => filter.remove_hashes(hashes).ok(),
        false => hashes
            .chunks(1)
            .chain([&[][..]])
            .map(|one| filter.remove_hashes(one).ok())
            .sum(),
    }
}

fn apply(step: &Step, filter: &mut AnyFilter, held: &mut Vec<KeyHash>) {
    match step {
        Step::Insert(keys) => {
            let hashes: Vec<KeyHash> = keys.iter().copied().map(hash).collect();
            match filter.insert_hashes(&hashes) {
                Ok(()) => held.extend(hashes),
                Err(Error::Full(full)) => held.extend(&hashes[..full.accepted]),
                Err(error) => assert!(matches!(error, Error::Unsupported { .. })),
            }
        }
        Step::InsertSingly(keys) => {
            // Only its single inserts differ from a batch of one.
            if let AnyFilter::Breadcrumb(own) = filter {
                let hashes = keys.iter().copied().map(hash);
                held.extend(hashes.filter(|&hash| own.insert_hash(hash).is_ok()));
            }
        }
        Step::Remove(indices, batch) => {
            let mut rest = held.clone();
            let gone = indices
                .iter()
                .take(held.len())
                .map(|at| rest.swap_remove(at.index(rest.len())));
            let gone: Vec<KeyHash> = gone.collect();
            if let Some(found) = remove(filter, &gone, *batch) {
                assert_eq!(found, gone.len());
                *held = rest;
            }
        }
        Step::Merge(keys) => {
            let other = filter
                .kind()
                .build(filter.demand(), filter.seed(), &distinct(keys))
                .unwrap();
            match filter.merge(&other) {
                Ok(()) => held.extend(distinct(keys)),
                Err(error) => assert!(matches!(error, Error::Unsupported { .. })),
            }
        }
        Step::SaveAndLoad => {
            *filter = FilterFile::from_bytes(&FilterFile::new(filter.clone()).to_bytes())
                .unwrap()
                .into_filter();
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_held_key_is_ever_lost(
        capacity in 40..200_u64,
        target in prop::sample::select(vec![0.5, 0.05, 1e-3, 1.5e-4, 1e-5, 1e-9]),
        first in keys(),
        steps in prop::collection::vec(step(), 0..40),
    ) {
        for kind in Kind::ALL {
            let mut held = distinct(&first);
            let mut filter = kind.build(demand(capacity, target), Seed(0), &held).unwrap();
            for step in &steps {
                apply(step, &mut filter, &mut held);
                prop_assert_eq!(matches(&filter, &held), held.len(), "{}", kind);
                prop_assert!(held.iter().all(|&hash| filter.contains_hash(hash)), "{}", kind);
            }
        }
    }
}
