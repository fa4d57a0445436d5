//! Every check passes on the real filter, and fails on the fault that it is there to find.

use super::exact::*;
use super::statistical::*;
use super::*;
use std::sync::atomic::{AtomicU64, Ordering};

#[test]
fn all_pass_on_the_real_filter_from_tiny_to_sparse() {
    let settings = [
        (2, 1, 1),
        (30, 20, 1),
        (100, 3, 25),
        (8192, 7, 2000),
        (8193, 64, 100),
        (100_001, 1, 200_000),
        (8 << 23, 2, 1),
    ];
    for (bits, hashes, keys) in settings {
        let seeds = if bits < 10_000 { 5 } else { 1 };
        for seed in 0..seeds {
            for check in Study::small(bits, hashes, keys, seed).checks() {
                assert!(check.passed, "m = {bits}, seed {seed}: {check:?}");
            }
        }
    }
}

#[test]
fn each_fails_on_its_fault() {
    let study = Study::small(98_304, 7, 10_000, 0);
    let (setting, sample) = (study.experiment.outcome.setting, &study.sample);
    let positions = move |hash| setting.shape().positions(hash);
    let forgetful = sample.filter(setting, &sample.members[10..10_000]).unwrap();
    let crowded = sample.measure(setting.with_keys(10_500)).unwrap();
    let mut overview = study.overview.clone();
    overview.cells[100] = 0;
    let mut zoom = study.zoom.clone();
    zoom.bits[5] ^= true;
    let mut sweeps = study.sweeps.clone();
    sweeps.by_keys[3][4].false_positives.events *= 2;
    let calls = &AtomicU64::new(0);

    let mut failed = Vec::new();
    macro_rules! fails {
        ($check:ident, $($field:tt).+ = $fault:expr) => {{
            let mut specimen = Specimen::of(&study).unwrap();
            assert!($check(&specimen).0, "{} fails unprovoked", stringify!($check));
            specimen.$($field).+ = $fault;
            let (passed, figures) = $check(&specimen);
            assert!(!passed, "{} missed its fault: {figures}", stringify!($check));
            let checks = run(&specimen).into_iter();
            failed.extend(checks.filter(|check| !check.passed).map(|check| check.name));
        }};
    }

    fails!(members_are_found, filter = &forgetful);
    fails!(repeats_change_nothing, filter = &forgetful);
    fails!(halves_merge, merged = forgetful.clone());
    fails!(empty_accepts_nothing, empty = forgetful.clone());
    let one_too_far = move |hash| positions(hash).map(|at| at + 100).collect();
    fails!(positions_are_in_range, positions = Box::new(one_too_far));
    fails!(lookups_follow_bits, positions = Box::new(one_too_far));
    let drifting = move |_| vec![calls.fetch_add(1, Ordering::Relaxed); 7];
    fails!(positions_repeat, positions = Box::new(drifting));
    let wrapping = move |hash| positions(hash).map(|at| at % 95_000).collect();
    fails!(positions_spread, positions = Box::new(wrapping));
    let coarse = move |hash| positions(hash).map(|at| at & !31).collect();
    fails!(positions_coincide_by_chance, positions = Box::new(coarse));
    let set_bits = study.experiment.outcome.set_bits;
    fails!(running_count_equals_scan, running_count = set_bits + 1);

    fails!(overview_is_whole, overview = &overview);
    fails!(zoom_matches_overview, zoom = &zoom);
    fails!(fill_agrees, outcome.set_bits = crowded.set_bits);
    fails!(rate_agrees, outcome.false_positives.events = 300);
    fails!(sweeps_agree, sweeps = &sweeps);
    fails!(best_is_least, best = setting.with_hashes(2));
    fails!(table_meets_target, sized = (0.01, crowded));

    for (name, _) in CLAIMS {
        assert!(failed.contains(&name), "no fault makes {name:?} fail");
    }
}
