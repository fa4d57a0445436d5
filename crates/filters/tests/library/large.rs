//! Checks that take minutes: `cargo test --release -p filterlab-filters -- --ignored`.

use crate::{absent, binomial, hash, hashes, matches};
use filterlab_filters::prelude::*;

/// Random inserts, removals and lookups, with the filter kept just under its capacity.
fn soak<F: Remove>(operations: u64) {
    const CAPACITY: usize = 200_000;
    let mut held = hashes(0..CAPACITY as u64);
    let mut filter = F::new(CAPACITY as u64, 0.004).unwrap();
    filter.insert_hashes(&held).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    for fresh in CAPACITY as u64..CAPACITY as u64 + operations {
        let at = rng.usize(..held.len());
        match rng.u8(..3) {
            0 if held.len() < CAPACITY => {
                filter.insert_hash(hash(fresh)).unwrap();
                held.push(hash(fresh));
            }
            1 if held.len() > CAPACITY - 2000 => assert!(filter.remove_hash(held.swap_remove(at))),
            _ => assert!(filter.contains_hash(held[at])),
        }
    }
    assert_eq!(matches(&filter, &held), held.len());
}

fn soak_all(operations: u64) {
    soak::<CountingBloom>(operations);
    soak::<Cuckoo>(operations);
    soak::<WindowedCuckoo>(operations);
    soak::<Breadcrumb>(operations);
}

#[test]
fn a_short_soak_loses_no_key() {
    soak_all(500_000);
}

#[test]
#[ignore = "takes minutes"]
fn a_soak_of_100m_operations_loses_no_key() {
    soak_all(100_000_000);
}

fn fill_past_32_bits<F: Insert>() {
    const KEYS: u64 = 470_000_000;
    let stretches = || {
        (0..KEYS)
            .step_by(1_000_000)
            .map(|start| hashes(start..start + 1_000_000))
    };
    let mut filter = F::empty(crate::demand(KEYS, 0.01).tuned(Tuning::Roomy), Seed(0)).unwrap();
    assert!(filter.bytes() * 8 > 1 << 32);
    stretches().for_each(|members| filter.insert_hashes(&members).unwrap());
    stretches().for_each(|members| assert_eq!(matches(&filter, &members), members.len()));
    let (found, (mean, margin)) = (
        matches(&filter, &absent(10_000_000)),
        binomial(10_000_000, filter.fpr_at(KEYS)),
    );
    println!(
        "{}: {found} false positives, {mean:.0} expected",
        filter.parameters()
    );
    assert!((found as f64 - mean).abs() <= margin);
}

#[test]
#[ignore = "takes minutes and 700 MB"]
fn filters_of_over_32_bits_meet_their_rate() {
    fill_past_32_bits::<Bloom>();
    fill_past_32_bits::<SplitBlock>();
    fill_past_32_bits::<WideBlock>();
    fill_past_32_bits::<Cuckoo>();
    fill_past_32_bits::<Breadcrumb>();
}
