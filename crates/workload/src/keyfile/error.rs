//! Why a key file cannot be read.

use super::Column;
use std::io;

/// Why a key file cannot be read. Lines count from 1; the caller names the file.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),

    #[error("its {compression} data is damaged or cut short ({cause}); copy or download it again")]
    Damaged {
        compression: &'static str,
        cause: io::Error,
    },

    #[error("it is {what}; {remedy}")]
    Foreign {
        what: &'static str,
        remedy: &'static str,
    },

    #[error(
        "line {line} holds a NUL byte, so this is a binary file or UTF-16 without a byte-order \
         mark; save the keys as UTF-8 text, or pass --format raw to take its lines byte for byte"
    )]
    Binary { line: u64 },

    #[error("line {line} is longer than 1 MiB; a key file has one key or row to a line")]
    LongLine { line: u64 },

    #[error("{found}; choose one with --column, or take whole lines with --format list:{columns}")]
    WhichColumn {
        found: &'static str,
        columns: String,
    },

    #[error("it has no column {wanted}; give --column one of these:{columns}")]
    NoSuchColumn { wanted: Column, columns: String },

    #[error("the key on line {line} holds a line break, which no key may; remove it")]
    LineBreakInKey { line: u64 },

    #[error(
        "the quote that opens a cell on line {line} is not closed at the end of a cell; \
         close it, or take whole lines with --format list"
    )]
    OpenQuote { line: u64 },

    #[error(
        "line {line} has more cells than the table's {width}, so its URL may be cut in two; \
         put the cells that hold a {separator:?} in double quotes"
    )]
    WideRow {
        line: u64,
        width: usize,
        separator: char,
    },

    #[error("line {line} is not valid JSON Lines ({cause}); correct or remove it")]
    Json { line: u64, cause: String },

    #[error("the key on line {line} is neither a string nor a whole number; see --column")]
    NotText { line: u64 },
}
