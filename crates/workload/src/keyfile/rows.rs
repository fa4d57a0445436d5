//! Cuts a table's lines into cells.

use super::text::without_mark;
use super::{Error, MAX_LINE};
use bstr::ByteSlice;
use csv_core::{ReadRecordResult, Reader, ReaderBuilder};
use filterlab_filters::KeyForm;

/// How a table's cells are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    pub separator: u8,
    pub quoting: bool,
}

/// Takes lines and gives rows, which span lines where a cell has a line break inside quotes.
pub struct Rows {
    pub dialect: Dialect,
    /// The engine of the `csv` crate, which is fed, so that a pipe's row is given out at once.
    parser: Box<Reader>,
    /// The number of the line that an unfinished row started on.
    started: Option<u64>,
    /// The row as it was written, if it has quotes.
    written: Vec<u8>,
    /// Its cells end to end, where each ends, and how much of those two is in use.
    cells: Vec<u8>,
    ends: Vec<usize>,
    used: (usize, usize),
}

impl Rows {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            parser: Box::new(ReaderBuilder::new().delimiter(dialect.separator).build()),
            started: None,
            written: Vec::new(),
            cells: Vec::new(),
            ends: Vec::new(),
            used: (0, 0),
        }
    }

    /// If a row ends with this line, gives `visit` its trimmed cells, and returns the number of
    /// its first line.
    #[inline]
    pub fn push<'a>(
        &'a mut self,
        number: u64,
        line: &'a [u8],
        mut visit: impl FnMut(&'a [u8]),
    ) -> Result<Option<u64>, Error> {
        let (line, mut start) = (without_mark(line), 0);
        if self.started.is_none() && !(self.dialect.quoting && memchr::memchr(b'"', line).is_some())
        {
            for end in memchr::memchr_iter(self.dialect.separator, line).chain([line.len()]) {
                visit(KeyForm::trim(
                    &line[std::mem::replace(&mut start, end + 1)..end],
                ));
            }
            return Ok(Some(number));
        }
        let Some(first_line) = self.parse(number, line)? else {
            return Ok(None);
        };
        for &end in &self.ends[..self.used.1] {
            let cell = &self.cells[std::mem::replace(&mut start, end)..end];
            // The parser runs past a stray quote, and would swallow the rows up to the next one.
            if first_line < number && cell.contains(&b'\n') && !self.is_quoted(cell) {
                return Err(Error::OpenQuote(first_line));
            }
            visit(match (cell.first(), KeyForm::trim(cell)) {
                // The parser takes a quote after `, ` for text.
                (Some(b' '), [b'"', inner @ .., b'"']) if !self.is_quoted(cell) => {
                    KeyForm::trim(inner)
                }
                (_, text) => text,
            });
        }
        Ok(Some(first_line))
    }

    fn parse(&mut self, number: u64, line: &[u8]) -> Result<Option<u64>, Error> {
        if self.started.is_none() {
            self.written.clear();
            self.used = (0, 0);
        }
        let (first_line, from) = (*self.started.get_or_insert(number), self.written.len());
        self.written.extend_from_slice(line);
        self.written.push(b'\n');
        if self.written.len() > MAX_LINE + 1 {
            return Err(Error::OpenQuote(first_line));
        }
        if self.cells.len() <= self.written.len() {
            self.cells.resize(self.written.len() + 1, 0);
            self.ends.resize(self.written.len() + 1, 0);
        }
        let (cells, ends) = (
            &mut self.cells[self.used.0..],
            &mut self.ends[self.used.1..],
        );
        let (outcome, _, bytes, count) =
            self.parser.read_record(&self.written[from..], cells, ends);
        self.used = (self.used.0 + bytes, self.used.1 + count);
        Ok(self
            .started
            .take_if(|_| outcome == ReadRecordResult::Record))
    }

    /// Checks that no row is unfinished.
    pub fn finish(&self) -> Result<(), Error> {
        self.started.map(Error::OpenQuote).map_or(Ok(()), Err)
    }

    fn is_quoted(&self, cell: &[u8]) -> bool {
        self.written
            .contains_str([b"\"", &cell.replace("\"", "\"\"")[..], b"\""].concat())
    }
}
