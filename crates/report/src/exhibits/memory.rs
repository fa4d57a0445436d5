//! Space: against the measured rate, and across key counts.

use super::Drawn;
use crate::chart::{
    Axis, Figure, Key, MUTED, Marker, Naming, Plot, Point, Series, Style, Unit, Xy, number,
};
use crate::look::REFERENCE;
use crate::ranking::{Lead, clearly_smaller};
use crate::run::{Demand, Entry, Run, distinct};
use crate::words::{list, percent, sentence};
use filterlab_records::{
    Count, Family, Origin, Profile, Rate, SizePoint, bits_per_key, lower_bound_bits,
};

/// Below this many keys, fixed costs hide the shape of a size curve.
const SETTLED_KEYS: u64 = 10_000;

/// A legend for the triangle that stands for an upper bound, if any entry needs it.
pub fn bound_key(entries: &[Entry]) -> Option<Key> {
    let key = Key::marker(
        "points to lower rates: none seen, so an upper bound",
        Style::new(MUTED).marker(Marker::UpperBound),
    );
    entries
        .iter()
        .any(|entry| entry.measured.false_positives == 0)
        .then_some(key)
}

pub fn against_fpr(run: &Run) -> Drawn {
    let demand = run.headline()?;
    let filters = run.filters(demand);
    let smallest = Lead::smallest(&filters)?;
    let mut every_target = run.entries_where(|other| other.keys == demand.keys);
    every_target.retain(|entry| !entry.is_exact());
    every_target.sort_by(|a, b| a.row.target_fpr.total_cmp(&b.row.target_fpr));
    let exact = run
        .entries(demand)
        .into_iter()
        .find(|entry| entry.is_exact());
    let subtitle = format!(
        "{}. Nearer the bound, log2(1/FPR), is better. Whiskers are 95% intervals.{}",
        demand.size(),
        exact
            .map(|exact| format!(" Off the chart: {}, at {}.", exact.name(), exact.space()))
            .unwrap_or_default()
    );
    let figure = Figure::new("Memory against measured false positives", subtitle)
        .keys(run.origin_keys())
        .keys([Key::line("lower bound", REFERENCE)])
        .keys(bound_key(&every_target))
        .stack(plots(run, demand, &every_target));
    let overheads = filters
        .iter()
        .filter_map(|entry| Some((entry.name(), entry.overhead()?)));
    let tightest = overheads.min_by(|a, b| a.1.total_cmp(&b.1));
    let finding = sentence([
        Some(format!("Smallest: {}", smallest.with_bits())),
        tightest.map(|(name, overhead)| {
            format!(
                "nearest the lower bound for its own rate: {name}, {} above it",
                percent(overhead)
            )
        }),
    ]);
    Some((figure, finding))
}

/// Each contender's entries as a series, and the lower bound. `turn` orients the points.
fn series(run: &Run, entries: &[Entry], turn: fn(Point) -> Point) -> Vec<Series> {
    let of = |profile: &&Profile| {
        let own = entries.iter().filter(|entry| entry.name() == profile.name);
        let points: Vec<Point> = own
            .map(|entry| Point::rate(entry.bits(), entry.measured.fpr()))
            .collect();
        let line = points
            .windows(2)
            .flat_map(|pair| between(pair[0].into(), pair[1].into()));
        [
            Series::curve("", run.style(profile), line.map(|point| turn(point).into())),
            Series::points(
                &profile.name,
                run.style(profile),
                points.into_iter().map(turn),
            ),
        ]
    };
    let rates = || {
        entries
            .iter()
            .map(|entry| entry.measured.fpr().interval().high)
    };
    let (low, high) = (
        rates().fold(1.0, f64::min) / 1.3,
        (rates().fold(0.0, f64::max) * 1.1).min(0.8),
    );
    let bound = between((lower_bound_bits(low), low), (lower_bound_bits(high), high));
    let bound = Series::curve("", REFERENCE, bound.map(|point| turn(point).into()));
    [bound]
        .into_iter()
        .chain(run.profiles.iter().flat_map(of))
        .collect()
}

/// The way from one pair of bits and rate to another. Bits are linear in the rate's logarithm,
/// which is a curve on these axes.
fn between(from: Xy, to: Xy) -> impl Iterator<Item = Point> {
    let shares = (0..=24).map(|step| f64::from(step) / 24.0);
    shares.map(move |share| {
        Point::new(
            from.0 + (to.0 - from.0) * share,
            from.1 * (to.1 / from.1).powf(share),
        )
    })
}

