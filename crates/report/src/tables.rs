//! The figures of a run as tables of text, for every kind of output.

use crate::prose::{self, NONE, percent};
use crate::run::{Demand, Entry, Run, distinct, fastest, smallest};
use filterlab_advise::{Lead, Standing};
use filterlab_records::Operation::{self, *};
use filterlab_records::{
    ByteSize, Count, Nanos, Notation, Profile, Proportion, Rate, Replay, ReplayRow, Replayed,
    Status, number,
};

/// A cell's text, and whether it is the best of its column or ties with that.
pub type Cell = (String, bool);

pub struct Table {
    pub header: Vec<&'static str>,
    pub rows: Vec<Vec<Cell>>,
}

/// A heading, and what an item has under it.
pub type Column<'a, T> = (&'static str, Box<dyn Fn(T) -> Option<Cell> + 'a>);

pub fn column<'a, T>(
    heading: &'static str,
    cell: impl Fn(T) -> Option<String> + 'a,
) -> Column<'a, T> {
    (heading, Box::new(move |item| Some((cell(item)?, false))))
}

/// A column with its leaders in bold, and a `?` after any too noisy to tell from the best.
fn led<'a, T: Copy + PartialEq + 'a>(
    heading: &'static str,
    lead: Option<Lead<T>>,
    cell: impl Fn(T) -> Option<String> + 'a,
) -> Column<'a, T> {
    let cell = move |item| {
        let (text, lead) = cell(item).zip(lead.as_ref())?;
        let doubt = if lead.with(Standing::Undecided).any(|&one| one == item) {
            "?"
        } else {
            ""
        };
        Some((text + doubt, lead.has(&item)))
    };
    (heading, Box::new(cell))
}

impl Table {
    /// A row for each item, if there are any. A column that is empty throughout is left out.
    pub fn of<'a, T: Copy + 'a>(
        items: &[T],
        columns: impl IntoIterator<Item = Column<'a, T>>,
    ) -> Option<Self> {
        let columns = Vec::from_iter(
            columns
                .into_iter()
                .filter(|(_, cell)| items.iter().any(|&item| cell(item).is_some())),
        );
        let row = |&item: &T| {
            columns
                .iter()
                .map(|(_, cell)| cell(item).unwrap_or((NONE.into(), false)))
                .collect()
        };
        (columns.len() > 1).then(|| Self {
            header: columns.iter().map(|column| column.0).collect(),
            rows: items.iter().map(row).collect(),
        })
    }

    /// The cells without their weight.
    pub fn texts(&self) -> Vec<Vec<String>> {
        self.rows
            .iter()
            .map(|row| row.iter().map(|cell| cell.0.clone()).collect())
            .collect()
    }
}

/// The measured rate or, if none was measured, the model's.
pub fn rate(entry: Entry) -> String {
    match entry.measured.probes {
        _ if entry.is_exact() => "none".into(),
        0 => Rate(entry.measured.expected_fpr).to_string(),
        _ => entry.measured.fpr().to_string(),
    }
}

fn interval(rate: Proportion) -> Option<String> {
    let [low, high] = [rate.interval().low, rate.interval().high].map(|end| Rate(end).to_string());
    (rate.trials > 0).then(|| match rate.events {
        0 => format!("none in {}", Count(rate.trials).short()),
        _ => format!("{}–{high}", low.trim_end_matches('%')),
    })
}

fn name<'a>() -> Column<'a, Entry<'a>> {
    column("Filter", |entry: Entry| Some(entry.label()))
}

fn bits<'a>(entries: &[Entry<'a>]) -> Column<'a, Entry<'a>> {
    led("Bits/key", smallest(entries), |entry: Entry| {
        Some(number(entry.bits()))
    })
}

fn size<'a>(run: &Run, entries: &[Entry]) -> Column<'a, Entry<'a>> {
    let filters = run
        .results
        .scenario
        .as_ref()
        .map_or(1, |scenario| scenario.filters.0) as f64;
    let notation = Notation::bytes(
        entries
            .iter()
            .map(|entry| entry.measured.size() as f64 * filters),
        false,
    );
    column("Size", move |entry: Entry| {
        Some(notation.show(entry.measured.size() as f64 * filters))
    })
}

