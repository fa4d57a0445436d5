//! A map of the best choice by key count and by what a visit to the store costs.

use super::Drawn;
use crate::chart::{Anchor, Area, CARD, Canvas, Color, Figure, Font, MUTED, Panel, blend};
use crate::ranking::{Lead, map_timing};
use crate::run::{Demand, Entry, Run, distinct};
use crate::words::list;
use filterlab_records::{
    Nanos, Operation, Profile, QueryCost, Rate, SAVING_PER_BIT, SizePoint, Timing,
};

const STORE_NS: [f64; 6] = [1e2, 1e3, 1e4, 1e5, 1e6, 1e7];
/// A plan stands for a measured row if the logarithms of their targets are this close.
const SAME_TARGET: f64 = 0.2;
const NO_FILTER: &str = "no filter";

/// One size of one contender.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    profile: &'a Profile,
    bits: f64,
    fpr: f64,
    lookup: Timing,
    is_estimate: bool,
}

impl<'a> Candidate<'a> {
    fn measured(entry: Entry<'a>) -> Option<Self> {
        Some(Self {
            profile: entry.profile,
            bits: entry.bits(),
            fpr: entry.fpr(),
            lookup: entry.time(Operation::Miss)?,
            is_estimate: false,
        })
    }

    /// A score is a logarithm. Undone, it is a time, and can tie by the rule for times.
    fn weighed(self, store_ns: f64) -> Timing {
        let cost = QueryCost {
            store_ns,
            hit_rate: 0.0,
        };
        map_timing(self.lookup, |ns| {
            QueryCost::score(cost.query_ns(ns, self.fpr), self.bits).exp()
        })
    }
}

/// `entry` grown to each lower target as its plans grow, with its lookup time unchanged. Without
/// these, a dear miss would go to whoever happened to undershoot the run's target the most.
fn estimates<'a>(run: &Run, entry: Entry<'a>) -> Option<Vec<Candidate<'a>>> {
    let (measured, target) = (Candidate::measured(entry)?, entry.row.target_fpr);
    let plans = run.plans(entry.profile);
    let distance = |plan: &SizePoint| (plan.target_fpr / target).ln().abs();
    let nearest = plans
        .iter()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .filter(|plan| distance(plan) < SAME_TARGET)?;
    let lower = plans
        .iter()
        .filter(|plan| plan.target_fpr < measured.fpr && plan.bytes > nearest.bytes);
    let grown = |plan: &SizePoint| Candidate {
        bits: measured.bits * plan.bytes as f64 / nearest.bytes.max(1) as f64,
        fpr: plan.target_fpr,
        is_estimate: true,
        ..measured
    };
    Some(lower.map(grown).collect())
}

fn candidates<'a>(run: &Run, entries: &[Entry<'a>]) -> Vec<Candidate<'a>> {
    let strictest = run.profiles.iter().filter_map(|profile| {
        let own = entries.iter().filter(|entry| entry.name() == profile.name);
        own.min_by(|a, b| a.row.target_fpr.total_cmp(&b.row.target_fpr))
    });
    let estimated = strictest
        .filter_map(|&entry| estimates(run, entry))
        .flatten();
    entries
        .iter()
        .copied()
        .filter_map(Candidate::measured)
        .chain(estimated)
        .collect()
}

/// The best choice for one key count and cost.
struct Square {
    name: String,
    color: Color,
    figures: String,
    is_estimate: bool,
    ties: Vec<String>,
}

fn square(run: &Run, candidates: &[Candidate], store_ns: f64) -> Option<Square> {
    let mut field: Vec<_> = candidates
        .iter()
        .map(|one| (one, one.weighed(store_ns)))
        .collect();
    field.sort_by(|a, b| a.1.median.total_cmp(&b.1.median));
    // An estimate must clearly beat what was measured.
    let measured = field.iter().find(|(one, _)| !one.is_estimate)?.1;
    if !field[0].1.clearly_beats(measured) {
        field.retain(|(one, _)| !one.is_estimate);
    }
    let best = field[0].0;
    let field = field
        .iter()
        .map(|(one, time)| (one.profile.name.as_str(), *time));
    let lead = Lead::by_time(field.chain([(NO_FILTER, Timing::of(&[store_ns])?)]))?;
    let (name, ties) = lead.names.split_first()?;
    let is_filter = *name == best.profile.name;
    let about = if best.is_estimate { "≈ " } else { "" };
    Some(Square {
        name: (*name).into(),
        color: if is_filter {
            run.style(best.profile).color
        } else {
            MUTED
        },
        figures: if is_filter {
            format!(
                "{about}{:.1} bits, {}",
                best.bits,
                Rate(two_digits(best.fpr))
            )
        } else {
            "ask the store".into()
        },
        is_estimate: is_filter && best.is_estimate,
        ties: ties.iter().map(|&name| name.into()).collect(),
    })
}

fn two_digits(value: f64) -> f64 {
    format!("{value:.1e}").parse().unwrap_or(value)
}

struct Line {
    size: String,
    squares: Vec<Square>,
}

fn line(run: &Run, keys: u64) -> Option<Line> {
    let entries = run.entries_where(|demand| demand.keys == keys);
    let candidates = candidates(run, &entries);
    let squares = STORE_NS
        .iter()
        .map(|&store_ns| square(run, &candidates, store_ns))
        .collect::<Option<_>>()?;
    Some(Line {
        size: Demand::of(entries.first()?.row).size(),
        squares,
    })
}

struct Map(Vec<Line>);

impl Map {
    const HEAD: f64 = 44.0;
    const SIDE: f64 = 80.0;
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
            canvas.text((area.left, y), &line.size, Font::LABEL.bold(true));
            for (column, square) in line.squares.iter().enumerate() {
                let tile = Area::around((x(column), y), width - 4.0, Self::ROW - 4.0);
                canvas.rect(
                    tile,
                    blend(
                        square.color,
                        CARD,
                        if square.is_estimate { 0.92 } else { 0.76 },
                    ),
                );
                canvas.rect(
                    Area {
                        right: tile.left + 4.0,
                        ..tile
                    },
                    square.color,
                );
                let ties = match square.ties.as_slice() {
                    [] if square.is_estimate => "estimated".into(),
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
        let Square {
            name,
            ties,
            is_estimate,
            ..
        } = &squares[column];
        let ties = if ties.is_empty() {
            String::new()
        } else {
            format!(" (tied with {})", list(ties))
        };
        let basis = if *is_estimate { ", by estimate," } else { "" };
        format!(
            "{name}{ties}{basis} when a miss costs {}",
            Nanos(STORE_NS[column])
        )
    });
    let subtitle = format!(
        "The least time per query for absent keys: a single lookup, plus the store for each false positive. A bit a key must save {} of that time to count. A square marked ≈ is for a lower rate than this run measured: its size is from the plans, and its lookup time from the smaller table. ",
        Rate(SAVING_PER_BIT)
    );
    let figure = Figure::new("The winner by key count and miss cost", subtitle).row([Map(lines)]);
    Some((
        figure,
        format!("At {size}, the best choice is {cheap}, and {dear}."),
    ))
}
