//! A map of the best measured choice by key count and by what a visit to the store costs.

use crate::prose::{list, sentences};
use crate::run::{Demand, Run, distinct};
use filterlab_advise::{SAVING_PER_BIT, Standing, rank};
use filterlab_charts::{Area, CARD, Canvas, Color, Figure, Font, MUTED, Panel, blend};
use filterlab_records::{Changes, Count, Nanos, Rate, Scenario, bits_per_key, number};

const STORE_NS: [f64; 5] = [1e2, 1e3, 1e4, 1e5, 1e6];
const LINE: f64 = 16.0;

/// The best choice for one key count and cost.
struct Square {
    store_ns: f64,
    /// Nothing, if no measured rate is low enough.
    winner: Option<(String, Color)>,
    /// Its figures, and whoever is level with it.
    notes: Vec<String>,
    tied: Vec<String>,
}

fn square(run: &Run, keys: u64, store_ns: f64) -> Option<Square> {
    let scenario = Scenario {
        keys: Count(keys),
        changes: Changes::Static,
        miss_cost: Some(Nanos(store_ns)),
        ..Scenario::default()
    };
    let entries = run.entries_where(|demand| demand.keys == keys);
    let ranked = rank(
        entries
            .iter()
            .filter(|entry| !entry.row.profile.shared)
            .map(|entry| entry.row),
        &scenario,
        false,
    )
    .ranked;
    let best = &ranked.first()?.candidate;
    let (fpr, query_ns) = (best.measured.expected_fpr, best.query(&scenario)?.median);
    let unnamed = |winner, notes: &[&str]| Square {
        store_ns,
        winner,
        notes: notes.iter().map(|&note| note.into()).collect(),
        tied: Vec::new(),
    };
    if query_ns > store_ns * (1.0 - SAVING_PER_BIT) {
        return Some(unnamed(
            Some(("no filter".into(), MUTED)),
            &["ask the store"],
        ));
    } else if best.row.target_fpr * store_ns > 0.6 * query_ns || fpr == 0.0 {
        // The order would only say who happened to undershoot the run's target the most.
        return Some(unnamed(
            None,
            &["needs a lower rate", "than this run measured"],
        ));
    }
    let named = |standing| {
        Vec::from_iter(
            ranked
                .iter()
                .filter(|one| one.standing == standing)
                .map(|one| one.candidate.row.label()),
        )
    };
    let (tied, undecided) = (named(Standing::Tied), named(Standing::Undecided));
    let figures = format!(
        "{} bits/key, {}",
        number(bits_per_key(best.measured.size(), keys)),
        Rate(fpr)
    );
    let level = tied
        .iter()
        .map(|name| format!("= {name}"))
        .chain(undecided.iter().map(|name| format!("? {name}")));
    let notes = [figures].into_iter().chain(level).collect();
    Some(Square {
        store_ns,
        winner: Some((best.row.label(), run.style(&best.row.profile).color)),
        notes,
        tied,
    })
}

/// One key count's squares.
struct Line(String, Vec<Square>);

impl Line {
    /// Its squares in rows that fit, each with its height.
    fn rows(&self, width: f64) -> impl Iterator<Item = (&[Square], f64)> {
        let height = |row: &[Square]| {
            44.0 + LINE
                * row
                    .iter()
                    .map(|square| square.notes.len())
                    .max()
                    .unwrap_or(0) as f64
        };
        self.1
            .chunks(Self::across(width))
            .map(move |row| (row, height(row)))
    }

    fn across(width: f64) -> usize {
        if width > 600.0 { STORE_NS.len() } else { 2 }
    }
}

impl Panel for Line {
    fn height(&self, width: f64) -> f64 {
        18.0 + self.rows(width).map(|row| row.1).sum::<f64>()
    }

    fn draw(&self, canvas: &mut Canvas, area: Area) {
        canvas.text((area.left, area.top + 6.0), &self.0, Font::HEADING);
        let (stride, mut top) = (
            (area.width() + 4.0) / Self::across(area.width()) as f64,
            area.top + 18.0,
        );
        for (row, height) in self.rows(area.width()) {
            for (at, square) in row.iter().enumerate() {
                let tile = Area::new(
                    (area.left + stride * at as f64, top),
                    stride - 4.0,
                    height - 4.0,
                );
                let (name, color) = square
                    .winner
                    .clone()
                    .unwrap_or(("run filterlab pick".into(), blend(MUTED, CARD, 0.6)));
                let cost = format!("a miss costs {}", Nanos(square.store_ns));
                canvas.tip(
                    format!("{}, {cost}: {name}; {}", self.0, square.notes.join("; ")),
                    |canvas| {
                        canvas.rect(tile, blend(color, CARD, 0.82));
                        canvas.rect(
                            Area {
                                right: tile.left + 4.0,
                                ..tile
                            },
                            color,
                        );
                    },
                );
                let lines = [
                    (&cost, Font::NOTE),
                    (&name, Font::LABEL.bold(square.winner.is_some())),
                ];
                for (line, (text, font)) in lines
                    .into_iter()
                    .chain(square.notes.iter().map(|note| (note, Font::NOTE)))
                    .enumerate()
                {
                    canvas.text(
                        (tile.left + 9.0, top + 12.0 + LINE * line as f64),
                        &font.fit(text, tile.width() - 11.0),
                        font,
                    );
                }
            }
            top += height;
        }
    }
}

pub fn draw(run: &Run) -> Option<Figure> {
    let headline = run.headline().filter(|_| run.results.scenario.is_none())?;
    let mut counts = distinct(run.demands.iter().map(|demand| demand.keys));
    counts.sort_unstable();
    let line = |keys| {
        Some(Line(
            Demand { keys, ..headline }.size(),
            STORE_NS
                .iter()
                .map(|&ns| square(run, keys, ns))
                .collect::<Option<_>>()?,
        ))
    };
    let own = line(headline.keys)?;
    let crowned = Vec::from_iter(
        own.1
            .iter()
            .filter_map(|square| Some((square, &square.winner.as_ref()?.0))),
    );
    let sentence = |&(square, name): &(&Square, &String)| {
        let tied = if square.tied.is_empty() {
            String::new()
        } else {
            format!(", tied with {}", list(&square.tied))
        };
        format!(
            "At {} and a miss cost of {}, the best is {name}{tied}.",
            own.0,
            Nanos(square.store_ns)
        )
    };
    let finding = sentences([
        Some(sentence(crowned.first()?)),
        crowned[1..].last().map(sentence),
    ]);
    let about = format!(
        "A query for an absent key in a fixed set costs one lookup, plus a visit to the store if it is a false positive. \
         Each extra bit per key has to cut that time by {}. An = marks a tie, and a ? is too noisy to tell.",
        Rate(SAVING_PER_BIT)
    );
    Some(
        Figure::new("The winner by key count and miss cost", about)
            .with_finding(finding)
            .stack(counts.into_iter().filter_map(line)),
    )
}
