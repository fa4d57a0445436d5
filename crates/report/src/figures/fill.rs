//! A filter's rate and insert time as it fills to its capacity and beyond.

use super::panels::{by_family, spanning};
use crate::prose::{list, sentences};
use crate::run::{Demand, Run};
use filterlab_charts::{Axis, Figure, Point, Rule, Series, Unit};
use filterlab_records::{Family, FillCurve, FillPoint, Nanos, Outcome, Proportion};

fn load(curve: &FillCurve, keys: u64) -> f64 {
    keys as f64 / curve.capacity.max(1) as f64
}

fn rate(point: &FillPoint) -> Proportion {
    Proportion::new(point.false_positives, point.probes)
}

fn draw(
    run: &Run,
    title: &str,
    finding: String,
    y: Axis,
    rule: Option<Rule>,
    value: impl Fn(&FillPoint) -> f64,
) -> Option<Figure> {
    let curves = &run.results.fill_curves;
    let demand = curves.first().map(|curve| Demand {
        keys: curve.capacity,
        target: curve.target_fpr,
        is_open: false,
    })?;
    let about = format!(
        "Each is sized for {demand}, then filled to twice that. A mark ends a line where the filter refused a key."
    );
    let x = Axis::linear("keys, as a multiple of the capacity", Unit::Times)
        .including(0.0)
        .including(2.0);
    let y = spanning(y, curves.iter().flat_map(|curve| &curve.points).map(&value));
    let rules = Vec::from_iter([Rule::at_x(1.0, "")].into_iter().chain(rule));
    by_family(
        Figure::new(title, about).with_finding(finding),
        run,
        [x, y],
        &rules,
        |profile, style| {
            let of_curve = |curve: &FillCurve| {
                let points = curve
                    .points
                    .iter()
                    .map(|point| (load(curve, point.keys), value(point)));
                let points = Vec::from_iter(points.filter(|point| point.1 > 0.0));
                let end = points
                    .last()
                    .filter(|_| curve.refused_at.is_some())
                    .map(|&(x, y)| Point::new(x, y));
                [
                    Series::curve(&profile.name, style, points),
                    Series::points(format!("{}, full", profile.name), style, end).unlabelled(),
                ]
            };
            curves
                .iter()
                .filter(|curve| curve.filter == profile.name)
                .flat_map(of_curve)
                .collect()
        },
    )
}

pub fn fpr(run: &Run) -> Option<Figure> {
    let is_filter = |name: &str| {
        run.profiles
            .iter()
            .any(|profile| profile.name == name && profile.family != Family::Exact)
    };
    let curves = run
        .results
        .fill_curves
        .iter()
        .filter(|curve| is_filter(&curve.filter));
    let ends = Vec::from_iter(curves.filter_map(|curve| Some((curve, rate(curve.points.last()?)))));
    let target = ends.first()?.0.target_fpr;
    let named = |is_so: &dyn Fn(&FillCurve, Proportion) -> bool, words: &str| {
        let names = Vec::from_iter(
            ends.iter()
                .filter(|one| is_so(one.0, one.1))
                .map(|one| &one.0.filter),
        );
        (!names.is_empty()).then(|| words.replace('@', &list(&names)))
    };
    let worst = ends
        .iter()
        .max_by(|a, b| a.1.rate().total_cmp(&b.1.rate()))
        .filter(|one| !one.1.is_within(target));
    let finding = sentences([
        named(
            &|curve, end| curve.refused_at.is_none() && end.is_within(target),
            "At twice the capacity, the rate of @ is still within the target.",
        ),
        named(
            &|curve, _| curve.refused_at.is_some(),
            "Keys are refused by @.",
        ),
        worst.map(|(curve, end)| {
            format!("The rate climbs furthest for {}, to {end}.", curve.filter)
        }),
    ]);
    let y = Axis::log("false-positive rate", Unit::Rate);
    draw(
        run,
        "False positives while filling and overfilling",
        finding,
        y,
        Some(Rule::at_y(target, "target")),
        |point| rate(point).rate(),
    )
}

pub fn insert_time(run: &Run) -> Option<Figure> {
    let slowed = run.results.fill_curves.iter().filter_map(|curve| {
        // The first step may take page faults.
        let start = &curve.points.get(1)?.insert_ns;
        let slowest = curve.points[1..]
            .iter()
            .max_by(|a, b| a.insert_ns.median.total_cmp(&b.insert_ns.median))?;
        let comparison = start.compare(&slowest.insert_ns);
        (comparison.outcome() == Outcome::Faster).then_some((
            curve,
            start,
            slowest,
            comparison.ratio,
        ))
    });
    let finding = match slowed.max_by(|a, b| a.3.total_cmp(&b.3)) {
        Some((curve, start, slowest, _)) => {
            let (from, to, at) = (
                Nanos(start.median),
                Nanos(slowest.insert_ns.median),
                load(curve, slowest.keys),
            );
            format!(
                "Inserts slow down most for {}, from {from} when it is nearly empty to {to} at {at:.2} times its capacity.",
                curve.filter
            )
        }
        None => "No filter's inserts slow down by more than the noise as it fills.".into(),
    };
    draw(
        run,
        "Insert time while filling and overfilling",
        finding,
        Axis::log("time per insert", Unit::Nanos),
        None,
        |point| point.insert_ns.median,
    )
}
