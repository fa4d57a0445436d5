//! Counts heap bytes, so that a contender's own account of its size can be checked, and gives
//! every contender the same kind of pages.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

static HELD: AtomicUsize = AtomicUsize::new(0);
static ADVISE: AtomicBool = AtomicBool::new(false);
static FAILED: AtomicBool = AtomicBool::new(false);
static PEAK: AtomicUsize = AtomicUsize::new(0);

/// The system allocator, counted. A binary installs it with `#[global_allocator]`; without it,
/// rows have no `allocated_bytes`, and their peak is the planned one.
///
/// It passes on `alloc_zeroed` and `realloc`, which counting crates emulate at a cost that would
/// show in the contenders' build times.
pub struct CountingAllocator;

impl CountingAllocator {
    /// Whether any allocation has failed.
    pub fn has_failed() -> bool {
        FAILED.load(Relaxed)
    }
}

fn record(block: *mut u8, gained: usize, lost: usize) -> *mut u8 {
    if block.is_null() {
        FAILED.store(true, Relaxed);
    } else {
        #[cfg(target_os = "linux")]
        if gained >= linux::HUGE_PAGE && ADVISE.load(Relaxed) {
            linux::advise(block, gained);
        }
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

/// Sets up this process's allocator for measuring, and returns whether tables get huge pages, if
/// that is known. Every measurement calls it, but threads that started earlier keep their own
/// arenas, so a program that reads keys in parallel should call it first.
///
/// Our filters ask for huge pages and the crates do not, which is worth up to a quarter of a
/// lookup. From here on, all large tables get them or, without [`CountingAllocator`], none do.
pub fn prepare_allocator() -> Option<bool> {
    static HUGE_PAGES: std::sync::OnceLock<Option<bool>> = std::sync::OnceLock::new();
    *HUGE_PAGES.get_or_init(|| {
        ADVISE.store(true, Relaxed);
        cfg_select! {
            target_os = "linux" => Some(linux::prepare(HELD.load(Relaxed) > 0)),
            _ => None,
        }
    })
}

/// Has the allocator finish freeing. It puts off merging small blocks until a large one is asked
/// for, which would charge the end of one exact set to the next build.
pub(crate) fn merge_freed() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(1 << 16)));
}

/// Returns freed memory to the system. An exact set's small blocks would otherwise stay with the
/// process, on top of the next group's tables.
#[allow(unsafe_code)]
pub(crate) fn release_freed() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches no block that is in use.
    unsafe {
        libc::malloc_trim(0);
    }
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod linux {
    pub const HUGE_PAGE: usize = 2 << 20;

    pub fn advise(block: *mut u8, len: usize) {
        let start = block.addr() / 4096 * 4096;
        // SAFETY: this advice changes neither the contents nor the protection of a page.
        unsafe {
            libc::madvise(
                block.with_addr(start).cast(),
                len + block.addr() - start,
                libc::MADV_HUGEPAGE,
            )
        };
    }

    pub fn prepare(can_advise: bool) -> bool {
        // Otherwise a freed table's pages, of either kind and already faulted in, go to the next.
        // SAFETY: these only change where later blocks come from.
        #[cfg(target_env = "gnu")]
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, HUGE_PAGE as i32);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
            // With an arena for each thread, what one frees of an exact set is of no use to the next.
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
        let mode = std::fs::read_to_string("/sys/kernel/mm/transparent_hugepage/enabled");
        let is_offered = mode.is_ok_and(|mode| !mode.contains("[never]"));
        if !can_advise {
            // SAFETY: it only stops this process from being given huge pages.
            unsafe { libc::prctl(libc::PR_SET_THP_DISABLE, 1, 0, 0, 0) };
        }
        can_advise && is_offered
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
