//! Statements that cannot be true, sought over seeded needs and speeds.

use crate::made_up::{ROSTER, advice};
use filterlab::advise::Goal;
use filterlab::records::{
    ByteSize, Changes, Count, Nanos, Optimize, Rate, Scenario, lower_bound_bits,
};

fn needs(random: &mut fastrand::Rng) -> Scenario {
    let mut power = |low: f64, high: f64| 10_f64.powf(low + (high - low) * random.f64());
    let (keys, fpr, cost, bits) = (
        power(0.0, 12.5) as u64,
        power(-13.0, -0.4),
        power(1.5, 8.0),
        power(0.5, 2.0),
    );
    let changes = [
        Changes::Static,
        Changes::Inserts,
        Changes::Deletes,
        Changes::Grows,
        Changes::GrowsAndDeletes,
    ];
    let (changes, goal) = (random.choice(changes).unwrap(), random.usize(..5));
    Scenario {
        keys: Count(keys),
        filters: Count(if changes == Changes::Static && random.bool() {
            400
        } else {
            1
        }),
        changes,
        fpr: (goal != 3).then_some(Rate(fpr)),
        memory: (goal == 3).then_some(ByteSize((keys as f64 * bits / 8.0) as u64 + 1)),
        optimize: [Optimize::Memory, Optimize::Speed].get(goal).copied(),
        miss_cost: (goal == 2).then_some(Nanos(cost)),
        hit_rate: Rate(random.f64().powi(4)),
        ..Scenario::default()
    }
}

#[test]
fn no_advice_states_the_impossible() {
    let (mut random, mut answered) = (fastrand::Rng::with_seed(11), 0);
    for _ in 0..120 {
        let scenario = needs(&mut random);
        let speeds = Vec::from_iter(
            ROSTER
                .contenders()
                .iter()
                .map(|one| (one.name(), 5.0 + 200.0 * random.f64())),
        );
        let advice = advice(&scenario, &speeds, None);
        for one in advice
            .choice
            .iter()
            .chain(&advice.alternatives)
            .filter(|one| one.expected_fpr > 0.0)
        {
            assert!(
                one.bits_per_key >= lower_bound_bits(one.expected_fpr),
                "{one:?}"
            );
            assert!(
                one.query_ns.is_none_or(|ns| ns >= one.ranked_lookup_ns),
                "{one:?}"
            );
            assert!(
                one.expected_wrongly_skipped
                    .is_none_or(|keys| keys <= one.expected_fpr * scenario.keys.0 as f64),
                "{one:?}"
            );
        }
        let Some(choice) = &advice.choice else {
            continue;
        };
        answered += 1;
        assert!(
            advice
                .trade_off
                .iter()
                .all(|point| point.query_ns >= choice.ranked_lookup_ns),
            "{advice:?}"
        );
        for sentence in &advice.if_eased {
            let between = |before, after| Some(sentence.split_once(before)?.1.split_once(after)?.0);
            match advice.goal {
                Goal::QueryTime => {
                    let Nanos(ns) = between("about ", " a query").unwrap().parse().unwrap();
                    assert!(
                        (0.99 * choice.ranked_lookup_ns..choice.query_ns.unwrap()).contains(&ns),
                        "{sentence}"
                    );
                }
                Goal::Accuracy => {
                    assert!(between("rate of ", "%").is_none_or(
                        |rate| rate.parse::<f64>().unwrap() < 100.0 * choice.expected_fpr
                    ))
                }
                _ => assert!(
                    between("would take ", ",")
                        .unwrap()
                        .parse::<ByteSize>()
                        .unwrap()
                        .0
                        < choice.bytes,
                    "{sentence}"
                ),
            }
        }
    }
    assert!(answered > 80, "{answered}");
}

#[test]
fn more_keys_are_never_skipped_less() {
    for contender in ROSTER
        .contenders()
        .iter()
        .filter(|one| one.profile().capabilities.insert)
    {
        let skipped = |keys: u64| {
            let offer = contender
                .offer(filterlab::filters::Demand::new(keys, 0.01).ok()?, 60.0)
                .ok()?;
            // A table that is rounded up to a power of two really does skip fewer.
            let is_tight = offer.expected_fpr > 0.007 || contender.name() == "scalable-bloom";
            Some(offer.modelled(keys).outlook?.wrongly_skipped).filter(|_| is_tight)
        };
        let counts = Vec::from_iter(
            [1e3, 1e6, 1e9, 1e11, 5e11, 1e12, 1e13]
                .into_iter()
                .filter_map(|keys| skipped(keys as u64)),
        );
        assert!(counts.is_sorted(), "{}: {counts:?}", contender.name());
    }
}
