//! The numbers and tables that a filter file is made of, and the checksum over them.

use super::FileError;
use crate::{Demand, Seed, table};
use bytemuck::Pod;
use std::io::{self, Read, Write};
use std::ops::RangeInclusive;
use xxhash_rust::xxh3::Xxh3Default;

/// Tables start on a cache line, so that a mapped file could be used in place.
const TABLE_ALIGNMENT: u64 = 64;
/// Tables are read and summed in pieces that stay in the cache.
const PIECE: usize = 256 << 10;
pub(super) const CHECKSUM_BYTES: u64 = 8;

/// A filter's own part of a file.
pub(crate) trait Stored: Sized {
    fn write(&self, out: &mut Writer);

    /// Must refuse any parameters that could make a later call panic.
    fn read(input: &mut Reader, demand: Demand, seed: Seed) -> Result<Self, FileError>;
}

fn padding(position: u64, alignment: u64) -> usize {
    (position.next_multiple_of(alignment) - position) as usize
}

/// Keeps the first error until the end, so that filters need not handle any.
pub(crate) struct Writer<'a> {
    /// None when only the length is wanted.
    out: Option<&'a mut dyn Write>,
    checksum: Xxh3Default,
    written: u64,
    outcome: io::Result<()>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(out: Option<&'a mut dyn Write>) -> Self {
        Self {
            out,
            checksum: Xxh3Default::new(),
            written: 0,
            outcome: Ok(()),
        }
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        self.written += bytes.len() as u64;
        if let (Some(out), Ok(())) = (&mut self.out, &self.outcome) {
            self.checksum.update(bytes);
            self.outcome = out.write_all(bytes);
        }
    }

    pub fn numbers<const N: usize>(&mut self, numbers: [u64; N]) {
        self.bytes(numbers.map(u64::to_le_bytes).as_flattened());
    }

    /// The items must be little-endian already.
    pub fn table<T: Pod>(&mut self, table: &[T]) {
        self.bytes(&[0; 64][..padding(self.written, TABLE_ALIGNMENT)]);
        self.bytes(bytemuck::cast_slice(table));
        self.bytes(&[0; 8][..padding(self.written, 8)]);
    }

    /// Appends the checksum, and returns the length of the file.
    pub(super) fn finish(mut self) -> (u64, io::Result<()>) {
        self.numbers([self.checksum.digest()]);
        (self.written, self.outcome)
    }
}

/// Never reads or allocates past the length of the file.
pub(crate) struct Reader<'a> {
    input: &'a mut dyn Read,
    checksum: Xxh3Default,
    position: u64,
    length: u64,
}

impl<'a> Reader<'a> {
    pub(super) fn new(input: &'a mut dyn Read, length: u64) -> Self {
        Self {
            input,
            checksum: Xxh3Default::new(),
            position: 0,
            length,
        }
    }

    /// The bytes not yet read.
    pub fn left(&self) -> u64 {
        self.length - self.position
    }

    pub(super) fn bytes(&mut self, bytes: &mut [u8]) -> Result<(), FileError> {
        if bytes.len() as u64 > self.left() {
            return Err(FileError::Damaged("table size"));
        }
        for piece in bytes.chunks_mut(PIECE) {
            self.input.read_exact(piece)?;
            self.checksum.update(piece);
        }
        self.position += bytes.len() as u64;
        Ok(())
    }

    /// The next number, which is the file's `what` and must be within `allowed`.
    pub fn number(
        &mut self,
        what: &'static str,
        allowed: RangeInclusive<u64>,
    ) -> Result<u64, FileError> {
        let mut bytes = [0; 8];
        self.bytes(&mut bytes)?;
        Some(u64::from_le_bytes(bytes))
            .filter(|number| allowed.contains(number))
            .ok_or(FileError::Damaged(what))
    }

    pub fn table<T: Pod>(&mut self, len: u64) -> Result<Vec<T>, FileError> {
        self.bytes(&mut [0; 64][..padding(self.position, TABLE_ALIGNMENT)])?;
        if len > self.left() / size_of::<T>() as u64 {
            return Err(FileError::Damaged("table size"));
        }
        let mut table =
            table::zeroed(len).map_err(|_| io::Error::from(io::ErrorKind::OutOfMemory))?;
        self.bytes(bytemuck::cast_slice_mut(&mut table))?;
        self.bytes(&mut [0; 8][..padding(self.position, 8)])?;
        Ok(table)
    }

    /// Checks that only the checksum is left, and that it is right.
    pub(super) fn finish(mut self) -> Result<(), FileError> {
        if self.left() != CHECKSUM_BYTES {
            return Err(FileError::Damaged("table size"));
        }
        let expected = self.checksum.digest();
        self.number("checksum", expected..=expected).map(drop)
    }
}
