//! Tests `pick` against an exhaustive run, over varied workloads: `cargo bench --bench pick`.
//!
//! Each choice is really built and held to its hard needs. Then every plan that could beat it is
//! built and timed, with no limit on time, and the best three are timed again beside it.

use filterlab::planning::{Planning, models};
use filterlab_advise::{
    Candidate, Goal, Models, SIZE_MARGIN, Times, operations, rank, unfiltered_ns,
};
use filterlab_filters::Seed;
use filterlab_measure::{
    Call, Instance, Job, KeySet, Keys, Lookup, Offer, Roster, Route, Setup, Trials,
};
use filterlab_records::{Changes, Plan, Proportion, Row, Scenario};
use filterlab_workload::Urls;
use filterlab_workload::scenario::{self, BUILT_IN};
use std::error::Error;
use std::process::ExitCode;
use std::time::Instant;

const WORKLOADS: &str = "\
keys = 450; changes = 'static'
keys = '3k'; changes = 'static'; optimize = 'memory'
keys = '12k'; fpr = '0.2%'
keys = '55k'; changes = 'deletes'; fpr = '2%'
keys = '170k'; fpr = '15%'
keys = '290k'; changes = 'static'; fpr = 1e-7
keys = '410k'; changes = 'deletes'; fpr = 3e-5
keys = '640k'; changes = 'grows-and-deletes'
keys = '1.3M'; changes = 'grows'; fpr = '0.5%'
keys = '1.9M'; changes = 'static'; fpr = '0.3%'; memory = '3MB'
keys = '2.7M'; batch = true; upkeep.changes_per_query = 0.1
keys = '4M'; changes = 'deletes'; fpr = '0.4%'; optimize = 'memory'
keys = '33k'; memory = '48KiB'
keys = '350k'; memory = '260kB'; changes = 'static'
keys = '610k'; memory = '1MiB'; changes = 'deletes'
keys = '750k'; memory = '2MB'; changes = 'grows'
keys = '1.8M'; memory = '1MB'
keys = '1.5k'; optimize = 'speed'; fpr = '0.02%'
keys = '24k'; optimize = 'speed'; hashed = true
keys = '88k'; optimize = 'speed'; batch = true; changes = 'static'
keys = '130k'; optimize = 'speed'; changes = 'deletes'
keys = '220k'; optimize = 'speed'; changes = 'static'; memory = '260kB'
keys = '370k'; optimize = 'speed'; hit_rate = '80%'; fpr = 1e-5; memory = '1.4MB'
keys = '560k'; optimize = 'speed'; changes = 'deletes'; batch = true; fpr = '0.2%'
keys = '710k'; optimize = 'speed'; changes = 'grows'; hit_rate = '40%'
keys = '950k'; optimize = 'speed'; changes = 'deletes'; upkeep.changes_per_query = 0.01
keys = '1.4M'; optimize = 'speed'; batch = true; hashed = true; memory = '1.8MB'
keys = '1.6M'; optimize = 'speed'; threads = 2
keys = '2.2M'; optimize = 'speed'; changes = 'static'; fpr = '0.01%'; memory = '5.5MB'
keys = '3.3M'; optimize = 'speed'; changes = 'deletes'; memory = '4.8MB'
keys = '6M'; optimize = 'speed'; changes = 'static'; batch = true; memory = '7MB'
keys = '9M'; optimize = 'speed'; hit_rate = '30%'; memory = '40MB'
keys = '7k'; miss_cost = '2ms'; changes = 'static'
keys = '42k'; miss_cost = '400ns'
keys = '110k'; miss_cost = '80us'; hit_rate = '2%'; changes = 'deletes'
keys = '310k'; miss_cost = '8us'; batch = true
keys = '460k'; miss_cost = '3ms'; memory = '800kB'; changes = 'static'
keys = '680k'; miss_cost = '40us'; changes = 'grows'
keys = '1.1M'; miss_cost = '3us'; hit_rate = '15%'; changes = 'static'
keys = '1.5M'; miss_cost = '150us'; memory = '2.1MB'; changes = 'deletes'
keys = '2.8M'; miss_cost = '15us'; fpr = '0.1%'; hit_rate = '0.2%'
keys = '5M'; miss_cost = '1us'; hashed = true; changes = 'static'
keys = '2k'; filters = 500; changes = 'static'; optimize = 'speed'
keys = '800'; filters = 2000; changes = 'static'";

