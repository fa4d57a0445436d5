//! Bar charts of each operation's time, at the headline and the largest key count.

use super::Drawn;
use super::cells::{self, Field};
use crate::chart::{Bars, Column, Figure, number};
use crate::ranking::Lead;
use crate::run::{Demand, Entry, Run};
use crate::words::{self, sentence, times};
use filterlab_records::Operation::{
    self, BatchMixed, BatchUrlMixed, Build, Hit, Insert, InsertLast, Miss, Mixed, ReadmeUrlMixed,
    Remove, UrlMixed,
};
use filterlab_records::{Nanos, Rate, bits_per_key};

fn figure(run: &Run, title: &str, about: &str, demand: Demand) -> Figure {
    let subtitle = format!(
        "{about} Target {}. Shorter is better; whiskers span the rounds; bold marks the fastest and any that tie with it.",
        Rate(demand.target)
    );
    Figure::new(title, subtitle).keys(run.origin_keys())
}

/// For each featured demand, a column of each operation, on one scale.
fn columns(field: &Field, operations: &[Operation]) -> Vec<Column> {
    let column = |demand: Demand, operation| {
        let column = Column::new(
            words::operation(operation),
            format!("ns per key, {}", demand.size()),
            field.times(demand, 1, operation),
        );
        match field
            .run
            .limit(demand)
            .filter(|_| operation == BatchMixed && column.has_bars())
        {
            Some(limit) => column.line(
                limit.median,
                format!("memory limit {}", number(limit.median)),
            ),
            None => column,
        }
    };
    let group = |&demand: &Demand| {
        Column::on_one_scale(
            operations
                .iter()
                .map(|&operation| column(demand, operation))
                .collect(),
        )
    };
    field.run.featured.iter().flat_map(group).collect()
}

fn bars(run: &Run, operations: &[Operation]) -> Option<Bars> {
    let field = Field::timed(run, &run.featured, operations[0])?;
    Some(field.bars(columns(&field, operations)))
}

/// The largest featured demand that has times for `operation`, its entries and its fastest.
fn leader<'a>(run: &Run<'a>, operation: Operation) -> Option<(Demand, Vec<Entry<'a>>, Lead<'a>)> {
    run.featured.iter().rev().find_map(|&demand| {
        let entries = run.entries(demand);
        let lead = Lead::fastest(&entries, operation)?;
        Some((demand, entries, lead))
    })
}

/// The contender whose `slow` operation is furthest behind its `fast` one, if any clearly is.
fn widest_gap<'a>(
    entries: &[Entry<'a>],
    fast: Operation,
    slow: Operation,
) -> Option<(&'a str, String)> {
    let gaps = entries.iter().filter_map(|entry| {
        let (fast, slow) = entry.time(fast).zip(entry.time(slow))?;
        fast.clearly_beats(slow)
            .then(|| (entry.name(), slow.median / fast.median))
    });
    gaps.max_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(name, ratio)| (name, times(ratio)))
}

fn opening(demand: Demand, what: &str, lead: &Lead) -> Option<String> {
    Some(format!(
        "At {}, fastest {what}: {}",
        demand.size(),
        lead.with_time()
    ))
}

pub fn lookups(run: &Run) -> Drawn {
    let (demand, entries, lead) = leader(run, Mixed)?;
    let batch = Lead::fastest(&entries, BatchMixed).map(|lead| {
        let limit = run
            .limit(demand)
            .map(|limit| format!(", against a memory limit of {}", Nanos(limit.median)));
        format!(
            "in batches: {}{}",
            lead.with_time(),
            limit.unwrap_or_default()
        )
    });
    let about = "Hashed keys, half of them members, on one thread. The memory limit is a bare prefetched read of one random cache line per key.";
    let figure = figure(run, "Lookup speed", about, demand).row(bars(run, &[Mixed, BatchMixed]));
    Some((
        figure,
        sentence([opening(demand, "one at a time", &lead), batch]),
    ))
}

pub fn hits_and_misses(run: &Run) -> Drawn {
    let (demand, entries, lead) = leader(run, Miss)?;
    let hits = Lead::fastest(&entries, Hit).map(|lead| format!("on hits: {}", lead.with_time()));
    let about = "Single lookups of absent keys alone, and of members alone.";
    let figure = figure(run, "Misses and hits", about, demand).row(bars(run, &[Miss, Hit]));
    Some((
        figure,
        sentence([opening(demand, "on misses", &lead), hits]),
    ))
}

