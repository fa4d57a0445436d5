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
    let rows = Vec::from_iter(results.rows.iter().filter(|row| row.tuning == "smallest"));
    assert_eq!(rows.len(), 2 * roster.contenders().len());
    assert!(
        ["fuse (aligned)", "cuckoo (roomy)"]
            .iter()
            .all(|label| results.rows.iter().any(|row| row.label() == *label))
    );
    assert!(
        results.workload.date.is_some()
            && results.machine.compiler.is_some()
            && results.machine.huge_pages.is_some()
    );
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

    for (row, contender) in rows.iter().zip(roster.contenders()) {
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

        assert!(
            measured.build_threads == 1 && measured.ns.values().all(|time| time.rounds.len() >= 3),
            "{name}"
        );
        let has = |operation| measured.ns.contains_key(&operation);
        use Operation::*;
        assert!(
            [
                Alone, Build, Hit, Miss, Mixed, BatchHit, BatchMiss, BatchMixed, UrlMixed
            ]
            .into_iter()
            .all(has),
            "{name}"
        );
        assert_eq!(
            [has(Insert), has(InsertLast), has(Remove), has(Churn)],
            [can.insert, can.insert, can.remove, can.remove],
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
    let absent = results.rows.iter().filter(|row| row.status != Status::Ok);
    assert_eq!(
        Vec::from_iter(absent.map(|row| (row.label(), row.status))),
        [("xor".into(), Status::Unreachable)]
    );
    let results = bench(
        "--keys 50k --fpr 1e-6 --filters fuse,crate-cuckoofilter",
        &[],
    );
    assert!(
        results
            .rows
            .last()
            .unwrap()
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
    assert_eq!(
        results.rows.last().unwrap().ok().unwrap().false_positives,
        0
    );
}

#[test]
fn a_crawler_skips_as_many_new_urls_as_pick_predicts() {
    let replay = bench(
        "--scenario crawler --keys 200k --fpr 2% --filters bloom,cuckoo,fuse",
        &[],
    )
    .replay
    .unwrap();
    assert_eq!(replay.rows.last().unwrap().status, Status::Skipped);
    for row in replay
        .rows
        .iter()
        .filter(|row| ["bloom", "cuckoo"].contains(&&*row.label()))
    {
        let advice = crate::advise::json(&format!(
            "pick --scenario crawler --keys 200k --fpr 2% --optimize memory --filters {}",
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
fn a_scenarios_memory_is_a_ceiling() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "keys = '20k'\nfpr = '1%'\nmemory = '25kB'").unwrap();
    let results = bench(
        "--quick --filters bloom,split-block --scenario",
        &[file.path()],
    );
    let replayed = results.replay.unwrap().rows;
    assert_eq!(
        [replayed[0].label(), replayed[1].label()],
        ["bloom", "split-block"]
    );
    assert!(
        replayed[0].replayed.is_some()
            && replayed[1]
                .reason
                .as_ref()
                .unwrap()
                .contains("over the 25 kB allowed")
    );
}

#[test]
fn it_prints_at_most_45_lines_and_takes_counts_as_it_prints_them() {
    let folder = tempfile::tempdir().unwrap();
    let done = filterlab()
        .current_dir(&folder)
        .args("bench --quick --keys 3,000".split(' '))
        .assert()
        .success();
    let text = String::from_utf8_lossy(&done.get_output().stdout);
    assert!(
        text.lines().count() <= 45
            && text.contains("3,000 keys at 1%")
            && text.trim_end().ends_with("index.html"),
        "{text}"
    );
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
