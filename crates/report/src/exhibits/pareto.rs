//! The filters that no other beats on both space and speed.

use super::Drawn;
use crate::chart::{
    Axis, CARD, Figure, Key, MUTED, Naming, Plot, Point, Series, Style, Unit, blend,
};
use crate::ranking::clearly_smaller;
use crate::run::{Demand, Entry, Run, distinct};
use crate::words::{self, sentence};
use filterlab_records::{Operation, Rate, Timing};

type Timed<'a> = (Entry<'a>, Timing);

fn timed<'a>(run: &Run<'a>, demand: Demand, operation: Operation) -> Vec<Timed<'a>> {
    let mut timed: Vec<Timed> = run
        .filters(demand)
        .into_iter()
        .filter_map(|entry| Some((entry, entry.time(operation)?)))
        .collect();
    timed.sort_by(|a, b| a.0.bits().total_cmp(&b.0.bits()));
    timed
}

/// From the smallest up, each one that is clearly faster than every smaller one kept, unless one
/// of its own size or less clearly beats it.
fn front<'a>(timed: &[Timed<'a>]) -> Vec<Timed<'a>> {
    let mut front: Vec<Timed> = Vec::new();
    for &(entry, time) in timed {
        let pays = front.iter().all(|(kept, other)| {
            !clearly_smaller(kept.bits(), entry.bits()) || time.clearly_beats(*other)
        });
        let is_beaten = timed.iter().any(|(rival, other)| {
            !clearly_smaller(entry.bits(), rival.bits()) && other.clearly_beats(time)
        });
        if pays && !is_beaten {
            front.push((entry, time));
        }
    }
    front
}

fn front_style() -> Style {
    Style::new(blend(MUTED, CARD, 0.55))
}

fn plot(run: &Run, demand: Demand, operation: Operation) -> Option<Plot> {
    let timed = timed(run, demand, operation);
    let front = front(&timed);
    front.first()?;
    let dots = timed.iter().map(|&(entry, time)| {
        let is_on_front = front.iter().any(|(kept, _)| kept.name() == entry.name());
        Series::points(
            if is_on_front { entry.name() } else { "" },
            run.style(entry.profile),
            [Point::timing(entry.bits(), time)],
        )
    });
    let plot = Plot::new(
        Axis::log("bits per key", Unit::Number),
        Axis::log("time per key", Unit::Nanos),
    )
    .heading(format!(
        "{}, {}",
        words::operation(operation),
        demand.size()
    ))
    .tall(350.0)
    .naming(Naming::AtPoints)
    .series(Series::curve(
        "",
        front_style(),
        front
            .iter()
            .map(|(entry, time)| (entry.bits(), time.median)),
    ));
    Some(plot.all(dots))
}

pub fn draw(run: &Run) -> Drawn {
    let headline = run.headline()?;
    let names = |demand| {
        let names: Vec<_> = front(&timed(run, demand, Operation::Mixed))
            .iter()
            .map(|(entry, _)| entry.name())
            .collect();
        (!names.is_empty()).then(|| format!("at {}: {}", demand.size(), names.join(", ")))
    };
    names(headline)?;
    let shown = distinct(
        run.featured
            .iter()
            .flat_map(|&demand| run.filters(demand))
            .map(|entry| entry.profile),
    );
    let subtitle = format!(
        "Target {}. Lower left is better. Along the line, each step up in size buys a clearly faster lookup.",
        Rate(headline.target)
    );
    let mut figure = Figure::new("Space against speed: the Pareto front", subtitle).keys(
        shown
            .iter()
            .map(|profile| Key::marker(&profile.name, run.style(profile))),
    );
    for &demand in &run.featured {
        figure = figure.row(
            [Operation::Mixed, Operation::BatchMixed]
                .into_iter()
                .filter_map(|operation| plot(run, demand, operation)),
        );
    }
    Some((
        figure,
        format!(
            "The front for single lookups, from smallest to fastest, {}",
            sentence(run.featured.iter().copied().map(names))
        ),
    ))
}
