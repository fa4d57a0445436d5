//! A Bloom filter's table of bits, alone or as a stage of a scalable one.

use super::BloomShape;
use super::probe::{self, Cells};
use crate::file::{FileError, Reader, Writer};
use crate::storage::{self, bytes_at};
use crate::{Error, KeyHash, Owned, Shape, Storage, cpu};

#[derive(Clone, Debug)]
pub(super) struct Bits<T> {
    pub shape: BloomShape,
    /// Exactly the shape's bytes.
    table: T,
    is_far: bool,
}

impl<T: Storage> Bits<T> {
    pub fn new(shape: BloomShape, table: T) -> Self {
        assert_eq!(table.len() as u64, shape.bytes(0));
        Self {
            shape,
            is_far: probe::is_far(&table),
            table,
        }
    }

    pub fn into_table(self) -> T {
        self.table
    }

    /// The bits that are set. Any that a forged file has past the last do not count.
    pub fn ones(&self) -> u64 {
        let last = self
            .table
            .last_chunk()
            .map_or(0, |&word| u64::from_le_bytes(word));
        storage::count_ones(&self.table)
            - u64::from((last >> 1 >> ((self.shape.bits - 1) % 64)).count_ones())
    }

    pub fn write(&self, out: &mut Writer) {
        self.shape.write(out);
        out.table(&self.table);
    }

    pub fn read(input: &mut Reader<T>) -> Result<Self, FileError> {
        let shape = BloomShape::read(input)?;
        Ok(Self::new(shape, input.table(shape.bytes(0))?))
    }
}

impl Bits<Owned> {
    pub fn empty(shape: BloomShape) -> Result<Self, Error> {
        Ok(Self::new(shape, Owned::zeroed(shape.bytes(0))?))
    }

    pub fn table_mut(&mut self) -> &mut [u8] {
        &mut self.table
    }

    /// Adds the key with this hash, and tells how many bits that turned on.
    #[inline(always)]
    pub fn set(&mut self, hash: KeyHash) -> u32 {
        let words = self.table.as_chunks_mut().0;
        let set = |position: u64| {
            let (word, bit) = (&mut words[(position / 64) as usize], 1 << (position % 64));
            let old = u64::from_le_bytes(*word);
            *word = (old | bit).to_le_bytes();
            u32::from(old & bit == 0)
        };
        self.shape.positions(hash).map(set).sum()
    }
}

#[allow(unsafe_code)]
impl<T: Storage> Cells for Bits<T> {
    #[inline(always)]
    fn shape(&self) -> BloomShape {
        self.shape
    }

    #[inline(always)]
    fn table(&self) -> &[u8] {
        &self.table
    }

    #[inline(always)]
    fn is_far(&self) -> bool {
        self.is_far
    }

    #[inline(always)]
    fn cell(&self, state: u64) -> u64 {
        let position = self.shape.position(state);
        // SAFETY: a position is under the shape's bits, and the table has whole words for them.
        u64::from_le_bytes(unsafe { *bytes_at(&self.table, position / 64 * 8) }) >> (position % 64)
    }

    #[inline(always)]
    fn prefetch_cell(&self, state: u64) {
        cpu::prefetch(&self.table, self.shape.position(state) / 8);
    }
}
