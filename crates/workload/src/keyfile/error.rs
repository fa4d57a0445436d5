//! Why a key file cannot be read.

use super::Column;
use std::io;

/// Why a key file cannot be read. Lines count from 1; the caller names the file.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("its {0} data is damaged or cut short ({1}); copy or download it again")]
    Damaged(&'static str, io::Error),
    #[error("its UTF-16 text is cut short inside a character on line {0}; copy it again")]
    CutCharacter(u64),
    #[error("it is {0}; {1}")]
    Foreign(&'static str, &'static str),
    #[error("it is {0}, not a list of keys; {1}, or take whole lines with --format list")]
    NotAList(&'static str, String),
    #[error(
        "line {0} holds a NUL byte, so this is a binary file or UTF-16 without a byte-order \
         mark; save the keys as UTF-8 text, or pass --format raw to take its lines byte for byte"
    )]
    Binary(u64),
    #[error("line {0} is longer than 1 MiB; a key file has one key or row to a line")]
    LongLine(u64),
    #[error("both commas and semicolons may separate its cells; say which with --separator")]
    WhichSeparator,
    #[error("{0}; choose one with --column, or take whole lines with --format list:{1}")]
    WhichColumn(&'static str, String),
    #[error("it has no column {0}; pass --separator, or give --column one of these:{1}")]
    NoSuchColumn(Column, String),
    #[error(
        "more than half of its rows have nothing in {0}, the first of them on line {1}; \
         choose another with --column, or skip those rows with --lenient{2}"
    )]
    MostlyEmpty(String, u64, String),
    #[error(
        "the quote that opens a cell on line {0} is not closed at the end of a cell; \
         close it, or take whole lines with --format list"
    )]
    OpenQuote(u64),
    #[error(
        "line {0} has {1} where the table has {2}; put the cells that hold a {3:?} in quotes, \
         or pass --separator, --format list for whole lines, or --lenient to skip such rows"
    )]
    Width(u64, String, usize, char),
    #[error("the key on line {0} holds a line break; remove it, or skip the row with --lenient")]
    LineBreak(u64),
    #[error("line {0} is not valid JSON Lines ({1}); correct it, or skip it with --lenient")]
    Json(u64, String),
    #[error("the key on line {0} is neither a string nor a number; see --column and --lenient")]
    NotText(u64),
    #[error(
        "line {0} is a blocklist's rule or has a comment, unlike the names above it; read the \
         file as a blocklist with --key host or --key domain, or take whole lines with --format list"
    )]
    LateRule(u64),
    #[error("most of its keys have no host; leave out --key, or choose the hosts with --column")]
    NoHosts,
}

impl Error {
    /// Whether skipping one row gets past it. An open quote may have swallowed any number.
    pub(super) fn is_one_row(&self) -> bool {
        use Error::*;
        matches!(self, Width(..) | LineBreak(_) | Json(..) | NotText(_))
    }
}