/// Median times. One that is scaled up from a smaller table starts with `~`, and a format-1 build
/// on several threads with `*`.
fn times<'a>(entries: &[Entry<'a>], operations: &[Operation]) -> Vec<Column<'a, Entry<'a>>> {
    let time = |&operation: &Operation| {
        let cell = move |entry: Entry| {
            let is_threaded =
                operation == Build && entry.measured.build_threads > entry.row.threads.max(1);
            let mark = if entry.measured.extrapolated_from.is_some() {
                "~"
            } else if is_threaded {
                "*"
            } else {
                ""
            };
            Some(format!("{mark}{}", number(entry.time(operation)?.median)))
        };
        led(prose::heading(operation), fastest(entries, operation), cell)
    };
    operations.iter().map(time).collect()
}

/// What the columns of [`brief`] mean.
pub fn legend(run: &Run) -> String {
    let lookup = match run.lookup {
        Alone => "A lookup is from the key's bytes, and ends before the next begins.",
        AloneHashed => "A lookup ends before the next begins.",
        _ => "Lookups overlap, as they do in a loop or a batch.",
    };
    let entries = run.entries_where(|_| true);
    let scaled = entries
        .iter()
        .any(|entry| entry.measured.extrapolated_from.is_some());
    let threaded = entries
        .iter()
        .any(|entry| entry.measured.build_threads > run.threads);
    prose::sentences([
        Some(format!(
            "Times are in ns per key. {lookup} A ? is too noisy to tell from the best."
        )),
        scaled.then(|| "A ~ is scaled up from a smaller table.".into()),
        threaded.then(|| "A * was built on several threads.".into()),
    ])
}

/// The main figures of these entries.
pub fn brief<'a>(run: &Run, entries: &[Entry<'a>], with_build: bool) -> Option<Table> {
    let operations = distinct(
        [run.lookup, BatchUrlMixed, Insert, Remove, Churn, FirstSight]
            .into_iter()
            .chain(with_build.then_some(Build)),
    );
    let first = [
        name(),
        size(run, entries),
        bits(entries),
        column("FPR", |entry: Entry| Some(rate(entry))),
    ];
    Table::of(
        entries,
        first.into_iter().chain(times(entries, &operations)),
    )
}

/// Every figure of a demand, as tables with their captions.
pub fn details(run: &Run, demand: Demand) -> Vec<(String, Table)> {
    let entries = &run.entries(demand);
    let space = [
        name(),
        bits(entries),
        column("Overhead", |entry: Entry| entry.overhead().map(percent)),
        column("Build peak", |entry: Entry| {
            Some(ByteSize(entry.measured.peak_build_bytes).to_string())
        }),
        column("FPR", |entry: Entry| Some(rate(entry))),
        column("95% interval", |entry: Entry| {
            interval(entry.measured.fpr())
        }),
        column("Expected", |entry: Entry| {
            (!entry.is_exact()).then(|| Rate(entry.measured.expected_fpr).to_string())
        }),
        column("Parameters", |entry: Entry| {
            Some(entry.measured.parameters.clone())
        }),
    ];
    let removed = column("Deleted keys that still match", |entry: Entry| {
        entry.measured.delete_check.map(|check| {
            format!(
                "{} of {}",
                Count(check.still_matching),
                Count(check.removed)
            )
        })
    });
    let all = prose::OPERATIONS.map(|names| names.0);
    let (lookups, changes) = all.split_at(
        all.iter()
            .take_while(|&&operation| operation != Build)
            .count(),
    );
    let timed = |entries, operations: &[Operation], last: Option<_>| {
        Table::of(
            entries,
            [name()]
                .into_iter()
                .chain(times(entries, operations))
                .chain(last),
        )
    };
    let mut tables = vec![
        ("Memory and false positives. Overhead is the space above log2(1/FPR) at the filter's own rate.".into(), Table::of(entries, space)),
        ("Lookups, in ns per key. A crate's own hasher is no part of the same-hash comparison.".into(), timed(entries, lookups, None)),
        ("Changes, in ns per key.".into(), timed(entries, changes, Some(removed))),
    ];
    for threads in run.thread_counts(demand) {
        let entries = run.entries_on(demand, threads);
        let table = Table::of(&entries, [name()].into_iter().chain(times(&entries, &all)));
        tables.push((
            format!("On {threads} threads, in ns of wall time per key."),
            table,
        ));
    }
    tables
        .into_iter()
        .filter_map(|(caption, table)| Some((caption, table?)))
        .collect()
}

