//! The advice in plain sentences.

use crate::goal::{Candidate, Goal, total_bytes};
use crate::{Choice, Verdict};
use filterlab_filters::Tuning;
use filterlab_measure::Offer;
use filterlab_records::{ByteSize, Count, Family, Nanos, Origin, Rate, SAVING_PER_BIT};
use filterlab_workload::scenario::{Changes, Scenario};

pub(crate) fn summary(
    scenario: &Scenario,
    verdict: Verdict,
    winner: &Candidate,
    exact: Option<&Candidate>,
    choice: &Choice,
    alternatives: &[Choice],
) -> Vec<String> {
    let sentences = [
        instead(scenario, verdict, choice, exact),
        Some(headline(scenario, verdict, choice)),
        ties(scenario, alternatives),
        Some(figures(scenario, winner, choice)),
        query_time(scenario, choice),
        Some(past_capacity(scenario, &winner.offer)),
        choice.expected_wrongly_skipped.filter(|&skips| skips > 0.0).map(|skips| {
            let skips = if skips < 10.0 { format!("{skips:.1}") } else { Count(skips.round() as u64).to_string() };
            format!("If each key is checked and then inserted, about {skips} of {} new keys will be wrongly skipped.", Count(scenario.inserts()))
        }),
    ];
    sentences.into_iter().flatten().collect()
}

/// What is better than any filter, if anything is.
fn instead(
    scenario: &Scenario,
    verdict: Verdict,
    choice: &Choice,
    exact: Option<&Candidate>,
) -> Option<String> {
    if verdict == Verdict::NoFilter {
        let (without, with) = (Nanos(scenario.unfiltered_ns()?), Nanos(choice.query_ns?));
        return Some(format!(
            "Use no filter at all: asking the store every time takes {without} a query, and the best filter {with}."
        ));
    }
    let exact = &exact.filter(|_| choice.expected_fpr > 0.0)?.offer;
    let (name, bytes) = (
        exact.contender.name(),
        ByteSize(total_bytes(exact, scenario)),
    );
    match verdict {
        Verdict::ExactSet => Some(format!(
            "An exact set is the better answer: {name} takes only {bytes} and has no false positives."
        )),
        _ => scenario.memory.map(|_| {
            format!("An exact set also fits: {name} takes {bytes} and has no false positives.")
        }),
    }
}

fn headline(scenario: &Scenario, verdict: Verdict, choice: &Choice) -> String {
    let name = &choice.filter;
    let opening = match verdict {
        _ if verdict == Verdict::ExactSet && choice.expected_fpr == 0.0 => {
            format!("An exact set is the better answer: use {name}")
        }
        Verdict::Filter => format!("Use {name}"),
        _ => format!("If it must be a filter, use {name}"),
    };
    let why = match Goal::of(scenario) {
        Goal::Memory => "is the smallest",
        Goal::Speed => "is the fastest",
        Goal::Accuracy => "has the lowest false-positive rate",
        Goal::QueryTime => "gives the best time per query for its memory",
    };
    format!(
        "{opening} ({}). Of those that meet your needs, it {why}.",
        choice.parameters
    )
}

fn ties(scenario: &Scenario, alternatives: &[Choice]) -> Option<String> {
    let tied: Vec<&str> = alternatives
        .iter()
        .filter(|other| other.tied)
        .map(|other| other.filter.as_str())
        .collect();
    let how = if Goal::of(scenario).is_timed() {
        "the difference is inside the noise"
    } else {
        "the faster lookup decided"
    };
    (!tied.is_empty()).then(|| format!("It ties with {}: {how}.", tied.join(", ")))
}

fn figures(scenario: &Scenario, winner: &Candidate, choice: &Choice) -> String {
    let keys = match scenario.filters.0 {
        1 => format!("{} keys", scenario.keys),
        _ => format!("{} sets of {} keys", scenario.filters, scenario.keys),
    };
    let rate = match choice.expected_fpr {
        0.0 => "no false positives".into(),
        rate => format!("a false-positive rate of {}", Rate(rate)),
    };
    let lookup = if scenario.batch {
        "A lookup in a batch"
    } else {
        "A lookup"
    };
    let change = choice
        .change_ns
        .map_or(String::new(), |ns| match scenario.changes {
            Changes::Deletes => format!(", and a removal and insert at full load {}", Nanos(ns)),
            _ => format!(", and an insert at full load {}", Nanos(ns)),
        });
    let scaled = winner
        .speed
        .extrapolated_from
        .map_or(String::new(), |keys| {
            format!(
                " These times are extrapolated from a run of {} keys.",
                Count(keys)
            )
        });
    format!(
        "It holds {keys} in {} ({:.2} bits a key) with {rate}. {lookup} takes {} after hashing{change}. Building takes {} and peaks at {}.{scaled}",
        ByteSize(choice.bytes),
        choice.bits_per_key,
        Nanos(choice.lookup_ns),
        Nanos(choice.build_ns * scenario.total_keys() as f64),
        ByteSize(choice.peak_build_bytes),
    )
}

