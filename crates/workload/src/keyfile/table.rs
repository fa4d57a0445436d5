//! Takes the key out of each row of a table.

use super::address::{is_address, is_url};
use super::cells::{Quoting, Rows, cells};
use super::layout::emit_value;
use super::{Error, Format};

/// Where a table's keys are.
pub struct Table {
    pub separator: u8,
    /// From 0.
    pub column: usize,
    pub heading: Option<String>,
    pub width: usize,
    /// The number of the header's line, or 0.
    pub header_line: u64,
    pub rows: Rows,
}

impl Table {
    /// Gives `emit` the key of the row that ends on line `number`, if it has one.
    pub fn parse(
        &mut self,
        number: u64,
        line: &[u8],
        emit: impl FnMut(&[u8]),
    ) -> Result<(), Error> {
        let Some((line, row)) = self.rows.push(number, line, self.separator)? else {
            return Ok(());
        };
        let (mut key, mut count, mut overflows) = (None, 0, false);
        for cell in cells(row, self.separator) {
            if count == 0 || count == self.column {
                key = Some(cell);
            }
            overflows |= count >= self.width && !cell.text().is_empty();
            count += 1;
        }
        let Some(key) = key.filter(|_| count == 1 || count > self.column) else {
            return Ok(());
        };
        let text = key.text();
        // A title or a footer is no key, but a URL or a host there may be one.
        if (line <= self.header_line || count <= self.column) && !is_address(&text) {
            return Ok(());
        }
        let may_be_cut = overflows && key.quoting == Quoting::Bare && self.separator != b'\t';
        if !(may_be_cut && (self.width == 1 || is_url(&text))) {
            emit_value(line, &text, emit)
        } else if self.column + 1 == self.width {
            emit_value(line, key.onwards, emit)
        } else {
            Err(Error::WideRow {
                line,
                width: self.width,
                separator: self.separator.into(),
            })
        }
    }

    pub fn finish(&self) -> Result<(), Error> {
        self.rows.finish()
    }

    pub fn describe(&self) -> (Format, Option<String>) {
        let format = if self.separator == b'\t' {
            Format::Tsv
        } else {
            Format::Csv
        };
        let number = self.column + 1;
        let column = match &self.heading {
            Some(heading) => format!("column {number} {heading}"),
            None => format!("column {number}"),
        };
        (format, Some(column))
    }
}
