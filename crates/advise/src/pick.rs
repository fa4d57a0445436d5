//! `pick`: rule out by the models, measure the rest, and rank.

use crate::fit::rank;
use crate::goal::{Candidate, Goal, HIGHEST_FPR, total_bytes};
use crate::{Advice, Choice, Field, Rejected, TradeOff, Verdict, misfit, words};
use filterlab_measure::Offer;
use filterlab_measure::trial::{Measurer, Speed};
use filterlab_records::{ByteSize, Rate, SAVING_PER_BIT, bits_per_key};
use filterlab_workload::scenario::{Changes, Scenario};

/// An exact set this small stays in the cache, and is simpler than any filter.
const SMALL_EXACT_SET: u64 = 256 << 10;

/// The best contender for the scenario, which has passed [`Scenario::check`].
pub fn pick(field: Field, scenario: &Scenario, measurer: &mut dyn Measurer) -> Advice {
    let (estimated, mut rejected) = estimate(field, scenario, measurer);
    let speeds = measurer.measure(scenario, &offers(&estimated));
    let mut ranked = with_speeds(&estimated, speeds, &mut rejected);
    drop_needless(&mut ranked, scenario);
    rank(&mut ranked, scenario);

    // A contender stands once: in its best plan, or among the rejected.
    let mut seen = std::collections::HashSet::new();
    ranked.retain(|candidate| seen.insert(candidate.offer.contender.name().to_owned()));
    rejected.retain(|out| seen.insert(out.filter.clone()));
    let (Some(first_guess), Some((winner, others))) = (estimated.first(), ranked.split_first())
    else {
        return misfit::advice(field, scenario, rejected);
    };

    let choice = Choice::new(winner, scenario, false);
    let alternatives: Vec<Choice> = others
        .iter()
        .map(|other| Choice::new(other, scenario, !winner.clearly_beats(other, scenario)))
        .collect();
    let exact = ranked
        .iter()
        .find(|candidate| candidate.offer.expected_fpr == 0.0);
    let verdict = verdict(scenario, winner, exact);
    Advice {
        goal: Goal::of(scenario),
        verdict,
        trade_off: trade_off(field, scenario, winner),
        summary: words::summary(scenario, verdict, winner, exact, &choice, &alternatives),
        if_eased: if_eased(field, scenario, first_guess, measurer),
        obligations: words::obligations(scenario, &winner.offer),
        build_line: words::build_line(scenario, &winner.offer, &choice),
        rust: winner.offer.recipe(),
        choice: Some(choice),
        alternatives,
        rejected,
    }
}

/// Where only speed counts, noise alone would choose among one contender's plans. A larger one must
/// be 5% faster than each smaller.
fn drop_needless(candidates: &mut Vec<Candidate>, scenario: &Scenario) {
    let all = candidates.clone();
    let will_do = |smaller: &Candidate, candidate: &Candidate| {
        smaller.offer.contender.name() == candidate.offer.contender.name()
            && smaller.offer.bytes < candidate.offer.bytes
            && smaller.merit(scenario) < 1.05 * candidate.merit(scenario)
    };
    candidates.retain(|candidate| {
        Goal::of(scenario) != Goal::Speed || !all.iter().any(|other| will_do(other, candidate))
    });
}

fn offers(candidates: &[Candidate]) -> Vec<Offer> {
    candidates
        .iter()
        .map(|candidate| candidate.offer.clone())
        .collect()
}

fn with_speeds(
    candidates: &[Candidate],
    speeds: Vec<Result<Speed, String>>,
    rejected: &mut Vec<Rejected>,
) -> Vec<Candidate> {
    let mut timed = Vec::new();
    for (Candidate { offer, .. }, speed) in candidates.iter().zip(speeds) {
        match speed {
            Ok(speed) => timed.push(Candidate {
                offer: offer.clone(),
                speed,
            }),
            Err(reason) => rejected.push(Rejected {
                filter: offer.contender.name().into(),
                reason,
            }),
        }
    }
    timed
}

