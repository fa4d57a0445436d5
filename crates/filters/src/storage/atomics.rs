//! A table of whole words that is only ever read and written atomically.

use super::Owned;
use core::fmt::{self, Debug};
use core::ops::Deref;
use core::ptr::NonNull;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(crate) struct Atomics(Owned);

impl Atomics {
    pub fn new(table: Owned) -> Self {
        Self(table)
    }

    pub fn into_inner(self) -> Owned {
        self.0
    }

    pub fn copy(&self) -> Owned {
        let mut words = self.iter().map(|word| word.load(Relaxed).to_ne_bytes());
        Owned::made(self.0.len, |piece| {
            piece
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(&mut words)
                .for_each(|(copy, word)| *copy = word)
        })
    }
}

#[allow(unsafe_code)]
impl Deref for Atomics {
    type Target = [AtomicU64];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the table is aligned for them and written, and is lent in no other way.
        unsafe { NonNull::slice_from_raw_parts(self.0.start.cast(), self.0.len / 8).as_ref() }
    }
}

impl Debug for Atomics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{} bytes>", self.0.len)
    }
}
