//! What a user can say about a key file.

use filterlab_filters::KeyForm;
use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

/// How to read a key file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The format, or `None` to take it from the other options, the name or a known header.
    pub format: Option<Format>,
    /// The column or JSON field that holds the keys, or `None` to find it.
    pub column: Option<Column>,
    /// What separates a table's cells, or `None` for a comma, a semicolon or a tab.
    pub separator: Option<Separator>,
    /// Whether to skip and count malformed rows, where they would stop the reading.
    pub lenient: bool,
    /// What the keys are for.
    pub purpose: Purpose,
}

/// What keys are read for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    /// To be stored or measured: trimmed, or in the form that a blocklist implies. A list that is
    /// plainly something else is refused.
    #[default]
    Store,
    /// The same, in a form that is settled.
    StoreAs(KeyForm),
    /// To be looked up in a filter of this form. A list is taken as it comes.
    Query(KeyForm),
}

/// The format of a key file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A key to a line, without blank lines and comments.
    List,
    /// Everything between two line feeds, byte for byte.
    Raw,
    /// A table whose cells are separated by commas, semicolons or tabs.
    Csv,
    /// A table whose cells are separated by tabs, and never quoted.
    Tsv,
    /// A JSON object, string or whole number to a line.
    Jsonl,
    /// A blocklist, such as a hosts file.
    Hosts,
}

impl Format {
    /// Every format's name, as `from_str` takes it.
    pub const NAMES: [&str; 6] = ["list", "raw", "csv", "tsv", "jsonl", "hosts"];

    /// The format that a file's name declares.
    pub fn of_file(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let mut endings = name.split_once('.')?.1.rsplit('.');
        match endings.find(|ending| !["gz", "zst", "zstd"].contains(ending))? {
            "csv" => Some(Self::Csv),
            "tsv" | "tab" => Some(Self::Tsv),
            "jsonl" | "ndjson" | "json" => Some(Self::Jsonl),
            _ => None,
        }
    }
}

impl FromStr for Format {
    type Err = OptionError;

    fn from_str(name: &str) -> Result<Self, OptionError> {
        use Format::*;
        let at = Self::NAMES.iter().position(|known| *known == name);
        Ok([List, Raw, Csv, Tsv, Jsonl, Hosts][at.ok_or(OptionError::Format)?])
    }
}

/// A column of a table, or a field of a JSON object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Column {
    /// By its heading, in any letter case; or by a JSON field's exact name, `a.b` if it is nested.
    Name(String),
    /// By its place, from 1.
    Number(NonZeroUsize),
}

impl FromStr for Column {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Self, OptionError> {
        let text = text.trim();
        let digits = text.strip_prefix('-').unwrap_or(text);
        if digits.bytes().all(|byte| byte.is_ascii_digit()) {
            let number = text.parse().map_err(|_| OptionError::Column)?;
            Ok(Self::Number(number))
        } else {
            Ok(Self::Name(text.to_owned()))
        }
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "{name:?}"),
            Self::Number(number) => write!(f, "{number}"),
        }
    }
}

/// The ASCII character between a table's cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Separator(pub u8);

impl FromStr for Separator {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Self, OptionError> {
        match text.as_bytes() {
            b"tab" | b"\\t" => Ok(Self(b'\t')),
            b"space" => Ok(Self(b' ')),
            &[byte] if !b"\"\r\n".contains(&byte) => Ok(Self(byte)),
            _ => Err(OptionError::Separator),
        }
    }
}

/// Text that is not a [`Format`], a [`Column`] or a [`Separator`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OptionError {
    /// Not one of [`Format::NAMES`].
    #[error("expected one of {}", Format::NAMES.join(", "))]
    Format,
    /// Empty, or a number that no column has.
    #[error("expected a column's heading, or its number from 1")]
    Column,
    /// Not one character that can stand between cells.
    #[error("expected one ASCII character other than a quote, or `tab` or `space`")]
    Separator,
}
