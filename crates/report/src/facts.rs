//! What was run, where, and what a reader must be warned of.

use crate::prose::{list, sentences};
use crate::run::{Run, distinct};
use filterlab_advise::unfiltered_ns;
use filterlab_records::{ByteSize, Changes, Count, Nanos, Rate, Status, number};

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

/// The run's scenario, if it had one: its sizes, its mix, and the cost with no filter.
pub fn scenario(run: &Run) -> Option<String> {
    let Some(scenario) = &run.results.scenario else {
        // Format 1 kept only this much.
        let replay = run.results.replay.as_ref()?;
        let store = replay
            .miss_cost_ns
            .map(|ns| format!("A visit to the store costs {}.", Nanos(ns)));
        let sizes = format!(
            "{}: {} × {} keys at {}. {}",
            replay.scenario,
            Count(replay.filters),
            Count(replay.keys),
            Rate(replay.target_fpr),
            replay.description
        );
        return Some(sentences([Some(sizes), store]));
    };
    let filters = match scenario.filters.0 {
        1 => "One filter holds".into(),
        filters => format!("Each of {} filters holds", Count(filters)),
    };
    let query = match (scenario.scan, scenario.batch) {
        (true, _) => "a lookup in every filter",
        (_, true) => "a lookup in a batch",
        _ => "one lookup",
    };
    let changes = match scenario.changes {
        Changes::Static => "The set does not change.".into(),
        changes => {
            let what = if changes.deletes() {
                "Deletes and inserts"
            } else {
                "Inserts"
            };
            format!(
                "{what} come at a rate of {} for each query.",
                number(scenario.changes_per_query())
            )
        }
    };
    Some(sentences([
        (!scenario.description.is_empty()).then(|| {
            format!(
                "{}: {}.",
                scenario.name,
                scenario.description.trim_end_matches('.')
            )
        }),
        Some(format!(
            "{filters} {} keys. A query is {query}, and {} of queries are hits. {changes}",
            scenario.keys, scenario.hit_rate
        )),
        scenario
            .fpr
            .map(|fpr| format!("The rate may be at most {fpr}.")),
        scenario
            .memory
            .map(|memory| format!("The memory may be at most {memory}.")),
        (scenario.threads > 1).then(|| format!("{} threads share the filter.", scenario.threads)),
        unfiltered_ns(scenario).map(|ns| format!("With no filter, a query takes {}.", Nanos(ns))),
    ]))
}

/// How much of the run is too noisy to tell.
pub fn noise(run: &Run) -> String {
    let (all, noisy) = crate::pairs::noise(run);
    format!(
        "Times within 10% of each other are a tie. Of {} comparisons of two times, {} are too noisy to tell.",
        Count(all),
        Count(noisy)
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
        (!failed.is_empty()).then(|| format!("In part of this run, {} failed a build or a check, so some figures are left out.", list(&failed))),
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
    let pages = machine.huge_pages.map(|huge| {
        if huge {
            "huge pages for every contender"
        } else {
            "no huge pages"
        }
        .into()
    });
    vec![
        ("Date", known(workload.date.clone())),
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
        ("Pages", known(pages)),
        ("Compiler", known(machine.compiler.clone())),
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
        ("Noise", noise(run)),
        ("Duration", Nanos(workload.seconds * 1e9).to_string()),
        ("Crates", known(Some(packages.join(", ")))),
    ]
}
