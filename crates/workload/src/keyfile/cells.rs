//! Splits a table's rows into cells.
//!
//! The `csv` crate takes a quote after `, ` for text and runs past a quote that is never closed.
//! Either would lose keys in silence.

use super::layout::{content, without_mark};
use super::{Error, MAX_LINE};
use bstr::ByteSlice;
use filterlab_filters::KeyForm;
use memchr::memchr;
use std::borrow::Cow;

/// One cell of a row.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    /// What is between its quotes, or between its separators if it has none.
    inner: &'a [u8],
    pub quoting: Quoting,
    /// The row from this cell on.
    pub onwards: &'a [u8],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    Bare,
    Quoted,
    /// The quote is still open at the end of the line.
    Open,
}

impl<'a> Cell<'a> {
    /// The cell's text, trimmed.
    pub fn text(self) -> Cow<'a, [u8]> {
        let text = KeyForm::trim(self.inner);
        if self.quoting == Quoting::Quoted && text.contains(&b'"') {
            Cow::Owned(text.replace("\"\"", "\""))
        } else {
            Cow::Borrowed(text)
        }
    }
}

/// The cells of `row`, of which there is at least one.
pub fn cells(row: &[u8], separator: u8) -> impl Iterator<Item = Cell<'_>> {
    let mut rest = Some(row);
    std::iter::from_fn(move || {
        let onwards = rest?;
        let (inner, quoting, after) = quoted(onwards, separator).unwrap_or_else(|| {
            let end = memchr(separator, onwards).unwrap_or(onwards.len());
            (&onwards[..end], Quoting::Bare, &onwards[end..])
        });
        rest = after.get(1..);
        Some(Cell {
            inner,
            quoting,
            onwards,
        })
    })
}

/// The quoted cell that `row` starts with, and what follows it. `"Best" of` is not one.
fn quoted(row: &[u8], separator: u8) -> Option<(&[u8], Quoting, &[u8])> {
    let inner = after_spaces(row).strip_prefix(b"\"")?;
    let mut from = 0;
    while let Some(quote) = memchr(b'"', &inner[from..]).map(|at| from + at) {
        if inner.get(quote + 1) != Some(&b'"') {
            let after = after_spaces(&inner[quote + 1..]);
            let ends_cell = after.first().is_none_or(|&next| next == separator);
            return ends_cell.then_some((&inner[..quote], Quoting::Quoted, after));
        }
        from = quote + 2;
    }
    Some((inner, Quoting::Open, &[]))
}

fn after_spaces(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|&&byte| byte == b' ').count()..]
}

/// Joins the lines of a row that has a line break inside quotes.
#[derive(Default)]
pub struct Rows {
    /// The number of the line that an unfinished row started on.
    started: Option<u64>,
    joined: Vec<u8>,
}

impl Rows {
    /// The row that ends with this line, if one does, and the number of its first line.
    pub fn push<'a>(
        &'a mut self,
        number: u64,
        line: &'a [u8],
        separator: u8,
    ) -> Result<Option<(u64, &'a [u8])>, Error> {
        let is_open = |row| cells(row, separator).any(|cell| cell.quoting == Quoting::Open);
        let Some(started) = self.started else {
            let line = without_mark(line);
            if content(line).is_none() {
                return Ok(None);
            }
            if memchr(b'"', line).is_none() || !is_open(line) {
                return Ok(Some((number, line)));
            }
            self.started = Some(number);
            line.clone_into(&mut self.joined);
            return Ok(None);
        };
        let reopened = [b"\"", line].concat();
        if quoted(&reopened, separator).is_none() || self.joined.len() + line.len() >= MAX_LINE {
            return Err(Error::OpenQuote { line: started });
        }
        self.joined.push(b'\n');
        self.joined.extend_from_slice(line);
        if is_open(&reopened) {
            return Ok(None);
        }
        self.started = None;
        Ok(Some((started, &self.joined)))
    }

    /// Checks that no row is unfinished.
    pub fn finish(&self) -> Result<(), Error> {
        self.started
            .map_or(Ok(()), |line| Err(Error::OpenQuote { line }))
    }
}
