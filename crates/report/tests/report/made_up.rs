//! Invented runs of a realistic shape, so that the report is tested without measuring.

use filterlab_records::Family::*;
use filterlab_records::Operation::*;
use filterlab_records::*;

/// Name, family, what it can do, space over the lower bound, and ns per lookup.
const ROSTER: [(&str, Family, &str, f64, f64); 17] = [
    ("bloom", Bloom, "classic insert merge", 1.44, 10.0),
    (
        "counting-bloom",
        CountingBloom,
        "classic insert remove merge",
        5.77,
        14.0,
    ),
    ("split-block", SplitBlock, "insert merge", 1.58, 1.8),
    ("scalable-bloom", Bloom, "insert grow", 2.2, 19.0),
    ("cuckoo", Cuckoo, "classic insert remove", 1.59, 3.0),
    ("windowed-cuckoo", Cuckoo, "insert remove", 1.41, 3.9),
    ("xor", Xor, "classic", 1.30, 4.0),
    ("fuse", Fuse, "", 1.2, 4.7),
    ("ribbon", Ribbon, "", 1.04, 17.0),
    (
        "crate-cuckoofilter",
        Cuckoo,
        "crate insert remove steps",
        3.0,
        9.0,
    ),
    ("crate-xorf-xor", Xor, "crate", 1.48, 5.0),
    ("crate-xorf-fuse", Fuse, "crate", 1.36, 3.0),
    ("crate-fastbloom", Bloom, "crate insert merge", 1.44, 11.0),
    ("crate-sbbf", SplitBlock, "crate insert", 1.58, 1.9),
    (
        "crate-qfilter",
        Quotient,
        "crate insert remove merge steps",
        1.45,
        22.0,
    ),
    ("crate-pleat", Ribbon, "crate", 1.14, 21.0),
    (
        "hash-set",
        Exact,
        "crate insert remove merge grow",
        0.0,
        25.0,
    ),
];

pub fn timing(ns: f64) -> Timing {
    let rounds = [0.96, 1.0, 1.0, 1.08, 0.99].repeat(3);
    Timing::of(rounds.iter().map(|noise| ns * noise).collect(), 1).unwrap()
}

fn bytes(who: usize, keys: u64, target: f64) -> u64 {
    let (_, family, traits, overhead, _) = ROSTER[who];
    let slots = if traits.contains("steps") {
        keys.next_power_of_two()
    } else {
        keys
    };
    let bits = match family {
        Exact => 700.0,
        Cuckoo if traits.contains("classic") => (8.0 / target).log2().ceil() / 0.95,
        _ => overhead * lower_bound_bits(target),
    };
    (slots as f64 * bits / 8.0) as u64 + 32
}

fn row(who: usize, keys: u64, target_fpr: f64) -> Row {
    let (name, family, traits, _, lookup) = ROSTER[who];
    let has = |word| traits.contains(word);
    let expected_fpr = if family == Exact {
        0.0
    } else {
        target_fpr * [1.0, 0.99, 0.78, 0.39, 0.74][who % 5]
    };
    let ns = lookup + (keys as f64).sqrt() * lookup.sqrt() / 700.0;
    let batch = if has("crate") { 1.0 } else { 0.5 };
    let mut times = vec![
        (Build, ns * 3.0),
        (Alone, ns + 20.0),
        (Mixed, ns),
        (Hit, ns * 1.2),
        (Miss, ns * 0.8),
        (UrlMixed, ns + 9.0),
        (BatchUrlMixed, ns * batch + 7.0),
    ];
    times.extend([BatchMixed, BatchHit, BatchMiss].map(|operation| (operation, ns * batch)));
    times.extend(
        [
            (Insert, ns * 2.0),
            (InsertLast, ns * if family == Cuckoo { 20.0 } else { 2.0 }),
        ]
        .into_iter()
        .filter(|_| has("insert")),
    );
    times.extend(
        [(Remove, ns * 1.5), (Churn, ns * 9.0)]
            .into_iter()
            .filter(|_| has("remove")),
    );
    times.extend((has("crate") && family == Bloom).then_some((ReadmeUrlMixed, ns + 30.0)));
    let measured = Measured {
        parameters: "7 hashes, 959,296 bits".into(),
        bytes: bytes(who, keys, target_fpr),
        peak_build_bytes: bytes(who, keys, target_fpr) * if has("insert") { 1 } else { 9 },
        build_threads: 1,
        expected_fpr,
        probes: 1_000_000,
        false_positives: (expected_fpr * 1e6 + (expected_fpr * 1e6).sqrt() * (who as f64).sin())
            as u64,
        deletes: has("remove"),
        ns: times
            .into_iter()
            .map(|(operation, ns)| (operation, timing(ns)))
            .collect(),
        ..Measured::default()
    };
    let profile = Profile {
        name: name.into(),
        family,
        origin: if has("crate") {
            Origin::Crate
        } else {
            Origin::Filterlab
        },
        package: name
            .strip_prefix("crate-")
            .unwrap_or("filterlab-filters")
            .into(),
        version: "0.1.0".into(),
        classic: has("classic"),
        capabilities: Capabilities {
            insert: has("insert"),
            remove: has("remove"),
            merge: has("merge"),
            grow: has("grow"),
            batch: !has("crate"),
        },
        about: "A filter.".into(),
        shared: false,
        overfill: None,
    };
    Row {
        profile,
        tuning: SMALLEST.into(),
        keys,
        target_fpr,
        threads: 1,
        status: Status::Ok,
        reason: None,
        measured: Some(measured),
    }
}

