//! Chooses the column of a table, or the field of JSON objects, that holds the keys.

use super::text::{is_number, quote};
use super::{Column, Error};
use bstr::ByteSlice;

/// A column's heading, and its first values.
pub type Values = (Option<Vec<u8>>, Vec<Vec<u8>>);

/// Whether `cell` is the heading that was asked for or, if none was, a known one, in any case.
pub fn is_heading(cell: &[u8], wanted: Option<&Column>) -> bool {
    match wanted {
        Some(Column::Name(name)) => cell.to_lowercase() == name.as_bytes().to_lowercase(),
        _ => ["url", "host", "hostname", "domain"]
            .iter()
            .any(|name| cell.eq_ignore_ascii_case(name.as_bytes())),
    }
}

/// The index of the `wanted` column, or else of the only one that can be meant.
pub fn choose(columns: &[Values], wanted: Option<&Column>) -> Result<usize, Error> {
    let matching = |fits: &dyn Fn(&Values) -> bool| -> Vec<usize> {
        (0..columns.len())
            .filter(|&at| fits(&columns[at]))
            .collect()
    };
    // The first rows may be titles or an unknown header.
    let is_text = |(_, values): &Values| {
        let filled = values[values.len() / 2..]
            .iter()
            .filter(|value| !value.is_empty());
        2 * filled.clone().filter(|value| !is_number(value)).count() > filled.count()
    };
    let headed = matching(&|(heading, _)| {
        heading
            .as_ref()
            .is_some_and(|cell| is_heading(cell, wanted))
    });
    let found = match wanted {
        Some(Column::Number(number)) => (0..columns.len()).skip(number.get() - 1).take(1).collect(),
        None if columns.len() == 1 => vec![0],
        None if headed.is_empty() => matching(&is_text),
        _ => headed,
    };
    let list = list(columns);
    match (&found[..], wanted) {
        (&[index], _) => Ok(index),
        ([], Some(wanted)) => Err(Error::NoSuchColumn(wanted.clone(), list)),
        ([], None) => Err(Error::WhichColumn("no column holds text", list)),
        _ => Err(Error::WhichColumn("several columns may hold keys", list)),
    }
}

/// A line for each of the first columns: its number, its heading and its first value.
pub fn list(columns: &[Values]) -> String {
    let line = |(number, (heading, values)): (usize, &Values)| {
        let heading = heading.as_deref().map(|heading| quote(heading) + ", ");
        let first = values.iter().find(|value| !value.is_empty());
        let first = quote(first.map_or(&[], Vec::as_slice));
        format!(
            "\n  {number}: {}starting with {first}",
            heading.unwrap_or_default()
        )
    };
    (1..).zip(columns).take(100).map(line).collect()
}
