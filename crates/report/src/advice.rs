//! "Choose this when…": the leader of the run for each common need.

use crate::chart::number;
use crate::ranking::Lead;
use crate::run::{Demand, Entry, Run};
use crate::scenario::Scenario;
use crate::words::{list, times};
use filterlab_records::{Nanos, Operation};

/// One need and who meets it best.
pub struct Advice {
    /// The contender, or those that tie.
    pub choice: String,
    /// The need: it completes "choose this when".
    pub when: String,
    /// The figures behind it.
    pub why: String,
}

/// A need, who can meet it, and the time that decides it; without one, space decides.
type Need = (&'static str, fn(Entry) -> bool, Option<Operation>);

const NEEDS: [Need; 9] = [
    (
        "the set is built once and memory matters most",
        |_| true,
        None,
    ),
    (
        "keys keep arriving and memory matters most",
        |entry| entry.profile.capabilities.insert,
        None,
    ),
    (
        "keys are deleted and memory matters most",
        |entry| entry.measured.deletes,
        None,
    ),
    (
        "single lookups must be fastest",
        |_| true,
        Some(Operation::Mixed),
    ),
    (
        "lookups come in batches and must be fastest",
        |_| true,
        Some(Operation::BatchMixed),
    ),
    (
        "keys are deleted and lookups must be fastest",
        |entry| entry.measured.deletes,
        Some(Operation::Mixed),
    ),
    (
        "the filter is rebuilt often",
        |_| true,
        Some(Operation::Build),
    ),
    (
        "the number of keys is unknown",
        |entry| entry.profile.capabilities.grow,
        None,
    ),
    (
        "no false positive is acceptable",
        |entry| entry.is_exact(),
        None,
    ),
];

pub fn all(run: &Run) -> Vec<Advice> {
    let for_scenario = Scenario::of(run)
        .map(|scenario| for_scenario(&scenario))
        .unwrap_or_default();
    for_scenario
        .into_iter()
        .chain(NEEDS.into_iter().filter_map(|need| for_need(run, need)))
        .collect()
}

/// What the advice rests on.
pub fn basis(run: &Run) -> String {
    let demand = run
        .headline()
        .map(|demand| format!(" on {demand}"))
        .unwrap_or_default();
    format!(
        "From the contenders of this run{demand}. Differences within the noise are ties. For your own needs, run filterlab pick."
    )
}

fn lead<'a>(
    run: &Run<'a>,
    demand: Demand,
    (_, can, decider): Need,
) -> Option<(Lead<'a>, Vec<Entry<'a>>)> {
    let able: Vec<Entry> = run
        .entries(demand)
        .into_iter()
        .filter(|&entry| can(entry))
        .collect();
    let lead = match decider {
        Some(operation) => Lead::fastest(&able, operation),
        None => Lead::smallest(&able),
    };
    Some((lead?, able))
}

fn choice(lead: &Lead) -> String {
    match lead.names.as_slice() {
        [only] => (*only).into(),
        names => format!("{} (a tie)", list(names)),
    }
}

/// How the figures of the best begin.
fn subject<'a>(lead: &Lead<'a>) -> &'a str {
    if lead.names.len() == 1 {
        "It"
    } else {
        lead.names[0]
    }
}

fn for_need(run: &Run, need: Need) -> Option<Advice> {
    let (when, _, decider) = need;
    let (headline, largest) = run.headline().zip(run.largest())?;
    let (best, able) = lead(run, headline, need)?;
    let winner = able.iter().find(|entry| entry.name() == best.names[0])?;
    let operation = decider.unwrap_or(Operation::Mixed);
    let per = match (operation, winner.measured.build_threads) {
        (Operation::Build, 0 | 1) => "a key to build".into(),
        (Operation::Build, threads) => format!("a key to build on {threads} threads"),
        _ => "a lookup".into(),
    };
    let time = winner
        .time(operation)
        .map(|time| format!(" and {} {per}", Nanos(time.median)));
    let mut why = format!(
        "{} takes {}{}.",
        subject(&best),
        winner.space(),
        time.unwrap_or_default()
    );
    if let Some(filter) = Lead::smallest(&run.filters(headline)).filter(|_| winner.is_exact()) {
        why += &format!(
            " That is {} the memory of {}.",
            times(winner.bits() / filter.value),
            filter.names[0]
        );
    }
    if let Some((there, _)) =
        lead(run, largest, need).filter(|(there, _)| !best.names.iter().all(|name| there.has(name)))
    {
        let leader = if decider.is_some() {
            there.with_time()
        } else {
            there.with_bits()
        };
        why += &format!(" At {}: {leader}.", largest.size());
    }
    Some(Advice {
        choice: choice(&best),
        when: when.into(),
        why,
    })
}

fn for_scenario(scenario: &Scenario) -> Vec<Advice> {
    let leads = [
        (scenario.best_value(), "both query time and memory count"),
        (scenario.smallest(), "memory matters most"),
        (scenario.fastest(), "the filter's own speed matters most"),
    ];
    let advise = |(lead, need): (Option<Lead>, &str)| {
        let lead = lead?;
        let winner = scenario
            .finishers
            .iter()
            .find(|one| one.profile.name == lead.names[0])?;
        let query = winner
            .replayed
            .query_ns
            .map(|ns| format!(", {} a query with the store", Nanos(ns)));
        let why = format!(
            "{} takes {} bits a key and {} an operation{}.",
            subject(&lead),
            number(winner.bits),
            Nanos(winner.replayed.ns.median),
            query.unwrap_or_default()
        );
        Some(Advice {
            choice: choice(&lead),
            when: format!("your work is like {} and {need}", scenario.replay.scenario),
            why,
        })
    };
    leads.into_iter().filter_map(advise).collect()
}
