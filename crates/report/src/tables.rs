//! The figures of a run as tables of text, for every kind of output.

use crate::chart::number;
use crate::run::{Demand, Entry, Run, distinct};
use crate::scenario::{Finisher, Scenario};
use crate::words::{self, NONE, percent};
use filterlab_records::{ByteSize, Count, Nanos, Operation, Proportion, Rate, Status, Timing};

/// The heading of the most memory held while building.
pub const PEAK: &str = "Build peak";

pub struct Table {
    pub header: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
}

/// A heading, and what an item has under it.
pub type Column<'a, T> = (&'static str, Box<dyn Fn(T) -> Option<String> + 'a>);

pub fn column<'a, T>(
    heading: &'static str,
    cell: impl Fn(T) -> Option<String> + 'a,
) -> Column<'a, T> {
    (heading, Box::new(cell))
}

impl Table {
    /// The same without one column.
    pub fn without(mut self, heading: &str) -> Self {
        if let Some(index) = self.header.iter().position(|&other| other == heading) {
            self.header.remove(index);
            self.rows.iter_mut().for_each(|row| drop(row.remove(index)));
        }
        self
    }

    /// A row for each item, if there are any. A column that is empty throughout is left out.
    pub fn of<'a, T: Copy + 'a>(
        items: &[T],
        columns: impl IntoIterator<Item = Column<'a, T>>,
    ) -> Option<Self> {
        let columns: Vec<_> = columns
            .into_iter()
            .filter(|(_, cell)| items.iter().any(|&item| cell(item).is_some()))
            .collect();
        let row = |&item: &T| {
            columns
                .iter()
                .map(|(_, cell)| cell(item).unwrap_or(NONE.into()))
                .collect()
        };
        (columns.len() > 1).then(|| Self {
            header: columns.iter().map(|(heading, _)| *heading).collect(),
            rows: items.iter().map(row).collect(),
        })
    }
}

fn interval(rate: Proportion) -> Option<String> {
    let interval = rate.interval();
    Some(match rate.events {
        0 => format!("none in {}", Count(rate.trials).short()),
        _ => {
            let [low, high] = [interval.low, interval.high].map(|end| Rate(end).to_string());
            format!("{}–{high}", low.trim_end_matches('%'))
        }
    })
}

fn spread(timing: Timing) -> String {
    format!(
        "{} ({}–{})",
        number(timing.median),
        number(timing.low),
        number(timing.high)
    )
}

fn name<'a>() -> Column<'a, Entry<'a>> {
    column("Filter", |entry: Entry| Some(entry.name().into()))
}

fn space_and_rate<'a>() -> [Column<'a, Entry<'a>>; 7] {
    [
        name(),
        column("Bits/key", |entry: Entry| Some(number(entry.bits()))),
        column("Overhead", |entry: Entry| entry.overhead().map(percent)),
        column(PEAK, |entry: Entry| {
            Some(ByteSize(entry.measured.peak_build_bytes).to_string())
        }),
        column("FPR", |entry: Entry| Some(entry.measured.fpr().to_string())),
        column("95% interval", |entry: Entry| {
            interval(entry.measured.fpr())
        }),
        column("Expected", |entry: Entry| {
            Some(entry.measured.expected_fpr)
                .filter(|&rate| rate > 0.0)
                .map(|rate| Rate(rate).to_string())
        }),
    ]
}

/// What the columns of [`brief`] and [`space`] mean.
pub const LEGEND: &str = "Overhead is the space above log2(1/FPR) at the filter's own rate. \
    Times are median ns per key, on hashed keys; half the lookups are hits.";

/// The main figures of a demand.
pub fn brief(run: &Run, demand: Demand) -> Option<Table> {
    let timed = [
        ("Build", Operation::Build),
        ("Insert", Operation::Insert),
        ("Delete", Operation::Remove),
        ("Lookup", Operation::Mixed),
        ("Batch", Operation::BatchMixed),
    ];
    let times = timed.map(|(heading, operation)| {
        column(heading, move |entry: Entry| {
            let mark = star(entry, operation);
            Some(format!("{mark}{}", number(entry.time(operation)?.median)))
        })
    });
    Table::of(
        &run.entries(demand),
        space_and_rate().into_iter().chain(times),
    )
}

/// Marks a figure that comes from a build on several threads.
pub fn star(entry: Entry, operation: Operation) -> &'static str {
    if operation == Operation::Build && entry.measured.build_threads > 1 {
        "*"
    } else {
        ""
    }
}

