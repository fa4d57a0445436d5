//! Work on rayon's current pool, or on this thread without the `threads` feature.

/// The threads that there are for so many jobs. A single job leaves the pool unstarted.
pub(crate) fn threads(jobs: u64) -> usize {
    match jobs {
        #[cfg(feature = "threads")]
        2.. => jobs.min(rayon::current_num_threads() as u64) as usize,
        _ => 1,
    }
}

/// Gives each item to `work` with its place, and returns one of the errors if there are any.
pub(crate) fn try_for_each<T: Send, E: Send>(
    items: &mut [T],
    work: impl Fn((usize, &mut T)) -> Result<(), E> + Send + Sync,
) -> Result<(), E> {
    #[cfg(feature = "threads")]
    if items.len() > 1 {
        use rayon::prelude::*;
        return items.par_iter_mut().enumerate().try_for_each(work);
    }
    items.iter_mut().enumerate().try_for_each(work)
}
