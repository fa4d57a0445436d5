//! Each operation's time, at the headline and the largest key count.

use super::bars::{self, Rows};
use super::panels::{by_family, spanning};
use crate::prose::{self, leads, sentences};
use crate::run::{Demand, Entry, Run, fastest, smallest};
use filterlab_charts::{Axis, Column, Figure, Point, Series, Unit};
use filterlab_records::Operation::{self, *};
use filterlab_records::{Rate, bits_per_key, number};

const KEY: &str = "Shorter is better. Whiskers span the rounds, bold marks the best and its ties, and a ? is too noisy to tell from the best.";

/// Who is the fastest of the entries at the operation, in a sentence.
fn finding(entries: &[Entry], operation: Operation) -> Option<String> {
    let lead = fastest(entries, operation)?;
    let words = leads(
        &lead,
        |entry| entry.label(),
        "fastest",
        &format!("{} ns", number(lead.value)),
    );
    Some(format!("For {}, {words}.", prose::phrase(operation)))
}

/// A column for each operation at each featured demand, and a finding for the first two at the largest.
fn figure(
    run: &Run,
    title: &str,
    about: &str,
    operations: &[Operation],
    last: impl Fn(&Rows, Demand) -> Option<Column>,
) -> Option<Figure> {
    let has_any = |entry: &Entry| {
        operations
            .iter()
            .any(|&operation| entry.time(operation).is_some())
    };
    let rows = Rows::of(
        run,
        run.entries_where(|demand| run.featured.contains(&demand))
            .into_iter()
            .filter(has_any),
    )?;
    let columns = |&demand: &Demand| {
        let column = |&operation| {
            let column = rows.times(
                &run.entries(demand),
                operation,
                format!("ns per key, {}", demand.size()),
            );
            match run
                .limit(demand)
                .filter(|_| operation == BatchMixed && column.has_bars())
            {
                Some(limit) => column.line(limit, format!("memory limit {}", number(limit))),
                None => column,
            }
        };
        Vec::from_iter(operations.iter().map(column).chain(last(&rows, demand)))
    };
    let (largest, columns) = (
        run.largest()?,
        Vec::from_iter(run.featured.iter().flat_map(columns)),
    );
    let findings = operations
        .iter()
        .filter_map(|&operation| finding(&run.entries(largest), operation))
        .take(2);
    let finding = format!(
        "These are the leaders at {}. {}",
        largest.size(),
        sentences(findings.map(Some))
    );
    let figure = Figure::new(
        title,
        sentences([
            Some(about.to_string()),
            largest
                .stated()
                .map(|rate| format!("The target is {rate}.")),
            Some(KEY.into()),
        ]),
    );
    Some(
        figure
            .with_finding(finding)
            .keys(run.origin_keys())
            .row([rows.bars(columns)]),
    )
}

pub fn lookups(run: &Run) -> Option<Figure> {
    let about = "Keys come as bytes, so hashing is included.";
    let operations = crate::run::distinct([run.lookup, BatchUrlMixed]);
    figure(
        run,
        "Lookup speed",
        if matches!(run.lookup, AloneHashed | BatchMixed) {
            ""
        } else {
            about
        },
        &operations,
        |_, _| None,
    )
}

pub fn throughput(run: &Run) -> Option<Figure> {
    let about = "Keys come hashed, and lookups overlap. The memory limit is a bare read of one random cache line for each key.";
    figure(
        run,
        "Throughput of hashed keys",
        about,
        &[Mixed, BatchMixed],
        |_, _| None,
    )
}

pub fn changes(run: &Run) -> Option<Figure> {
    let about = "Keys come hashed, one at a time. Inserts are averaged over the whole fill.";
    figure(
        run,
        "Insert and delete speed",
        about,
        &[Insert, Churn, Remove],
        |_, _| None,
    )
}

pub fn build(run: &Run) -> Option<Figure> {
    let about = "All keys come at once, and each contender builds its best way, with allocation and any deduplication that it needs.";
    figure(run, "Build speed", about, &[Build], |rows, demand| {
        let peak = |entry: Entry| {
            let bytes = bits_per_key(entry.measured.peak_build_bytes, demand.keys) / 8.0;
            Some(bars::plain(bytes, number(bytes), false))
        };
        Some(Column::new(
            "Peak memory",
            format!("bytes per key, {}", demand.size()),
            rows.cells(&run.entries(demand), peak),
        ))
    })
}

