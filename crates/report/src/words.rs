//! Small pieces of English.

use filterlab_records::{Operation, Status};

/// Stands in a table where there is no figure.
pub const NONE: &str = "–";

/// `a`, `a and b`, `a, b and c`; of more than four, three and a count.
pub fn list(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.as_slice() {
        [] => "none".into(),
        [only] => (*only).into(),
        [most @ .., last] if most.len() < 4 => format!("{} and {last}", most.join(", ")),
        _ => format!("{} and {} others", items[..3].join(", "), items.len() - 3),
    }
}

/// The clauses that there are, as one sentence.
pub fn sentence(clauses: impl IntoIterator<Item = Option<String>>) -> String {
    clauses.into_iter().flatten().collect::<Vec<_>>().join("; ") + "."
}

/// `2.5×`
pub fn times(ratio: f64) -> String {
    match ratio {
        ..1.095 => format!("{ratio:.2}×"),
        ..9.95 => format!("{ratio:.1}×"),
        _ if ratio.is_finite() => format!("{ratio:.0}×"),
        _ => "far".into(),
    }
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

/// An operation's name at the head of a column.
pub fn operation(operation: Operation) -> &'static str {
    match operation {
        Operation::Build => "Build",
        Operation::Insert => "Insert",
        Operation::InsertLast => "Insert, last 5%",
        Operation::Remove => "Delete",
        Operation::Hit => "Hit",
        Operation::Miss => "Miss",
        Operation::Mixed => "Single lookup",
        Operation::BatchHit => "Batch hit",
        Operation::BatchMiss => "Batch miss",
        Operation::BatchMixed => "Batch lookup",
        Operation::UrlMixed => "Single, from bytes",
        Operation::BatchUrlMixed => "Batch, from bytes",
        Operation::ReadmeUrlMixed => "With its own hasher",
    }
}
