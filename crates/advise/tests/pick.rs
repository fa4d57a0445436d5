//! The ranking, with a measurer whose speeds are made up.

use filterlab_advise::{Advice, Field, Goal, Limit, Verdict, pick, size};
use filterlab_measure::trial::{Measurer, Speed};
use filterlab_measure::{Offer, Roster};
use filterlab_records::{ByteSize, Rate, Timing};
use filterlab_workload::scenario::{BUILT_IN, Changes, Scenario};

/// Every lookup takes 20 ns, but for the named contenders'. A time of 0 is a failure.
struct MadeUp(&'static [(&'static str, f64)]);

impl Measurer for MadeUp {
    fn estimate(&mut self, scenario: &Scenario, offers: &[Offer]) -> Vec<Result<Speed, String>> {
        let speed = |offer: &Offer| {
            let named = self
                .0
                .iter()
                .find(|(name, _)| *name == offer.contender.name());
            let median = named.map_or(20.0, |(_, ns)| *ns);
            let lookup = Timing {
                median,
                low: 0.98 * median,
                high: 1.02 * median,
            };
            let change = (scenario.changes == Changes::Deletes).then_some(lookup);
            (median > 0.0)
                .then_some(Speed {
                    lookup,
                    change,
                    build_ns: 30.0,
                    extrapolated_from: None,
                })
                .ok_or("it lost keys".into())
        };
        offers.iter().map(speed).collect()
    }

    fn measure(&mut self, scenario: &Scenario, offers: &[Offer]) -> Vec<Result<Speed, String>> {
        self.estimate(scenario, offers)
    }
}

fn advise(toml: &str, speeds: &'static [(&'static str, f64)]) -> Advice {
    let (scenario, roster) = (
        Scenario::parse(&toml.replace("; ", "\n")).unwrap(),
        Roster::standard(),
    );
    scenario.check().unwrap();
    let advice = pick(
        Field {
            roster: &roster,
            mean_length: 60.0,
            machine_bytes: Some(16 << 30),
        },
        &scenario,
        &mut MadeUp(speeds),
    );

    let ranked = || advice.choice.iter().chain(&advice.alternatives);
    assert_eq!(
        ranked().count() + advice.rejected.len(),
        roster.contenders().len(),
        "{toml}"
    );
    for choice in ranked() {
        let can = roster.only(&[&choice.filter]).unwrap().contenders()[0]
            .profile()
            .capabilities;
        assert!(choice.expected_fpr <= Goal::ceiling(&scenario), "{toml}");
        assert!(
            scenario
                .memory
                .is_none_or(|memory| choice.bytes <= memory.0),
            "{toml}"
        );
        assert!(match scenario.changes {
            Changes::Static => true,
            Changes::Inserts => can.insert,
            Changes::Deletes => can.remove,
            Changes::Grows => can.grow,
        });
    }
    advice
}

fn winner(toml: &str, speeds: &'static [(&'static str, f64)]) -> String {
    advise(toml, speeds).choice.unwrap().filter
}

#[test]
fn the_smallest_that_can_follow_the_set_wins_by_default() {
    assert_eq!(winner("keys = '10M'; changes = 'static'", &[]), "ribbon");
    assert_eq!(winner("keys = '10M'", &[]), "windowed-cuckoo");
    assert_eq!(
        winner("keys = '10M'; changes = 'deletes'", &[]),
        "windowed-cuckoo"
    );
    assert_eq!(
        winner("keys = '10M'; changes = 'grows'", &[]),
        "scalable-bloom"
    );
}

#[test]
fn ours_get_no_favour() {
    assert_eq!(
        winner("keys = '1M'; fpr = '5%'", &[("crate-fastbloom", 19.0)]),
        "crate-fastbloom"
    );
    let advice = advise(
        "keys = '1M'; optimize = 'speed'",
        &[("crate-sbbf", 2.0), ("split-block", 2.1)],
    );
    let choice = advice.choice.unwrap();
    assert_eq!(
        (choice.filter.as_str(), choice.target_fpr),
        ("crate-sbbf", 0.01)
    );
    assert_eq!(
        advice
            .alternatives
            .iter()
            .filter(|other| other.tied)
            .count(),
        1
    );
    assert!(advice.summary.join(" ").contains("ties with split-block"));
    assert!(advice.build_line.is_none() && advice.rust.unwrap().contains("sbbf_rs_safe"));
}

#[test]
fn one_that_fails_its_trial_is_out() {
    let advice = advise("keys = '1M'; changes = 'static'", &[("ribbon", 0.0)]);
    assert!(
        advice
            .rejected
            .iter()
            .any(|out| out.filter == "ribbon" && out.reason == "it lost keys")
    );
}

