//! Measurements as the cells and columns of bar charts.

use crate::prose;
use crate::run::{Demand, Entry, Run, fastest, smallest};
use filterlab_advise::Standing;
use filterlab_charts::{Bar, Bars, Cell, Column};
use filterlab_records::{Operation, Proportion, Timing, lower_bound_bits, number};

pub fn plain(value: f64, label: String, is_best: bool) -> Cell {
    Cell::Bar(Bar {
        value,
        interval: None,
        label,
        is_best,
    })
}

pub fn time(timing: &Timing, standing: Standing) -> Cell {
    let doubt = if standing == Standing::Undecided {
        "?"
    } else {
        ""
    };
    Cell::Bar(Bar {
        value: timing.median,
        interval: Some((timing.low, timing.high)),
        label: number(timing.median) + doubt,
        is_best: matches!(standing, Standing::Best | Standing::Tied),
    })
}

/// With no event seen there is no bar, only the interval.
pub fn rate(rate: Proportion) -> Cell {
    let interval = Some((rate.interval().low, rate.interval().high));
    Cell::Bar(Bar {
        value: rate.rate(),
        interval,
        label: rate.to_string(),
        is_best: false,
    })
}

/// The rows of a bar chart: one for each contender and tuning.
pub struct Rows<'a> {
    run: &'a Run<'a>,
    firsts: Vec<Entry<'a>>,
}

impl<'a> Rows<'a> {
    /// A row for each of the entries' labels, if they have any.
    pub fn of(run: &'a Run, entries: impl IntoIterator<Item = Entry<'a>>) -> Option<Self> {
        let mut firsts: Vec<Entry> = Vec::new();
        for entry in entries {
            firsts.extend(
                Some(entry).filter(|_| firsts.iter().all(|known| known.label() != entry.label())),
            );
        }
        firsts.sort_by_key(|entry| {
            run.profiles
                .iter()
                .position(|profile| profile.name == entry.row.profile.name)
        });
        (!firsts.is_empty()).then_some(Self { run, firsts })
    }

    /// A cell for each row, from its own among the entries.
    pub fn cells(
        &self,
        entries: &[Entry<'a>],
        cell: impl Fn(Entry<'a>) -> Option<Cell>,
    ) -> Vec<Cell> {
        let own = |first: &Entry| entries.iter().find(|entry| entry.label() == first.label());
        self.firsts
            .iter()
            .map(|first| {
                own(first)
                    .and_then(|&entry| cell(entry))
                    .unwrap_or(Cell::Note(prose::NONE.into()))
            })
            .collect()
    }

    /// One operation's times, with the fastest and its ties in bold.
    pub fn times(&self, entries: &[Entry<'a>], operation: Operation, unit: String) -> Column {
        let order = fastest(entries, operation)
            .map(|lead| lead.order)
            .unwrap_or_default();
        let cell = |entry| {
            Some(time(
                Entry::time(entry, operation)?,
                order.iter().find(|one| one.0 == entry)?.1,
            ))
        };
        Column::new(prose::heading(operation), unit, self.cells(entries, cell))
    }

    /// Bits per key. A size so large that its bar would flatten the others is only written.
    pub fn sizes(&self, entries: &[Entry<'a>], heading: String) -> Column {
        let lead = smallest(entries);
        let cell = |entry: Entry<'a>| {
            let (bits, lead) = (entry.bits(), lead.as_ref()?);
            Some(if bits > 8.0 * lead.value {
                Cell::Note(format!("{}, off the scale", number(bits)))
            } else {
                plain(bits, number(bits), lead.has(&entry))
            })
        };
        Column::new(heading, "bits per key", self.cells(entries, cell))
    }

    /// The chart of those columns that have anything.
    pub fn bars(&self, columns: impl IntoIterator<Item = Column>) -> Bars {
        let rows = self
            .firsts
            .iter()
            .map(|entry| (entry.label(), self.run.style(&entry.row.profile)));
        Bars::new(
            rows.collect(),
            columns.into_iter().filter(Column::has_bars).collect(),
        )
    }
}

/// Marks the demand's target, if it states one, in a column of rates.
pub fn with_target(column: Column, demand: Demand) -> Column {
    match demand.stated() {
        Some(rate) => column.line(rate.0, format!("target {rate}")),
        None => column,
    }
}

/// Marks the least space for that target in a column of sizes.
pub fn with_bound(column: Column, demand: Demand) -> Column {
    match demand.stated().map(|rate| lower_bound_bits(rate.0)) {
        Some(bound) => column.line(bound, format!("lower bound {}", number(bound))),
        None => column,
    }
}
