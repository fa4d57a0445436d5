//! The filters that no other beats on both space and speed.

use crate::prose::{phrase, sentences};
use crate::run::{Demand, Entry, Run};
use filterlab_advise::{clearly_smaller, front};
use filterlab_charts::{
    Axis, CARD, Figure, MUTED, Naming, Plot, Point, Series, Style, Unit, blend,
};
use filterlab_records::Timing;

/// A filter this many times the smallest would flatten all the others.
const WIDEST: f64 = 8.0;

fn timed<'a>(run: &Run<'a>, demand: Demand) -> Vec<(Entry<'a>, f64, &'a Timing)> {
    let mut entries = run.entries(demand);
    let least = entries
        .iter()
        .map(|entry| entry.bits())
        .fold(f64::MAX, f64::min);
    entries.retain(|entry| {
        !entry.is_exact() && !entry.row.profile.shared && entry.bits() <= WIDEST * least
    });
    entries
        .into_iter()
        .filter_map(|entry| Some((entry, entry.bits(), entry.time(run.lookup)?)))
        .collect()
}

pub fn draw(run: &Run) -> Option<Figure> {
    let (mut plots, mut findings) = (Vec::new(), Vec::new());
    for &demand in &run.featured {
        let all = timed(run, demand);
        let front = front(&all);
        let steps = front.chunk_by(|less, more| !clearly_smaller(less.1, more.1));
        let names = Vec::from_iter(
            steps.map(|step| Vec::from_iter(step.iter().map(|one| one.0.label())).join(" or ")),
        );
        findings.push(match &names[..] {
            [] => continue,
            [only] => format!(
                "At {}, nothing larger than {only} is clearly faster.",
                demand.size()
            ),
            _ => format!(
                "At {}, more space gives clearly faster lookups in this order: {}.",
                demand.size(),
                names.join(", then ")
            ),
        });
        let line = Series::curve(
            "the front",
            Style::new(blend(MUTED, CARD, 0.55)),
            front.iter().map(|one| (one.1, one.2.median)),
        );
        let dots = all.iter().map(|&(entry, bits, time)| {
            Series::points(
                entry.label(),
                run.style(&entry.row.profile),
                [Point::new(bits, time.median)],
            )
        });
        let plot = Plot::new(
            Axis::log("bits per key", Unit::Number),
            Axis::log("time per key", Unit::Nanos),
        );
        plots.push(
            plot.heading(demand.size())
                .tall(520.0)
                .naming(Naming::AtPoints)
                .series(line.unlabelled())
                .all(dots),
        );
    }
    let about = format!(
        "The times are of {}, at {}. Lower left is better. Each filter on the line is clearly faster than every smaller one on it.",
        phrase(run.lookup),
        run.headline()?
            .stated()
            .map_or("each one's own rate".into(), |rate| format!(
                "a target of {rate}"
            ))
    );
    let figure = Figure::new("Space against speed", about)
        .with_finding(sentences(findings.into_iter().map(Some)));
    (!plots.is_empty()).then(|| figure.keys(run.origin_keys()).stack(plots))
}