/// The plans that could beat `chosen`, at more rates than `pick` tries. One that loses even if it
/// takes no time at all cannot.
fn rivals(models: &Models, scenario: &Scenario, chosen: &Candidate) -> Vec<Plan> {
    let (goal, highest) = (Goal::of(scenario), models.at_ceiling(scenario).0);
    let size = |plan: &Plan| plan.bytes_each(scenario.filters.0);
    let least = highest.iter().map(size).min().unwrap_or(0) as f64;
    let instant = Times {
        in_filter: chosen.times.in_filter.map(|_| 0.0),
        build_ns: 0.0,
        ..chosen.times.clone()
    };
    let could_win = |plan: &Plan| match goal {
        Goal::Balanced | Goal::Memory => size(plan) as f64 <= least * SIZE_MARGIN,
        Goal::Accuracy => plan.expected_fpr <= chosen.measured.expected_fpr,
        Goal::Speed => true,
        Goal::QueryTime => {
            instant
                .merit(scenario, plan.expected_fpr, size(plan))
                .median
                < chosen.merit.median
        }
    };
    // Past this, another bit cannot save the share of the time that it must.
    let is_accurate_enough = |plan: &Plan| {
        let store_ns = unfiltered_ns(scenario).filter(|_| goal == Goal::QueryTime);
        store_ns.is_some_and(|ns| plan.expected_fpr * ns < chosen.times.in_filter.median / 500.0)
    };
    let mut plans = Vec::new();
    for highest in &highest {
        // For speed, rates down to a quarter of the ceiling: a lower one only adds bits to read.
        let rungs = if matches!(goal, Goal::Speed | Goal::Balanced) {
            5
        } else {
            usize::MAX
        };
        let mut own: Vec<Plan> = models.ladder(highest, scenario).take(rungs).collect();
        match own.iter().position(is_accurate_enough) {
            Some(last) => own.truncate(last + 1),
            None => own.extend((rungs > 5).then(|| models.most_accurate(highest, scenario))),
        }
        own.dedup_by_key(|plan| plan.bytes);
        plans.extend(own.into_iter().filter(could_win));
    }
    plans.retain(|plan| {
        (&plan.profile, &plan.parameters) != (&chosen.row.profile, &chosen.measured.parameters)
    });
    plans
}

/// Whether the choice, really built, keeps every hard need. All the scenario's filters are built,
/// since the rate of one small table is not that of many.
fn keeps_its_needs(
    setup: &Setup,
    scenario: &Scenario,
    offer: &Offer,
) -> Result<bool, Box<dyn Error>> {
    let (source, seed, filters) = (setup.source, setup.seed, scenario.filters.0 as usize);
    let members = KeySet::members(source, seed, 0..scenario.total_keys(), offer.needs_bytes);
    let absent = KeySet::absent(source, seed, 0..4_000_000, offer.needs_bytes);
    let (mut members, absent) = (members.keys(), absent.keys());
    let is_filled = scenario.changes != Changes::Static && filters == 1;
    let mut built = if is_filled {
        offer.empty(seed)?
    } else {
        offer.build_many(seed, members, filters)?
    };
    let takes_all = !is_filled || built.insert(false, members) == members.len();
    let fits = scenario
        .memory
        .is_none_or(|memory| built.bytes() <= memory.0);
    let matches = |built: &dyn Instance, keys: Keys| -> usize {
        let in_one = |at| {
            built.find(
                Lookup::hashed(Call::Loop),
                Route::To(at),
                keys.part(at, filters),
            )
        };
        (0..filters).map(in_one).sum()
    };
    let accurate = Proportion::new(matches(&*built, absent) as u64, absent.len() as u64)
        .is_within(Goal::ceiling(scenario));
    if is_filled && scenario.changes.deletes() {
        let removed;
        (removed, members) = members.split_at(members.len() / 2);
        built.remove(removed);
    }
    Ok(takes_all && fits && accurate && matches(&*built, members) == members.len())
}

