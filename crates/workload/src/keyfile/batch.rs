//! The keys of one block of input, left where they were read.

use filterlab_filters::KeyForm;

/// Some of a file's keys, in order. None holds a line feed.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub(super) block: Vec<u8>,
    pub(super) found: Found,
    pub(super) form: KeyForm,
    /// How many keys [`for_each_key`](Self::for_each_key) has found to have no host.
    pub(super) hostless: u64,
}

impl Batch {
    /// The keys as the user knows them, not yet in their key form.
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

    /// Gives `visit` each key in its key form, to be stored.
    #[inline]
    pub fn for_each_key(&mut self, mut visit: impl FnMut(&[u8])) {
        let mut hostless = 0;
        match self.form {
            KeyForm::Raw | KeyForm::Trimmed => self.as_written().for_each(visit),
            KeyForm::WebHost | KeyForm::Domain => self.as_written().for_each(|key| {
                let host = KeyForm::host(key);
                hostless += u64::from(host.is_none());
                visit(host.as_deref().unwrap_or(key));
            }),
            form => self.as_written().for_each(|key| visit(&form.apply(key))),
        }
        self.hostless = hostless;
    }
}

/// Where a batch's keys are.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// Offsets into the block, followed by `copies`.
    pub spans: Vec<(u32, u32)>,
    /// The keys that are not in the block as they stand, such as unquoted ones.
    pub copies: Vec<u8>,
}

impl Found {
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
