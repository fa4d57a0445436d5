//! A scenario's replay: its totals, and its course over time.

use super::{Drawn, cells};
use crate::chart::{
    Axis, Bar, Bars, Cell, Column, Figure, Naming, Plot, Point, Rule, Series, Unit, number,
};
use crate::ranking::Lead;
use crate::run::Run;
use crate::scenario::{Finisher, Scenario};
use crate::words::{NONE, list, sentence};
use filterlab_records::{Checkpoint, Count, Family, Nanos, Proportion, Rate};

pub fn totals(run: &Run) -> Drawn {
    let scenario = Scenario::of(run)?;
    let (smallest, fastest) = scenario.smallest().zip(scenario.fastest())?;
    let cheapest = scenario.lead(|one| one.query());
    let column = |heading: &str, unit: &str, cell: &dyn Fn(Finisher) -> Option<Cell>| {
        Column::new(
            heading,
            unit,
            scenario
                .finishers
                .iter()
                .map(|&one| cell(one).unwrap_or(Cell::Note(NONE.into()))),
        )
    };
    let leads = |lead: &Lead, one: Finisher| lead.has(&one.profile.name);
    let replay = scenario.replay;
    let columns = [
        column("Memory", "bits per key", &|one| match one.profile.family {
            // Its bar would leave no room for the others.
            Family::Exact => Some(Cell::Note(format!("{}, not drawn", number(one.bits)))),
            _ => Some(cells::plain(
                one.bits,
                number(one.bits),
                leads(&smallest, one),
            )),
        }),
        column("False positives", "measured", &|one| {
            Some(cells::rate(one.fpr()))
        }),
        column("In the filter", "ns per operation", &|one| {
            Some(Cell::Bar(cells::time(
                one.replayed.ns,
                leads(&fastest, one),
            )))
        }),
        column("With the store", "time per query", &|one| {
            let bar = cells::time(one.query()?, leads(cheapest.as_ref()?, one));
            Some(Cell::Bar(Bar {
                label: Nanos(bar.value).to_string(),
                ..bar
            }))
        }),
        column("Wrongly skipped", "new keys taken for seen", &|one| {
            one.replayed
                .wrongly_skipped
                .map(|count| cells::plain(count as f64, Count(count).to_string(), false))
        }),
    ];
    let profiles: Vec<_> = scenario.finishers.iter().map(|one| one.profile).collect();
    let bars = Bars::new(
        run.labels(&profiles),
        columns.into_iter().filter(Column::has_bars).collect(),
    );
    let subtitle = format!(
        "{} Shorter is better; bold marks the best and any that tie with it. {}",
        crate::facts::setting(replay),
        replay.description
    );
    let figure = Figure::new(format!("Scenario: {}", replay.scenario), subtitle)
        .keys(run.origin_keys())
        .row([bars]);
    let finding = sentence([
        Some(format!("Smallest: {}", smallest.with_bits())),
        Some(format!("fastest: {}", fastest.with_time())),
        cheapest.map(|lead| format!("least time per query with the store: {}", lead.with_time())),
    ]);
    Some((figure, finding))
}

fn rate(checkpoint: &Checkpoint) -> Proportion {
    Proportion::new(checkpoint.false_positives, checkpoint.probes)
}

pub fn course(run: &Run) -> Drawn {
    let scenario = Scenario::of(run)?;
    let stretches = &scenario
        .finishers
        .iter()
        .map(|one| &one.replayed.checkpoints)
        .find(|stretches| stretches.len() > 1)?;
    let turns_over = stretches.first()?.turnover < stretches.last()?.turnover;
    let x = |stretch: &Checkpoint| {
        if turns_over {
            stretch.turnover
        } else {
            stretch.operations as f64
        }
    };
    let plot = |heading: &str, y: Axis| {
        let axis = if turns_over {
            Axis::linear("keys inserted, as a multiple of the capacity", Unit::Times)
        } else {
            Axis::linear("operations", Unit::Count)
        };
        Plot::new(axis.including(0.0), y)
            .heading(heading)
            .tall(360.0)
            .naming(Naming::AtEnds)
    };
    let series = |one: Finisher, point: &dyn Fn(&Checkpoint) -> Option<Point>| {
        Series::joined(
            &one.profile.name,
            run.style(one.profile),
            one.replayed.checkpoints.iter().filter_map(point),
        )
    };
    let target = scenario.replay.target_fpr;
    let rates = plot(
        "False positives",
        Axis::log("measured rate in each stretch", Unit::Rate),
    )
    .all(scenario.filters().map(|one| {
        series(one, &|stretch| {
            (stretch.probes > 0).then(|| Point::rate(x(stretch), rate(stretch)))
        })
    }))
    .rule(Rule::at_y(target, format!("target {}", Rate(target))));
    let times = plot(
        "Speed",
        Axis::log("time per operation in each stretch", Unit::Nanos),
    )
    .all(
        scenario
            .finishers
            .iter()
            .map(|&one| series(one, &|stretch| Some(Point::timing(x(stretch), stretch.ns)))),
    );
    let subtitle = "Whiskers are 95% intervals on rates and span the rounds on times; a triangle that points down is an upper bound.";
    let figure = Figure::new(
        format!("The course of the scenario: {}", scenario.replay.scenario),
        subtitle,
    )
    .keys(run.origin_keys())
    .row((!rates.is_empty()).then_some(rates))
    .row([times]);
    let those = |is_so: &dyn Fn(&[Checkpoint]) -> bool| {
        let found = scenario
            .finishers
            .iter()
            .filter(|one| is_so(&one.replayed.checkpoints));
        list(&found.map(|one| &one.profile.name).collect::<Vec<_>>())
    };
    let finding = format!(
        "Clearly over the target in some stretch: {}; clearly slower at the end than at the start: {}.",
        those(&|stretches| stretches
            .iter()
            .any(|stretch| stretch.probes > 0 && !rate(stretch).is_within(target))),
        those(
            &|stretches| matches!(stretches, [first, .., last] if first.ns.clearly_beats(last.ns))
        )
    );
    Some((figure, finding))
}
