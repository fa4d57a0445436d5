//! The few keys that a filter file answers exactly, whatever its filter says.

use super::{FileError, Reader, Writer};
use crate::KeyHash;

/// A set of hashes: sorted, and little-endian.
#[derive(Clone, Debug, Default)]
pub(super) struct Hashes(Vec<[u8; 8]>);

impl Hashes {
    pub fn len(&self) -> u64 {
        self.0.len() as u64
    }

    #[inline]
    pub fn contains(&self, hash: KeyHash) -> bool {
        let value = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes);
        self.0.binary_search_by_key(&hash.0, value).is_ok()
    }

    pub fn extend(&mut self, hashes: impl IntoIterator<Item = KeyHash>) {
        let hashes = hashes.into_iter();
        self.0.extend(hashes.map(|hash| hash.0.to_le_bytes()));
        self.0.sort_by_key(|&bytes| u64::from_le_bytes(bytes));
        self.0.dedup();
    }

    pub fn iter(&self) -> impl Iterator<Item = KeyHash> {
        let bytes = self.0.iter();
        bytes.map(|&bytes| KeyHash(u64::from_le_bytes(bytes)))
    }

    fn write(&self, out: &mut Writer) {
        out.numbers([self.len()]);
        out.table(&self.0);
    }

    fn read(input: &mut Reader) -> Result<Self, FileError> {
        let len = input.number("exceptions", 0..=u64::MAX)?;
        input.table(len).map(Self)
    }
}

/// What overrules the filter.
#[derive(Clone, Debug, Default)]
pub(super) struct Exceptions {
    /// The keys that never match.
    pub stored: Hashes,
    /// How many more were given, and needed no place since the filter does not match them.
    pub omitted: u64,
    /// The listed names of one label, if they are known. A false positive on `com` would block
    /// every name under it.
    pub top_level: Option<Hashes>,
}

impl Exceptions {
    pub fn is_empty(&self) -> bool {
        self.stored.len() + self.omitted == 0 && self.top_level.is_none()
    }

    pub fn write(&self, out: &mut Writer) {
        out.numbers([self.omitted, self.top_level.is_some().into()]);
        self.stored.write(out);
        self.top_level.iter().for_each(|names| names.write(out));
    }

    pub fn read(input: &mut Reader) -> Result<Self, FileError> {
        let omitted = input.number("exceptions", 0..=1 << 60)?;
        let has_top_level = input.number("exceptions", 0..=1)? == 1;
        Ok(Self {
            omitted,
            stored: Hashes::read(input)?,
            top_level: has_top_level.then(|| Hashes::read(input)).transpose()?,
        })
    }
}