/// Explains the stars of a demand, if it has any, after a space.
pub fn footnote(run: &Run, demand: Demand) -> String {
    let starred = run
        .entries(demand)
        .into_iter()
        .filter(|&entry| !star(entry, Operation::Build).is_empty());
    let builds: Vec<String> = starred
        .map(|entry| format!("{} on {}", entry.name(), entry.measured.build_threads))
        .collect();
    if builds.is_empty() {
        String::new()
    } else {
        format!(" * Built on several threads: {}.", builds.join(", "))
    }
}

pub fn space(run: &Run, demand: Demand) -> Option<Table> {
    let rest = [
        column("Size", |entry: Entry| {
            Some(ByteSize(entry.measured.bytes).to_string())
        }),
        column("Parameters", |entry: Entry| {
            Some(entry.measured.parameters.clone())
        }),
    ];
    Table::of(
        &run.entries(demand),
        space_and_rate().into_iter().chain(rest),
    )
}

fn timed<'a>(operations: &[Operation]) -> Vec<Column<'a, Entry<'a>>> {
    let times = operations.iter().map(|&operation| {
        column(words::operation(operation), move |entry: Entry| {
            entry.time(operation).map(spread)
        })
    });
    [name()].into_iter().chain(times).collect()
}

pub fn lookups(run: &Run, demand: Demand, threads: u64) -> Option<Table> {
    use Operation::{BatchHit, BatchMiss, BatchMixed, Hit, Miss, Mixed};
    Table::of(
        &run.entries_on(demand, threads),
        timed(&[Mixed, Hit, Miss, BatchMixed, BatchHit, BatchMiss]),
    )
}

pub fn from_bytes(run: &Run, demand: Demand) -> Option<Table> {
    Table::of(
        &run.entries(demand),
        timed(&[
            Operation::UrlMixed,
            Operation::BatchUrlMixed,
            Operation::ReadmeUrlMixed,
        ]),
    )
}

pub fn changes(run: &Run, demand: Demand) -> Option<Table> {
    let mut columns = timed(&[
        Operation::Build,
        Operation::Insert,
        Operation::InsertLast,
        Operation::Remove,
    ]);
    columns.insert(
        2,
        column("Build threads", |entry: Entry| {
            Some(entry.measured.build_threads.to_string())
        }),
    );
    columns.push(column("Deleted keys that still match", |entry: Entry| {
        entry.measured.delete_check.map(|check| {
            format!(
                "{} of {}",
                Count(check.still_matching),
                Count(check.removed)
            )
        })
    }));
    Table::of(&run.entries(demand), columns)
}

pub fn replay(scenario: &Scenario) -> Option<Table> {
    let columns = [
        column("Filter", |one: Finisher| Some(one.profile.name.clone())),
        column("Size", |one: Finisher| {
            Some(ByteSize(one.replayed.bytes).to_string())
        }),
        column("Bits/key", |one: Finisher| Some(number(one.bits))),
        column("FPR", |one: Finisher| Some(one.fpr().to_string())),
        column("95% interval", |one: Finisher| interval(one.fpr())),
        column("Expected", |one: Finisher| {
            Some(one.replayed.expected_false_positives / one.replayed.probes as f64)
                .filter(|rate| rate.is_normal())
                .map(|rate| Rate(rate).to_string())
        }),
        column("ns/operation", |one: Finisher| {
            Some(spread(one.replayed.ns))
        }),
        column("Per query", |one: Finisher| {
            one.replayed.query_ns.map(|ns| Nanos(ns).to_string())
        }),
        column("Skipped", |one: Finisher| {
            one.replayed
                .wrongly_skipped
                .map(|count| Count(count).to_string())
        }),
    ];
    Table::of(&scenario.finishers, columns)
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
            format!("{}{threads}", Demand::of(row)),
            row.status,
            &row.reason,
            row.profile.name.as_str(),
        )
    });
    let replayed = run
        .results
        .replay
        .iter()
        .flat_map(|replay| &replay.rows)
        .map(|row| {
            (
                "the scenario".into(),
                row.status,
                &row.reason,
                row.profile.name.as_str(),
            )
        });
    let absent: Vec<_> = rows
        .chain(replayed)
        .filter(|(_, status, ..)| *status != Status::Ok)
        .collect();
    let causes = distinct(
        absent
            .iter()
            .map(|(place, status, reason, _)| (place, *status, *reason)),
    );
    let line = |cause: (&String, Status, &Option<String>)| {
        let sharing = absent
            .iter()
            .filter(|(place, status, reason, _)| (place, *status, *reason) == cause);
        let names: Vec<&str> = sharing.map(|&(.., name)| name).collect();
        let (place, status, reason) = cause;
        format!(
            "{} ({}, {place}): {}",
            names.join(", "),
            words::status(status),
            reason.as_deref().unwrap_or("no reason was recorded")
        )
    };
    causes.into_iter().map(line).collect()
}
