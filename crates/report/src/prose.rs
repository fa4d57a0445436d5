//! Small pieces of English.

use filterlab_advise::{Lead, Standing};
use filterlab_records::Operation::{self, *};
use filterlab_records::Status;

/// Stands in a table where there is no figure.
pub const NONE: &str = "–";

/// Each operation's heading, and its name in a sentence.
pub const OPERATIONS: [(Operation, &str, &str); 20] = [
    (Alone, "Lookup", "single lookups"),
    (UrlMixed, "Lookups in a loop", "lookups in a loop"),
    (BatchUrlMixed, "Batch lookup", "batch lookups"),
    (
        ReadmeUrlMixed,
        "With its own hasher",
        "lookups with its own hasher",
    ),
    (
        AloneHashed,
        "Hashed lookup",
        "single lookups of hashed keys",
    ),
    (Mixed, "Hashed loop", "a loop of hashed keys"),
    (Hit, "Hashed hits", "a loop of hits"),
    (Miss, "Hashed misses", "a loop of misses"),
    (BatchMixed, "Hashed batch", "batches of hashed keys"),
    (BatchHit, "Batch of hits", "batches of hits"),
    (BatchMiss, "Batch of misses", "batches of misses"),
    (Build, "Build", "building"),
    (Insert, "Insert", "inserts"),
    (InsertLast, "Insert, last 5%", "the last 5% of inserts"),
    (BatchInsert, "Batch insert", "batch inserts"),
    (Remove, "Delete", "deletes"),
    (
        Churn,
        "Delete and insert",
        "a delete and an insert in a full filter",
    ),
    (
        BatchChurn,
        "Batch delete and insert",
        "batches of deletes and inserts",
    ),
    (FirstSight, "Check and insert", "checking and inserting"),
    (
        BatchFirstSight,
        "Batch check and insert",
        "checking and inserting in batches",
    ),
];

fn names(operation: Operation) -> (&'static str, &'static str) {
    let found = OPERATIONS.iter().find(|names| names.0 == operation);
    found.map_or(("", ""), |&(_, heading, phrase)| (heading, phrase))
}

pub fn heading(operation: Operation) -> &'static str {
    names(operation).0
}

pub fn phrase(operation: Operation) -> &'static str {
    names(operation).1
}

/// `a`, `a and b`, `a, b and c`; of more than five, four and a count.
pub fn list(items: &[impl AsRef<str>]) -> String {
    match Vec::from_iter(items.iter().map(AsRef::as_ref)).as_slice() {
        [] => "none".into(),
        [only] => (*only).into(),
        [most @ .., last] if most.len() < 5 => format!("{} and {last}", most.join(", ")),
        all => format!("{} and {} others", all[..4].join(", "), all.len() - 4),
    }
}

/// `a is the fastest (2 ns), tied with b`, without a full stop.
pub fn leads<T>(lead: &Lead<T>, name: impl Fn(&T) -> String, best: &str, figure: &str) -> String {
    let level = |standing, words: &str| match Vec::from_iter(lead.with(standing).map(&name)) {
        those if those.is_empty() => String::new(),
        those => format!(", {words} {}", list(&those)),
    };
    let (tied, undecided) = (
        level(Standing::Tied, "tied with"),
        level(Standing::Undecided, "and too noisy to tell from"),
    );
    format!(
        "{} is the {best} ({figure}){tied}{undecided}",
        name(lead.best())
    )
}

/// The sentences that there are, one after another.
pub fn sentences(all: impl IntoIterator<Item = Option<String>>) -> String {
    Vec::from_iter(all.into_iter().flatten()).join(" ")
}

/// `44%`, from a share that may exceed one.
pub fn percent(share: f64) -> String {
    let decimals = usize::from(share.abs() < 0.0995);
    format!("{:.decimals$}%", share * 100.0)
}

pub fn status(status: Status) -> &'static str {
    match status {
        Status::Ok => "ok",
        Status::Unreachable => "unreachable",
        Status::Skipped => "skipped",
        Status::Failed => "failed",
    }
}
