//! Tests `pick` against an exhaustive run, over varied workloads: `cargo bench --bench pick`.
//!
//! Each choice is really built and held to its hard needs. Then every plan that could beat it is
//! built and timed, with no limit on time, and the best three are timed again beside it.

use filterlab_advise::{Candidate, Choice, Field, Goal, pick};
use filterlab_filters::Seed;
use filterlab_measure::bench::Setup;
use filterlab_measure::trial::{Measurer, Speed, Trials};
use filterlab_measure::{KeySet, Offer, Roster};
use filterlab_records::{Proportion, Timing};
use filterlab_workload::Urls;
use filterlab_workload::scenario::{BUILT_IN, Changes, Scenario};
use std::process::ExitCode;
use std::time::Instant;

const WORKLOADS: &str = "\
keys = 700; changes = 'static'
keys = '9k'; fpr = '0.1%'
keys = '65k'; changes = 'deletes'; fpr = '3%'
keys = '131k'; fpr = '20%'
keys = '240k'; changes = 'static'; fpr = 1e-6
keys = '480k'; changes = 'deletes'; fpr = 1e-5
keys = '1.1M'; changes = 'grows'
keys = '2.3M'; changes = 'static'; fpr = '0.4%'; memory = '3MB'
keys = '40k'; memory = '64KiB'
keys = '300k'; memory = '200kB'; changes = 'static'
keys = '520k'; memory = '1MiB'; changes = 'deletes'
keys = '900k'; memory = '3MB'; changes = 'grows'
keys = '1.5M'; memory = '1MB'
keys = '2k'; optimize = 'speed'; fpr = '0.01%'
keys = '30k'; optimize = 'speed'
keys = '77k'; optimize = 'speed'; batch = true; changes = 'static'
keys = '150k'; optimize = 'speed'; changes = 'deletes'
keys = '200k'; optimize = 'speed'; changes = 'static'; memory = '240kB'
keys = '333k'; optimize = 'speed'; hit_rate = '90%'; fpr = 1e-5; memory = '1.2MB'
keys = '600k'; optimize = 'speed'; changes = 'deletes'; batch = true; fpr = '0.1%'
keys = '800k'; optimize = 'speed'; changes = 'grows'; hit_rate = '50%'
keys = '1.2M'; optimize = 'speed'; batch = true; memory = '1.5MB'
keys = '2M'; optimize = 'speed'; changes = 'static'; fpr = '0.01%'; memory = '5MB'
keys = '3M'; optimize = 'speed'; changes = 'deletes'; memory = '4.3MB'
keys = '7M'; optimize = 'speed'; changes = 'static'; batch = true; memory = '8MB'
keys = '10M'; optimize = 'speed'; hit_rate = '50%'; memory = '50MB'
keys = '5k'; miss_cost = '1ms'; changes = 'static'
keys = '50k'; miss_cost = '300ns'
keys = '120k'; miss_cost = '100us'; hit_rate = '1%'; changes = 'deletes'
keys = '260k'; miss_cost = '10us'; batch = true
keys = '400k'; miss_cost = '5ms'; memory = '700kB'; changes = 'static'
keys = '700k'; miss_cost = '50us'; changes = 'grows'
keys = '1M'; miss_cost = '2us'; hit_rate = '20%'; changes = 'static'
keys = '1.7M'; miss_cost = '100us'; memory = '2.3MB'; changes = 'deletes'
keys = '2.5M'; miss_cost = '20us'; fpr = '0.1%'; hit_rate = '0.1%'
keys = '3k'; filters = 300; changes = 'static'; optimize = 'speed'";

/// The plans that could beat `chosen`: one that loses even if it takes no time at all cannot.
fn rivals(field: Field, scenario: &Scenario, chosen: &Candidate) -> Vec<Offer> {
    let instant = Speed {
        lookup: Timing {
            median: 0.0,
            low: 0.0,
            high: 0.0,
        },
        change: None,
        build_ns: 0.0,
        extrapolated_from: None,
    };
    let could_win = |offer: &Offer| {
        Candidate {
            offer: offer.clone(),
            speed: instant,
        }
        .merit(scenario)
            < chosen.merit(scenario)
    };
    let mut plans = Vec::new();
    for highest in field.at_ceiling(scenario).0 {
        // For speed, rates down to a quarter of the ceiling: a lower one only adds bits to read.
        let rungs = if Goal::of(scenario) == Goal::Speed {
            5
        } else {
            usize::MAX
        };
        let mut own: Vec<Offer> = field.ladder(&highest, scenario).take(rungs).collect();
        own.extend(
            (Goal::of(scenario) != Goal::Speed).then(|| field.most_accurate(highest, scenario)),
        );
        own.dedup_by_key(|offer| offer.bytes);
        plans.extend(own.into_iter().filter(could_win));
    }
    plans.retain(|plan| {
        (plan.contender.name(), plan.bytes) != (chosen.offer.contender.name(), chosen.offer.bytes)
    });
    plans
}

