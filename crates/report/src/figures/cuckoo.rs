//! Whether the classic cuckoo filter is smaller than a Bloom filter, as is often said.

use super::memory::planned_bits;
use crate::run::Run;
use filterlab_charts::{Axis, Figure, Key, MUTED, Plot, Point, Rule, Series, Style, Unit, Xy};
use filterlab_records::{Count, Family, Origin, Profile, Rate, SizePoint, number};

/// Falling targets, each with the planned size of `cuckoo` over that of `bloom`.
fn planned_ratios(run: &Run, cuckoo: &Profile, bloom: &Profile) -> Vec<Xy> {
    let ratio = |point: &SizePoint| {
        let other = run.plans(bloom)[1]
            .iter()
            .find(|other| other.target_fpr == point.target_fpr)?;
        Some((point.target_fpr, planned_bits(point) / planned_bits(other)))
    };
    run.plans(cuckoo)[1].iter().filter_map(ratio).collect()
}

/// Where the cuckoo filter is the smaller, in words, from ratios at falling targets.
fn verdict(ratios: &[Xy]) -> Option<String> {
    let (loosest, tightest) = (Rate(ratios.first()?.0), Rate(ratios.last()?.0));
    let is_smaller = |&(_, ratio): &Xy| ratio < 1.0;
    let Some(first_win) = ratios.iter().position(is_smaller) else {
        return Some(format!(
            "is never smaller, at any target from {loosest} to {tightest}"
        ));
    };
    let Some(last_loss) = ratios.iter().rposition(|point| !is_smaller(point)) else {
        return Some(format!(
            "is smaller at every target from {loosest} to {tightest}"
        ));
    };
    let target = |index: usize| Rate(ratios[index].0);
    let parts = [
        (first_win > 0).then(|| {
            format!(
                "no smaller at targets of {} and above",
                target(first_win - 1)
            )
        }),
        (first_win < last_loss).then(|| {
            format!(
                "smaller at only some targets from {} to {}",
                target(first_win),
                target(last_loss)
            )
        }),
        (last_loss + 1 < ratios.len()).then(|| {
            format!(
                "smaller at every target from {} down to {tightest}",
                target(last_loss + 1)
            )
        }),
    ];
    Some(format!(
        "is {}",
        parts
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("; it is ")
    ))
}

/// The bits per key of both as they were built for the chart's key count.
fn as_built(run: &Run, keys: u64, cuckoo: &Profile, bloom: &Profile) -> Option<String> {
    let demand = run.ran().into_iter().find(|demand| demand.keys == keys)?;
    let entries = run.entries(demand);
    let [cuckoo, bloom] =
        [cuckoo, bloom].map(|profile| entries.iter().find(|entry| entry.label() == profile.name));
    let (cuckoo, bloom) = cuckoo.zip(bloom)?;
    Some(format!(
        " Built for {demand}, it took {} bits per key with a measured rate of {}, against {} with {}.",
        number(cuckoo.bits()),
        cuckoo.measured.fpr(),
        number(bloom.bits()),
        bloom.measured.fpr()
    ))
}

pub fn draw(run: &Run) -> Option<Figure> {
    let classic = |family| {
        run.profiles
            .iter()
            .copied()
            .find(|profile| profile.classic && profile.family == family)
    };
    let (cuckoo, bloom) = classic(Family::Cuckoo).zip(classic(Family::Bloom))?;
    let verdict = verdict(&planned_ratios(run, cuckoo, bloom))?;

    let keys = run.plans(cuckoo)[1].first()?.keys;
    let cuckoos = || {
        run.profiles.iter().copied().filter(|profile| {
            profile.family == Family::Cuckoo && profile.origin == Origin::Filterlab
        })
    };
    let built = run.entries_where(|demand| demand.keys == keys);

    let x = || Axis::log("target false-positive rate", Unit::Rate);
    let sizes = [bloom].into_iter().chain(cuckoos()).flat_map(|profile| {
        let planned = run.plans(profile)[1]
            .iter()
            .map(|point| (point.target_fpr, planned_bits(point)));
        let own = built.iter().filter(|entry| entry.label() == profile.name);
        [
            Series::curve(&profile.name, run.style(profile), planned),
            Series::points(
                &profile.name,
                run.style(profile),
                own.map(|entry| Point::new(entry.row.target_fpr, entry.bits())),
            )
            .unlabelled(),
        ]
    });
    let ratios = cuckoos().map(|profile| {
        Series::curve(
            &profile.name,
            run.style(profile),
            planned_ratios(run, profile, bloom),
        )
        .unlabelled()
    });
    // The ratio soars at loose targets, which would flatten the crossing.
    let least = cuckoos()
        .flat_map(|profile| planned_ratios(run, profile, bloom))
        .map(|(_, ratio)| ratio)
        .fold(f64::MAX, f64::min);
    let ratio_axis = Axis::linear("below 1× it is the smaller", Unit::Times)
        .range(least.min(1.0) * 0.9, least.max(0.8) * 2.0);
    let plots = [
        Plot::new(
            x(),
            Axis::linear("bits per key", Unit::Number).including(0.0),
        )
        .heading("Size")
        .all(sizes),
        Plot::new(x(), ratio_axis)
            .heading("Size over that of the Bloom filter")
            .all(ratios)
            .rule(Rule::at_y(1.0, "same size")),
    ];
    let subtitle = format!(
        "The smallest plan of each for the same target, at {} keys. A fingerprint has a whole number of bits, which makes the steps.",
        Count(keys)
    );
    let figure = Figure::new("Is a cuckoo filter smaller than a Bloom filter?", subtitle)
        .keys([Key::marker("as built", Style::new(MUTED))])
        .row(plots.map(|plot| plot.tall(320.0)));
    let finding = format!(
        "Against a Bloom filter, the classic cuckoo filter {verdict}.{}",
        as_built(run, keys, cuckoo, bloom).unwrap_or_default()
    );
    Some(figure.with_finding(finding))
}

#[cfg(test)]
mod tests {
    use super::verdict;

    #[test]
    fn the_verdict_follows_the_sizes() {
        let of = |ratios: [f64; 4]| {
            verdict(
                &[0.1, 0.01, 0.001, 0.0001]
                    .into_iter()
                    .zip(ratios)
                    .collect::<Vec<_>>(),
            )
            .unwrap()
        };
        assert_eq!(
            of([1.2; 4]),
            "is never smaller, at any target from 10% to 0.01%"
        );
        assert_eq!(of([0.9; 4]), "is smaller at every target from 10% to 0.01%");
        assert_eq!(
            of([1.2, 1.1, 0.9, 0.9]),
            "is no smaller at targets of 1% and above; it is smaller at every target from 0.1% down to 0.01%"
        );
        assert!(of([1.2, 0.9, 1.1, 0.9]).contains("smaller at only some targets from 1% to 0.1%"));
    }
}
