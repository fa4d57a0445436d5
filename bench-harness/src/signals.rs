//! Lets work that must not be cut short finish before SIGINT or SIGTERM ends the process.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// Does `work`, and then what any signal that came meanwhile would have done.
pub fn deferred<T>(work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let (is_done, pending) = (
        Arc::new(AtomicBool::new(false)),
        Arc::new(AtomicUsize::new(0)),
    );
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, Arc::clone(&pending), signal as usize)?;
        flag::register_conditional_default(signal, Arc::clone(&is_done))?;
    }
    let outcome = work();
    is_done.store(true, Ordering::SeqCst);
    match pending.load(Ordering::SeqCst) {
        0 => outcome,
        signal => low_level::emulate_default_handler(signal as i32).and(outcome),
    }
}