fn plots(run: &Run, demand: Demand, every_target: &[Entry]) -> Vec<Plot> {
    let bits = || Axis::log("bits per key", Unit::Number);
    let rate = || Axis::log("measured false-positive rate", Unit::Rate);
    let filters = run.filters(demand);
    let one = Plot::new(bits(), rate())
        .heading(format!("At a target of {}", Rate(demand.target)))
        .naming(Naming::AtPoints)
        .all(series(run, &filters, |point| point));
    // A filter that buys a low rate with an almost empty table would flatten all the others.
    let mut sizes: Vec<f64> = every_target.iter().map(|entry| entry.bits()).collect();
    sizes.sort_by(f64::total_cmp);
    let ceiling = sizes[sizes.len() / 2] * 8.0;
    let (shown, huge): (Vec<Entry>, Vec<Entry>) = every_target
        .iter()
        .partition(|entry| entry.bits() <= ceiling);
    let heading = match distinct(huge.iter().map(|entry| entry.name())).as_slice() {
        [] => "At every target".into(),
        names => format!(
            "At every target, except where {} needs over {} bits a key",
            list(names),
            number(ceiling)
        ),
    };
    let all = Plot::new(rate(), bits())
        .heading(heading)
        .tall(520.0)
        .naming(Naming::AtEnds)
        .all(series(run, &shown, Point::flipped));
    [one]
        .into_iter()
        .chain((every_target.len() > filters.len()).then_some(all))
        .collect()
}

pub fn planned_bits(point: &SizePoint) -> f64 {
    bits_per_key(point.bytes, point.keys)
}

/// The least and the most bits per key along a curve, past its small key counts.
fn extremes(points: &[SizePoint]) -> (f64, f64) {
    let first = points
        .iter()
        .position(|point| point.keys >= SETTLED_KEYS)
        .unwrap_or(0);
    let bits = points[first..].iter().map(planned_bits);
    bits.fold((f64::MAX, 0.0), |(low, high), bits| {
        (low.min(bits), high.max(bits))
    })
}

pub fn across_keys(run: &Run) -> Drawn {
    let curves = run
        .results
        .size_curves
        .iter()
        .filter_map(|curve| Some((run.profile(&curve.filter)?, curve.by_keys.as_slice())));
    let curves: Vec<_> = curves
        .filter(|(profile, points)| profile.family != Family::Exact && points.len() > 1)
        .collect();
    let target = curves.first()?.1[0].target_fpr;
    let bound = lower_bound_bits(target);
    let ranges = || {
        curves
            .iter()
            .map(|(profile, points)| (&profile.name, extremes(points)))
    };
    let top = ranges().map(|(_, (_, high))| high).fold(bound, f64::max) * 1.2;
    let plot = |origin, heading: &str| {
        let own: Vec<_> = curves
            .iter()
            .filter(|(profile, _)| profile.origin == origin)
            .collect();
        let ends = own
            .first()?
            .1
            .iter()
            .map(|point| (point.keys as f64, bound));
        let series = own.iter().map(|(profile, points)| {
            Series::curve(
                &profile.name,
                run.style(profile),
                points
                    .iter()
                    .map(|point| (point.keys as f64, planned_bits(point))),
            )
        });
        let axis = Axis::log("bits per key", Unit::Number).range(bound * 0.9, top);
        Some(
            Plot::new(Axis::log("keys", Unit::Count), axis)
                .heading(heading)
                .tall(360.0)
                .naming(Naming::AtEnds)
                .all(series)
                .series(Series::curve("lower bound", REFERENCE, ends)),
        )
    };
    let subtitle = format!(
        "Planned sizes at a target of {}. A table that rounds up to a power of two makes a sawtooth.",
        Rate(target)
    );
    let figure = Figure::new("Bits per key across key counts", subtitle)
        .row(plot(Origin::Filterlab, "filterlab's own"))
        .row(plot(Origin::Crate, "Other crates"));
    let (name, (low, high)) =
        ranges().max_by(|(_, a), (_, b)| (a.1 / a.0).total_cmp(&(b.1 / b.0)))?;
    let is_settled = curves
        .iter()
        .flat_map(|(_, points)| *points)
        .any(|point| point.keys >= SETTLED_KEYS);
    let scope = if is_settled {
        format!("From {} keys up", Count(SETTLED_KEYS))
    } else {
        "Over these key counts".into()
    };
    let finding = if clearly_smaller(low, high) {
        format!(
            "{scope}, {name} varies most, between {} and {} bits a key.",
            number(low),
            number(high)
        )
    } else {
        format!("{scope}, bits per key do not depend on the key count.")
    };
    Some((figure, finding))
}
