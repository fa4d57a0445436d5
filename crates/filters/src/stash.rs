//! A short list of the entries that found no room in a table. It is nearly always empty.

use crate::file::{FileError, Reader, Writer};
use crate::{Error, Owned, Storage};

/// A place in a table, and what would stand there.
pub(crate) type Entry = [u64; 2];

pub(crate) fn bytes_for(entries: u64) -> u64 {
    entries * size_of::<Entry>() as u64
}

#[derive(Clone, Debug)]
pub(crate) struct Stash<T> {
    /// The entries and, unless it is a view, the room for more.
    bytes: T,
    len: usize,
}

impl<T: Storage> Stash<T> {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = Entry> {
        let entries = self.bytes.as_chunks().0.as_chunks().0.iter();
        entries
            .take(self.len)
            .map(|entry| entry.map(u64::from_le_bytes))
    }

    pub fn write(&self, out: &mut Writer) {
        out.numbers([self.len as u64]);
        self.iter().for_each(|entry| out.numbers(entry));
    }

    pub fn read(input: &mut Reader<T>, capacity: u64) -> Result<Self, FileError> {
        let len = input.number("stash", 0..=capacity)?;
        Ok(Self {
            bytes: input
                .bytes(bytes_for(len))?
                .with_room(bytes_for(capacity))?,
            len: len as usize,
        })
    }
}

impl Stash<Owned> {
    pub fn new(capacity: u64) -> Result<Self, Error> {
        Ok(Self {
            bytes: Owned::zeroed(bytes_for(capacity))?,
            len: 0,
        })
    }

    #[inline(always)]
    fn entries(&mut self) -> &mut [[[u8; 8]; 2]] {
        self.bytes.as_chunks_mut().0.as_chunks_mut().0
    }

    /// Tells whether there was room.
    #[inline(always)]
    pub fn push(&mut self, entry: Entry) -> bool {
        let len = self.len;
        let room = self
            .entries()
            .get_mut(len)
            .map(|room| *room = entry.map(u64::to_le_bytes));
        self.len += usize::from(room.is_some());
        room.is_some()
    }

    /// Removes the last entry.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Entry> {
        let last = self.len.checked_sub(1)?;
        self.len = last;
        Some(self.entries()[last].map(u64::from_le_bytes))
    }

    /// Removes the first entry that `is_wanted`, and tells whether there was one.
    pub fn take(&mut self, is_wanted: impl Fn(Entry) -> bool) -> bool {
        let (len, Some(at)) = (self.len, self.iter().position(is_wanted)) else {
            return false;
        };
        self.entries().copy_within(at + 1..len, at);
        self.len -= 1;
        true
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }
}
