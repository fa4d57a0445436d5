//! When nothing fits: the lower bound, and the nearest needs that can be met.

use crate::goal::{Goal, HIGHEST_FPR, total_bytes};
use crate::size::least_bytes;
use crate::{Advice, Field, Rejected, Verdict};
use filterlab_filters::least;
use filterlab_measure::Offer;
use filterlab_records::{ByteSize, Count, Rate};
use filterlab_workload::scenario::{Changes, Optimize, Scenario};

pub(crate) fn advice(field: Field, scenario: &Scenario, rejected: Vec<Rejected>) -> Advice {
    let (keys, ceiling) = (scenario.total_keys(), Goal::ceiling(scenario));
    let bound = ByteSize(least_bytes(keys, ceiling));
    let summary = vec![
        "No contender meets these needs.".into(),
        format!(
            "The lower bound for any filter of {} keys at {} is {bound}.",
            Count(keys),
            Rate(ceiling)
        ),
    ];
    Advice {
        goal: Goal::of(scenario),
        verdict: Verdict::NothingFits,
        choice: None,
        alternatives: Vec::new(),
        rejected,
        trade_off: Vec::new(),
        summary,
        if_eased: nearest(field, scenario),
        obligations: Vec::new(),
        build_line: None,
        rust: None,
    }
}

/// Each need eased alone, just far enough.
fn nearest(field: Field, scenario: &Scenario) -> Vec<String> {
    let fpr = Some(Rate(Goal::ceiling(scenario)));
    let needs = Scenario {
        fpr,
        optimize: Some(Optimize::Memory),
        miss_cost: None,
        ..scenario.clone()
    };
    let best = |eased: Scenario| {
        field
            .shortlist(&eased)
            .0
            .into_iter()
            .next()
            .map(|candidate| candidate.offer)
    };
    let name = |offer: &Offer| offer.contender.name().to_owned();

    let more_memory = best(Scenario {
        memory: None,
        ..needs.clone()
    })
    .map(|offer| {
        let bytes = total_bytes(&offer, scenario);
        format!(
            "With --memory {bytes}B ({}), {} fits.",
            ByteSize(bytes),
            name(&offer)
        )
    });
    let roomiest = Scenario {
        fpr: None,
        optimize: None,
        memory: needs.memory.or(Some(ByteSize(u64::MAX))),
        ..needs.clone()
    };
    let higher_rate = best(roomiest).filter(|_| Goal::ceiling(scenario) < HIGHEST_FPR);
    let higher_rate = higher_rate.map(|offer| {
        format!(
            "With --fpr {}, {} fits.",
            Rate(offer.demand.target()),
            name(&offer)
        )
    });
    let with_keys = |keys: u64| {
        best(Scenario {
            keys: Count(keys),
            ..needs.clone()
        })
    };
    let most_keys =
        least(1..=scenario.keys.0, |keys| with_keys(keys).is_none()).map(|too_many| too_many - 1);
    let fewer_keys = most_keys.filter(|&keys| keys > 0).and_then(|keys| {
        Some(format!(
            "With --keys {keys}, {} fits.",
            name(&with_keys(keys)?)
        ))
    });
    let if_static = best(Scenario {
        changes: Changes::Static,
        ..needs.clone()
    })
    .filter(|_| scenario.changes != Changes::Static);
    let if_static = if_static.map(|offer| format!("With --static, {} fits.", name(&offer)));
    [more_memory, higher_rate, fewer_keys, if_static]
        .into_iter()
        .flatten()
        .collect()
}