pub fn threads(run: &Run) -> Option<Figure> {
    let threaded = run
        .demands
        .iter()
        .filter_map(|&demand| Some((demand, run.thread_counts(demand).pop()?)));
    let (demand, threads) =
        threaded.max_by_key(|(demand, _)| (run.featured.contains(demand), demand.keys))?;
    let entries = run.entries_on(demand, threads);
    let rows = Rows::of(run, entries.iter().copied())?;
    let columns = [Mixed, BatchMixed, FirstSight, BatchFirstSight]
        .map(|operation| rows.times(&entries, operation, "ns of wall time per key".into()));
    let about = format!(
        "All threads use one filter of {}, behind a lock if it changes and cannot be shared. {KEY}",
        demand.size()
    );
    let finding = sentences([BatchMixed, FirstSight].map(|operation| finding(&entries, operation)));
    Some(
        Figure::new(format!("Speed on {threads} threads"), about)
            .with_finding(finding)
            .keys(run.origin_keys())
            .row([rows.bars(columns)]),
    )
}

pub fn overview(run: &Run) -> Option<Figure> {
    let demand = run.headline()?;
    let mut entries = run.entries(demand);
    entries.retain(|entry| entry.row.profile.classic && !entry.is_tuned());
    let (rows, least) = (Rows::of(run, entries.iter().copied())?, smallest(&entries)?);
    let rates = rows.cells(&entries, |entry| {
        (entry.measured.probes > 0).then(|| bars::rate(entry.measured.fpr()))
    });
    let columns = [
        bars::with_bound(rows.sizes(&entries, "Memory".into()), demand),
        bars::with_target(Column::new("False positives", "measured", rates), demand),
    ];
    let times = [run.lookup, Insert, Remove]
        .map(|operation| rows.times(&entries, operation, "ns per key".into()));
    let least = leads(
        &least,
        |entry| entry.label(),
        "smallest",
        &format!("{} bits per key", number(least.value)),
    );
    let finding = sentences([
        Some(format!("Of these, {least}.")),
        finding(&entries, run.lookup),
    ]);
    let figure = Figure::new(
        format!("The classic filters, on {demand}"),
        "Shorter is better, and bold marks the best and its ties. A dash means that it cannot do that.",
    );
    Some(
        figure
            .with_finding(finding)
            .row([rows.bars(columns.into_iter().chain(times)).large()]),
    )
}

pub fn by_keys(run: &Run) -> Option<Figure> {
    let target = run.headline()?.target;
    let mut all = Vec::from_iter(
        run.entries_where(|demand| demand.target == target)
            .into_iter()
            .filter(|entry| !entry.is_tuned())
            .filter_map(|entry| Some((entry, entry.time(run.lookup)?))),
    );
    all.sort_by_key(|(entry, _)| entry.row.keys);
    let [small, large] = [all.first()?, all.last()?].map(|(entry, _)| run.demand_of(entry.row));
    let at = |demand: Demand| {
        all.iter()
            .filter(move |(entry, _)| entry.row.keys == demand.keys)
    };
    let slowed = at(large).filter_map(|(entry, after)| {
        Some((
            entry,
            at(small)
                .find(|(own, _)| own.label() == entry.label())?
                .1
                .median,
            after.median,
        ))
    });
    let (entry, before, after) = slowed
        .max_by(|a, b| (a.2 / a.1).total_cmp(&(b.2 / b.1)))
        .filter(|_| small != large)?;
    let finding = format!(
        "From {} to {}, lookups slow down most for {}, from {} ns to {} ns.",
        small.size(),
        large.size(),
        entry.label(),
        number(before),
        number(after)
    );
    let about = format!(
        "The target is {}. Lower is better. Times rise as a table outgrows each cache, and both axes are logarithmic. Marks that would overlap are moved sideways.",
        Rate(target)
    );
    let axes = [
        spanning(
            Axis::log("keys", Unit::Count),
            all.iter().map(|one| one.0.row.keys as f64),
        ),
        spanning(
            Axis::log("time per lookup", Unit::Nanos),
            all.iter().map(|one| one.1.median),
        ),
    ];
    by_family(
        Figure::new("Lookup speed against key count", about).with_finding(finding),
        run,
        axes,
        &[],
        |profile, style| {
            let own = all
                .iter()
                .filter(|(entry, _)| entry.row.profile.name == profile.name);
            vec![Series::joined(
                &profile.name,
                style,
                own.map(|(entry, time)| Point::new(entry.row.keys as f64, time.median)),
            )]
        },
    )
}
