//! The keys of one block of input, left where they were read.

use filterlab_filters::KeyForm;
use std::borrow::Cow;

/// Some of a file's keys, in order. None holds a line feed.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub(super) block: Vec<u8>,
    pub(super) found: Found,
    pub(super) form: KeyForm,
}

impl Batch {
    /// How many keys there are.
    pub fn len(&self) -> usize {
        self.found.spans.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The keys in the form that was asked for: what a filter hashes.
    #[inline]
    pub fn keys(&self) -> impl ExactSizeIterator<Item = Cow<'_, [u8]>> {
        self.as_written().map(|key| self.form.apply(key))
    }

    /// The same keys as the user knows them: not reduced to their hosts.
    #[inline]
    pub fn as_written(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.found.spans.iter().map(|&(start, end)| {
            let (start, end) = (start as usize, end as usize);
            match start.checked_sub(self.block.len()) {
                None => &self.block[start..end],
                Some(start) => &self.found.copies[start..end - self.block.len()],
            }
        })
    }
}

/// Where a batch's keys are.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// Offsets into the block, followed by `copies`.
    spans: Vec<(u32, u32)>,
    /// The keys that are not in the block as they stand, such as unquoted ones.
    copies: Vec<u8>,
}

impl Found {
    pub fn clear(&mut self) {
        self.spans.clear();
        self.copies.clear();
    }

    /// Adds `key`, with no copy if it is a part of `block`.
    #[inline]
    pub fn push(&mut self, block: &[u8], key: &[u8]) {
        let mut start = key.as_ptr().addr().wrapping_sub(block.as_ptr().addr());
        if start >= block.len() {
            start = block.len() + self.copies.len();
            self.copies.extend_from_slice(key);
        }
        self.spans.push((start as u32, (start + key.len()) as u32));
    }
}
