//! What was run, where, and what a reader must be warned of.

use crate::run::{Run, distinct};
use crate::words::list;
use filterlab_records::{ByteSize, Count, Nanos, Rate, Replay, Status};

const UNKNOWN: &str = "unknown";

/// The run in a sentence.
pub fn summary(run: &Run) -> String {
    let results = run.results;
    let keys = results
        .workload
        .input
        .as_ref()
        .map_or("seeded URLs".into(), |file| format!("the keys of {file}"));
    let cpu = results
        .machine
        .cpu
        .as_deref()
        .unwrap_or("an unknown processor");
    let count = run.profiles.len();
    format!(
        "{count} contender{} on {keys}, measured on {cpu}.",
        if count == 1 { "" } else { "s" }
    )
}

/// A scenario's sizes in a sentence.
pub fn setting(replay: &Replay) -> String {
    let filters = match replay.filters {
        1 => "One filter".into(),
        filters => format!("{} filters, each", Count(filters)),
    };
    let store = replay
        .miss_cost_ns
        .map(|ns| format!("; a visit to the store costs {}", Nanos(ns)));
    format!(
        "{filters} of {} keys at {}{}.",
        Count(replay.keys),
        Rate(replay.target_fpr),
        store.unwrap_or_default()
    )
}

pub fn warnings(run: &Run) -> Vec<String> {
    let results = run.results;
    let replayed = results
        .replay
        .iter()
        .flat_map(|replay| &replay.rows)
        .map(|row| (&row.profile.name, row.status));
    let outcomes: Vec<_> = results
        .rows
        .iter()
        .map(|row| (&row.profile.name, row.status))
        .chain(replayed)
        .collect();
    let failed = distinct(
        outcomes
            .iter()
            .filter(|(_, status)| *status == Status::Failed)
            .map(|(name, _)| name),
    );
    let warnings = [
        (!results.machine.optimized).then(|| "This run was not an optimized build, so its times mean little. Repeat it with cargo run --release.".into()),
        (!failed.is_empty()).then(|| format!("Failed a check, and left out of the comparison there: {}.", list(&failed))),
        outcomes.iter().all(|(_, status)| *status != Status::Ok).then(|| "No contender ran, so there is nothing to compare.".into()),
    ];
    warnings.into_iter().flatten().collect()
}

/// Names and values: the machine, the workload and the packages.
pub fn listed(run: &Run) -> Vec<(&'static str, String)> {
    let (machine, workload) = (&run.results.machine, &run.results.workload);
    let known = |fact: Option<String>| {
        fact.filter(|fact| !fact.is_empty())
            .unwrap_or(UNKNOWN.into())
    };
    let text = |fact: &String| known(Some(fact.clone()));
    let size = |bytes: Option<u64>| known(bytes.map(|bytes| format!("{:#}", ByteSize(bytes))));
    let mut packages = distinct(
        run.profiles
            .iter()
            .map(|profile| format!("{} {}", profile.package, profile.version)),
    );
    packages.sort();
    vec![
        ("Processor", known(machine.cpu.clone())),
        ("Cores", known(machine.cores.map(|cores| cores.to_string()))),
        (
            "Memory",
            format!(
                "{}; L2 cache {}; L3 cache {}",
                size(machine.memory_bytes),
                size(machine.l2_bytes),
                size(machine.l3_bytes)
            ),
        ),
        (
            "System",
            format!(
                "{} on {}; vector instructions: {}",
                text(&machine.os),
                text(&machine.arch),
                text(&machine.simd)
            ),
        ),
        (
            "filterlab",
            format!(
                "{}, {}",
                text(&workload.version),
                if machine.optimized {
                    "optimized"
                } else {
                    "not optimized"
                }
            ),
        ),
        (
            "Keys",
            format!(
                "{}; seed {}; hashed by {}",
                workload.input.as_deref().unwrap_or("seeded URLs"),
                workload.seed,
                text(&workload.hash)
            ),
        ),
        (
            "Probes",
            format!("at most {} for each rate", Count(workload.max_probes)),
        ),
        ("Duration", Nanos(workload.seconds * 1e9).to_string()),
        ("Crates", known(Some(packages.join(", ")))),
    ]
}
