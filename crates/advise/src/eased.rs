//! What easing one need would gain or, if nothing fits, the nearest needs that can be met.

use crate::goal::HIGHEST_FPR;
use crate::plans::first;
use crate::{Candidate, Goal, Models, Units, rank};
use filterlab_records::{
    ByteSize, Changes, Count, Nanos, Optimize, Outcome, Plan, Rate, Row, Scenario, TIE,
};

/// One need, eased.
#[derive(Clone, Debug)]
pub struct Easing {
    /// It opens a sentence.
    pub words: String,
    /// The scenario with it eased.
    pub scenario: Scenario,
}

/// Each of the scenario's needs, eased alone.
pub fn easings(scenario: &Scenario) -> Vec<Easing> {
    let (same, ceiling) = (|| scenario.clone(), Goal::ceiling(scenario));
    let changes = match scenario.changes {
        Changes::Static => None,
        Changes::Inserts => Some((
            "If all keys were known at the start (--static)",
            Changes::Static,
        )),
        Changes::Deletes => Some(("Without deletes", Changes::Inserts)),
        Changes::Grows => Some(("If the key count were known", Changes::Inserts)),
        Changes::GrowsAndDeletes => Some(("If the key count were known", Changes::Deletes)),
    };
    let changes = changes.map(|(words, changes)| (words.into(), Scenario { changes, ..same() }));
    let tenfold = Rate((10.0 * ceiling).min(HIGHEST_FPR));
    let words = format!("With --fpr {}", Units::of(scenario).rate(tenfold.0));
    let rate = (tenfold.0 > ceiling).then(|| {
        (
            words,
            Scenario {
                fpr: Some(tenfold),
                ..same()
            },
        )
    });
    let memory = scenario
        .memory
        .map(|ByteSize(bytes)| match Goal::of(scenario) {
            Goal::Accuracy => (
                "With twice the memory".into(),
                Scenario {
                    memory: Some(ByteSize(2 * bytes)),
                    ..same()
                },
            ),
            _ => (
                "With no limit on memory".into(),
                Scenario {
                    memory: None,
                    ..same()
                },
            ),
        });
    let all = [changes, rate, memory].into_iter().flatten();
    all.map(|(words, scenario)| Easing { words, scenario })
        .collect()
}

/// What the easing gains by the models, if that is over 10%. The winner's own times stand for the
/// times of its other sizes.
pub(crate) fn modelled_gain(
    models: &Models,
    easing: &Easing,
    scenario: &Scenario,
    winner: &Candidate,
    units: Units,
) -> Option<String> {
    let (
        eased,
        Candidate {
            row,
            measured,
            times,
            ..
        },
    ) = (&easing.scenario, winner);
    let size = |plan: &Plan| {
        units.size(
            plan.bytes_each(eased.filters.0)
                .saturating_mul(eased.filters.0),
        )
    };
    let (plan, gain) = match Goal::of(scenario) {
        Goal::Speed => return None,
        Goal::Balanced | Goal::Memory => {
            let plan = models.best(eased)?;
            let bytes = plan.bytes_each(eased.filters.0) as f64;
            let is_gain = bytes * TIE < models.best(scenario)?.bytes_each(eased.filters.0) as f64;
            let less = 100.0 * (1.0 - bytes / measured.size() as f64);
            (
                plan.clone(),
                is_gain.then(|| format!("take {}, which is {less:.0}% less", size(&plan)))?,
            )
        }
        Goal::Accuracy => match models
            .best(eased)
            .filter(|plan| plan.expected_fpr * TIE < measured.expected_fpr)?
        {
            plan if plan.expected_fpr == 0.0 => (plan, "have no false positives".into()),
            plan => (
                plan.clone(),
                format!("reach a rate of {}", units.rate(plan.expected_fpr)),
            ),
        },
        Goal::QueryTime => {
            let own = models
                .plan(&row.profile.name, &row.tuning, eased, row.target_fpr)
                .ok()?;
            let plan = models.at_best_rate(&own, times, eased);
            let query = times
                .query(eased, plan.expected_fpr, plan.bytes_each(eased.filters.0))?
                .median;
            let is_gain = query * TIE < winner.query(scenario)?.median;
            (
                plan.clone(),
                is_gain
                    .then(|| format!("take about {} a query, in {}", Nanos(query), size(&plan)))?,
            )
        }
    };
    Some(format!(
        "{}, {} would {gain}.",
        easing.words, plan.profile.name
    ))
}

/// What the easing gains in speed, if anything clearly, from rough rows without it and with it.
pub fn speed_gain(
    easing: &Easing,
    scenario: &Scenario,
    [now, eased]: [&[Row]; 2],
) -> Option<String> {
    let best = |rows, scenario| {
        Some(
            rank(rows, scenario, true)
                .ranked
                .into_iter()
                .next()?
                .candidate,
        )
    };
    let (now, then) = (best(now, scenario)?, best(eased, &easing.scenario)?);
    let comparison = then.merit.compare(&now.merit);
    let size = Units::of(scenario).size(then.total_bytes(scenario));
    (comparison.outcome() == Outcome::Faster).then(|| {
        format!(
            "{}, {} would be about {:.1} times as fast, in {size}.",
            easing.words,
            then.row.label(),
            comparison.ratio
        )
    })
}

/// Each need eased alone, just far enough for something to fit.
pub(crate) fn nearest(models: &Models, scenario: &Scenario, units: Units) -> Vec<String> {
    let fpr = Some(Rate(Goal::ceiling(scenario)));
    let needs = || Scenario {
        fpr,
        optimize: Some(Optimize::Memory),
        miss_cost: None,
        ..scenario.clone()
    };
    let fits = |option: String, plan: Plan| format!("With {option}, {} fits.", plan.profile.name);

    let more_memory = models
        .best(&Scenario {
            memory: None,
            ..needs()
        })
        .map(|plan| {
            let bytes = plan
                .bytes_each(scenario.filters.0)
                .saturating_mul(scenario.filters.0);
            fits(format!("--memory {bytes}B ({})", units.size(bytes)), plan)
        });
    let memory = scenario.memory.or(Some(ByteSize(u64::MAX)));
    let higher_rate = models.best(&Scenario {
        fpr: None,
        optimize: None,
        memory,
        ..needs()
    });
    let higher_rate = higher_rate.filter(|plan| plan.target_fpr > Goal::ceiling(scenario));
    let higher_rate =
        higher_rate.map(|plan| fits(format!("--fpr {}", units.rate(plan.target_fpr)), plan));
    let with_keys = |keys: u64| {
        models.best(&Scenario {
            keys: Count(keys),
            ..needs()
        })
    };
    let most_keys = first(1, scenario.keys.0, |keys| with_keys(keys).is_none()) - 1;
    let fewer_keys = with_keys(most_keys).filter(|_| (1..scenario.keys.0).contains(&most_keys));
    let fewer_keys = fewer_keys.map(|plan| fits(format!("--keys {most_keys}"), plan));
    let if_static = models.best(&Scenario {
        changes: Changes::Static,
        ..needs()
    });
    let if_static = if_static
        .filter(|_| scenario.changes != Changes::Static)
        .map(|plan| fits("--static".into(), plan));
    [more_memory, higher_rate, fewer_keys, if_static]
        .into_iter()
        .flatten()
        .collect()
}
