//! The few keys that a filter file answers exactly, whatever its filter says.

use super::{FileError, Reader, Writer};
use crate::{Borrowed, KeyHash, Owned, Storage};
use alloc::vec::Vec;

/// A set of hashes: sorted, and little-endian.
#[derive(Clone, Debug)]
pub(super) struct Hashes<T>(Option<T>);

impl<T: Storage> Hashes<T> {
    pub const NONE: Self = Self(None);

    fn bytes(&self) -> &[u8] {
        self.0.as_deref().unwrap_or_default()
    }

    pub fn len(&self) -> u64 {
        self.bytes().len() as u64 / 8
    }

    #[inline]
    pub fn contains(&self, hash: KeyHash) -> bool {
        let all = self.bytes().as_chunks().0;
        all.binary_search_by_key(&hash.0, |&bytes| u64::from_le_bytes(bytes))
            .is_ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = KeyHash> {
        let all = self.bytes().as_chunks().0.iter();
        all.map(|&bytes| KeyHash(u64::from_le_bytes(bytes)))
    }

    fn borrowed(&self) -> Hashes<Borrowed<'_>> {
        Hashes(Some(Borrowed(self.bytes())))
    }

    fn write(&self, out: &mut Writer) {
        out.numbers([self.len()]);
        out.table(self.bytes());
    }

    fn read(input: &mut Reader<T>) -> Result<Self, FileError> {
        let len = input.number("exceptions", 0..=1 << 60)?;
        Ok(Self(Some(input.table(8 * len)?)))
    }
}

impl Hashes<Owned> {
    pub fn extend(&mut self, hashes: impl IntoIterator<Item = KeyHash>) {
        let mut all = Vec::from_iter(self.iter().chain(hashes));
        all.sort();
        all.dedup();
        all.iter_mut().for_each(|hash| hash.0 = hash.0.to_le());
        self.0 = Some(Owned::copy_of(bytemuck::cast_slice(&all)));
    }
}

/// What overrules the filter.
#[derive(Clone, Debug)]
pub(super) struct Exceptions<T> {
    /// The keys that never match.
    pub stored: Hashes<T>,
    /// How many more were given, and needed no place since the filter does not match them.
    pub omitted: u64,
    /// The listed names of one label, if they are known. A false positive on `com` would block
    /// every name under it.
    pub top_level: Option<Hashes<T>>,
}

impl<T: Storage> Exceptions<T> {
    pub const NONE: Self = Self {
        stored: Hashes::NONE,
        omitted: 0,
        top_level: None,
    };

    pub fn is_empty(&self) -> bool {
        self.stored.len() + self.omitted == 0 && self.top_level.is_none()
    }

    pub fn borrowed(&self) -> Exceptions<Borrowed<'_>> {
        Exceptions {
            stored: self.stored.borrowed(),
            omitted: self.omitted,
            top_level: self.top_level.as_ref().map(Hashes::borrowed),
        }
    }

    pub fn write(&self, out: &mut Writer) {
        out.numbers([self.omitted, self.top_level.is_some().into()]);
        self.stored.write(out);
        self.top_level.iter().for_each(|names| names.write(out));
    }

    pub fn read(input: &mut Reader<T>) -> Result<Self, FileError> {
        let omitted = input.number("exceptions", 0..=1 << 60)?;
        let has_top_level = input.number("exceptions", 0..=1)? == 1;
        Ok(Self {
            omitted,
            stored: Hashes::read(input)?,
            top_level: has_top_level.then(|| Hashes::read(input)).transpose()?,
        })
    }
}