/// Whether the choice, really built, keeps every hard need.
fn keeps_its_needs(setup: &Setup, scenario: &Scenario, offer: &Offer) -> Result<bool, String> {
    let members = KeySet::members(
        setup.source,
        setup.seed,
        0..scenario.keys.0,
        offer.needs_bytes,
    );
    let absent = KeySet::absent(setup.source, setup.seed, 0..4_000_000, offer.needs_bytes);
    let (mut members, absent) = (members.keys(), absent.keys());
    let mut filter = if scenario.changes == Changes::Static {
        offer.build(setup.seed, members)?
    } else {
        offer.empty(setup.seed)?
    };
    let takes_all =
        scenario.changes == Changes::Static || filter.insert_each(members) == members.len();
    let fits = scenario
        .memory
        .is_none_or(|memory| filter.bytes() * scenario.filters.0 <= memory.0);
    let accurate = Proportion::new(filter.find_batched(absent) as u64, absent.len() as u64)
        .is_within(Goal::ceiling(scenario));
    if scenario.changes == Changes::Deletes {
        let removed;
        (removed, members) = members.split_at(members.len() / 2);
        filter.remove_each(removed);
    }
    Ok(takes_all && fits && accurate && filter.find_each(members) == members.len())
}

fn rebuilt(field: Field, scenario: &Scenario, choice: &Choice) -> Option<Offer> {
    let contender = field
        .roster
        .contenders()
        .iter()
        .find(|contender| contender.name() == choice.filter)?;
    let mut offers = contender.tunings().iter().filter_map(|&tuning| {
        field
            .offer(contender, scenario, tuning, choice.target_fpr)
            .ok()
    });
    offers.find(|offer| offer.parameters() == choice.parameters)
}

/// Prints one workload's line, and returns whether the needs were kept and the choice was near the best.
fn trial(
    setup: &Setup,
    field: Field,
    label: &str,
    scenario: &Scenario,
) -> Result<(bool, bool), String> {
    let start = Instant::now();
    let choice = pick(field, scenario, &mut Trials::new(*setup))
        .choice
        .ok_or("nothing fits")?;
    let seconds = start.elapsed().as_secs_f64();
    let offer = rebuilt(field, scenario, &choice).ok_or("the choice cannot be planned again")?;
    let kept = keeps_its_needs(setup, scenario, &offer)?;

    let race = |offers: Vec<Offer>| -> Vec<Candidate> {
        let speeds = Trials::exhaustive(*setup).measure(scenario, &offers);
        offers
            .into_iter()
            .zip(speeds)
            .filter_map(|(offer, speed)| {
                Some(Candidate {
                    offer,
                    speed: speed.ok()?,
                })
            })
            .collect()
    };
    let alone = race(vec![offer.clone()]).pop().ok_or("the choice failed")?;
    let mut all = race(rivals(field, scenario, &alone));
    all.sort_by(|a, b| a.merit(scenario).total_cmp(&b.merit(scenario)));
    // The best of many noisy times is partly luck, so the leaders meet the choice again afresh.
    let leaders = all.iter().take(3).map(|leader| leader.offer.clone());
    let last = race([offer].into_iter().chain(leaders).collect());
    let best = last
        .iter()
        .min_by(|a, b| a.merit(scenario).total_cmp(&b.merit(scenario)))
        .ok_or("nothing ran")?;
    let ratio = last[0].merit(scenario) / best.merit(scenario);
    let needs = if kept { "kept" } else { "BROKEN" };
    println!(
        "{seconds:4.1} s  {needs}  {ratio:.3} of {:16} ({:3} plans)  {:16} {label}",
        best.offer.contender.name(),
        all.len() + 1,
        choice.filter
    );
    Ok((kept, ratio <= 1.1))
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let (roster, urls) = (Roster::standard(), Urls::new(0));
    let field = Field {
        roster: &roster,
        mean_length: Urls::MEAN_LENGTH,
        machine_bytes: None,
    };
    let memory_budget = filterlab_measure::memory_budget();
    let setup = Setup {
        source: &urls,
        seed: Seed(0),
        memory_budget,
        max_probes: 0,
        threads: 1,
        progress: &|_, _| {},
    };
    let own = WORKLOADS
        .lines()
        .map(|line| (line, line.replace("; ", "\n")));
    let (mut count, mut kept, mut near) = (0, 0, 0);
    for (label, toml) in own.chain(BUILT_IN.map(|(name, toml)| (name, toml.to_owned()))) {
        let outcome = trial(&setup, field, label, &Scenario::parse(&toml)?)
            .map_err(|error| format!("{label}: {error}"))?;
        (count, kept, near) = (
            count + 1,
            kept + u32::from(outcome.0),
            near + u32::from(outcome.1),
        );
    }
    println!("{count} workloads: {kept} kept every hard need, {near} were within 10% of the best");
    Ok(if kept == count && near * 100 >= count * 95 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
