//! Writes the numbers and tables that a filter file is made of, and the checksum over them.

use super::header::{TABLE_ALIGNMENT, padding};
use crate::Filter;
use xxhash_rust::xxh3::Xxh3Default;

/// A filter that can write its own part of a file.
pub(crate) trait Body: Filter {
    fn write(&self, out: &mut Writer);
}

/// Takes a file's bytes in order. It keeps any error to itself, so that filters need not handle one.
pub(super) type Sink<'a> = &'a mut dyn FnMut(&[u8]);

pub(crate) struct Writer<'a> {
    /// None when only the length is wanted.
    out: Option<Sink<'a>>,
    checksum: Xxh3Default,
    written: u64,
}

impl<'a> Writer<'a> {
    pub(super) fn new(out: Option<Sink<'a>>) -> Self {
        Self {
            out,
            checksum: Xxh3Default::new(),
            written: 0,
        }
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.written += bytes.len() as u64;
        if let Some(out) = &mut self.out {
            self.checksum.update(bytes);
            out(bytes);
        }
    }

    pub fn numbers<const N: usize>(&mut self, numbers: [u64; N]) {
        self.bytes(numbers.map(u64::to_le_bytes).as_flattened());
    }

    pub fn table(&mut self, table: &[u8]) {
        self.bytes(&[0; 64][..padding(self.written, TABLE_ALIGNMENT)]);
        self.bytes(table);
        self.bytes(&[0; 8][..padding(self.written, 8)]);
    }

    /// Appends the checksum, and returns the length of the file.
    pub(super) fn finish(mut self) -> u64 {
        self.numbers([self.checksum.digest()]);
        self.written
    }
}
