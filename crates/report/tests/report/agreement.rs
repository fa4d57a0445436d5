//! Every finding, bold value and "wins on" agrees with the records, on real and generated runs.

use crate::{files, made_up};
use filterlab_records::Operation::{self, *};
use filterlab_records::{Count, Outcome, Results, Row, Timing, number};
use filterlab_report::charts;

/// A heading in a table, the words in a finding, and what they stand for.
const NAMES: [(&str, &str, Operation); 9] = [
    ("Lookup", "single lookups", Alone),
    ("Lookups in a loop", "lookups in a loop", UrlMixed),
    ("Batch lookup", "batch lookups", BatchUrlMixed),
    ("Hashed loop", "a loop of hashed keys", Mixed),
    ("Hashed batch", "batches of hashed keys", BatchMixed),
    ("Build", "building", Build),
    ("Insert", "inserts", Insert),
    ("Delete", "deletes", Remove),
    (
        "Delete and insert",
        "a delete and an insert in a full filter",
        Churn,
    ),
];

fn runs() -> Vec<Results> {
    let real = [
        "reports/reference/results.json",
        "tests/e2e/report/format-1.json",
    ]
    .map(|path| {
        let json = std::fs::read(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR")));
        Results::from_json(&json.unwrap()).unwrap()
    });
    real.into_iter().chain((0..4).map(generated)).collect()
}

/// Times that are often close, and sometimes very noisy.
fn generated(seed: u64) -> Results {
    let (mut results, mut random) = (
        made_up::run(17, &[(100_000, 0.01), (3_000_000, 0.01)]),
        fastrand::Rng::with_seed(seed),
    );
    for time in results
        .rows
        .iter_mut()
        .flat_map(|row| &mut row.measured)
        .flat_map(|measured| measured.ns.values_mut())
    {
        let (ns, noise) = (10.0 + 15.0 * random.f64(), random.f64().powi(4));
        *time = Timing::of(
            (0..15).map(|_| ns * (1.0 + noise * random.f64())).collect(),
            1,
        )
        .unwrap();
    }
    results
}

/// The README's table after `On <keys> keys at` in this section, with the single-thread rows of that demand.
fn table<'a>(
    results: &'a Results,
    readme: &'a str,
    section: &str,
) -> (Vec<Vec<&'a str>>, Vec<&'a Row>) {
    let text = readme
        .split_once(&format!("## {section}\n\nOn "))
        .unwrap()
        .1;
    let Count(keys) = text.split_once(' ').unwrap().0.parse().unwrap();
    let lines = text
        .lines()
        .skip_while(|line| !line.starts_with('|'))
        .take_while(|line| line.starts_with('|'));
    (
        lines
            .map(|line| line[2..line.len() - 2].split(" | ").collect())
            .collect(),
        rows_at(results, keys),
    )
}

fn rows_at(results: &Results, keys: u64) -> Vec<&Row> {
    let demand = (keys, results.rows[0].target_fpr, 1);
    results
        .rows
        .iter()
        .filter(|row| (row.keys, row.target_fpr, row.threads) == demand)
        .collect()
}

fn time<'a>(rows: &[&'a Row], label: &str, operation: Operation) -> Option<&'a Timing> {
    rows.iter()
        .find(|row| row.label() == label)
        .unwrap()
        .time(operation)
}

fn is_unbeaten(rows: &[&Row], time: &Timing, operation: Operation) -> bool {
    rows.iter()
        .filter_map(|row| row.time(operation))
        .all(|other| other.compare(time).outcome() != Outcome::Faster)
}

#[test]
fn bold_marks_the_best_and_its_ties_and_nothing_else() {
    for results in runs() {
        let (readme, mut checked) = (&files(&results)["README.md"], 0);
        let (table, rows) = table(&results, readme, "Figures");
        for (heading, _, operation) in NAMES {
            let Some(column) = table[0].iter().position(|own| *own == heading) else {
                continue;
            };
            let cells = Vec::from_iter(
                table[2..]
                    .iter()
                    .filter_map(|line| Some((line[column], time(&rows, line[0], operation)?))),
            );
            let leads = |best: &Timing| {
                let is_right = |&(cell, time): &(&str, &Timing)| {
                    let outcome = if std::ptr::eq(best, time) {
                        Outcome::Tie
                    } else {
                        best.compare(time).outcome()
                    };
                    (cell.starts_with("**"), cell.ends_with('?'))
                        == (outcome == Outcome::Tie, outcome == Outcome::TooNoisy)
                };
                is_unbeaten(&rows, best, operation) && cells.iter().all(is_right)
            };
            assert!(
                cells.iter().any(|(_, time)| leads(time)),
                "{heading}: {table:?}"
            );
            assert!(
                cells
                    .iter()
                    .all(|(cell, time)| cell.trim_matches(['*', '?', '\\']) == number(time.median)),
                "{heading}"
            );
            checked += 1;
        }
        assert!(checked >= 4);
    }
}

#[test]
fn wins_on_lists_every_clear_win_of_the_crate_and_no_other() {
    for results in runs() {
        let readme = &files(&results)["README.md"];
        let (table, rows) = table(&results, readme, "Against the crates");
        for line in &table[2..] {
            let wins = Vec::from_iter(
                line.last()
                    .unwrap()
                    .split(". Too noisy")
                    .next()
                    .unwrap()
                    .split("; "),
            );
            for (heading, _, operation) in NAMES {
                let times = time(&rows, line[1], operation).zip(time(&rows, line[0], operation));
                let is_win = times.is_some_and(|(theirs, ours)| {
                    theirs.compare(ours).outcome() == Outcome::Faster
                });
                assert_eq!(wins.contains(&heading), is_win, "{heading}: {line:?}");
            }
            let [ours, theirs] = [0, 1].map(|at| {
                rows.iter()
                    .find(|row| row.label() == line[at])
                    .unwrap()
                    .bits_per_key()
                    .unwrap()
            });
            assert_eq!(wins.contains(&"Memory"), 1.01 * theirs < ours, "{line:?}");
        }
        assert!(table.len() > 2);
    }
}

#[test]
fn a_finding_names_a_leader_with_its_own_time() {
    for results in runs() {
        let mut checked = 0;
        for chart in charts(&results) {
            let Some(text) = chart
                .figure
                .finding()
                .strip_prefix("These are the leaders at ")
            else {
                continue;
            };
            let Count(keys) = text.split_once(' ').unwrap().0.parse().unwrap();
            let rows = rows_at(&results, keys);
            for (_, words, operation) in NAMES {
                let Some((_, rest)) = text.split_once(&format!("For {words}, ")) else {
                    continue;
                };
                let (label, rest) = rest.split_once(" is the fastest (").unwrap();
                let time = time(&rows, label, operation).unwrap();
                assert!(
                    is_unbeaten(&rows, time, operation)
                        && rest.starts_with(&format!("{} ns)", number(time.median))),
                    "{text}"
                );
                checked += 1;
            }
        }
        assert!(checked >= 6);
    }
}
