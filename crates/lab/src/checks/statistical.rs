//! Checks that allow for chance.

use super::{Finding, Specimen};
use crate::Outcome;
use crate::summary::{rate, share};
use filterlab_records::{Count, Proportion, Rate, TOLERATED_SIGMAS};

/// The tolerance for the worst of so many trials, which fails by chance as seldom as one does.
fn tolerance(trials: usize) -> f64 {
    (TOLERATED_SIGMAS.powi(2) + 2.0 * (trials as f64).ln()).sqrt()
}

fn within(sigmas: f64, limit: f64, figures: String) -> Finding {
    let figures = format!("{figures} ({sigmas:.1}σ, limit {limit:.1}σ)");
    (sigmas <= limit, figures)
}

pub fn positions_spread(it: &Specimen) -> Finding {
    let bits = it.outcome.setting.bits();
    let size = bits.div_ceil(16);
    let mut counts = vec![0; bits.div_ceil(size) as usize];
    for position in it.probes.iter().flat_map(|&hash| (it.positions)(hash)) {
        counts[(position.min(bits - 1) / size) as usize] += 1;
    }
    let total = counts.iter().sum();
    let sigmas = |(part, &count): (u64, &u64)| {
        let share = size.min(bits - part * size) as f64 / bits as f64;
        Proportion::new(count, total).sigmas_from(share).abs()
    };
    let worst = (0..).zip(&counts).map(sigmas).fold(0.0, f64::max);
    let (total, parts) = (Count(total), counts.len());
    let figures = format!("{total} positions over {parts} parts of the table");
    within(worst, tolerance(parts), figures)
}

pub fn positions_coincide_by_chance(it: &Specimen) -> Finding {
    let (bits, hashes) = (it.outcome.setting.bits(), it.outcome.setting.hashes());
    let misses = |taken: u32| (1.0 - f64::from(taken) / bits as f64).max(0.0);
    let chance = 1.0 - (0..hashes).map(misses).product::<f64>();
    let repeats = it.probes.iter().filter(|&&hash| {
        let positions = (it.positions)(hash);
        (1..positions.len()).any(|at| positions[..at].contains(&positions[at]))
    });
    let seen = Proportion::new(repeats.count() as u64, it.probes.len() as u64);
    let figures = format!(
        "{} of {} keys name a bit twice; chance predicts {:.1}",
        Count(seen.events),
        Count(seen.trials),
        chance * seen.trials as f64
    );
    (seen.is_within(chance), figures)
}

pub fn fill_agrees(it: &Specimen) -> Finding {
    let (seen, expected) = (share(it.outcome.fill()), share(it.outcome.setting.fill()));
    let figures = format!("{seen} set, {expected} expected");
    within(it.outcome.fill_sigmas(), TOLERATED_SIGMAS, figures)
}

pub fn rate_agrees(it: &Specimen) -> Finding {
    let (seen, expected) = (it.outcome.false_positives, rate(it.outcome.table_fpr()));
    let figures = format!("{seen} measured, {expected} expected at this fill");
    within(it.outcome.rate_sigmas(), TOLERATED_SIGMAS, figures)
}

pub fn sweeps_agree(it: &Specimen) -> Finding {
    let points = it.sweeps.all().count();
    let worst = it.sweeps.all().map(Outcome::worst_sigmas);
    let figures = format!("the furthest of {points} fills and rates");
    within(worst.fold(0.0, f64::max), tolerance(2 * points), figures)
}

pub fn best_is_least(it: &Specimen) -> Finding {
    let swept = || it.sweeps.by_hashes.iter().copied();
    let best = swept().find(|outcome| outcome.setting == it.best);
    let best = best.expect("the best k is swept");
    let seen = |outcome: Outcome| outcome.false_positives;
    // Of equals, the first is chosen.
    let least = [best].into_iter().chain(swept());
    let least = least.min_by_key(|&at| seen(at).events).unwrap_or(best);
    // Noise has two parts: the luck of the probes, and how each table happened to fill.
    let events = (seen(best).events + seen(least).events) as f64;
    let of_probes = TOLERATED_SIGMAS * events.sqrt() / seen(best).trials as f64;
    let of_table = |outcome: Outcome| (outcome.table_fpr() - outcome.expected_fpr()).abs();
    let noise = of_probes + of_table(best) + of_table(least);
    let [at_best, at_least] =
        [best, least].map(|at| format!("{} at k = {}", seen(at), at.setting.hashes()));
    (
        seen(best).rate() - seen(least).rate() <= noise,
        format!("{at_best}; the lowest measured is {at_least}"),
    )
}

pub fn table_meets_target(it: &Specimen) -> Finding {
    let (target, outcome) = it.sized;
    let (setting, seen) = (outcome.setting, outcome.false_positives);
    (
        outcome.expected_fpr() <= target && outcome.agrees(),
        format!("sized for {}, {setting} gave {seen}", Rate(target)),
    )
}
