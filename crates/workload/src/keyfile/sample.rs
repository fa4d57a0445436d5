//! The first lines of a key file, which decide how it is read.

use super::MAX_LINE;
use super::layout::content;

/// Enough lines to tell a format, however the input was cut into blocks.
const LINES: usize = 200;

/// The first lines of a key file, from the first that is neither blank nor a comment.
#[derive(Default)]
pub struct Sample {
    lines: Vec<(u64, Vec<u8>)>,
    with_content: usize,
    bytes: usize,
}

impl Sample {
    pub fn push(&mut self, number: u64, line: &[u8]) {
        let content = content(line);
        if content.is_some() || !self.lines.is_empty() {
            // A hosts file may open with a long banner of `###` lines.
            self.with_content += usize::from(content.is_some_and(|line| line[0] != b'#'));
            self.bytes += line.len() + size_of::<(u64, Vec<u8>)>();
            self.lines.push((number, line.to_vec()));
        }
    }

    pub fn is_full(&self) -> bool {
        self.with_content >= LINES
            || self.bytes >= MAX_LINE / 4 && self.with_content > 1
            || self.bytes >= 2 * MAX_LINE
    }

    /// Every line as it stands, with its number.
    pub fn lines(&self) -> impl Iterator<Item = (u64, &[u8])> {
        self.lines.iter().map(|(number, line)| (*number, &line[..]))
    }

    /// The lines that are neither blank nor comments, trimmed.
    pub fn content(&self) -> impl Iterator<Item = (u64, &[u8])> {
        self.lines()
            .filter_map(|(number, line)| Some((number, content(line)?)))
    }
}
