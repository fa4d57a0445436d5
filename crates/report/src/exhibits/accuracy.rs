//! Measured false-positive rates against the models.

use super::cells::{self, Field};
use super::{Drawn, memory};
use crate::chart::{Axis, Column, Figure, Plot, Point, Rule, Series, Unit};
use crate::look::REFERENCE;
use crate::run::{Demand, Entry, Run, distinct};
use crate::words::{list, sentence};
use filterlab_records::{Rate, TOLERATED_SIGMAS};

pub fn draw(run: &Run) -> Drawn {
    let demand = run.headline()?;
    let mut entries = run.entries_where(|_| true);
    entries.retain(|entry| {
        !entry.is_exact() && entry.measured.probes > 0 && entry.measured.expected_fpr > 0.0
    });
    entries.first()?;
    let mut profiles = run.profiles.clone();
    profiles.retain(|profile| entries.iter().any(|entry| entry.name() == profile.name));
    let field = Field { run, profiles };
    let expected = |entry: Entry| {
        Some(cells::plain(
            entry.measured.expected_fpr,
            Rate(entry.measured.expected_fpr).to_string(),
            false,
        ))
    };
    let columns = [
        Column::new(
            "Measured",
            demand.to_string(),
            field.cells(demand, 1, |entry| Some(cells::rate(entry.measured.fpr()))),
        ),
        Column::new("Expected", "by its model", field.cells(demand, 1, expected)),
    ];
    let columns =
        columns.map(|column| column.line(demand.target, format!("target {}", Rate(demand.target))));
    let figure = Figure::new(
        "Measured against expected false positives",
        "Whiskers are 95% intervals, so about one in twenty should miss its model.",
    )
    .keys(run.origin_keys())
    .keys(memory::bound_key(&entries))
    .row([field.bars(Column::on_one_scale(columns.into()))])
    .row(plots(run, &entries));
    Some((figure, finding(&entries)))
}

fn plots(run: &Run, entries: &[Entry]) -> Vec<Plot> {
    let x = || Axis::log("expected rate", Unit::Rate);
    let dot = |entry: &Entry, point| Series::points("", run.style(entry.profile), [point]);
    let rates = entries.iter().map(|entry| {
        dot(
            entry,
            Point::rate(entry.measured.expected_fpr, entry.measured.fpr()),
        )
    });
    let expected = || entries.iter().map(|entry| entry.measured.expected_fpr);
    let diagonal = [
        expected().fold(1.0, f64::min) / 1.3,
        expected().fold(0.0, f64::max) * 1.3,
    ]
    .map(|rate| (rate, rate));
    let ratios = entries
        .iter()
        .filter(|entry| entry.measured.false_positives > 0)
        .map(|entry| {
            let (expected, rate) = (entry.measured.expected_fpr, entry.measured.fpr());
            let interval = rate.interval();
            dot(
                entry,
                Point::new(expected, rate.rate() / expected)
                    .within(interval.low / expected, interval.high / expected),
            )
        });
    let plots = [
        Plot::new(x(), Axis::log("measured rate", Unit::Rate))
            .heading("Every key count and target")
            .series(Series::curve("", REFERENCE, diagonal))
            .all(rates),
        Plot::new(
            x(),
            Axis::log("measured ÷ expected", Unit::Times)
                .including(0.9)
                .including(1.1),
        )
        .heading("The same, magnified")
        .all(ratios)
        .rule(Rule::at_y(1.0, "")),
    ];
    plots
        .into_iter()
        .filter(|plot| !plot.is_empty())
        .map(|plot| plot.tall(340.0))
        .collect()
}

fn finding(entries: &[Entry]) -> String {
    let off: Vec<_> = entries
        .iter()
        .filter(|entry| !entry.agrees_with_model())
        .collect();
    let over = entries
        .iter()
        .filter(|entry| !entry.measured.fpr().is_within(entry.row.target_fpr));
    let over = distinct(over.map(|entry| entry.name()));
    let unseen = entries
        .iter()
        .filter(|entry| entry.measured.false_positives == 0)
        .count();
    let sigmas = |entry: &Entry| {
        entry
            .measured
            .fpr()
            .sigmas_from(entry.measured.expected_fpr)
            .abs()
    };
    let worst = off.iter().max_by(|a, b| sigmas(a).total_cmp(&sigmas(b)));
    sentence([
        Some(format!(
            "Measured rates within {TOLERATED_SIGMAS}σ of their model: {} of {}",
            entries.len() - off.len(),
            entries.len()
        )),
        worst.map(|entry| {
            format!(
                "furthest off: {} on {}, {} for an expected {}",
                entry.name(),
                Demand::of(entry.row),
                entry.measured.fpr(),
                Rate(entry.measured.expected_fpr)
            )
        }),
        Some(format!("clearly over the target: {}", list(&over))),
        (unseen > 0)
            .then(|| format!("{unseen} saw no false positive, which only bounds their rate")),
    ])
}
