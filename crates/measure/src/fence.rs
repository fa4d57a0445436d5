//! What keeps a lookup from overlapping the next.

use crate::scheduler::timed;
use std::sync::LazyLock;

/// Lets nothing after it start before everything ahead of it has ended. A chain of answers would
/// not do: a filter that branches on each bit runs on through it by prediction.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn fence() {
    cfg_select! {
        // SAFETY: the instruction only waits.
        target_arch = "x86_64" => unsafe { std::arch::asm!("lfence", options(nostack, preserves_flags)) },
        // SAFETY: the instructions only wait.
        target_arch = "aarch64" => unsafe { std::arch::asm!("dsb ld", "isb", options(nostack, preserves_flags)) },
        _ => std::sync::atomic::fence(std::sync::atomic::Ordering::SeqCst),
    }
}

/// The least that a fence takes with nothing to wait for. It is no part of a lookup's time.
pub(crate) fn fence_ns() -> f64 {
    const PASS: u32 = 2000;
    static NS: LazyLock<f64> = LazyLock::new(|| {
        let passes = (0..50).map(|_| timed(|| (0..PASS).for_each(|_| fence())).1);
        passes.fold(f64::INFINITY, f64::min) / f64::from(PASS)
    });
    *NS
}
