//! Where a filter's tables lie: in memory of its own, or in someone else's bytes.
//!
//! Either way they are the little-endian bytes of the file format, so one lookup serves both.

#[cfg(target_has_atomic = "64")]
mod atomics;

#[cfg(target_has_atomic = "64")]
pub(crate) use atomics::Atomics;

use crate::Error;
use alloc::alloc::{Layout, alloc, dealloc, handle_alloc_error};
use alloc::boxed::Box;
use alloc::vec::Vec;
use arrayvec::ArrayVec;
use core::fmt::{self, Debug};
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;

/// A cache line.
const ALIGNMENT: usize = 64;
/// Tables are filled in pieces that stay in the cache.
const PIECE: usize = 256 << 10;

/// [`Owned`] or [`Borrowed`].
pub trait Storage: Deref<Target = [u8]> + Clone + Debug + Send + Sync + Sealed {}

/// Lookups rely on a table keeping its length, so no other type may be a [`Storage`].
pub trait Sealed: Sized {
    const IS_OWNED: bool;

    /// The same bytes and, unless it is a view, zeros after them up to `len`.
    fn with_room(self, _len: u64) -> Result<Self, Error> {
        Ok(self)
    }

    /// At most `N` parts of a filter. A view keeps them in place.
    type List<I: Clone + Debug + Send + Sync, const N: usize>: Deref<Target = [I]>
        + FromIterator<I>
        + Clone
        + Debug
        + Send
        + Sync;
}

/// A table in someone else's bytes, at any alignment.
#[derive(Clone, Copy)]
pub struct Borrowed<'a>(pub(crate) &'a [u8]);

/// A table on the heap. It starts on a cache line, which a `Vec<u8>` cannot promise.
pub struct Owned {
    start: NonNull<u8>,
    len: usize,
}

impl Storage for Owned {}
impl Storage for Borrowed<'_> {}

impl Sealed for Owned {
    const IS_OWNED: bool = true;
    type List<I: Clone + Debug + Send + Sync, const N: usize> = Box<[I]>;

    fn with_room(self, len: u64) -> Result<Self, Error> {
        let mut roomy = Self::zeroed(len)?;
        roomy[..self.len].copy_from_slice(&self);
        Ok(roomy)
    }
}

impl Sealed for Borrowed<'_> {
    const IS_OWNED: bool = false;
    type List<I: Clone + Debug + Send + Sync, const N: usize> = ArrayVec<I, N>;
}

/// An empty vector with room for `len` items, or an error where `Vec::with_capacity` would abort.
pub(crate) fn reserved<T>(len: u64) -> Result<Vec<T>, Error> {
    let (mut items, refused) = (
        Vec::new(),
        Error::OutOfMemory(len.saturating_mul(size_of::<T>() as u64)),
    );
    match usize::try_from(len).map(|len| items.try_reserve_exact(len)) {
        Ok(Ok(())) => {
            let spare = items.spare_capacity_mut();
            prefer_huge_pages(spare.as_mut_ptr().cast(), size_of_val(spare));
            Ok(items)
        }
        _ => Err(refused),
    }
}

#[allow(unsafe_code)]
impl Owned {
    pub(crate) fn zeroed(len: u64) -> Result<Self, Error> {
        Self::filled(len, |_| Ok(()))
    }

    /// A table whose zeroed pieces `fill` is given in order. If that fails, the rest of the
    /// memory is never touched.
    pub(crate) fn filled<E: From<Error>>(
        len: u64,
        mut fill: impl FnMut(&mut [u8]) -> Result<(), E>,
    ) -> Result<Self, E> {
        let layout = usize::try_from(len).ok().and_then(Self::layout);
        // SAFETY: the layout's size is not zero.
        let start = layout.and_then(|layout| NonNull::new(unsafe { alloc(layout) }));
        // It is only dropped, never read, until every piece has been written.
        let table = Self {
            start: start.ok_or(Error::OutOfMemory(len))?,
            len: len as usize,
        };
        prefer_huge_pages(table.start.as_ptr(), table.len);
        for at in (0..table.len).step_by(PIECE) {
            let len = PIECE.min(table.len - at);
            // SAFETY: the piece lies within the allocation, and is zeroed before it is lent.
            fill(unsafe {
                table.start.add(at).write_bytes(0, len);
                NonNull::slice_from_raw_parts(table.start.add(at), len).as_mut()
            })?;
        }
        Ok(table)
    }

