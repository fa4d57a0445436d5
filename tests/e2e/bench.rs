//! `bench`, with and without a scenario.

use crate::filterlab;
use filterlab_records::{Operation, Proportion, Results, Row, Status};
use std::path::Path;

fn bench(arguments: &str, more: &[&Path]) -> Results {
    let folder = tempfile::tempdir().unwrap();
    filterlab()
        .arg("bench")
        .args(arguments.split(' '))
        .args(more)
        .arg("--out")
        .arg(folder.path())
        .assert()
        .success();
    assert!(folder.path().join("index.html").exists());
    Results::from_json(&std::fs::read(folder.path().join("results.json")).unwrap()).unwrap()
}

#[test]
fn every_contender_is_measured_in_full() {
    let results = bench("--keys 30k --threads 2", &[]);
    let roster = filterlab_measure::Roster::standard();
    assert_eq!(results.rows.len(), 2 * roster.contenders().len());
    assert_eq!(
        (results.limits.len(), results.size_curves.len()),
        (1, roster.contenders().len())
    );
    assert!(
        results
            .fill_curves
            .iter()
            .any(|curve| curve.refused_at.is_some_and(|keys| keys > curve.capacity))
    );

    for (row, contender) in results.rows.iter().zip(roster.contenders()) {
        let (name, can) = (contender.name(), row.profile.capabilities);
        let measured = row
            .ok()
            .unwrap_or_else(|| panic!("{name}: {:?}", row.reason));
        assert!(
            measured.probes >= 1_000_000 && measured.false_negatives == 0,
            "{name}"
        );
        assert!(
            measured.expected_fpr <= 0.01 && measured.deletes == can.remove,
            "{name}"
        );
        assert!(
            measured.allocated_bytes.unwrap().abs_diff(measured.bytes) < 2048,
            "{name}"
        );
        let demand = filterlab_filters::Demand::new(30_000, 0.01).unwrap();
        let planned = contender.offer(demand, 60.0).unwrap().peak_bytes;
        assert!(
            (measured.bytes..planned + 2048).contains(&measured.peak_build_bytes),
            "{name}"
        );

        let has = |operation| measured.ns.contains_key(&operation);
        use Operation::*;
        assert!(
            [
                Build, Hit, Miss, Mixed, BatchHit, BatchMiss, BatchMixed, UrlMixed
            ]
            .into_iter()
            .all(has),
            "{name}"
        );
        assert_eq!(
            [has(Insert), has(InsertLast), has(Remove)],
            [can.insert, can.insert, can.remove],
            "{name}"
        );
    }
}

#[test]
fn a_seed_fixes_sizes_and_counts_and_low_rates_get_more_probes() {
    let counts = |seed: u64| {
        let results = bench(
            &format!("--keys 5000 --fpr 2e-4 --filters bloom,ribbon,crate-qfilter --seed {seed}"),
            &[],
        );
        let of = |row: &Row| {
            row.ok()
                .map(|measured| (measured.bytes, measured.probes, measured.false_positives))
                .unwrap()
        };
        results.rows.iter().map(of).collect::<Vec<_>>()
    };
    let first = counts(1);
    assert!(
        first
            .iter()
            .all(|&(_, probes, false_positives)| probes > 1_000_000 && false_positives >= 400)
    );
    assert_eq!(first, counts(1));
    assert_ne!(first, counts(2));
}

#[test]
fn a_contender_that_cannot_run_says_why_and_the_run_goes_on() {
    let results = bench(
        "--quick --keys 50k --fpr 1e-10 --filters bloom,xor,crate-qfilter,split-block --memory-budget 300MB",
        &[],
    );
    let statuses: Vec<Status> = results.rows.iter().map(|row| row.status).collect();
    assert_eq!(
        statuses,
        [Status::Ok, Status::Ok, Status::Unreachable, Status::Ok]
    );
    let results = bench(
        "--keys 50k --fpr 1e-6 --filters fuse,crate-cuckoofilter",
        &[],
    );
    assert!(
        results.rows[1]
            .reason
            .as_ref()
            .unwrap()
            .contains("exact set")
    );
    let results = bench("--keys 1000,1e11 --filters bloom", &[]);
    assert_eq!(results.rows[1].status, Status::Skipped);
    assert!(
        results.rows[1]
            .reason
            .as_ref()
            .unwrap()
            .contains("memory budget")
    );
}

#[test]
fn the_users_own_keys_are_counted_once() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &file,
        (0..3000)
            .map(|n| format!("key {}\r\n", n % 2000))
            .collect::<String>(),
    )
    .unwrap();
    let results = bench("--filters xor,hash-set --input", &[file.path()]);
    assert!(
        results
            .rows
            .iter()
            .all(|row| row.keys == 2000 && row.status == Status::Ok)
    );
    assert_eq!(results.rows[1].ok().unwrap().false_positives, 0);
}

#[test]
fn a_crawler_skips_as_many_new_urls_as_pick_predicts() {
    let replay = bench(
        "--scenario crawler --keys 200k --fpr 2% --filters bloom,cuckoo,fuse",
        &[],
    )
    .replay
    .unwrap();
    assert_eq!(replay.rows[2].status, Status::Skipped);
    for row in &replay.rows[..2] {
        let advice = crate::advise::json(&format!(
            "pick --scenario crawler --keys 200k --fpr 2% --filters {}",
            row.profile.name
        ));
        let predicted = advice["choice"]["expected_wrongly_skipped"]
            .as_f64()
            .unwrap();
        let replayed = row.replayed.as_ref().unwrap();
        assert!(
            Proportion::new(replayed.wrongly_skipped.unwrap(), replayed.probes)
                .agrees_with(predicted / 200_000.0)
        );
    }
}

#[test]
fn every_other_scenario_replays_at_its_models_rate() {
    for name in [
        "blocklist",
        "sstable",
        "cache-guard",
        "light-wallet",
        "log-index",
    ] {
        let replay = bench(
            &format!("--quick --scenario {name} --fpr 1% --filters cuckoo"),
            &[],
        )
        .replay
        .unwrap();
        let replayed = replay.rows[0].replayed.as_ref().unwrap();
        let expected = replayed.expected_false_positives / replayed.probes as f64;
        assert!(
            Proportion::new(replayed.false_positives, replayed.probes).agrees_with(expected),
            "{name}"
        );
        assert!(
            replayed.false_negatives == 0 && replayed.query_ns.is_some(),
            "{name}"
        );
        let turnover = replayed.checkpoints.last().unwrap().turnover;
        assert_eq!(
            turnover.round(),
            if name == "cache-guard" { 4.0 } else { 0.0 }
        );
    }
}
