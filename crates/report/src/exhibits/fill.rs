//! A filter's rate and insert time as it fills to its capacity and beyond.

use super::Drawn;
use crate::chart::{Axis, Figure, Naming, Plot, Point, Rule, Series, Unit};
use crate::run::{Demand, Run};
use crate::words::{list, sentence, times};
use filterlab_records::{Family, FillCurve, FillPoint, Nanos, Profile, Proportion, Rate};

type Curve<'a> = (&'a Profile, &'a FillCurve);

fn curves<'a>(run: &Run<'a>) -> Vec<Curve<'a>> {
    let of = |&profile: &&'a Profile| {
        let curve = run
            .results
            .fill_curves
            .iter()
            .find(|curve| curve.filter == profile.name && !curve.points.is_empty())?;
        Some((profile, curve))
    };
    run.profiles.iter().filter_map(of).collect()
}

fn load(curve: &FillCurve, keys: u64) -> f64 {
    keys as f64 / curve.capacity.max(1) as f64
}

fn rate(point: &FillPoint) -> Proportion {
    Proportion::new(point.false_positives, point.probes)
}

fn plot(run: &Run, curves: &[Curve], y: Axis, point: impl Fn(f64, &FillPoint) -> Point) -> Plot {
    let series = curves.iter().map(|&(profile, curve)| {
        let name = format!(
            "{}{}",
            profile.name,
            if curve.refused_at.is_some() {
                " (full)"
            } else {
                ""
            }
        );
        Series::joined(
            name,
            run.style(profile),
            curve
                .points
                .iter()
                .map(|step| point(load(curve, step.keys), step)),
        )
    });
    Plot::new(
        Axis::linear("keys held, as a multiple of the capacity", Unit::Times).including(0.0),
        y,
    )
    .tall(460.0)
    .naming(Naming::AtEnds)
    .all(series)
    .rule(Rule::at_x(1.0, "capacity"))
}

fn figure(run: &Run, title: &str, curve: &FillCurve, remark: &str) -> Figure {
    let demand = Demand {
        keys: curve.capacity,
        target: curve.target_fpr,
    };
    let subtitle = format!(
        "Sized for {demand}, then filled by single inserts. A line marked (full) ends where the filter refused a key. {remark}"
    );
    Figure::new(title, subtitle).keys(run.origin_keys())
}

pub fn fpr(run: &Run) -> Drawn {
    let mut curves = curves(run);
    curves.retain(|(profile, _)| profile.family != Family::Exact);
    let first = curves.first()?.1;
    let plot = plot(
        run,
        &curves,
        Axis::log("measured false-positive rate", Unit::Rate),
        |load, step| Point::rate(load, rate(step)),
    )
    .rule(Rule::at_y(
        first.target_fpr,
        format!("target {}", Rate(first.target_fpr)),
    ));
    let remark = "Whiskers are 95% intervals; a triangle that points down is an upper bound.";
    let figure = figure(
        run,
        "False positives while filling and overfilling",
        first,
        remark,
    )
    .row([plot]);

    let ends = || {
        curves
            .iter()
            .filter_map(|&(profile, curve)| Some((&profile.name, curve, curve.points.last()?)))
    };
    let is_within = |curve: &FillCurve, end| rate(end).is_within(curve.target_fpr);
    let worst = ends()
        .filter(|&(_, curve, end)| !is_within(curve, end))
        .max_by(|a, b| rate(a.2).rate().total_cmp(&rate(b.2).rate()));
    let refusing: Vec<_> = ends()
        .filter_map(|(name, curve, _)| {
            Some(format!("{name} at {:.2}×", load(curve, curve.refused_at?)))
        })
        .collect();
    let holding: Vec<_> = ends()
        .filter(|&(_, curve, end)| curve.refused_at.is_none() && is_within(curve, end))
        .map(|(name, ..)| name)
        .collect();
    let finding = sentence([
        Some(format!(
            "Still taking keys and within the target at the end: {}",
            list(&holding)
        )),
        worst.map(|(_, curve, end)| {
            let alike = ends()
                .filter(|(.., other)| rate(other).interval().high >= rate(end).interval().low);
            let names: Vec<_> = alike.map(|(name, ..)| name).collect();
            format!(
                "worst, with {} at {} the capacity: {}",
                rate(end),
                times(load(curve, end.keys)),
                list(&names)
            )
        }),
        (!refusing.is_empty()).then(|| format!("refusing keys: {}", list(&refusing))),
    ]);
    Some((figure, finding))
}

pub fn insert_time(run: &Run) -> Drawn {
    let curves = curves(run);
    let first = curves.first()?.1;
    let plot = plot(
        run,
        &curves,
        Axis::log("time per insert", Unit::Nanos),
        |load, step| Point::timing(load, step.insert_ns),
    );
    let figure = figure(
        run,
        "Insert time while filling and overfilling",
        first,
        "Whiskers span the rounds.",
    )
    .row([plot]);
    let slowed = curves.iter().filter_map(|&(profile, curve)| {
        let start = curve.points.first()?.insert_ns;
        let slowest = curve
            .points
            .iter()
            .max_by(|a, b| a.insert_ns.median.total_cmp(&b.insert_ns.median))?;
        start.clearly_beats(slowest.insert_ns).then(|| {
            (
                &profile.name,
                start.median,
                slowest.insert_ns.median,
                load(curve, slowest.keys),
            )
        })
    });
    let finding = match slowed.max_by(|a, b| (a.2 / a.1).total_cmp(&(b.2 / b.1))) {
        Some((name, start, slowest, load)) => {
            format!(
                "Inserts slow down most for {name}: from {} in the first step to {} at {} its capacity.",
                Nanos(start),
                Nanos(slowest),
                times(load)
            )
        }
        None => "No filter's inserts slow down by more than the noise as it fills.".into(),
    };
    Some((figure, finding))
}
