//! Space: at each target, and across key counts.

use super::bars::{self, Rows};
use super::panels::{by_family, spanning};
use crate::prose::{leads, percent, sentences};
use crate::run::{Demand, Run, smallest};
use filterlab_advise::clearly_smaller;
use filterlab_charts::{Axis, Figure, Point, Rule, Series, Unit};
use filterlab_records::{
    Count, Family, Profile, Rate, SizePoint, bits_per_key, lower_bound_bits, number,
};

/// Below this many keys, fixed costs hide the shape of a size curve.
const SETTLED_KEYS: u64 = 10_000;

pub fn by_target(run: &Run) -> Option<Figure> {
    let headline = run.headline()?;
    let rows = Rows::of(
        run,
        run.entries_where(|demand| demand.keys == headline.keys),
    )?;
    let at = |demand: Demand| match demand.stated() {
        Some(rate) => format!("At {rate}"),
        None => "At each one's own rate".into(),
    };
    let columns = run
        .ran()
        .into_iter()
        .filter(|demand| demand.keys == headline.keys)
        .map(|demand| bars::with_bound(rows.sizes(&run.entries(demand), at(demand)), demand));
    let lead = smallest(&run.entries(headline))?;
    let least = leads(
        &lead,
        |entry| entry.label(),
        "smallest",
        &format!("{} bits per key", number(lead.value)),
    );
    let finding = sentences([
        Some(format!("{}, {least}.", at(headline))),
        lead.best().overhead().map(|overhead| {
            format!(
                "That is {} above the lower bound for its own rate.",
                percent(overhead)
            )
        }),
    ]);
    let about = "Shorter is better, and bold marks the smallest and any within 1% of it. No filter can take less than log2(1/FPR) bits per key.";
    Some(
        Figure::new(format!("Memory for {}", headline.size()), about)
            .with_finding(finding)
            .keys(run.origin_keys())
            .row([rows.bars(columns)]),
    )
}

pub fn planned_bits(point: &SizePoint) -> f64 {
    bits_per_key(point.bytes, point.keys)
}

pub fn by_keys(run: &Run) -> Option<Figure> {
    let curve = |profile: &Profile| {
        if profile.family == Family::Exact {
            &[]
        } else {
            run.plans(profile)[0]
        }
    };
    let all = || run.profiles.iter().flat_map(|profile| curve(profile));
    let (target, settled) = (all().next()?.target_fpr, |point: &&SizePoint| {
        point.keys >= SETTLED_KEYS
    });
    let ranges = run.profiles.iter().filter_map(|profile| {
        let bits = curve(profile).iter().filter(settled).map(planned_bits);
        Some((
            &profile.name,
            bits.clone().reduce(f64::min)?,
            bits.reduce(f64::max)?,
        ))
    });
    let (name, low, high) = ranges.max_by(|a, b| (a.2 / a.1).total_cmp(&(b.2 / b.1)))?;
    let finding = match clearly_smaller(low, high) {
        true => format!(
            "From {} keys up, {name} varies most, between {} and {} bits per key.",
            Count(SETTLED_KEYS),
            number(low),
            number(high)
        ),
        false => format!(
            "From {} keys up, bits per key do not depend on the key count.",
            Count(SETTLED_KEYS)
        ),
    };
    let about = format!(
        "The target is {}. Lines are planned sizes, and marks are the built sizes of the tables below. A table that rounds up to a power of two makes a sawtooth. Marks that would overlap are moved sideways.",
        Rate(target)
    );
    let (built, bound) = (
        run.entries_where(|demand| demand.target == target),
        lower_bound_bits(target),
    );
    let axes = [
        spanning(
            Axis::log("keys", Unit::Count),
            all().map(|point| point.keys as f64),
        ),
        Axis::linear("bits per key", Unit::Number).including(0.0),
    ];
    by_family(
        Figure::new("Memory against key count", about).with_finding(finding),
        run,
        axes,
        &[Rule::at_y(bound, "lower bound")],
        |profile, style| {
            let own = built
                .iter()
                .filter(|entry| entry.label() == profile.name && !entry.is_exact());
            vec![
                Series::curve(
                    &profile.name,
                    style,
                    curve(profile)
                        .iter()
                        .map(|point| (point.keys as f64, planned_bits(point))),
                ),
                Series::points(
                    &profile.name,
                    style,
                    own.map(|entry| Point::new(entry.row.keys as f64, entry.bits())),
                )
                .unlabelled(),
            ]
        },
    )
}
