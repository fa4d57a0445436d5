//! The path from needs to advice, with real plans and made-up times.

use filterlab::advise::{Advice, Goal, Models, Request, Units, advise, operations};
use filterlab::measure::{Roster, Setup, Trials};
use filterlab::planning::{Planning, models};
use filterlab::records::{Measured, Plan, Row, Scenario, Status, Timing};
use filterlab_workload::{Urls, scenario};
use std::sync::LazyLock;

pub static ROSTER: LazyLock<Roster> = LazyLock::new(|| Roster::standard().unshared().overfilled());

/// The time of every operation of the named contenders. The others take 20 ns, and 0 is a failure.
pub type Speeds<'a> = &'a [(&'a str, f64)];

pub fn on_16_gib() -> Models<'static> {
    Models {
        machine_bytes: Some(16 << 30),
        ..models(&ROSTER, &ROSTER, 60.0)
    }
}

/// A scenario file with semicolons between its lines.
pub fn needs(toml: &str) -> Scenario {
    let scenario = scenario::parse(&toml.replace("; ", "\n")).unwrap();
    scenario.check().unwrap();
    scenario
}

pub fn row(plan: &Plan, scenario: &Scenario, speeds: Speeds) -> Row {
    let (urls, models) = (Urls::new(0), on_16_gib());
    let setup = Setup {
        source: &urls,
        seed: Default::default(),
        memory_budget: 0,
        progress: &|_, _| {},
    };
    let offers = Planning {
        models: &models,
        roster: &ROSTER,
        trials: Trials::new(setup),
    }
    .offers(std::slice::from_ref(plan));
    let ns = speeds
        .iter()
        .find(|(name, _)| *name == plan.profile.name)
        .map_or(20.0, |speed| speed.1);
    let timing = Timing::of(
        [0.99, 1.0, 1.01]
            .repeat(5)
            .iter()
            .map(|noise| ns * noise)
            .collect(),
        1,
    )
    .unwrap();
    Row {
        profile: plan.profile.clone(),
        tuning: plan.tuning.clone(),
        keys: plan.keys,
        target_fpr: plan.target_fpr,
        threads: 1,
        status: if ns > 0.0 { Status::Ok } else { Status::Failed },
        reason: (ns == 0.0).then(|| "it lost keys".into()),
        measured: Some(Measured {
            ns: operations(scenario)
                .into_iter()
                .map(|operation| (operation, timing.clone()))
                .collect(),
            planned_bytes: Some(plan.bytes_each(scenario.filters.0)),
            ..offers[0].modelled(scenario.inserts())
        }),
    }
}

/// The advice, checked against the hard needs.
pub fn advice(scenario: &Scenario, speeds: Speeds, current: Option<&Row>) -> Advice {
    let models = on_16_gib();
    let (plans, infeasible) = models.plans(scenario);
    let out = infeasible
        .into_iter()
        .map(|(profile, reason)| reason.row(profile, scenario));
    let rows = Vec::from_iter(
        plans
            .iter()
            .map(|plan| row(plan, scenario, speeds))
            .chain(out),
    );
    let advice = advise(
        &models,
        Request {
            scenario,
            rows: &rows,
            current,
            trace: None,
            units: Units::of(scenario),
        },
    );

    let ranked = || advice.choice.iter().chain(&advice.alternatives);
    assert_eq!(
        ranked().count() + advice.rejected.len(),
        ROSTER.contenders().len(),
        "{scenario:?}"
    );
    for choice in ranked() {
        let (can, changes) = (
            ROSTER.find(&choice.filter).unwrap().profile().capabilities,
            scenario.changes,
        );
        assert!(
            choice.expected_fpr <= Goal::ceiling(scenario),
            "{scenario:?}"
        );
        assert!(
            scenario
                .memory
                .is_none_or(|memory| choice.bytes <= memory.0),
            "{scenario:?}"
        );
        assert!(
            can.insert >= changes.only_gains()
                && can.remove >= changes.deletes()
                && can.grow >= changes.grows()
        );
    }
    advice
}
