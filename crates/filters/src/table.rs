//! Memory for tables.

use crate::Error;
use bytemuck::Pod;

/// A zeroed table of exactly `len` items, or an error where `vec!` would abort.
pub(crate) fn zeroed<T: Pod>(len: u64) -> Result<Vec<T>, Error> {
    let refused = || Error::OutOfMemory(len.saturating_mul(size_of::<T>() as u64));
    let len = usize::try_from(len).map_err(|_| refused())?;
    let mut table = Vec::new();
    table.try_reserve_exact(len).map_err(|_| refused())?;
    #[cfg(target_os = "linux")]
    prefer_huge_pages(table.spare_capacity_mut());
    table.resize(len, T::zeroed());
    Ok(table)
}

/// Keeps a solver's working memory in the heap from one shard to the next, where a third of a build
/// would go on faulting it in again. glibc holds on to twice the largest block freed, up to 32 MiB
/// (see mallopt(3)); this block is never touched, so it costs no memory.
pub(crate) fn keep_freed_memory(bytes: u64) {
    let mut block = Vec::<u8>::new();
    if block
        .try_reserve_exact(bytes.min(31 << 20) as usize)
        .is_ok()
    {
        std::hint::black_box(block);
    }
}

/// The heap bytes behind a vector.
pub(crate) fn held<T>(table: &Vec<T>) -> u64 {
    (table.capacity() * size_of::<T>()) as u64
}

/// Random reads in a large table miss the TLB as well as the cache, unless its pages are huge.
/// The advice must come before the first write. No safe crate gives it for heap memory.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn prefer_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let whole_pages = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE;
    if whole_pages > 0 {
        // SAFETY: the range lies within `memory`, and this advice changes neither the contents
        // nor the protection of a page. If it is refused, the pages stay small.
        unsafe {
            libc::madvise(
                start.add(skipped).cast(),
                whole_pages * HUGE_PAGE,
                libc::MADV_HUGEPAGE,
            )
        };
    }
}
