//! Reads the numbers and tables of a filter file: into tables of its own, or where they lie.

use super::FileError;
use super::header::{HEADER_BYTES, TABLE_ALIGNMENT, padding};
use crate::{Borrowed, Demand, Owned, Seed};
use core::ops::RangeInclusive;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

const CHECKSUM_BYTES: u64 = 8;

/// A filter that can read its own part of a file.
pub(crate) trait Stored<T>: Sized {
    /// Must refuse any parameters with which a later call could panic or read outside a table.
    fn read(input: &mut Reader<T>, demand: Demand, seed: Seed) -> Result<Self, FileError>;
}

/// The bytes of a file after its header.
pub(super) trait Input<T> {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), FileError>;
    fn take(&mut self, len: u64) -> Result<T, FileError>;
    /// Of the file so far, unless it is not to be checked.
    fn checksum(&self) -> Option<u64>;
}

/// Copies what `read` gives.
pub(super) struct Copying<F> {
    read: F,
    checksum: Xxh3Default,
}

impl<F: FnMut(&mut [u8]) -> Result<(), FileError>> Copying<F> {
    pub fn after(header: &[u8], read: F) -> Self {
        let mut checksum = Xxh3Default::new();
        checksum.update(header);
        Self { read, checksum }
    }
}

impl<F: FnMut(&mut [u8]) -> Result<(), FileError>> Input<Owned> for Copying<F> {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), FileError> {
        (self.read)(bytes).map(|()| self.checksum.update(bytes))
    }

    fn take(&mut self, len: u64) -> Result<Owned, FileError> {
        Owned::filled(len, |piece| self.fill(piece))
    }

    fn checksum(&self) -> Option<u64> {
        Some(self.checksum.digest())
    }
}

/// Lends the parts of a whole `file`.
pub(super) struct Lending<'a> {
    pub file: &'a [u8],
    pub position: usize,
    pub is_checked: bool,
}

impl<'a> Input<Borrowed<'a>> for Lending<'a> {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), FileError> {
        self.take(bytes.len() as u64)
            .map(|own| bytes.copy_from_slice(&own))
    }

    fn take(&mut self, len: u64) -> Result<Borrowed<'a>, FileError> {
        let bytes = &self.file[self.position..][..len as usize];
        self.position += bytes.len();
        Ok(Borrowed(bytes))
    }

    fn checksum(&self) -> Option<u64> {
        self.is_checked
            .then(|| xxh3_64(&self.file[..self.position]))
    }
}

/// Never asks its input for more than is left of the file.
pub(crate) struct Reader<'a, T> {
    input: &'a mut dyn Input<T>,
    position: u64,
    length: u64,
    /// Whether there is time to look at every byte. If not, reading takes constant time.
    pub is_checked: bool,
}

impl<'a, T> Reader<'a, T> {
    pub(super) fn new(input: &'a mut dyn Input<T>, length: u64, is_checked: bool) -> Self {
        Self {
            input,
            position: HEADER_BYTES as u64,
            length,
            is_checked,
        }
    }

    fn advance(&mut self, len: u64) -> Result<&mut dyn Input<T>, FileError> {
        if len > self.length - self.position {
            return Err(FileError::Damaged("table size"));
        }
        self.position += len;
        Ok(self.input)
    }

    fn align(&mut self, alignment: u64) -> Result<(), FileError> {
        let len = padding(self.position, alignment);
        self.advance(len as u64)?.fill(&mut [0; 64][..len])
    }

    /// The next number, which is the file's `what` and must be within `allowed`.
    pub fn number(
        &mut self,
        what: &'static str,
        allowed: RangeInclusive<u64>,
    ) -> Result<u64, FileError> {
        let mut bytes = [0; 8];
        self.advance(8)?.fill(&mut bytes)?;
        Some(u64::from_le_bytes(bytes))
            .filter(|number| allowed.contains(number))
            .ok_or(FileError::Damaged(what))
    }

    /// Exactly the next `len` bytes.
    pub fn bytes(&mut self, len: u64) -> Result<T, FileError> {
        self.advance(len)?.take(len)
    }

    /// The same within a table's padding.
    pub fn table(&mut self, len: u64) -> Result<T, FileError> {
        self.align(TABLE_ALIGNMENT)?;
        let table = self.bytes(len)?;
        self.align(8).map(|()| table)
    }

    /// Checks that only the checksum is left, and that it is right.
    pub(super) fn finish(mut self) -> Result<(), FileError> {
        if self.length - self.position != CHECKSUM_BYTES {
            return Err(FileError::Damaged("table size"));
        }
        let allowed = self.input.checksum().map_or(0..=u64::MAX, |sum| sum..=sum);
        self.number("checksum", allowed).map(drop)
    }
}