fn size_curve(who: usize, keys: u64, target: f64) -> SizeCurve {
    let point = |keys, target_fpr| SizePoint {
        keys,
        target_fpr,
        bytes: bytes(who, keys, target_fpr),
    };
    SizeCurve {
        filter: ROSTER[who].0.into(),
        by_keys: (60..160)
            .map(|step| point(10f64.powf(f64::from(step) / 20.0) as u64, target))
            .collect(),
        by_target: (8..60)
            .map(|step| point(keys, 0.1f64.powf(f64::from(step) / 8.0)))
            .collect(),
    }
}

fn fill_curve(row: &Row) -> Option<FillCurve> {
    let (measured, can) = (row.ok()?, row.profile.capabilities);
    let insert = measured.ns.get(&Insert)?.median;
    let is_table = matches!(row.profile.family, Cuckoo | Quotient);
    let point = |step: u64| {
        let load = step as f64 / 10.0;
        let growth = if can.grow {
            load.min(1.0)
        } else {
            load.powi(if is_table { 1 } else { 4 })
        };
        FillPoint {
            keys: row.keys * step / 10,
            insert_ns: timing(
                insert
                    * if is_table {
                        1.0 + 9.0 * load.powi(9)
                    } else {
                        1.0
                    },
            ),
            probes: 100_000,
            false_positives: ((measured.expected_fpr * growth).min(1.0) * 1e5) as u64,
        }
    };
    Some(FillCurve {
        filter: row.profile.name.clone(),
        capacity: row.keys,
        target_fpr: row.target_fpr,
        points: (1..=if is_table { 10 } else { 20 }).map(point).collect(),
        refused_at: is_table.then_some(row.keys + row.keys / 50),
    })
}

/// The first `contenders` of the roster on each of `demands`.
pub fn run(contenders: usize, demands: &[(u64, f64)]) -> Results {
    let rows: Vec<Row> = demands
        .iter()
        .flat_map(|&(keys, target)| (0..contenders).map(move |who| row(who, keys, target)))
        .collect();
    let limit = |&(keys, target_fpr): &(u64, f64)| MemoryLimit {
        keys,
        target_fpr,
        bytes: keys,
        ns: timing(0.6 + (keys as f64).sqrt() / 2000.0),
    };
    Results {
        format: FORMAT,
        machine: Machine {
            cpu: Some("Test CPU".into()),
            optimized: true,
            ..Machine::default()
        },
        workload: Workload {
            command: "filterlab bench".into(),
            ..Workload::default()
        },
        limits: demands.iter().map(limit).collect(),
        size_curves: (0..contenders)
            .map(|who| size_curve(who, demands[0].0, demands[0].1))
            .collect(),
        fill_curves: rows[..contenders].iter().filter_map(fill_curve).collect(),
        replay: None,
        scenario: None,
        rows,
    }
}

fn replay_row(row: &Row) -> ReplayRow {
    let measured = row.ok().unwrap();
    let (ns, probes, false_positives) = (
        &measured.ns[&Mixed],
        measured.probes,
        measured.false_positives,
    );
    let checkpoint = |step: u64| Checkpoint {
        operations: step * 1000,
        turnover: step as f64 / 2.0,
        ns: ns.clone(),
        probes,
        false_positives,
    };
    let replayed = row.profile.capabilities.insert.then(|| Replayed {
        bytes: measured.bytes,
        operations: 8000,
        queries: 8000,
        ns: ns.clone(),
        query_ns: Some(ns.median + measured.expected_fpr * 1e5),
        probes,
        false_positives,
        expected_false_positives: measured.expected_fpr * probes as f64,
        wrongly_skipped: Some(false_positives),
        false_negatives: 0,
        checkpoints: (1..=8).map(checkpoint).collect(),
    });
    let (status, reason) = if replayed.is_some() {
        (Status::Ok, None)
    } else {
        (Status::Skipped, Some("it cannot insert".into()))
    };
    ReplayRow {
        profile: row.profile.clone(),
        tuning: SMALLEST.into(),
        status,
        reason,
        replayed,
    }
}

/// A run with data for every chart.
pub fn whole() -> Results {
    let mut results = run(
        17,
        &[
            (100_000, 0.01),
            (10_000, 0.01),
            (1_000_000, 0.01),
            (5_000_000, 0.01),
            (100_000, 1e-3),
            (100_000, 1e-4),
        ],
    );
    results.replay = Some(Replay {
        scenario: "crawler".into(),
        description: "Check, then insert, over a growing stream with repeats.".into(),
        keys: 100_000,
        filters: 1,
        target_fpr: 0.01,
        miss_cost_ns: Some(1e5),
        rows: results.rows[..17].iter().map(replay_row).collect(),
    });
    for who in 0..17 {
        let mut row = results.rows[who].clone();
        row.threads = 2;
        let times = &mut row.measured.as_mut().unwrap().ns;
        *times = [Mixed, BatchMixed]
            .map(|operation| (operation, timing(times[&operation].median * 0.55)))
            .into();
        results.rows.push(row);
    }
    results
}