pub fn from_bytes(run: &Run) -> Drawn {
    let (demand, entries, lead) = leader(run, UrlMixed)?;
    let batch = Lead::fastest(&entries, BatchUrlMixed);
    let own_hasher = Lead::fastest(&entries, ReadmeUrlMixed);
    let mut about =
        "Hashing included, with the same hash for all; half the keys are members.".to_owned();
    if own_hasher.is_some() {
        about += " The lower part is no part of that comparison: there a crate hashes as its README shows, one key at a time.";
    }
    let figure = figure(run, "Lookup speed from the keys' bytes", &about, demand)
        .row(bars(run, &[UrlMixed, BatchUrlMixed]))
        .row(
            Field::timed(run, &run.featured, ReadmeUrlMixed)
                .map(|field| field.bars(columns(&field, &[UrlMixed, ReadmeUrlMixed]))),
        );
    let finding = sentence([
        opening(demand, "one at a time", &lead),
        batch
            .as_ref()
            .map(|lead| format!("in batches: {}", lead.with_time())),
        own_hasher.map(|own| {
            let ratio = batch.map(|batch| {
                format!(
                    ", {} the time of that batch",
                    times(own.value / batch.value)
                )
            });
            format!(
                "apart from those, as its README shows: {}{}",
                own.with_time(),
                ratio.unwrap_or_default()
            )
        }),
    ]);
    Some((figure, finding))
}

pub fn inserts(run: &Run) -> Drawn {
    let (demand, entries, lead) = leader(run, Insert)?;
    let last = widest_gap(&entries, Insert, InsertLast).map(|(name, ratio)| {
        format!("{name} slows most as it fills, to {ratio} its average over the last 5%")
    });
    let about = "Single inserts of hashed keys: over the whole fill, and over its last 5%, where a nearly full table is slowest.";
    let figure = figure(run, "Insert speed", about, demand).row(bars(run, &[Insert, InsertLast]));
    Some((
        figure,
        sentence([opening(demand, "to insert", &lead), last]),
    ))
}

pub fn deletes(run: &Run) -> Drawn {
    let (demand, _, lead) = leader(run, Remove)?;
    let figure = figure(
        run,
        "Delete speed",
        "Single removals from a full filter.",
        demand,
    )
    .row(bars(run, &[Remove]));
    Some((figure, sentence([opening(demand, "to delete", &lead)])))
}

pub fn build(run: &Run) -> Drawn {
    let (demand, entries, lead) = leader(run, Build)?;
    let field = Field::timed(run, &run.featured, Build)?;
    let peaks = field.cells(demand, 1, |entry| {
        let bytes = bits_per_key(entry.measured.peak_build_bytes, demand.keys) / 8.0;
        Some(cells::plain(bytes, number(bytes), false))
    });
    let peaks = Column::new(
        "Peak memory",
        format!("bytes per key, {}", demand.size()),
        peaks,
    );
    let about = "All keys at once, each contender's best way, with allocation and any deduplication that it needs. One thread unless stated.";
    let figure = figure(run, "Build speed", about, demand)
        .row([field.bars(columns(&field, &[Build]).into_iter().chain([peaks]))]);
    let threaded = entries
        .iter()
        .filter(|entry| lead.has(entry.name()) && entry.measured.build_threads > 1);
    let threads = threaded.map(|entry| {
        Some(format!(
            "{} used {} threads",
            entry.name(),
            entry.measured.build_threads
        ))
    });
    Some((
        figure,
        sentence(
            [opening(demand, "to build", &lead)]
                .into_iter()
                .chain(threads),
        ),
    ))
}

pub fn threads(run: &Run) -> Drawn {
    let threaded = run
        .demands
        .iter()
        .filter_map(|&demand| Some((demand, run.thread_counts(demand).pop()?)));
    let (demand, most) =
        threaded.max_by_key(|(demand, _)| (run.featured.contains(demand), demand.keys))?;
    let field = Field::timed(run, &[demand], Mixed)?;
    let pair = |operation| {
        let column = |threads, unit: String| {
            Column::new(
                words::operation(operation),
                unit,
                field.times(demand, threads, operation),
            )
        };
        Column::on_one_scale(vec![
            column(1, "ns per key, 1 thread".into()),
            column(most, format!("ns per key, {most} threads")),
        ])
    };
    let shared = run.entries_on(demand, most);
    let clause = |operation, what: &str| {
        Lead::fastest(&shared, operation).map(|lead| format!("{what}: {}", lead.with_time()))
    };
    let clauses = [
        clause(Mixed, "one at a time"),
        clause(BatchMixed, "in batches"),
    ];
    clauses.iter().flatten().next()?;
    let about = format!(
        "One shared filter of {}: wall time over the lookups of all threads.",
        demand.size()
    );
    let figure = figure(run, "Lookups from several threads", &about, demand)
        .row([field.bars([Mixed, BatchMixed].into_iter().flat_map(pair))]);
    Some((
        figure,
        format!("On {most} threads, fastest {}", sentence(clauses)),
    ))
}
