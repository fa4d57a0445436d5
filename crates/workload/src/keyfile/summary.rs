//! The one line that says how a key file was read.

use super::Format;
use bstr::ByteSlice;
use filterlab_records::Count;
use std::fmt;

/// How a key file was read. Shown as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// The file's name.
    pub name: String,
    /// `gzip` or `zstd`.
    pub compression: Option<&'static str>,
    /// Whether the text was UTF-16.
    pub utf16: bool,
    /// The format that it was read in.
    pub format: Format,
    /// The column or field that was taken, in words.
    pub column: Option<String>,
    /// How many keys were read, repeats included.
    pub keys: u64,
    /// How many lines gave no key.
    pub skipped_lines: u64,
    /// The first key, in the form that was asked for.
    pub first_key: Option<Vec<u8>>,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let format = match self.format {
            Format::List => "list",
            Format::Raw => "raw lines",
            Format::Csv => "CSV",
            Format::Tsv => "TSV",
            Format::Jsonl => "JSON Lines",
            Format::Hosts => "hosts file",
        };
        write!(f, "{}: {format}", self.name)?;
        let encoding = self.utf16.then_some("UTF-16");
        for detail in [self.compression, encoding, self.column.as_deref()]
            .iter()
            .flatten()
        {
            write!(f, ", {detail}")?;
        }
        write!(
            f,
            ", {}, {} skipped",
            counted(self.keys, "key"),
            counted(self.skipped_lines, "line")
        )?;
        match &self.first_key {
            Some(key) => write!(f, ", first key {}", quote(key)),
            None => Ok(()),
        }
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        Count(count),
        if count == 1 { "" } else { "s" }
    )
}

/// A user's text for a message: short, in quotes, and with nothing that a terminal would act on.
pub fn quote(text: &[u8]) -> String {
    match text.char_indices().nth(100) {
        Some((cut, ..)) => format!("{:?}...", text[..cut].as_bstr()),
        None => format!("{:?}", text.as_bstr()),
    }
}
