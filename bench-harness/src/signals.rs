//! Lets work that must not be cut short finish before a signal ends the process.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

/// While it lives, SIGINT and SIGTERM are only noted.
#[derive(Default)]
pub struct Caught {
    pending: Arc<AtomicUsize>,
    is_over: Arc<AtomicBool>,
}

impl Caught {
    pub fn new() -> io::Result<Self> {
        let caught = Self::default();
        for signal in [SIGINT, SIGTERM] {
            flag::register_usize(signal, Arc::clone(&caught.pending), signal as usize)?;
            flag::register_conditional_default(signal, Arc::clone(&caught.is_over))?;
        }
        Ok(caught)
    }

    pub fn has_come(&self) -> bool {
        self.pending.load(SeqCst) != 0
    }

    /// Does what a signal that came meanwhile would have done, and lets later ones act at once.
    pub fn deliver(&self) -> io::Result<()> {
        self.is_over.store(true, SeqCst);
        match self.pending.load(SeqCst) {
            0 => Ok(()),
            signal => low_level::emulate_default_handler(signal as i32),
        }
    }
}

/// An allocation that fails where its caller cannot go on aborts the process. This makes that an
/// ordinary error.
#[cfg(unix)]
#[allow(unsafe_code)]
pub fn report_exhausted_memory() {
    const MESSAGE: &[u8] =
        b"error: memory ran out; use fewer keys, or allow the command more memory\n";
    let report = || {
        if filterlab_measure::CountingAllocator::has_failed() {
            // SAFETY: the message is valid for its length.
            unsafe { libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len()) };
            low_level::exit(1);
        }
    };
    // SAFETY: the handler only loads an atomic, writes and exits, which a signal handler may do.
    // If it cannot be installed, the abort stays.
    let _ = unsafe { low_level::register(libc::SIGABRT, report) };
}
