//! From text to numbered lines, a large block at a time.

use super::decode::Text;
use super::{Error, MAX_LINE};
use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use memchr::{memchr2, memrchr2};

/// Reads start small, so that a short input touches little memory, and double while they come
/// back full. Large ones make it rare that one thread has to wake another.
const FIRST_READ: usize = 16 << 10;
const LARGEST_READ: usize = MAX_LINE / 2;

/// What ends a line besides LF.
fn other_end(raw: bool) -> u8 {
    if raw { b'\n' } else { b'\r' }
}

/// Cuts text into blocks of whole lines.
pub struct Blocks {
    pub text: Text,
    pub raw: bool,
    /// Whole lines to give out before any more are read.
    pub held: Vec<u8>,
    /// The start of a line whose end has not been read.
    unfinished: Vec<u8>,
    read_size: usize,
    ended: bool,
}

impl Blocks {
    pub fn new(text: Text, raw: bool) -> Self {
        Self {
            text,
            raw,
            held: Vec::new(),
            unfinished: Vec::new(),
            read_size: FIRST_READ,
            ended: false,
        }
    }

    /// Puts whole lines at the start of `buffer`, as soon as one has arrived, and gives their
    /// length: 0 at the end. The buffer never shrinks, so it is zeroed only once. `line` is the
    /// number of the first.
    pub fn read(&mut self, buffer: &mut Vec<u8>, line: u64) -> Result<usize, Error> {
        if !self.held.is_empty() {
            *buffer = std::mem::take(&mut self.held);
            return Ok(buffer.len());
        }
        let mut filled = self.unfinished.len();
        grow(buffer, filled + 1);
        buffer[..filled].copy_from_slice(&self.unfinished);
        self.unfinished.clear();
        while !self.ended {
            grow(buffer, filled + self.read_size);
            let arrived = self
                .text
                .read(&mut buffer[filled..filled + self.read_size])?;
            if arrived == self.read_size {
                self.read_size = LARGEST_READ.min(2 * arrived);
            }
            let (fresh, end) = (&buffer[filled..filled + arrived], other_end(self.raw));
            // Only the first line can be too long: the others are shorter than a read.
            if filled + memchr2(b'\n', end, fresh).unwrap_or(arrived) > MAX_LINE {
                return Err(Error::LongLine(line));
            }
            if let Some(last) = memrchr2(b'\n', end, fresh) {
                self.unfinished.extend_from_slice(&fresh[last + 1..]);
                return Ok(filled + last + 1);
            }
            filled += arrived;
            self.ended = arrived == 0;
        }
        // The decoder puts a replacement character for half of one.
        if self.text.encoding.is_some() && buffer[..filled].ends_with("\u{fffd}".as_bytes()) {
            return Err(Error::CutCharacter(line));
        }
        buffer[filled] = b'\n';
        Ok(if filled == 0 { 0 } else { filled + 1 })
    }
}

/// Cuts blocks at LF, CRLF, CR CR LF and lone CR, or at LF alone if they are raw.
pub struct Splitter {
    other_end: u8,
    /// Where the lines of the block at hand end.
    ends: Vec<u32>,
    count: u64,
    /// The CRs since the last line's text. They are one line end if an LF follows, else one each.
    returns: u64,
}

impl Splitter {
    pub fn new(raw: bool) -> Self {
        Self {
            other_end: other_end(raw),
            ends: Vec::new(),
            count: 0,
            returns: 0,
        }
    }

    /// How many lines have been split off.
    pub fn count(&self) -> u64 {
        self.count + self.returns.saturating_sub(1)
    }

    /// Calls `visit` with the number and the text of each line of `block`.
    #[inline]
    pub fn split(
        &mut self,
        block: &[u8],
        mut visit: impl FnMut(u64, &[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut start = 0;
        self.ends.clear();
        dispatch!(Level::new(), simd => find_ends(simd, block, self.other_end, &mut self.ends));
        for end in self.ends.iter().map(|&end| end as usize) {
            let line = &block[start..end];
            let is_return = block[end] == b'\r';
            start = end + 1;
            if self.returns > 0 && line.is_empty() {
                self.returns = if is_return { self.returns + 1 } else { 0 };
                continue;
            }
            self.count = self.count() + 1;
            self.returns = u64::from(is_return);
            visit(self.count, line)?;
        }
        Ok(())
    }
}

/// Lines are so short that a `memchr` call for each takes three times as long as this.
#[inline(always)]
fn find_ends(simd: impl Simd, block: &[u8], other_end: u8, ends: &mut Vec<u32>) {
    let (chunks, rest) = block.as_chunks::<64>();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    for (start, chunk) in (0..).step_by(64).zip(chunks.iter().chain([&last])) {
        let bytes = u8x64::from_slice(simd, chunk);
        let mut found = (bytes.simd_eq(b'\n') | bytes.simd_eq(other_end)).to_bitmask();
        while found != 0 {
            ends.push(start + found.trailing_zeros());
            found &= found - 1;
        }
    }
}

fn grow(buffer: &mut Vec<u8>, length: usize) {
    if buffer.len() < length {
        buffer.resize(length, 0);
    }
}
