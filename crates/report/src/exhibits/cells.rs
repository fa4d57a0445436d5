//! Measurements as the cells and columns of bar charts.

use crate::chart::{Bar, Bars, Cell, Column, number};
use crate::ranking::Lead;
use crate::run::{Demand, Entry, Run};
use crate::words;
use filterlab_records::{Operation, Profile, Proportion, Status, Timing};

pub fn plain(value: f64, label: String, is_best: bool) -> Cell {
    Cell::Bar(Bar {
        value,
        interval: None,
        label,
        is_best,
    })
}

pub fn time(timing: Timing, is_best: bool) -> Bar {
    Bar {
        value: timing.median,
        interval: Some((timing.low, timing.high)),
        label: number(timing.median),
        is_best,
    }
}

/// With no event seen there is no bar, only the interval.
pub fn rate(rate: Proportion) -> Cell {
    let interval = rate.interval();
    Cell::Bar(Bar {
        value: rate.rate(),
        interval: Some((interval.low, interval.high)),
        label: rate.to_string(),
        is_best: false,
    })
}

pub fn yes_or_no(is_so: bool) -> Cell {
    if is_so {
        Cell::Yes("yes".into())
    } else {
        Cell::Note("no".into())
    }
}

/// The rows of a bar chart: some of a run's contenders.
pub struct Field<'a> {
    pub run: &'a Run<'a>,
    pub profiles: Vec<&'a Profile>,
}

impl<'a> Field<'a> {
    /// The contenders that have a time for `operation` in one of `demands`, if any do.
    pub fn timed(run: &'a Run, demands: &[Demand], operation: Operation) -> Option<Self> {
        let entries = run.entries_where(|demand| demands.contains(&demand));
        let mut profiles = run.profiles.clone();
        profiles.retain(|profile| {
            entries
                .iter()
                .any(|entry| entry.name() == profile.name && entry.time(operation).is_some())
        });
        (!profiles.is_empty()).then_some(Self { run, profiles })
    }

    /// A cell for each contender, which says why if it has no figure.
    pub fn cells(
        &self,
        demand: Demand,
        threads: u64,
        cell: impl Fn(Entry) -> Option<Cell>,
    ) -> Vec<Cell> {
        let entries = self.run.entries_on(demand, threads);
        let of = |profile: &&Profile| {
            let entry = entries.iter().find(|entry| entry.name() == profile.name);
            let status = self.run.row(profile, demand, threads).map(|row| row.status);
            let excuse = status
                .filter(|&status| status != Status::Ok)
                .map_or(words::NONE, words::status);
            entry
                .and_then(|&entry| cell(entry))
                .unwrap_or(Cell::Note(excuse.into()))
        };
        self.profiles.iter().map(of).collect()
    }

    /// One operation's times, with the fastest and its ties in bold.
    pub fn times(&self, demand: Demand, threads: u64, operation: Operation) -> Vec<Cell> {
        let lead = Lead::fastest(&self.run.entries_on(demand, threads), operation);
        self.cells(demand, threads, |entry| {
            let is_best =
                lead.as_ref()?.has(entry.name()) && operation != Operation::ReadmeUrlMixed;
            let mut bar = time(entry.time(operation)?, is_best);
            if operation == Operation::Build && entry.measured.build_threads > 1 {
                bar.label += &format!(" on {} threads", entry.measured.build_threads);
            }
            Some(Cell::Bar(bar))
        })
    }

    /// The chart of those columns that have any bar.
    pub fn bars(&self, columns: impl IntoIterator<Item = Column>) -> Bars {
        Bars::new(
            self.run.labels(&self.profiles),
            columns.into_iter().filter(Column::has_bars).collect(),
        )
    }
}