/// The shortlist in the order of promise, with rough speeds if the goal needs any.
fn estimate(
    field: Field,
    scenario: &Scenario,
    measurer: &mut dyn Measurer,
) -> (Vec<Candidate>, Vec<Rejected>) {
    let (mut candidates, mut rejected) = field.shortlist(scenario);
    let goal = Goal::of(scenario);
    if goal.is_timed() {
        candidates = with_speeds(
            &candidates,
            measurer.estimate(scenario, &offers(&candidates)),
            &mut rejected,
        );
    }
    if goal == Goal::QueryTime {
        candidates = candidates
            .into_iter()
            .map(|candidate| field.at_best_rate(candidate, scenario))
            .collect();
    }
    rank(&mut candidates, scenario);
    (candidates, rejected)
}

fn verdict(scenario: &Scenario, winner: &Candidate, exact: Option<&Candidate>) -> Verdict {
    let saves_little = |(with, without): (f64, f64)| with > without * (1.0 - SAVING_PER_BIT);
    // What is shipped must be small, and must not give the keys away.
    let is_simpler = |exact: &Candidate| {
        total_bytes(&exact.offer, scenario) <= SMALL_EXACT_SET && scenario.upkeep.byte_cost.0 == 0.0
    };
    if winner
        .query_ns(scenario)
        .zip(scenario.unfiltered_ns())
        .is_some_and(saves_little)
    {
        Verdict::NoFilter
    } else if winner.offer.expected_fpr == 0.0 || exact.is_some_and(is_simpler) {
        Verdict::ExactSet
    } else {
        Verdict::Filter
    }
}

/// The winner at a 64th to 64 times its rate, whether or not that meets the needs.
fn trade_off(field: Field, scenario: &Scenario, winner: &Candidate) -> Vec<TradeOff> {
    let (chosen, unbounded) = (
        &winner.offer,
        Scenario {
            memory: None,
            ..scenario.clone()
        },
    );
    let point = |quarterings: i32| {
        let target = chosen.demand.target() / 4_f64.powi(quarterings);
        let offer = field
            .offer(
                &chosen.contender,
                &unbounded,
                chosen.demand.tuning(),
                target,
            )
            .ok()?;
        Some(TradeOff {
            expected_fpr: offer.expected_fpr,
            bytes: total_bytes(&offer, scenario),
            bits_per_key: bits_per_key(offer.bytes, scenario.keys.0),
            chosen: offer.bytes == chosen.bytes,
            query_ns: Candidate {
                offer,
                speed: winner.speed,
            }
            .query_ns(scenario)?,
        })
    };
    let mut points: Vec<TradeOff> = (-3..=3).filter_map(point).collect();
    points.dedup_by_key(|point| point.bytes);
    points
}

/// What easing each need alone would gain. Both sides of a comparison of times are estimates.
fn if_eased(
    field: Field,
    scenario: &Scenario,
    now: &Candidate,
    measurer: &mut dyn Measurer,
) -> Vec<String> {
    let (goal, same) = (Goal::of(scenario), || scenario.clone());
    let changes = match scenario.changes {
        Changes::Static => None,
        Changes::Inserts => Some((
            "If all keys were known at the start (--static)",
            Changes::Static,
        )),
        Changes::Deletes => Some(("Without deletes", Changes::Inserts)),
        Changes::Grows => Some(("If the key count were known", Changes::Inserts)),
    };
    let changes =
        changes.map(|(easing, changes)| (easing.to_owned(), Scenario { changes, ..same() }));
    let tenfold = Rate((10.0 * Goal::ceiling(scenario)).min(HIGHEST_FPR));
    let rate = (tenfold.0 > Goal::ceiling(scenario)).then(|| {
        (
            format!("With --fpr {tenfold}"),
            Scenario {
                fpr: Some(tenfold),
                ..same()
            },
        )
    });
    let memory = scenario.memory.map(|memory| match goal {
        Goal::Accuracy => (
            "With twice the memory".to_owned(),
            Scenario {
                memory: Some(ByteSize(2 * memory.0)),
                ..same()
            },
        ),
        _ => (
            "With no limit on memory".to_owned(),
            Scenario {
                memory: None,
                ..same()
            },
        ),
    });

    let gain = |(easing, eased): (String, Scenario)| {
        let best = estimate(field, &eased, measurer).0.into_iter().next()?;
        best.clearly_beats(now, scenario)
            .then(|| words::gain(&easing, scenario, now, &best))
    };
    [changes, rate, memory]
        .into_iter()
        .flatten()
        .filter_map(gain)
        .collect()
}
