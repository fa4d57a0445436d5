//! Counts heap bytes, so that a contender's own account of its size can be checked.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

/// The system allocator, counted. A binary installs it with `#[global_allocator]`; without it,
/// rows have no `allocated_bytes`, and their peak is the planned one.
///
/// It passes on `alloc_zeroed` and `realloc`, which counting crates emulate at a cost that would
/// show in the contenders' build times.
pub struct CountingAllocator;

fn record(block: *mut u8, gained: usize, lost: usize) -> *mut u8 {
    if !block.is_null() {
        let change = gained.wrapping_sub(lost);
        let held = HELD.fetch_add(change, Relaxed).wrapping_add(change);
        if held > PEAK.load(Relaxed) {
            PEAK.fetch_max(held, Relaxed);
        }
    }
    block
}

#[allow(unsafe_code)]
// SAFETY: every call goes to `System` unchanged, so its contract is the caller's.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        record(unsafe { System.alloc(layout) }, layout.size(), 0)
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        record(unsafe { System.alloc_zeroed(layout) }, layout.size(), 0)
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        record(
            unsafe { System.realloc(block, layout, size) },
            size,
            layout.size(),
        )
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Heap bytes beyond those held before.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Usage {
    pub held: u64,
    pub peak: u64,
}

/// Runs `work`, and tells what all threads allocated meanwhile, if the allocator is installed.
pub(crate) fn watch<T>(work: impl FnOnce() -> T) -> (T, Option<Usage>) {
    let before = HELD.load(Relaxed);
    PEAK.store(before, Relaxed);
    let result = work();
    let since = |counter: &AtomicUsize| counter.load(Relaxed).saturating_sub(before) as u64;
    (
        result,
        (before > 0).then(|| Usage {
            held: since(&HELD),
            peak: since(&PEAK),
        }),
    )
}