    pub(crate) fn copy_of(bytes: &[u8]) -> Self {
        let mut pieces = bytes.chunks(PIECE);
        Self::made(bytes.len(), |piece| {
            piece.copy_from_slice(pieces.next().unwrap_or_default())
        })
    }

    /// [`filled`](Self::filled), for a copy: without the memory it aborts, as `Vec::clone` does.
    fn made(len: usize, mut fill: impl FnMut(&mut [u8])) -> Self {
        let table = Self::filled(len as u64, |piece| {
            fill(piece);
            Ok::<(), Error>(())
        });
        table.unwrap_or_else(|_| {
            handle_alloc_error(Self::layout(len).unwrap_or(Layout::new::<u8>()))
        })
    }

    fn layout(len: usize) -> Option<Layout> {
        Layout::from_size_align(len.max(1), ALIGNMENT).ok()
    }
}

#[allow(unsafe_code)]
impl Drop for Owned {
    fn drop(&mut self) {
        if let Some(layout) = Self::layout(self.len) {
            // SAFETY: it was allocated with this layout.
            unsafe { dealloc(self.start.as_ptr(), layout) }
        }
    }
}

#[allow(unsafe_code)]
// SAFETY: it alone owns its bytes, as a `Box<[u8]>` does.
unsafe impl Send for Owned {}

#[allow(unsafe_code)]
// SAFETY: as for `Send`.
unsafe impl Sync for Owned {}

#[allow(unsafe_code)]
impl Deref for Owned {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        // SAFETY: it owns `len` written bytes.
        unsafe { NonNull::slice_from_raw_parts(self.start, self.len).as_ref() }
    }
}

#[allow(unsafe_code)]
impl DerefMut for Owned {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: it owns `len` written bytes.
        unsafe { NonNull::slice_from_raw_parts(self.start, self.len).as_mut() }
    }
}

impl Deref for Borrowed<'_> {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        self.0
    }
}

impl Clone for Owned {
    fn clone(&self) -> Self {
        Self::copy_of(self)
    }
}

impl Debug for Owned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Borrowed(self).fmt(f)
    }
}

impl Debug for Borrowed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{} bytes>", self.len())
    }
}

/// The `N` bytes from `at` on. Checking would cost a lookup a tenth to a fifth of its time.
///
/// # Safety
///
/// They must lie within `table`.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) unsafe fn bytes_at<const N: usize>(table: &[u8], at: u64) -> &[u8; N] {
    debug_assert!(at + N as u64 <= table.len() as u64);
    // SAFETY: the caller's promise. An array of bytes needs no alignment.
    unsafe { &*table.as_ptr().add(at as usize).cast() }
}

/// The bits that are set.
pub(crate) fn count_ones(table: &[u8]) -> u64 {
    let words = table.as_chunks().0.iter();
    fearless_simd::dispatch!(crate::cpu::level(), _ => words.map(|&word| u64::from(u64::from_ne_bytes(word).count_ones())).sum())
}

/// Sets every bit that is set in `theirs`.
pub(crate) fn unite(ours: &mut [u8], theirs: &[u8]) {
    ours.iter_mut()
        .zip(theirs)
        .for_each(|(ours, theirs)| *ours |= theirs);
}

/// Random reads in a large table miss the TLB as well as the cache, unless its pages are huge.
/// The advice must come before the first write. No safe crate gives it for heap memory.
#[allow(unsafe_code, unused_variables)]
fn prefer_huge_pages(start: *mut u8, len: usize) {
    #[cfg(all(target_os = "linux", feature = "std", not(miri)))]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let skipped = start.align_offset(HUGE_PAGE);
        let whole_pages = len.saturating_sub(skipped) / HUGE_PAGE;
        if whole_pages > 0 {
            // SAFETY: this advice changes neither the contents nor the protection of a page. If it
            // is refused, the pages stay small.
            unsafe {
                libc::madvise(
                    start.wrapping_add(skipped).cast(),
                    whole_pages * HUGE_PAGE,
                    libc::MADV_HUGEPAGE,
                )
            };
        }
    }
}
