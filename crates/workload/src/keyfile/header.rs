//! Settles a table's separator, header and key column from its opening.

use super::columns::{self, Values, is_heading};
use super::opening::Opening;
use super::rows::{Dialect, Rows};
use super::text::{content, is_address, quote, trimmed};
use super::{Column, Error, inspect};

/// A header is among this many first lines, comments aside.
const FIRST_LINES: usize = 30;

/// Where a table's keys are.
pub struct Table {
    pub rows: Rows,
    /// From 0.
    pub column: usize,
    /// A space and the column's heading in quotes, if it has one.
    pub heading: String,
    pub width: usize,
    /// The lines before this one are comments, titles and the header.
    pub first_line: u64,
}

type Row = Vec<Vec<u8>>;

fn filled(row: &Row) -> usize {
    row.iter().filter(|cell| !cell.is_empty()).count()
}

fn addresses(row: &Row) -> usize {
    row.iter().filter(|cell| is_address(cell)).count()
}

/// Whether it has the heading that was asked for, or a known one and no URL or host.
fn has_heading(row: &Row, wanted: Option<&Column>) -> bool {
    row.iter().any(|cell| is_heading(cell, wanted))
        && (matches!(wanted, Some(Column::Name(_))) || addresses(row) == 0)
}

/// The row that ends with this line, if it is not empty, and the number of its first line.
fn row(rows: &mut Rows, number: u64, line: &[u8]) -> Option<(u64, Row)> {
    let mut row = Row::new();
    let first = rows.push(number, line, |cell| row.push(cell.into())).ok()?;
    Some((first?, row)).filter(|(_, row)| filled(row) > 0)
}

/// Whether `line` has several cells, of which one is a known heading.
pub fn is_header(line: &[u8], dialect: Dialect) -> bool {
    let row = || row(&mut Rows::new(dialect), 1, line);
    line.contains(&dialect.separator) && row().is_some_and(|(_, row)| has_heading(&row, None))
}

/// The opening in one dialect.
struct Reading {
    table: Table,
    header: Option<Row>,
    body: Vec<Row>,
}

impl Reading {
    fn new(lines: &[(u64, &[u8])], dialect: Dialect, wanted: Option<&Column>) -> Self {
        let (mut body, mut comments, mut rows) = (Vec::new(), Vec::new(), Rows::new(dialect));
        let (mut header, mut first_line) = (None, 0);
        for &(number, line) in lines {
            if rows.finish().is_ok() && trimmed(line).starts_with(b"#") {
                comments.extend(body.is_empty().then_some((number, line.trim_ascii_start())));
            } else if let Some((start, row)) = row(&mut rows, number, line) {
                // A title may be the one word "Domain", so a wider header replaces it.
                let mut above = body.iter().map(|(_, row)| row).chain(&header);
                if has_heading(&row, wanted) && above.all(|title| filled(title) < filled(&row)) {
                    (header, first_line, body) = (Some(row), number + 1, Vec::new());
                } else {
                    body.push((start, row));
                }
            }
        }
        let is_title = |(_, row): &&(u64, Row)| row.len() == 1 && addresses(row) == 0;
        let titles = body.iter().take_while(is_title).take(3).count();
        // Where a heading is asked for in vain, the error lists the cells under the titles.
        let is_named = matches!(wanted, Some(Column::Name(_)));
        let is_row = |(_, row): &(u64, Row)| row.len() > 1 && (is_named || addresses(row) > 0);
        if header.is_none() && body.get(titles).is_some_and(is_row) {
            body.drain(..titles);
        }
        let first = header.as_ref().or(body.first().map(|(_, row)| row));
        let width = first.map_or(1, Vec::len);
        if header.is_none() {
            let as_row = |text: &[u8]| {
                let is_split = width == 1 || text.contains(&dialect.separator);
                let found = is_split.then(|| row(&mut Rows::new(dialect), 0, text))??;
                Some(found.1).filter(|row| row.len() == width)
            };
            let mut last_comments = comments.iter().rev().take(FIRST_LINES);
            header = last_comments.find_map(|(_, text)| {
                as_row(&trimmed(text)[1..]).filter(|row| has_heading(row, wanted))
            });
            // With no header to stand above, `#tag,5` is a row.
            let is_row = |text| content(text).is_some_and(|text| !text.starts_with(b"##"));
            let tag = comments
                .iter()
                .find(|(_, text)| header.is_none() && is_row(text) && as_row(text).is_some());
            let first = tag.map(|tag| tag.0).or(body.first().map(|row| row.0));
            first_line = first
                .or(comments.last().map(|last| last.0 + 1))
                .unwrap_or(0);
        }
        let (rows, heading) = (Rows::new(dialect), String::new());
        Self {
            table: Table {
                rows,
                column: 0,
                heading,
                width,
                first_line,
            },
            header,
            body: body.into_iter().map(|(_, row)| row).collect(),
        }
    }

    /// How well the dialect fits, if it divides the rows at all.
    fn fit(&self) -> Option<[usize; 4]> {
        let fitting = || self.body.iter().filter(|row| row.len() == self.table.width);
        let is_tab = self.table.rows.dialect.separator == b'\t';
        let (has_header, addresses) = (self.header.is_some(), fitting().map(addresses).sum());
        let fit = [
            has_header.into(),
            addresses,
            fitting().filter(|row| filled(row) > 1).count(),
            is_tab.into(),
        ];
        (self.table.width > 1).then_some(fit)
    }
}

/// Reads no further than it must, since the next line of a pipe may wait for an answer.
pub fn settle(
    opening: &mut Opening,
    dialects: &[Dialect],
    wanted: Option<&Column>,
    is_declared: bool,
) -> Result<Table, Error> {
    let mut count = 0;
    let Reading {
        mut table,
        header,
        body,
    } = loop {
        count += 1;
        let (lines, ended) = opening.first(count, |line| !line.starts_with(b"#"))?;
        let reading = |&dialect| Reading::new(&lines, dialect, wanted);
        let mut others: Vec<Reading> = dialects.iter().map(reading).collect();
        others.sort_by_cached_key(|reading| std::cmp::Reverse(reading.fit()));
        let (best, second) = (others.remove(0), others.first().and_then(Reading::fit));
        let width = best.table.width;
        let last = best
            .body
            .last()
            .filter(|row| [row.len(), filled(row)] == [width; 2]);
        let is_clear = match (&best.header, wanted) {
            (Some(_), _) => width > 1 || last.is_some(),
            (None, Some(Column::Name(_))) => false,
            (None, _) => second.is_none() && last.is_some_and(|row| addresses(row) > 0),
        };
        if is_clear || ended || count == FIRST_LINES {
            if second.is_some() && second == best.fit() {
                return Err(Error::WhichSeparator);
            } else if width == 1 && !is_declared && matches!(wanted, Some(Column::Number(_))) {
                inspect::refuse_table(&Vec::from_iter(lines.iter().flat_map(|l| content(l.1))))?;
            }
            break best;
        }
    };
    let column = |at: usize| -> Values {
        let values = body.iter().filter_map(|row| row.get(at).cloned());
        (header.as_ref().map(|row| row[at].clone()), values.collect())
    };
    if header.is_some() || !body.is_empty() {
        table.column = columns::choose(&Vec::from_iter((0..table.width).map(column)), wanted)?;
        let heading = header.map(|row| format!(" {}", quote(&row[table.column])));
        table.heading = heading.unwrap_or_default();
    }
    Ok(table)
}
