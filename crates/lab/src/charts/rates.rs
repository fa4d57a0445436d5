//! The false-positive rate against k, m and n. Curves are theory and points are measured.

use crate::setting::keys_in_words;
use crate::sweeps::{CURVE_HASHES, SWEPT_HASHES, Sweeps};
use crate::theory::{best_setting, size_in_words};
use crate::{Outcome, Setting, Study};
use filterlab_charts::{
    Axis, Dash, Figure, Key, MUTED, Marker, PALETTE, Plot, Point, Rule, Series, Style, Unit,
};
use filterlab_records::{Count, Rate};

const THEORY: Style = Style::new(PALETTE[0]);
const CHOSEN: Style = Style::new(PALETTE[1]).marker(Marker::Diamond);

pub fn by_hashes(study: &Study) -> Figure {
    let (setting, best) = (study.experiment.outcome.setting, study.best);
    let x = |setting: Setting| f64::from(setting.hashes());
    let most = SWEPT_HASHES.max(setting.hashes()).max(best.hashes());
    let settings = (1..=most).map(|hashes| setting.with_hashes(hashes));
    let optimum = format!("best: k = {}, {}", best.hashes(), Rate(best.fpr()));
    let plot = Plot::new(Axis::linear("hashes per key, k", Unit::Count), rate_axis())
        .series(curve("theory", THEORY, settings, x))
        .all(measured(&study.sweeps.by_hashes, setting, x))
        .rule(Rule::at_x(x(best), optimum));
    let (keys, size) = (keys_in_words(setting.keys()), size_in_words(setting.bits()));
    figure("hashes", &format!("{keys} in {size}"), study, plot)
        .keys(unseen(&study.sweeps.by_hashes))
}

pub fn by_memory(study: &Study) -> Figure {
    let setting = study.experiment.outcome.setting;
    let (axis, unit_bits) = match setting.bits() {
        ..256 => (Axis::log("memory, m, in bits", Unit::Count), 1.0),
        _ => (Axis::log("memory, m", Unit::BinaryBytes), 8.0),
    };
    let x = |setting: Setting| setting.bits() as f64 / unit_bits;
    let sizes = Sweeps::sizes(setting, 6);
    let tuned = sizes.iter().map(|at| best_setting(at.bits(), at.keys()));
    let of_best = Style::new(PALETTE[2]).dash(Dash::Dashed);
    let fixed = format!("theory, k = {}", setting.hashes());
    let plot = Plot::new(axis, rate_axis())
        .series(curve(&fixed, THEORY, sizes.iter().copied(), x))
        .series(curve("theory, best k for each size", of_best, tuned, x))
        .all(measured(&study.sweeps.by_bits, setting, x));
    figure("memory", &keys_in_words(setting.keys()), study, plot)
        .keys(unseen(&study.sweeps.by_bits))
}

pub fn by_keys(study: &Study) -> Figure {
    let setting = study.experiment.outcome.setting;
    let x = |setting: Setting| setting.keys() as f64;
    let most = Sweeps::most_keys(setting);
    // Every curve plunges towards zero keys, so the axis stops a little below what matters.
    let last = |hashes| setting.with_hashes(hashes).with_keys(most).fpr();
    let floor = CURVE_HASHES.map(last).into_iter();
    let floor = floor.fold(setting.fpr().min(1e-3), f64::min) / 20.0;
    let x_axis = Axis::linear("keys inserted, n", Unit::Count).including(0.0);
    let mut plot = Plot::new(x_axis, rate_axis().range(floor, 1.4))
        .tall(440.0)
        .rule(Rule::at_x(
            x(setting),
            format!("n = {}", Count(setting.keys())),
        ));
    for ((hashes, outcomes), color) in CURVE_HASHES.iter().zip(&study.sweeps.by_keys).zip(PALETTE) {
        // Denser near zero, where the curves bend.
        let counts = (1..=48).map(|step| most * step * step / (48 * 48));
        let settings = counts.map(|keys| setting.with_hashes(*hashes).with_keys(keys));
        let seen = outcomes.iter().filter(|at| at.false_positives.events > 0);
        let style = Style::new(color);
        plot = plot
            .series(curve(&format!("k = {hashes}"), style, settings, x))
            .series(Series::points("", style, seen.map(|at| point(at, x))));
    }
    let fixed = format!(
        "{}; a sample with no false positive is left out",
        size_in_words(setting.bits())
    );
    let neutral = Style::new(MUTED);
    figure("keys", &fixed, study, plot).keys([
        Key::line("theory", neutral),
        Key::marker("measured", neutral),
    ])
}

fn figure(against: &str, fixed: &str, study: &Study, plot: Plot) -> Figure {
    let probes = Count(study.sample.probes.len() as u64);
    let mut subtitle = format!("{fixed}. Each point is {probes} probes, with its 95% interval.");
    if study.best.is_at_hash_floor() {
        subtitle += " No curve falls below n / 2^64, the chance of sharing a key's 64-bit hash.";
    }
    Figure::new(format!("False-positive rate against {against}"), subtitle).row([plot])
}

fn rate_axis() -> Axis {
    Axis::log("false-positive rate (log scale)", Unit::Rate)
}

fn curve(
    name: &str,
    style: Style,
    settings: impl Iterator<Item = Setting>,
    x: impl Fn(Setting) -> f64,
) -> Series {
    Series::curve(name, style, settings.map(|at| (x(at), at.fpr())))
}

fn point(outcome: &Outcome, x: impl Fn(Setting) -> f64) -> Point {
    Point::rate(x(outcome.setting), outcome.false_positives)
}

/// The neighbours' points, and that of the chosen setting.
fn measured(outcomes: &[Outcome], chosen: Setting, x: impl Fn(Setting) -> f64) -> [Series; 2] {
    [("measured", THEORY, false), ("this setting", CHOSEN, true)].map(|(name, style, is_chosen)| {
        let outcomes = outcomes.iter();
        let outcomes = outcomes.filter(|at| (at.setting == chosen) == is_chosen);
        Series::points(name, style, outcomes.map(|at| point(at, &x)))
    })
}

/// The legend's entry for upper bounds, if there are any.
fn unseen(outcomes: &[Outcome]) -> Option<Key> {
    let style = THEORY.marker(Marker::UpperBound);
    let any = outcomes.iter().any(|at| at.false_positives.events == 0);
    any.then(|| Key::marker("none seen: the rate is below this", style))
}
