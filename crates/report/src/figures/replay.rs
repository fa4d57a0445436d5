//! A scenario's replay: its totals, and its course over time.

use super::bars;
use super::panels::{by_family, spanning};
use crate::prose::{NONE, leads, list};
use crate::run::Run;
use crate::tables::finishers;
use filterlab_advise::Lead;
use filterlab_charts::{Axis, Bars, Cell, Column, Figure, Series, Unit};
use filterlab_records::{Checkpoint, Count, Nanos, Outcome, Proportion, Replayed, number};

pub fn totals(run: &Run) -> Option<Figure> {
    let replay = run.results.replay.as_ref()?;
    let all = finishers(replay);
    let lead = Lead::by_time(all.iter().enumerate().map(|(at, one)| (at, &one.1.ns)))?;
    let column = |heading: &str, unit: &str, cell: &dyn Fn(usize, &Replayed) -> Option<Cell>| {
        Column::new(
            heading,
            unit,
            all.iter()
                .enumerate()
                .map(|(at, one)| cell(at, one.1).unwrap_or(Cell::Note(NONE.into()))),
        )
    };
    let columns = [
        column("In the filter", "ns per operation", &|at, one| {
            Some(bars::time(
                &one.ns,
                lead.order.iter().find(|place| place.0 == at)?.1,
            ))
        }),
        column("False positives", "measured", &|_, one| {
            Some(bars::rate(Proportion::new(one.false_positives, one.probes)))
        }),
        column("With the store", "time per query", &|_, one| {
            one.query_ns
                .map(|ns| bars::plain(ns, Nanos(ns).to_string(), false))
        }),
        column("Wrongly skipped", "new keys", &|_, one| {
            one.wrongly_skipped
                .map(|count| bars::plain(count as f64, Count(count).to_string(), false))
        }),
    ];
    let rows = all
        .iter()
        .map(|(row, _)| (row.label(), run.style(&row.profile)));
    let bars = Bars::new(
        rows.collect(),
        columns.into_iter().filter(Column::has_bars).collect(),
    );
    let words = leads(
        &lead,
        |&at| all[at].0.label(),
        "fastest",
        &format!("{} ns per operation", number(lead.value)),
    );
    let about = "The scenario's own operations run in a loop, on hashed keys. Shorter is better, and bold marks the fastest and its ties.";
    let figure = Figure::new(format!("The replay of {}", replay.scenario), about);
    Some(
        figure
            .with_finding(format!("In the replay, {words}."))
            .keys(run.origin_keys())
            .row([bars]),
    )
}

pub fn course(run: &Run) -> Option<Figure> {
    let replay = run.results.replay.as_ref()?;
    let all = finishers(replay);
    let parts = || all.iter().flat_map(|one| &one.1.checkpoints);
    // A set that does not change has no course.
    parts().find(|part| part.turnover > 0.0)?;
    let named = |is_so: &dyn Fn(&[Checkpoint]) -> bool| {
        Vec::from_iter(
            all.iter()
                .filter(|one| is_so(&one.1.checkpoints))
                .map(|one| one.0.label()),
        )
    };
    let is_over = |part: &Checkpoint| {
        part.probes > 0
            && !Proportion::new(part.false_positives, part.probes).is_within(replay.target_fpr)
    };
    let slowed = named(
        &|parts| matches!(parts, [first, .., last] if first.ns.compare(&last.ns).outcome() == Outcome::Faster),
    );
    let slowed = if slowed.is_empty() {
        "no contender".into()
    } else {
        list(&slowed)
    };
    let over = named(&|parts| parts.iter().any(is_over));
    let over = if over.is_empty() {
        "Every rate stays within the target.".into()
    } else {
        format!("The rate goes clearly over the target for {}.", list(&over))
    };
    let finding =
        format!("Operations are clearly slower at the end than at the start for {slowed}. {over}");
    let axes = [
        Axis::linear("keys inserted, as a multiple of the capacity", Unit::Times).including(0.0),
        spanning(
            Axis::log("time per operation", Unit::Nanos),
            parts().map(|part| part.ns.median),
        ),
    ];
    let figure = Figure::new("Speed over the course of the replay", "Lower is better.")
        .with_finding(finding);
    by_family(figure, run, axes, &[], |profile, style| {
        let own = all.iter().filter(|one| one.0.profile.name == profile.name);
        own.map(|(row, one)| {
            Series::curve(
                row.label(),
                style,
                one.checkpoints
                    .iter()
                    .map(|part| (part.turnover, part.ns.median)),
            )
        })
        .collect()
    })
}