#[test]
fn memory_alone_asks_for_the_lowest_rate() {
    let choice = advise("keys = '50M'; memory = '64MiB'; changes = 'static'", &[])
        .choice
        .unwrap();
    assert!(choice.expected_fpr < 0.00075 && choice.bytes as f64 > 0.995 * f64::from(64 << 20));
    assert_eq!(
        advise("keys = '1M'; memory = '1GB'", &[]).verdict,
        Verdict::ExactSet
    );
}

#[test]
fn a_dearer_miss_buys_more_bits_until_they_stop_paying() {
    let [cheap, dear] = ["1us", "10ms"].map(|cost| {
        advise(
            &format!("keys = '1M'; changes = 'static'; miss_cost = '{cost}'"),
            &[],
        )
    });
    assert!(
        dear.choice.unwrap().expected_fpr < cheap.choice.as_ref().unwrap().expected_fpr / 1000.0
    );
    let chosen = cheap
        .trade_off
        .iter()
        .position(|point| point.chosen)
        .unwrap();
    let saving_per_bit = |at: usize| {
        let (less, more) = (cheap.trade_off[at], cheap.trade_off[at + 1]);
        1.0 - (more.query_ns / less.query_ns).powf(1.0 / (more.bits_per_key - less.bits_per_key))
    };
    assert!(saving_per_bit(chosen - 1) > 0.05 && saving_per_bit(chosen) < 0.05);
}

#[test]
fn it_says_when_no_filter_or_an_exact_set_is_better() {
    assert_eq!(
        advise("keys = '1M'; miss_cost = '100us'; hit_rate = '99%'", &[]).verdict,
        Verdict::NoFilter
    );
    assert_eq!(
        advise("keys = '1M'; miss_cost = '10ns'", &[]).verdict,
        Verdict::NoFilter
    );
    assert_eq!(advise("keys = 300", &[]).verdict, Verdict::ExactSet);
}

#[test]
fn when_nothing_fits_the_nearest_needs_do() {
    let advice = advise(
        "keys = '50M'; memory = '52MB'; fpr = '1%'; changes = 'deletes'",
        &[],
    );
    assert_eq!(advice.verdict, Verdict::NothingFits);
    assert!(advice.summary[1].contains("41.5 MB"));
    let value = |at: usize| advice.if_eased[at].split([' ', ',']).nth(2).unwrap();
    for eased in [
        format!("keys = '50M'; memory = '{}'; fpr = '1%'", value(0)),
        format!("keys = '50M'; memory = '52MB'; fpr = '{}'", value(1)),
        format!("keys = '{}'; memory = '52MB'; fpr = '1%'", value(2)),
    ] {
        assert!(
            advise(&format!("{eased}; changes = 'deletes'"), &[])
                .choice
                .is_some(),
            "{eased}"
        );
    }
    assert!(advice.if_eased[3].contains("--static"));
}

#[test]
fn every_built_in_scenario_has_an_answer() {
    for (name, toml) in BUILT_IN {
        assert_eq!(
            advise(&toml.replace("; ", ", "), &[]).verdict,
            Verdict::Filter,
            "{name}"
        );
    }
}

#[test]
fn size_gives_the_textbook_figures_both_ways_and_at_any_scale() {
    let roster = Roster::standard();
    let bloom = |keys, limit| {
        let rows = size(
            Field {
                roster: &roster,
                mean_length: 60.0,
                machine_bytes: Some(16 << 30),
            },
            keys,
            limit,
        )
        .rows;
        rows.into_iter().find(|row| row.filter == "bloom").unwrap()
    };
    assert_eq!(
        ByteSize(bloom(100_000_000, Limit::Fpr(Rate(0.01))).bytes).to_string(),
        "120 MB"
    );
    assert_eq!(
        format!(
            "{:.1}",
            bloom(1_000_000_000_000, Limit::Fpr(Rate(0.001))).bits_per_key
        ),
        "14.4"
    );
    assert!(
        (bloom(100_000, Limit::Memory(ByteSize(120 << 10))).expected_fpr / 0.0089 - 1.0).abs()
            < 0.01
    );
}

#[test]
fn one_that_this_machine_cannot_build_is_out() {
    let advice = advise(
        "keys = 1e9; changes = 'static'; optimize = 'speed'",
        &[("crate-xorf-fuse", 1.0)],
    );
    assert!(
        advice
            .rejected
            .iter()
            .any(|out| out.filter == "crate-xorf-fuse" && out.reason.contains("this machine"))
    );
}