/// What each contender is, and what it can do.
pub fn contenders(run: &Run) -> Option<Table> {
    let can = |profile: &Profile| {
        let can = profile.capabilities;
        let all = [
            (!can.insert, "built once"),
            (can.insert, "insert"),
            (can.remove, "delete"),
            (can.merge, "merge"),
            (can.grow, "grow"),
            (profile.shared, "share"),
        ];
        Some(Vec::from_iter(all.iter().filter(|one| one.0).map(|one| one.1)).join(", "))
    };
    let overfilled = |profile: &Profile| {
        let overfill = profile.overfill?;
        Some(match overfill.refuses_at {
            _ if overfill.lost > 0 => format!(
                "loses keys: {} of {}",
                Count(overfill.lost),
                Count(overfill.accepted)
            ),
            Some(at) => format!("refuses at {at:.2}x its capacity"),
            None if profile.capabilities.grow => "grows".into(),
            None => "its rate climbs".into(),
        })
    };
    Table::of(
        &run.profiles,
        [
            column("Filter", |profile: &Profile| Some(profile.name.clone())),
            column("What it is", |profile: &Profile| {
                Some(profile.about.clone()).filter(|about| !about.is_empty())
            }),
            column("Changes", can),
            column("When overfilled", overfilled),
        ],
    )
}

/// The contenders that finished a replay.
pub fn finishers(replay: &Replay) -> Vec<(&ReplayRow, &Replayed)> {
    let passed = replay.rows.iter().filter(|row| row.status == Status::Ok);
    passed
        .filter_map(|row| Some((row, row.replayed.as_ref()?)))
        .collect()
}

pub fn replay(replay: &Replay) -> Option<Table> {
    type One<'a> = (&'a ReplayRow, &'a Replayed);
    let all = finishers(replay);
    let rate = |(_, one): One| Proportion::new(one.false_positives, one.probes);
    Table::of(
        &all,
        [
            column("Filter", |(row, _): One| Some(row.label())),
            column("Size", |(_, one): One| {
                Some(ByteSize(one.bytes).to_string())
            }),
            column("FPR", |one| Some(rate(one).to_string())),
            column("95% interval", |one| interval(rate(one))),
            column("Expected", |(_, one): One| {
                Some(one.expected_false_positives / one.probes as f64)
                    .filter(|rate| rate.is_normal())
                    .map(|rate| Rate(rate).to_string())
            }),
            led(
                "ns/operation",
                Lead::by_time(all.iter().map(|&one| (one, &one.1.ns))),
                |(_, one): One| Some(number(one.ns.median)),
            ),
            column("Per query", |(_, one): One| {
                one.query_ns.map(|ns| Nanos(ns).to_string())
            }),
            column("Wrongly skipped", |(_, one): One| {
                one.wrongly_skipped.map(|count| Count(count).to_string())
            }),
        ],
    )
}

/// A line for each reason why rows did not run or failed.
pub fn absences(run: &Run) -> Vec<String> {
    let rows = run.results.rows.iter().map(|row| {
        let threads = if row.threads > 1 {
            format!(" on {} threads", row.threads)
        } else {
            String::new()
        };
        (
            (
                format!("{}{threads}", run.demand_of(row)),
                row.status,
                &row.reason,
            ),
            row.label(),
        )
    });
    let replayed = run.results.replay.iter().flat_map(|replay| &replay.rows);
    let replayed =
        replayed.map(|row| (("the replay".into(), row.status, &row.reason), row.label()));
    let absent = Vec::from_iter(
        rows.chain(replayed)
            .filter(|((_, status, _), _)| *status != Status::Ok),
    );
    let line = |cause: &(String, Status, &Option<String>)| {
        let names = Vec::from_iter(
            absent
                .iter()
                .filter(|one| one.0 == *cause)
                .map(|one| one.1.as_str()),
        );
        let (place, status, reason) = cause;
        format!(
            "{} ({}, {place}): {}",
            names.join(", "),
            prose::status(*status),
            reason.as_deref().unwrap_or("no reason was recorded")
        )
    };
    distinct(absent.iter().map(|one| &one.0))
        .into_iter()
        .map(line)
        .collect()
}
