//! Finds the keys in a line, once the format is known.

use super::jsonl::Field;
use super::table::Table;
use super::{Error, Format, hosts};
use filterlab_filters::KeyForm;

/// A format, with all that it takes to read it.
pub enum Layout {
    List,
    Raw,
    Hosts,
    Table(Table),
    Jsonl(Field),
}

impl Layout {
    /// Gives each key of line `number` to `emit`.
    #[inline]
    pub fn parse(
        &mut self,
        number: u64,
        line: &[u8],
        mut emit: impl FnMut(&[u8]),
    ) -> Result<(), Error> {
        match self {
            Self::List => content(line).into_iter().for_each(emit),
            Self::Raw => emit(line),
            Self::Hosts => hosts::parse(without_mark(line), emit),
            Self::Table(table) => table.parse(number, line, emit)?,
            Self::Jsonl(field) => field.parse(number, line, emit)?,
        }
        Ok(())
    }

    /// Checks that the input may end here.
    pub fn finish(&self) -> Result<(), Error> {
        match self {
            Self::Table(table) => table.finish(),
            _ => Ok(()),
        }
    }

    /// The format and the column, for the summary.
    pub fn describe(&self) -> (Format, Option<String>) {
        match self {
            Self::List => (Format::List, None),
            Self::Raw => (Format::Raw, None),
            Self::Hosts => (Format::Hosts, None),
            Self::Table(table) => table.describe(),
            Self::Jsonl(field) => (Format::Jsonl, field.describe()),
        }
    }
}

/// The line trimmed, unless it is blank or a comment.
#[inline]
pub fn content(line: &[u8]) -> Option<&[u8]> {
    match KeyForm::trim(without_mark(line)) {
        [] | [b'#'] => None,
        [b'#', text @ ..] if KeyForm::trim(text).len() < text.len() => None,
        line => Some(line),
    }
}

/// Files joined by `cat` have byte-order marks on lines other than the first.
#[inline]
pub fn without_mark(mut line: &[u8]) -> &[u8] {
    while let [0xef, 0xbb, 0xbf, rest @ ..] = line {
        line = rest;
    }
    line
}

/// Gives `emit` the key in a cell or a JSON string, if there is one.
pub fn emit_value(line: u64, value: &[u8], mut emit: impl FnMut(&[u8])) -> Result<(), Error> {
    match KeyForm::trim(value) {
        [] => {}
        key if memchr::memchr2(b'\n', b'\r', key).is_some() => {
            return Err(Error::LineBreakInKey { line });
        }
        key => emit(key),
    }
    Ok(())
}
