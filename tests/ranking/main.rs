//! The ranking and its advice, with speeds that are made up.

mod impossible;
mod made_up;

use filterlab::advise::{Advice, Limit, Verdict, size};
use filterlab::records::{ByteSize, Rate};
use filterlab_workload::scenario::BUILT_IN;
use made_up::{Speeds, needs, on_16_gib};

fn advise(toml: &str, speeds: Speeds) -> Advice {
    made_up::advice(&needs(toml), speeds, None)
}

fn winner(toml: &str, speeds: Speeds) -> String {
    advise(toml, speeds).choice.unwrap().filter
}

#[test]
fn the_smallest_that_can_follow_the_set_wins_for_memory() {
    for (changes, name) in [
        ("static", "ribbon"),
        ("inserts", "windowed-cuckoo"),
        ("deletes", "windowed-cuckoo"),
        ("grows", "crate-growable-bloom"),
        ("grows-and-deletes", "crate-qfilter-growing"),
    ] {
        assert_eq!(
            winner(
                &format!("keys = '10M'; optimize = 'memory'; changes = '{changes}'"),
                &[]
            ),
            name
        );
    }
}

#[test]
fn by_default_time_decides_within_15_percent_of_the_smallest() {
    let toml = "keys = '10M'; changes = 'deletes'";
    assert_eq!(
        winner(toml, &[("cuckoo", 15.0), ("counting-bloom", 1.0)]),
        "cuckoo"
    );
    assert_eq!(
        winner(toml, &[("windowed-cuckoo", 15.0)]),
        "windowed-cuckoo"
    );
}

#[test]
fn by_default_a_larger_filter_must_be_5_percent_faster() {
    let toml = "keys = '10M'; changes = 'deletes'";
    let advice = advise(toml, &[("cuckoo", 15.0), ("windowed-cuckoo", 15.5)]);
    assert_eq!(advice.choice.unwrap().filter, "windowed-cuckoo");
    assert!(advice.summary.join(" ").contains("ties with cuckoo"));
    assert_eq!(
        winner(toml, &[("cuckoo", 15.0), ("windowed-cuckoo", 16.0)]),
        "cuckoo"
    );
}

#[test]
fn a_set_that_only_gains_gets_a_filter_that_can_refuse_only_if_nothing_else_is_near() {
    let speeds = &[("windowed-cuckoo", 1.0), ("bloom", 15.0)];
    let advice = advise("keys = '2M'; fpr = '0.1%'", speeds);
    let choice = advice.choice.unwrap();
    assert_eq!(
        (choice.filter.as_str(), choice.can_refuse),
        ("bloom", false)
    );
    assert!(
        advice
            .alternatives
            .iter()
            .all(|other| other.expected_wrongly_skipped.is_some())
    );
    let advice = advise("keys = '2M'; fpr = 1e-6", speeds);
    assert!(advice.choice.unwrap().can_refuse && advice.summary.join(" ").contains("three times"));
}

#[test]
fn changes_count_once_a_query_unless_stated() {
    let mix = |more| {
        advise(&format!("keys = '1M'; optimize = 'speed'{more}"), &[])
            .choice
            .unwrap()
            .mix_ns
    };
    assert_eq!(
        [
            "",
            "; upkeep.changes_per_query = 0.25",
            "; changes = 'static'"
        ]
        .map(mix),
        [40.0, 25.0, 20.0]
    );
}

#[test]
fn one_that_loses_keys_is_out_unless_it_is_named() {
    let toml = "keys = '1M'; changes = 'deletes'; optimize = 'speed'";
    let advice = advise(toml, &[("crate-cuckoofilter", 1.0)]);
    assert!(
        advice
            .rejected
            .iter()
            .any(|out| out.filter == "crate-cuckoofilter" && out.reason.contains("lost"))
    );
    let models = filterlab::advise::Models {
        named: vec!["crate-cuckoofilter".into()],
        ..on_16_gib()
    };
    assert!(
        models
            .plans(&needs(toml))
            .0
            .iter()
            .any(|plan| plan.profile.name == "crate-cuckoofilter")
    );
}

#[test]
fn it_says_to_stay_or_what_switching_gains() {
    let scenario = needs("keys = '1M'");
    let with = |size: Option<u64>, ns| {
        let speeds = &[("split-block", 10.0), ("crate-fastbloom", ns)];
        let plan = on_16_gib()
            .current("crate-fastbloom", size.map(ByteSize), &scenario)
            .unwrap();
        let advice = made_up::advice(
            &scenario,
            speeds,
            Some(&made_up::row(&plan, &scenario, speeds)),
        );
        (advice.current.unwrap().stay, advice.summary.join(" "))
    };
    assert!(
        matches!(with(None, 10.5), (true, text) if text.starts_with("Stay with crate-fastbloom"))
    );
    assert!(
        matches!(with(None, 20.0), (false, text) if text.contains("from 1.2 MB to 1.32 MB") && text.contains("2.00x"))
    );
    assert!(
        matches!(with(Some(600_000), 5.0), (false, text) if text.contains("does not meet your needs"))
    );
}

#[test]
fn each_of_many_filters_pays_its_overhead() {
    let bytes = |filters| {
        advise(
            &format!("keys = 100; filters = {filters}; changes = 'static'; optimize = 'memory'"),
            &[],
        )
        .choice
        .unwrap()
        .bytes
    };
    assert!(bytes(1000) > 1000 * (bytes(1) + 16));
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
    assert!(advice.rust.unwrap().contains("sbbf_rs_safe"));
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
    let bloom = |keys, limit| {
        let rows = size(&on_16_gib(), keys, limit).rows;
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
