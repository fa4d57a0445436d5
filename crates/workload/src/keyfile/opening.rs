//! The first lines of a key file, read only as far as they are asked for.

use super::lines::{Blocks, Splitter};
use super::text::{content, trimmed};
use super::{Error, MAX_LINE};
use std::ops::Range;

/// Lines that end past this many bytes are no part of an opening, however the input arrives.
const LIMIT: usize = 2 * MAX_LINE + 4;

/// Numbered lines.
pub type Lines<'a> = Vec<(u64, &'a [u8])>;

pub struct Opening {
    blocks: Blocks,
    splitter: Splitter,
    text: Vec<u8>,
    /// Those that are not blank.
    lines: Vec<(u64, Range<usize>)>,
    ended: bool,
}

impl Opening {
    pub fn new(blocks: Blocks) -> Self {
        let splitter = Splitter::new(false);
        Self {
            blocks,
            splitter,
            text: Vec::new(),
            lines: Vec::new(),
            ended: false,
        }
    }

    /// The lines that are not blank, until `count` of them have `counted`, and whether the opening
    /// ended before that.
    pub fn first(
        &mut self,
        count: usize,
        counted: impl Fn(&[u8]) -> bool,
    ) -> Result<(Lines<'_>, bool), Error> {
        let (mut taken, mut found, mut block) = (0, 0, Vec::new());
        while found < count && (taken < self.lines.len() || !self.ended) {
            if let Some((_, span)) = self.lines.get(taken) {
                found += usize::from(counted(trimmed(&self.text[span.clone()])));
                taken += 1;
                continue;
            }
            let (start, length) = (
                self.text.len(),
                self.blocks.read(&mut block, self.splitter.count() + 1)?,
            );
            self.text.extend_from_slice(&block[..length]);
            self.ended = length == 0 || self.text.len() > LIMIT;
            self.splitter.split(&self.text[start..], |number, line| {
                let start = line.as_ptr().addr() - self.text.as_ptr().addr();
                if start + line.len() < LIMIT && !trimmed(line).is_empty() {
                    self.lines.push((number, start..start + line.len()));
                }
                Ok(())
            })?;
        }
        let lines = self.lines[..taken]
            .iter()
            .map(|(number, span)| (*number, &self.text[span.clone()]));
        let lines: Lines = lines.collect();
        match lines.iter().find(|(_, line)| line.contains(&0)) {
            Some(&(line, _)) => Err(Error::Binary(line)),
            None => Ok((lines, found < count)),
        }
    }

    /// The first `count` lines that are neither blank nor comments, trimmed.
    pub fn content(&mut self, count: usize) -> Result<Vec<&[u8]>, Error> {
        let (lines, _) = self.first(count, |line| content(line).is_some())?;
        Ok(lines.iter().filter_map(|(_, line)| content(line)).collect())
    }

    /// The input, from its start again.
    pub fn rewind(mut self) -> Blocks {
        self.blocks.held = self.text;
        self.blocks
    }
}
