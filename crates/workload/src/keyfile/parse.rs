//! Finds the keys of a line, and accounts for a line that has none.

use super::header::Table;
use super::layout::Layout;
use super::summary::counted;
use super::text::content;
use super::{Error, Reason, Summary, jsonl};
use crate::blocklist::{self, Rule};
use filterlab_filters::KeyForm;

/// Gives `emit` each key of line `number`.
#[inline(always)]
pub fn line(
    layout: &mut Layout,
    summary: &mut Summary,
    number: u64,
    line: &[u8],
    mut emit: impl FnMut(&[u8]),
) -> Result<(), Error> {
    match layout {
        Layout::Raw => emit(line),
        Layout::Names if blocklist::is_plainly_rule(line) => return Err(Error::LateRule(number)),
        Layout::List | Layout::Names => content(line).into_iter().for_each(emit),
        Layout::Hosts => rule(blocklist::read_hosts(line), summary, number, emit),
        Layout::Rules => rule(blocklist::read(line), summary, number, emit),
        Layout::Table(table) if number < table.first_line => {}
        Layout::Table(table) => return row(table, summary, number, line, emit),
        Layout::Jsonl(field, _) => {
            if let Some(line) = content(line) {
                let text = jsonl::read(number, line, field.as_deref())?;
                return value(KeyForm::trim(&text), summary, number, emit);
            }
        }
    }
    Ok(())
}

/// Takes a trimmed cell or JSON value.
#[inline]
fn value(
    key: &[u8],
    summary: &mut Summary,
    line: u64,
    mut emit: impl FnMut(&[u8]),
) -> Result<(), Error> {
    match key {
        [] => summary.count(Reason::Empty, line),
        _ if memchr::memchr2(b'\n', b'\r', key).is_some() => return Err(Error::LineBreak(line)),
        _ => emit(key),
    }
    Ok(())
}

#[inline]
fn rule(rule: Rule, summary: &mut Summary, line: u64, mut emit: impl FnMut(&[u8])) {
    match rule {
        Rule::Nothing => {}
        Rule::Host(key) | Rule::Other(key) => emit(key),
        Rule::Hosts(names) => blocklist::names(names).for_each(emit),
        Rule::Domain(name) => {
            summary.count(Reason::Subdomains, line);
            emit(name);
        }
        Rule::Domains(names) => {
            summary.count(Reason::Subdomains, line);
            blocklist::names(names).for_each(emit);
        }
        Rule::Partial => summary.count(Reason::Partial, line),
        Rule::Exceptions(names) => {
            summary.count(Reason::Exception, line);
            blocklist::names(names)
                .for_each(|name| summary.exceptions.push(&summary.form.apply(name)));
        }
    }
}

#[inline]
fn row(
    table: &mut Table,
    summary: &mut Summary,
    number: u64,
    line: &[u8],
    emit: impl FnMut(&[u8]),
) -> Result<(), Error> {
    let (column, width, separator) = (table.column, table.width, table.rows.dialect.separator);
    // Spreadsheets pad rows with empty cells, so only the filled ones can be too many.
    let (mut key, mut cells, mut filled) = (&b""[..], 0, 0);
    let row = table.rows.push(number, line, |cell| {
        key = if cells == column { cell } else { key };
        cells += 1;
        filled = if cell.is_empty() { filled } else { cells };
    })?;
    match row.filter(|_| filled > 0) {
        Some(line) if cells < width || filled > width => Err(Error::Width(
            line,
            counted(cells as u64, "cell"),
            width,
            separator.into(),
        )),
        Some(line) => value(key, summary, line, emit),
        None => Ok(()),
    }
}
