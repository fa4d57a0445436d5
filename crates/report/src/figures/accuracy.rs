//! Measured false-positive rates against the models.

use super::bars::{self, Rows};
use crate::prose::{list, sentences};
use crate::run::{Entry, Run, distinct};
use filterlab_charts::{Column, Figure};
use filterlab_records::{Rate, TOLERATED_SIGMAS};

pub fn draw(run: &Run) -> Option<Figure> {
    let demand = run.headline()?;
    let is_sampled = |entry: &Entry| entry.measured.probes > 0 && entry.measured.expected_fpr > 0.0;
    let [entries, all] = [run.entries(demand), run.entries_where(|_| true)]
        .map(|all| Vec::from_iter(all.into_iter().filter(is_sampled)));
    let rows = Rows::of(run, entries.iter().copied())?;
    let expected = |entry: Entry| {
        Some(bars::plain(
            entry.measured.expected_fpr,
            Rate(entry.measured.expected_fpr).to_string(),
            false,
        ))
    };
    let columns = [
        Column::new(
            "Measured",
            format!("at {}", demand.size()),
            rows.cells(&entries, |entry| Some(bars::rate(entry.measured.fpr()))),
        ),
        Column::new("Expected", "by its model", rows.cells(&entries, expected)),
    ];
    let columns = columns.map(|column| bars::with_target(column, demand));
    let figure = Figure::new(
        "Measured against expected false positives",
        "Whiskers are 95% intervals, so about one in twenty should miss its model.",
    );
    Some(
        figure
            .with_finding(finding(run, &all))
            .keys(run.origin_keys())
            .row([rows.bars(Column::on_one_scale(columns.into()))]),
    )
}

fn finding(run: &Run, entries: &[Entry]) -> String {
    let off = Vec::from_iter(entries.iter().filter(|entry| !entry.agrees_with_model()));
    let over = entries
        .iter()
        .filter(|entry| !entry.measured.fpr().is_within(entry.row.target_fpr));
    let over = distinct(over.map(|entry| entry.label()));
    let sigmas = |entry: &Entry| {
        entry
            .measured
            .fpr()
            .sigmas_from(entry.measured.expected_fpr)
            .abs()
    };
    let worst = off
        .iter()
        .max_by(|a, b| sigmas(a).total_cmp(&sigmas(b)))
        .map(|entry| {
            let (measured, expected) = (entry.measured.fpr(), Rate(entry.measured.expected_fpr));
            format!(
                "The furthest off is {} on {}, with {measured} for an expected {expected}.",
                entry.label(),
                run.demand_of(entry.row)
            )
        });
    let over = match over.len() {
        0 => "No contender is clearly over its target.".into(),
        count => format!(
            "At some size, {} {} clearly over the target.",
            list(&over),
            if count == 1 { "is" } else { "are" }
        ),
    };
    let agreeing = format!(
        "Over the whole run, {} of {} measured rates are within {TOLERATED_SIGMAS} standard deviations of their model.",
        entries.len() - off.len(),
        entries.len()
    );
    sentences([Some(agreeing), worst, Some(over)])
}
