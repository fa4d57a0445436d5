//! The prefetch pipeline behind every batch call.
//!
//! A lookup in a large table is a wait for memory. A batch asks for the memory of keys well ahead
//! of the one that it is finishing, so that the waits overlap.

use crate::{KeyHash, cpu};
use fearless_simd::{Simd, dispatch};

/// Keys in flight: enough to cover a trip to main memory, at the 2 ns a key of the quickest filter.
const AHEAD: usize = 128;

/// Whether a table of this size is worth prefetching. In the second-level cache that only costs.
#[inline(always)]
pub(crate) fn is_far(table_bytes: u64) -> bool {
    table_bytes > cpu::cache_bytes()
}

#[track_caller]
pub(crate) fn check_lengths(hashes: &[KeyHash], answers: &[bool]) {
    assert_eq!(
        hashes.len(),
        answers.len(),
        "a batch needs one answer for each hash"
    );
}

/// Takes items `0..len` through `locate`, `prefetch` and, some items later, `finish`. It stops
/// when `finish` gives false, and returns how many gave true.
#[inline(always)]
pub(crate) fn run<State, Spot: Copy + Default>(
    state: &mut State,
    len: usize,
    far: bool,
    locate: impl Fn(&State, usize) -> Spot,
    prefetch: impl Fn(&State, Spot),
    mut finish: impl FnMut(&mut State, usize, Spot) -> bool,
) -> usize {
    // A short batch is all in flight at once, and would not repay setting up the ring.
    if !far || len <= AHEAD {
        if far {
            for index in 0..len {
                prefetch(state, locate(state, index));
            }
        }
        for index in 0..len {
            let spot = locate(state, index);
            if !finish(state, index, spot) {
                return index;
            }
        }
        return len;
    }
    let mut ring = [Spot::default(); AHEAD];
    for (index, spot) in ring.iter_mut().enumerate() {
        *spot = locate(state, index);
        prefetch(state, *spot);
    }
    let steady = len - AHEAD;
    for index in 0..steady {
        if !finish(state, index, ring[index % AHEAD]) {
            return index;
        }
        let coming = locate(state, index + AHEAD);
        prefetch(state, coming);
        ring[index % AHEAD] = coming;
    }
    for index in steady..len {
        if !finish(state, index, ring[index % AHEAD]) {
            return index;
        }
    }
    len
}

/// A table in which a hash leads straight to all the memory that it needs.
pub(crate) trait Locate {
    /// Where a key is, and what is to be compared there.
    type Spot: Copy + Default;

    fn table_bytes(&self) -> u64;
    fn locate(&self, hash: KeyHash) -> Self::Spot;
    fn prefetch(&self, spot: Self::Spot);
}

/// A table that answers from the memory of a spot.
pub(crate) trait Test: Locate {
    fn test(&self, simd: impl Simd, spot: Self::Spot) -> bool;
}

/// A batch lookup.
pub(crate) fn lookup<T: Test>(table: &T, hashes: &[KeyHash], answers: &mut [bool]) {
    check_lengths(hashes, answers);
    dispatch!(cpu::level(), simd => lookup_with(simd, table, hashes, answers));
}

#[inline(always)]
fn lookup_with<T: Test>(simd: impl Simd, table: &T, hashes: &[KeyHash], answers: &mut [bool]) {
    // Writes to a local buffer cannot change the table, so its fields stay in registers.
    let (mut buffer, far) = ([false; 2048], is_far(table.table_bytes()));
    for (hashes, answers) in hashes
        .chunks(buffer.len())
        .zip(answers.chunks_mut(buffer.len()))
    {
        run(
            &mut buffer,
            hashes.len(),
            far,
            #[inline(always)]
            |_, index| table.locate(hashes[index]),
            #[inline(always)]
            |_, spot| table.prefetch(spot),
            #[inline(always)]
            |buffer, index, spot| {
                buffer[index] = table.test(simd, spot);
                true
            },
        );
        answers.copy_from_slice(&buffer[..answers.len()]);
    }
}

/// A batch of changes, up to the first that gives false. Returns how many gave true.
#[inline(always)]
pub(crate) fn update<T: Locate>(
    table: &mut T,
    hashes: &[KeyHash],
    mut change: impl FnMut(&mut T, T::Spot) -> bool,
) -> usize {
    let far = is_far(table.table_bytes());
    run(
        table,
        hashes.len(),
        far,
        #[inline(always)]
        |table, index| table.locate(hashes[index]),
        #[inline(always)]
        |table, spot| table.prefetch(spot),
        #[inline(always)]
        |table, _, spot| change(table, spot),
    )
}

/// A batch of changes, all of them. Returns how many gave true.
#[inline(always)]
pub(crate) fn count_updates<T: Locate>(
    table: &mut T,
    hashes: &[KeyHash],
    change: impl Fn(&mut T, T::Spot) -> bool,
) -> usize {
    let mut count = 0;
    update(
        table,
        hashes,
        #[inline(always)]
        |table, spot| {
            count += usize::from(change(table, spot));
            true
        },
    );
    count
}