fn query_time(scenario: &Scenario, choice: &Choice) -> Option<String> {
    let (with, without) = (Nanos(choice.query_ns?), Nanos(scenario.unfiltered_ns()?));
    Some(format!(
        "A query takes {with} on average, against {without} with no filter. Memory is never free: within your \
         needs, the rate stops where one more bit a key saves less than {} of that time.",
        Rate(SAVING_PER_BIT)
    ))
}

fn past_capacity(scenario: &Scenario, offer: &Offer) -> String {
    let (can, keys) = (offer.profile().capabilities, scenario.keys.0);
    if !can.insert {
        "It takes no keys once built: to change the set, build it again.".into()
    } else if can.grow {
        let bytes = ByteSize(offer.bytes_at(10 * keys));
        format!(
            "Past its capacity it grows: ten times the keys take {bytes}, at a rate of {}.",
            Rate(offer.fpr_at(10 * keys))
        )
    } else if matches!(offer.profile().family, Family::Cuckoo | Family::Quotient) {
        "Past its capacity its rate climbs, and once its table is full it refuses inserts.".into()
    } else {
        format!(
            "Past its capacity its rate climbs: to {} at twice the keys.",
            Rate(offer.fpr_at(2 * keys))
        )
    }
}

pub(crate) fn obligations(scenario: &Scenario, offer: &Offer) -> Vec<String> {
    let duties = [
        (
            true,
            "Confirm a \"maybe\" against the real store; only a \"no\" is certain.",
        ),
        (
            scenario.changes == Changes::Deletes,
            "Remove only keys that were inserted, or other keys are lost.",
        ),
        (
            scenario.changes == Changes::Deletes,
            "Insert each key once, as your store tells it is new: never skip an insert because the filter says \"maybe\".",
        ),
        (
            scenario.changes == Changes::Inserts && offer.profile().capabilities.remove,
            "If keys can repeat, check before each insert: it stores every repeat, and has room for only a few.",
        ),
    ];
    duties
        .into_iter()
        .filter(|(applies, _)| *applies && offer.expected_fpr > 0.0)
        .map(|(_, duty)| duty.into())
        .collect()
}

pub(crate) fn build_line(scenario: &Scenario, offer: &Offer, choice: &Choice) -> Option<String> {
    let keys = if scenario.changes == Changes::Static {
        String::new()
    } else {
        format!(" --keys {}", scenario.keys.0)
    };
    let tuning = if offer.demand.tuning() == Tuning::Smallest {
        String::new()
    } else {
        format!(" --tuning {}", choice.tuning)
    };
    let line = format!(
        "filterlab build keys.txt --filter {} --fpr {:?}{keys}{tuning} --out keys.filter",
        choice.filter, choice.target_fpr
    );
    (offer.profile().origin == Origin::Filterlab).then_some(line)
}

/// What `best` gains over `now` once a need is eased.
pub(crate) fn gain(easing: &str, scenario: &Scenario, now: &Candidate, best: &Candidate) -> String {
    let (name, bytes) = (
        best.offer.contender.name(),
        ByteSize(total_bytes(&best.offer, scenario)),
    );
    let ratio = best.merit(scenario) / now.merit(scenario);
    let gain = match Goal::of(scenario) {
        Goal::Memory => format!("take {bytes}, {:.0}% less", 100.0 * (1.0 - ratio)),
        Goal::Accuracy if ratio == 0.0 => "have no false positives".into(),
        Goal::Accuracy => format!("reach {}", Rate(best.offer.expected_fpr)),
        Goal::Speed => format!(
            "be about {:.1} times as fast (estimated), in {bytes}",
            1.0 / ratio
        ),
        Goal::QueryTime => format!(
            "take about {} a query (estimated), in {bytes}",
            Nanos(best.query_ns(scenario).unwrap_or_default())
        ),
    };
    format!("{easing}, {name} would {gain}.")
}
