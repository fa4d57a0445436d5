//! What a user can say about a key file.

use filterlab_filters::KeyForm;
use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

/// How to read a key file. The default works out the format and the column, and trims keys.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The format, or `None` to tell it from the first lines and the name.
    pub format: Option<Format>,
    /// The column or JSON field that holds the keys, or `None` to find it.
    pub column: Option<Column>,
    /// What [`Batch::keys`](super::Batch::keys) does to each key.
    pub form: KeyForm,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: None,
            column: None,
            form: KeyForm::Trimmed,
        }
    }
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
    /// A table whose cells are separated by tabs.
    Tsv,
    /// A JSON object, string or whole number to a line.
    Jsonl,
    /// An address and its names to a line.
    Hosts,
}

impl Format {
    /// Every format's name, as `from_str` takes it.
    pub const NAMES: [&str; 6] = ["list", "raw", "csv", "tsv", "jsonl", "hosts"];

    /// Whether a [`Column`] means anything in this format.
    pub fn has_columns(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv | Self::Jsonl)
    }
}

impl FromStr for Format {
    type Err = OptionError;

    fn from_str(name: &str) -> Result<Self, OptionError> {
        match name {
            "list" => Ok(Self::List),
            "raw" => Ok(Self::Raw),
            "csv" => Ok(Self::Csv),
            "tsv" => Ok(Self::Tsv),
            "jsonl" => Ok(Self::Jsonl),
            "hosts" => Ok(Self::Hosts),
            _ => Err(OptionError::Format),
        }
    }
}

/// A column of a table, or a field of a JSON object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Column {
    /// By its heading, in any letter case.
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

/// Text that is not a [`Format`] or a [`Column`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OptionError {
    /// Not one of [`Format::NAMES`].
    #[error("expected one of {}", Format::NAMES.join(", "))]
    Format,
    /// Empty, or a number that no column has.
    #[error("expected a column's heading, or its number from 1")]
    Column,
}
