//! The sample seen as a table: its separator, its header and its columns.

use super::address::is_address;
use super::cells::{Quoting, Rows, cells};
use super::columns::{self, MAX_COLUMNS, Profile, is_key_heading, is_named};
use super::sample::Sample;
use super::summary::quote;
use super::table::Table;
use super::{Column, Error};
use bstr::ByteSlice;

/// A header is among this many first rows.
pub const TITLE_ROWS: usize = 20;

struct Row {
    line: u64,
    cells: Vec<Vec<u8>>,
    has_quotes: bool,
    /// Whether the whole line could be one URL or host.
    is_address: bool,
}

impl Row {
    fn has_address(&self) -> bool {
        self.cells.iter().any(|cell| is_address(cell))
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// The sample, split by one separator.
pub struct Grid {
    separator: u8,
    header: Option<Row>,
    /// The rows below the header and the title.
    body: Vec<Row>,
    columns: Vec<Profile>,
}

impl Grid {
    /// The sample, split by the one of `separators` that fits best: the last of equals.
    pub fn best(sample: &Sample, separators: &[u8], wanted: Option<&Column>) -> Option<Self> {
        let grids = separators
            .iter()
            .map(|&separator| Self::new(sample, separator, wanted));
        grids.max_by_key(|grid| {
            let is_wide = grid.columns.len() > 1;
            let fitting = grid
                .body
                .iter()
                .filter(|row| row.cells.len() == grid.columns.len());
            let evidence = (
                grid.header.is_some(),
                grid.address_columns(),
                fitting.count(),
            );
            (
                is_wide.then_some(evidence),
                grid.separator == b',' && !is_wide,
            )
        })
    }

    fn new(sample: &Sample, separator: u8, wanted: Option<&Column>) -> Self {
        let mut body = split(sample, separator);
        let header_at = named_header(&body, wanted).or_else(|| header_over_numbers(&body));
        let header = header_at.and_then(|at| body.drain(..=at).next_back());
        if header.is_none() {
            body.drain(..titles(&body));
        }
        let width = match (&header, wanted) {
            (Some(header), _) => header.cells.len(),
            (None, None) if is_list_of_urls(&body) => 1,
            (None, _) => usual_width(&body),
        };
        let mut columns = vec![Profile::default(); width];
        for (index, column) in columns.iter_mut().enumerate() {
            column.heading = header.as_ref().map(|header| header.cells[index].clone());
            let values = body.iter().filter_map(|row| row.cells.get(index));
            values.for_each(|value| column.add(value));
        }
        Self {
            separator,
            header,
            body,
            columns,
        }
    }

    /// Whether this is a table even though neither its name nor an option says so.
    pub fn is_evident(&self) -> bool {
        let addresses = self.address_columns();
        if self.columns.len() == 1 {
            return addresses == 1 && self.body.iter().all(|row| row.has_quotes);
        }
        let lone = self.body.iter().filter(|row| row.cells.len() == 1).count();
        if self.header.is_some() {
            return 2 * lone < self.body.len();
        }
        // `https://example.com/map/52.5,13.4` is one key, however many lines look like it.
        let one_key_each = self.body.iter().all(|row| row.is_address);
        10 * lone <= self.body.len()
            && match addresses {
                0 => false,
                1 => !one_key_each,
                _ => self.body.len() > 1,
            }
    }

    /// Whether only the next row can show what this is.
    pub fn is_header_alone(&self) -> bool {
        self.header.is_some() && self.body.is_empty() && self.columns.len() > 1
    }

    /// Whether any row has a URL or a host.
    pub fn has_addresses(&self) -> bool {
        self.body.iter().any(Row::has_address)
    }

    /// How to read the rows.
    pub fn table(&self, wanted: Option<&Column>) -> Result<Table, Error> {
        let column = columns::choose(&self.columns, wanted)?;
        Ok(Table {
            separator: self.separator,
            column,
            heading: self.columns[column].heading.as_deref().map(quote),
            width: self.columns.len(),
            header_line: self.header.as_ref().map_or(0, |header| header.line),
            rows: Rows::default(),
        })
    }

    fn address_columns(&self) -> usize {
        self.columns
            .iter()
            .filter(|column| column.holds_addresses())
            .count()
    }
}

/// The rows that are not empty, up to the first malformed one.
fn split(sample: &Sample, separator: u8) -> Vec<Row> {
    let (mut rows, mut joiner) = (Vec::new(), Rows::default());
    for (number, line) in sample.lines() {
        let (line, text) = match joiner.push(number, line, separator) {
            Ok(Some(row)) => row,
            Ok(None) => continue,
            Err(_) => break,
        };
        let cells = || cells(text, separator).take(MAX_COLUMNS);
        let has_quotes = cells().any(|cell| cell.quoting == Quoting::Quoted);
        rows.push(Row {
            line,
            cells: cells().map(|cell| cell.text().into_owned()).collect(),
            has_quotes,
            is_address: !has_quotes && text.fields().count() == 1 && is_address(text.trim()),
        });
    }
    rows.retain(|row| row.filled() > 0);
    rows
}

/// The row that names the key column.
fn named_header(rows: &[Row], wanted: Option<&Column>) -> Option<usize> {
    let top = || rows.iter().take(TITLE_ROWS).enumerate();
    if let Some(Column::Name(name)) = wanted {
        let names_it = |row: &Row| row.cells.iter().any(|cell| is_named(cell, name.as_bytes()));
        // Failing that, the likeliest header, so that the error can list its names.
        return top()
            .find(|(_, row)| names_it(row))
            .or_else(|| top().find(|(_, row)| row.filled() > 1 && !row.has_address()))
            .map(|(at, _)| at);
    }
    let is_header = |&(at, row): &(usize, &Row)| {
        let Some(column) = row.cells.iter().position(|cell| is_key_heading(cell)) else {
            return false;
        };
        // Below a row as full as itself, `guest,host` needs hosts under it to be a header.
        let heads_addresses = || {
            let below = rows.get(at + 1).and_then(|below| below.cells.get(column));
            below.is_some_and(|cell| is_address(cell))
        };
        let below_titles = rows[..at].iter().all(|above| above.filled() < row.filled());
        let below_keys = rows[..at].iter().any(|above| above.is_address);
        !row.has_address() && !below_keys && (below_titles || heads_addresses())
    };
    // A title may be the one word "Domain".
    let wide = top().filter(|(_, row)| row.filled() > 1).find(is_header);
    wide.or_else(|| top().find(is_header)).map(|(at, _)| at)
}

/// The row of words right above URLs or hosts in one column and numbers in another. Words above
/// URLs alone may be keys.
fn header_over_numbers(rows: &[Row]) -> Option<usize> {
    let first = rows.iter().take(TITLE_ROWS).position(Row::has_address)?;
    let at = first.checked_sub(1)?;
    let is_number = |cell: &Vec<u8>| {
        let is_letter = |byte: &u8| byte.is_ascii_alphabetic() && !b"eE".contains(byte);
        cell.iter().any(u8::is_ascii_digit) && !cell.iter().any(is_letter)
    };
    let heads_numbers = |column: usize| {
        let numbers = rows[first..]
            .iter()
            .filter(|row| row.cells.get(column).is_some_and(is_number));
        2 * numbers.count() > rows.len() - first
    };
    let header = &rows[at];
    let is_header = header.filled() >= rows[first].filled()
        && !header.cells.iter().any(is_number)
        && (0..header.cells.len()).any(heads_numbers);
    is_header.then_some(at)
}

/// How many rows are the title of a table without a header. More than a few may be keys.
fn titles(rows: &[Row]) -> usize {
    let is_title = |row: &&Row| row.filled() == 1 && !row.has_address();
    let count = rows.iter().take_while(is_title).count();
    let is_above_table = rows.get(count).is_some_and(Row::has_address) && 2 * count < rows.len();
    if count <= 3 && is_above_table {
        count
    } else {
        0
    }
}

/// Whether the rows are URLs, only some of which hold the separator.
fn is_list_of_urls(rows: &[Row]) -> bool {
    let addresses = || rows.iter().filter(|row| row.is_address);
    2 * addresses().count() > rows.len()
        && 10 * addresses().filter(|row| row.cells.len() == 1).count() > rows.len()
}

/// The commonest number of cells in a row: the least of equals.
fn usual_width(rows: &[Row]) -> usize {
    let mut widths: Vec<usize> = rows.iter().map(|row| row.cells.len()).collect();
    widths.sort_unstable_by(|a, b| b.cmp(a));
    let commonest = widths
        .chunk_by(|a, b| a == b)
        .max_by_key(|equal| equal.len());
    commonest.map_or(1, |equal| equal[0])
}
