//! The classic filters side by side.

use super::{Drawn, cells};
use crate::chart::{Bars, Cell, Column, Figure, number};
use crate::ranking::Lead;
use crate::run::{Entry, Run};
use crate::words::{NONE, list, sentence};
use filterlab_records::{Operation, Rate, lower_bound_bits};

pub fn draw(run: &Run) -> Drawn {
    let demand = run.headline()?;
    let classics: Vec<Entry> = run
        .entries(demand)
        .into_iter()
        .filter(|entry| entry.profile.classic)
        .collect();
    let smallest = Lead::smallest(&classics)?;
    let column = |heading: &str, unit: &str, cell: &dyn Fn(Entry) -> Cell| {
        Column::new(heading, unit, classics.iter().copied().map(cell))
    };
    let times = |heading: &str, operation| {
        let lead = Lead::fastest(&classics, operation);
        column(
            heading,
            "ns per key",
            &|entry| match entry.time(operation).zip(lead.as_ref()) {
                Some((timing, lead)) => Cell::Bar(cells::time(timing, lead.has(entry.name()))),
                None if operation == Operation::Insert && !entry.profile.capabilities.insert => {
                    Cell::Note("no: built once".into())
                }
                None => Cell::Note(NONE.into()),
            },
        )
    };
    let bound = lower_bound_bits(demand.target);
    let columns = vec![
        column("Memory", "bits per key", &|entry| {
            cells::plain(
                entry.bits(),
                number(entry.bits()),
                smallest.has(entry.name()),
            )
        })
        .line(bound, format!("lower bound {}", number(bound))),
        column("False positives", "measured", &|entry| {
            cells::rate(entry.measured.fpr())
        })
        .line(demand.target, format!("target {}", Rate(demand.target))),
        times("Insert", Operation::Insert),
        times("Lookup", Operation::Mixed),
        column("Deletes", "tested by doing them", &|entry| {
            cells::yes_or_no(entry.measured.deletes)
        }),
    ];
    let profiles: Vec<_> = classics.iter().map(|entry| entry.profile).collect();
    let subtitle = "Shorter bars are better. Bold marks the best and any that tie with it. Lookups are single, and half of them are hits.";
    let figure = Figure::new(format!("The classic filters, on {demand}"), subtitle)
        .row([Bars::new(run.labels(&profiles), columns).large()]);
    let deleting: Vec<&str> = classics
        .iter()
        .filter(|entry| entry.measured.deletes)
        .map(|entry| entry.name())
        .collect();
    let finding = sentence([
        Some(format!("Smallest: {}", smallest.with_bits())),
        Lead::fastest(&classics, Operation::Mixed)
            .map(|lead| format!("fastest lookup: {}", lead.with_time())),
        Some(format!("{} can delete", list(&deleting))),
    ]);
    Some((figure, finding))
}
