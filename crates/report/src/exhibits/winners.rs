//! A map of the best choice by key count and by what a visit to the store costs.

use super::Drawn;
use crate::chart::{Anchor, Area, CARD, Canvas, Color, Figure, Font, MUTED, Panel, blend, number};
use crate::ranking::{Lead, map_timing};
use crate::run::{Demand, Entry, Run, distinct};
use crate::words::list;
use filterlab_records::{Nanos, Operation, QueryCost, Rate, SAVING_PER_BIT, Timing};

const STORE_NS: [f64; 6] = [1e2, 1e3, 1e4, 1e5, 1e6, 1e7];
const NO_FILTER: &str = "no filter";

/// The best choice for one key count and cost.
struct Square {
    name: String,
    color: Color,
    figures: String,
    ties: Vec<String>,
}

fn square(run: &Run, entries: &[Entry], store_ns: f64) -> Option<Square> {
    let cost = QueryCost {
        store_ns,
        hit_rate: 0.0,
    };
    // A score is a logarithm. Undone, it is a time, and can tie by the rule for times.
    let weighed = |entry: &Entry| {
        let weigh = |ns| QueryCost::score(cost.query_ns(ns, entry.fpr()), entry.bits()).exp();
        Some(map_timing(entry.time(Operation::Miss)?, weigh))
    };
    let field: Vec<(Entry, Timing)> = entries
        .iter()
        .filter_map(|entry| Some((*entry, weighed(entry)?)))
        .collect();
    let (best, _) = field
        .iter()
        .min_by(|a, b| a.1.median.total_cmp(&b.1.median))?;
    let bare = (NO_FILTER, Timing::of(&[store_ns])?);
    let lead = Lead::by_time(
        field
            .iter()
            .map(|(entry, time)| (entry.name(), *time))
            .chain([bare]),
    )?;
    let (name, ties) = lead.names.split_first()?;
    let (color, figures) = if *name == best.name() {
        (
            run.style(best.profile).color,
            format!("{} bits, {}", number(best.bits()), Rate(best.fpr())),
        )
    } else {
        (MUTED, "ask the store".into())
    };
    Some(Square {
        name: (*name).into(),
        color,
        figures,
        ties: ties.iter().map(|&name| name.into()).collect(),
    })
}

struct Line {
    size: String,
    targets: String,
    squares: Vec<Square>,
}

fn line(run: &Run, keys: u64) -> Option<Line> {
    let entries = run.entries_where(|demand| demand.keys == keys);
    let targets = match distinct(entries.iter().map(|entry| entry.row.target_fpr)).as_slice() {
        [only] => format!("target {}", Rate(*only)),
        several => format!("{} targets", several.len()),
    };
    let squares = STORE_NS
        .iter()
        .map(|&store_ns| square(run, &entries, store_ns))
        .collect::<Option<_>>()?;
    Some(Line {
        size: Demand::of(entries.first()?.row).size(),
        targets,
        squares,
    })
}

struct Map(Vec<Line>);

impl Map {
    const HEAD: f64 = 44.0;
    const SIDE: f64 = 92.0;
    const ROW: f64 = 66.0;
}

impl Panel for Map {
    fn height(&self) -> f64 {
        Self::HEAD + Self::ROW * self.0.len() as f64
    }

    fn draw(&self, canvas: &mut Canvas, area: Area) {
        let width = (area.width() - Self::SIDE) / STORE_NS.len() as f64;
        let x = |column: usize| area.left + Self::SIDE + width * (column as f64 + 0.5);
        let [strong, note] =
            [Font::LABEL.bold(true), Font::NOTE].map(|font| font.anchor(Anchor::Middle));
        canvas.text(
            (x(2).midpoint(x(3)), area.top + 8.0),
            "miss cost: what one needless visit to the store takes",
            note,
        );
        for (column, store_ns) in STORE_NS.into_iter().enumerate() {
            canvas.text(
                (x(column), area.top + 30.0),
                &Nanos(store_ns).to_string(),
                strong,
            );
        }
        for (row, line) in self.0.iter().enumerate() {
            let y = area.top + Self::HEAD + Self::ROW * (row as f64 + 0.5);
            canvas.text((area.left, y - 8.0), &line.size, Font::LABEL.bold(true));
            canvas.text(
                (area.left, y + 9.0),
                &Font::NOTE.fit(&line.targets, Self::SIDE),
                Font::NOTE,
            );
            for (column, square) in line.squares.iter().enumerate() {
                let tile = Area::around((x(column), y), width - 4.0, Self::ROW - 4.0);
                canvas.rect(tile, blend(square.color, CARD, 0.82));
                canvas.rect(
                    Area {
                        right: tile.left + 4.0,
                        ..tile
                    },
                    square.color,
                );
                let ties = match square.ties.as_slice() {
                    [] => "clear winner".into(),
                    [only] => format!("tie: {only}"),
                    several => format!("tie with {} others", several.len()),
                };
                for (dy, text, font) in [
                    (-17.0, &square.name, strong),
                    (1.0, &square.figures, strong.bold(false)),
                    (17.0, &ties, note),
                ] {
                    canvas.text(
                        (x(column) + 2.0, y + dy),
                        &font.fit(text, width - 11.0),
                        font,
                    );
                }
            }
        }
    }
}

pub fn draw(run: &Run) -> Drawn {
    let mut counts = distinct(run.demands.iter().map(|demand| demand.keys));
    counts.sort_unstable();
    let lines: Vec<Line> = counts
        .into_iter()
        .filter_map(|keys| line(run, keys))
        .collect();
    let size = run.headline()?.size();
    let squares = &lines.iter().find(|line| line.size == size)?.squares;
    let [cheap, dear] = [0, STORE_NS.len() - 1].map(|column| {
        let Square { name, ties, .. } = &squares[column];
        let ties = if ties.is_empty() {
            String::new()
        } else {
            format!(" (tied with {})", list(ties))
        };
        format!("{name}{ties} when a miss costs {}", Nanos(STORE_NS[column]))
    });
    let subtitle = format!(
        "The least time per query for absent keys: a single lookup, plus the store for each false positive. A bit a key must save {} of that time to count. Only the sizes measured in this run compete; filterlab pick --miss-cost also chooses the rate.",
        Rate(SAVING_PER_BIT)
    );
    let figure = Figure::new("The winner by key count and miss cost", subtitle).row([Map(lines)]);
    Some((
        figure,
        format!("At {size}, the best choice is {cheap}, and {dear}."),
    ))
}
