//! Plans against the figures known for each family.

use crate::{build, demand, hashes};
use filterlab_filters::{Filter, Kind};

fn bits_per_key(kind: Kind, keys: u64, target: f64) -> f64 {
    kind.plan(demand(keys, target)).unwrap().bytes as f64 * 8.0 / keys as f64
}

#[test]
fn bloom_filters_take_the_textbook_sizes() {
    for (kind, target, bits) in [
        (Kind::Bloom, 0.01, 9.6),
        (Kind::Bloom, 0.001, 14.4),
        (Kind::SplitBlock, 0.01, 10.5),
        (Kind::SplitBlock, 0.001, 16.9),
        (Kind::SplitBlock, 0.0001, 26.35),
        (Kind::WideBlock, 0.01, 10.1),
        (Kind::WideBlock, 0.001, 15.72),
        (Kind::WideBlock, 0.0001, 23.62),
    ] {
        assert!(
            (bits_per_key(kind, 1_000_000, target) - bits).abs() < 0.05,
            "{kind} at {target}"
        );
    }
}

#[test]
fn the_smallest_filters_stay_near_the_lower_bound() {
    let ceilings = [
        (Kind::Ribbon, 6.90, 10.25),
        (Kind::Fuse, 7.97, 11.38),
        (Kind::WindowedCuckoo, 9.58, 12.8),
    ];
    for (kind, at_one_percent, at_a_tenth) in ceilings {
        for keys in (0..200).map(|step| (1e6 * 1.04_f64.powi(step)) as u64) {
            assert!(
                bits_per_key(kind, keys, 0.01) <= at_one_percent,
                "{kind} with {keys} keys"
            );
            assert!(
                bits_per_key(kind, keys, 0.001) <= at_a_tenth,
                "{kind} with {keys} keys"
            );
        }
    }
}

#[test]
fn breadcrumb_takes_at_most_11_9_bits_a_key_at_four_in_a_thousand() {
    assert!(bits_per_key(Kind::Breadcrumb, 30_000_000, 0.004) <= 11.9);
}

#[test]
fn the_scratch_memory_of_a_small_set_is_in_proportion() {
    for (kind, keys) in Kind::ALL
        .into_iter()
        .flat_map(|kind| [(kind, 1000), (kind, 100_000)])
    {
        assert!(
            kind.plan(demand(keys, 0.01)).unwrap().peak_bytes <= 64 * keys,
            "{kind} with {keys} keys"
        );
    }
}

#[test]
fn every_target_down_to_one_in_a_billion_has_a_plan_that_meets_it() {
    for kind in Kind::ALL {
        for keys in [0, 1, 2, 77, 5000, 123_456, 100_000_000] {
            for target in [0.5, 0.3, 0.25, 0.01, 1.0 / 256.0, 1e-4, 1e-7, 1e-9] {
                for &tuning in kind.tunings() {
                    let plan = kind.plan(demand(keys, target).tuned(tuning));
                    let plan = plan.unwrap_or_else(|error| panic!("{kind}: {error}"));
                    assert!(plan.expected_fpr <= target && plan.bytes <= plan.peak_bytes);
                }
            }
        }
    }
}

#[test]
fn a_target_under_the_hash_floor_is_unreachable() {
    for kind in Kind::ALL {
        for demand in [demand(1_000_000_000_000, 1e-9), demand(0, 1e-300)] {
            assert_eq!(kind.plan(demand), Err(demand.unreachable()));
        }
    }
}

#[test]
fn a_static_build_of_100m_keys_plans_for_4_bytes_a_key() {
    let two_threads = rayon::ThreadPoolBuilder::new()
        .num_threads(2)
        .build()
        .unwrap();
    for kind in [Kind::Xor, Kind::Fuse, Kind::Ribbon] {
        assert!(
            two_threads
                .install(|| kind.plan(demand(100_000_000, 0.01)))
                .unwrap()
                .peak_bytes
                <= 400_000_000
        );
    }
}

#[test]
fn key_counts_are_exact_or_close() {
    for kind in Kind::ALL {
        assert!(
            build(kind, &hashes(0..100_000), 0.01)
                .keys()
                .get()
                .abs_diff(100_000)
                < 500,
            "{kind}"
        );
    }
}
