//! Chooses the column of a table, or the field of JSON objects, that holds the keys.

use super::address::is_address;
use super::summary::quote;
use super::{Column, Error};
use bstr::ByteSlice;
use std::fmt::Write;

/// Columns past this many, a spreadsheet's limit, are not looked at.
pub const MAX_COLUMNS: usize = 16_384;

/// What the sample shows of one column.
#[derive(Clone, Default)]
pub struct Profile {
    pub heading: Option<Vec<u8>>,
    example: Vec<u8>,
    values: usize,
    addresses: usize,
}

impl Profile {
    pub fn headed(heading: &[u8]) -> Self {
        Self {
            heading: Some(heading.to_vec()),
            ..Self::default()
        }
    }

    pub fn add(&mut self, value: &[u8]) {
        if value.is_empty() {
            return;
        }
        if self.values == 0 {
            self.example = value.to_vec();
        }
        self.values += 1;
        self.addresses += usize::from(is_address(value));
    }

    /// Whether at least half of its values are URLs or hosts.
    pub fn holds_addresses(&self) -> bool {
        self.addresses > 0 && 2 * self.addresses >= self.values
    }

    fn is_headed(&self, fits: impl Fn(&[u8]) -> bool) -> bool {
        self.heading.as_deref().is_some_and(fits)
    }
}

/// Whether a column with this heading is taken without being asked for.
pub fn is_key_heading(heading: &[u8]) -> bool {
    ["url", "host", "hostname", "domain"]
        .iter()
        .any(|name| is_named(heading, name.as_bytes()))
}

/// Whether `heading` is `name`, in any letter case.
pub fn is_named(heading: &[u8], name: &[u8]) -> bool {
    heading.eq_ignore_ascii_case(name)
        || !name.is_ascii() && heading.to_lowercase() == name.to_lowercase()
}

/// The index of the `wanted` column, or else of the only one that can be meant.
pub fn choose(columns: &[Profile], wanted: Option<&Column>) -> Result<usize, Error> {
    let matching = |fits: &dyn Fn(&Profile) -> bool| -> Vec<usize> {
        (0..columns.len())
            .filter(|&index| fits(&columns[index]))
            .collect()
    };
    let (found, several) = match wanted {
        Some(Column::Number(number)) => {
            let index = Some(number.get() - 1).filter(|&index| index < columns.len());
            (Vec::from_iter(index), "")
        }
        Some(Column::Name(name)) => (
            matching(&|column| column.is_headed(|heading| is_named(heading, name.as_bytes()))),
            "several columns have that heading",
        ),
        None if columns.len() == 1 => return Ok(0),
        None => match matching(&|column| column.is_headed(is_key_heading)) {
            headed if headed.is_empty() => (
                matching(&Profile::holds_addresses),
                "several columns hold URLs or hosts",
            ),
            headed => (
                headed,
                "several columns are headed url, host, hostname or domain",
            ),
        },
    };
    match (&found[..], wanted) {
        (&[index], _) => Ok(index),
        ([], Some(wanted)) => Err(Error::NoSuchColumn {
            wanted: wanted.clone(),
            columns: list(columns),
        }),
        ([], None) => Err(Error::WhichColumn {
            found: "no column holds URLs or hosts",
            columns: list(columns),
        }),
        _ => Err(Error::WhichColumn {
            found: several,
            columns: list(columns),
        }),
    }
}

/// A line for each column: its number, its heading and its first value.
fn list(columns: &[Profile]) -> String {
    const SHOWN: usize = 40;
    let mut lines = String::new();
    for (number, column) in (1..).zip(columns).take(SHOWN) {
        let heading = column
            .heading
            .as_deref()
            .map(|heading| quote(heading) + ", ");
        let (heading, example) = (heading.unwrap_or_default(), quote(&column.example));
        let _ = write!(lines, "\n  {number}: {heading}starting with {example}");
    }
    if columns.len() > SHOWN {
        let _ = write!(lines, "\n  and {} more", columns.len() - SHOWN);
    }
    lines
}