/// Prints one workload's line, and returns whether the needs were kept and the choice was near the best.
fn trial(
    setup: &Setup,
    roster: &Roster,
    label: &str,
    scenario: &Scenario,
) -> Result<(bool, bool), Box<dyn Error>> {
    let (start, models) = (Instant::now(), models(roster, roster, Urls::MEAN_LENGTH));
    let mut planning = Planning {
        models: &models,
        roster,
        trials: Trials::new(*setup),
    };
    let pilot = planning.pilot(scenario);
    let (rows, _) = planning.measure(
        scenario,
        &pilot,
        None,
        None,
        Planning::seconds_left(scenario, start),
    );
    let (seconds, chosen) = (
        start.elapsed().as_secs_f64(),
        Candidate::feasible(&rows[0], scenario, false)?,
    );
    let offer = planning.offer_of(chosen.row);
    let kept = keeps_its_needs(setup, scenario, &offer)?;

    let operations = operations(scenario);
    let measure = |offers: Vec<Offer>, seconds| {
        let (offers, _) = setup.affordable(scenario, offers);
        setup.measure(
            &Job {
                seconds,
                ..Job::new(scenario, &operations)
            },
            &offers,
        )
    };
    let mut all = measure(
        [
            vec![offer.clone()],
            planning.offers(&rivals(&models, scenario, &chosen)),
        ]
        .concat(),
        10.0,
    );
    let count = all.len();
    // The best of many noisy times is partly luck, so the leaders meet the choice again afresh.
    let mut offers = vec![offer];
    while let Some(leader) = rank(&all, scenario, false)
        .ranked
        .first()
        .filter(|_| offers.len() < 4)
        .map(|one| one.candidate.row.clone())
    {
        offers.extend(
            (leader.label() != chosen.row.label() || leader.target_fpr != chosen.row.target_fpr)
                .then(|| planning.offer_of(&leader)),
        );
        all.retain(|row| *row != leader);
    }
    let last: Vec<Row> = measure(offers, 10.0);
    let ranking = rank(&last, scenario, false);
    let (own, best) = (
        Candidate::of(&last[0], scenario)?,
        &ranking.ranked.first().ok_or("nothing ran")?.candidate,
    );
    let ratio = match Goal::of(scenario) {
        Goal::Memory => own.measured.size() as f64 / best.measured.size() as f64,
        Goal::Accuracy => own.measured.expected_fpr / best.measured.expected_fpr,
        // The winner may be a smaller filter that ties with the fastest.
        _ => (ranking.ranked.iter().filter(|one| one.by_time))
            .map(|one| one.candidate.merit.compare(&own.merit).ratio)
            .fold(0.0, f64::max),
    };
    let (needs, best, chosen) = (
        if kept { "kept" } else { "BROKEN" },
        best.row.label(),
        chosen.row.label(),
    );
    println!(
        "{seconds:4.1} s  {needs}  {ratio:.3} of {best:24} ({count:3} plans)  {chosen:24} {label}"
    );
    Ok((kept, ratio <= 1.1))
}

/// Arguments other than cargo's own choose the workloads that contain them.
fn main() -> Result<ExitCode, Box<dyn Error>> {
    filterlab_measure::prepare_allocator();
    let (all, urls) = (Roster::standard().overfilled(), Urls::new(0));
    let setup = Setup {
        source: &urls,
        seed: Seed(0),
        memory_budget: filterlab_measure::memory_budget(),
        progress: &|_, _| {},
    };
    let wanted = std::env::args()
        .skip(1)
        .find(|word| !word.starts_with("--"))
        .unwrap_or_default();
    let own = WORKLOADS
        .lines()
        .map(|line| (line, line.replace("; ", "\n")));
    let (mut count, mut kept, mut near) = (0, 0, 0);
    for (label, toml) in own
        .chain(BUILT_IN.map(|(name, toml)| (name, toml.to_owned())))
        .filter(|(label, _)| label.contains(&wanted))
    {
        let scenario = scenario::parse(&toml)?;
        let roster = if scenario.threads > 1 {
            all.clone()
        } else {
            all.clone().unshared()
        };
        let outcome = trial(&setup, &roster, label, &scenario)
            .map_err(|error| format!("{label}: {error}"))?;
        (count, kept, near) = (
            count + 1,
            kept + u32::from(outcome.0),
            near + u32::from(outcome.1),
        );
    }
    println!("{count} workloads: {kept} kept every hard need, {near} were within 10% of the best");
    Ok(if kept == count && near * 100 >= count * 98 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
