//! Lookups and batches, for a table of bits and for one of counters alike.

use super::BloomShape;
use crate::hash::advance;
use crate::pipeline::{self, Locate};
use crate::{KeyHash, cpu};
use fearless_simd::dispatch;

/// Keys that go through the rounds of a batch lookup together.
const GROUP: usize = 2048;

/// A table of cells that are set or not.
pub(super) trait Cells {
    fn shape(&self) -> BloomShape;
    fn table(&self) -> &[u8];
    /// [`is_far`] of the table, which a single lookup has no time to work out.
    fn is_far(&self) -> bool;
    /// A number whose lowest bit tells whether the cell that `state` leads to is set. As a `bool` it would tempt the
    /// compiler into a branch for each cell.
    fn cell(&self, state: u64) -> u64;
    fn prefetch_cell(&self, state: u64);
}

/// Whether the `count` cells from this state on are all set, and the state after them.
#[inline(always)]
fn all_set(cells: &impl Cells, mut state: u64, count: u32) -> (bool, u64) {
    let mut all = 1;
    for _ in 0..count {
        all &= cells.cell(state);
        state = advance(state);
    }
    (all == 1, state)
}

/// Evaluates `$work` with `$count` a constant where it is small, so that loops over it unroll.
macro_rules! unrolled {
    ($count:ident => $work:expr) => {
        unrolled!($count => $work; 1 2 3 4 5 6 7 8 9 10)
    };
    ($count:ident => $work:expr; $($small:literal)*) => {
        match $count {
            $($small => { let $count = $small; $work })*
            _ => $work,
        }
    };
}

/// Cells tested before the first branch. An absent key seldom passes them all, so that branch is
/// well predicted, where one after each cell is a coin toss.
const FIRST: u32 = 3;

/// Up to this many cached cells are tested sooner than one branch is mispredicted.
const FEW: u32 = 10;

/// Whether a table is so large that a read costs more than a mispredicted branch. A larger one
/// may fit the third-level cache, but not while other programs use it.
pub(super) fn is_far(table: &[u8]) -> bool {
    table.len() as u64 > 6 * cpu::cache_bytes()
}

#[inline(always)]
pub(super) fn contains(cells: &impl Cells, hash: KeyHash) -> bool {
    let shape = cells.shape();
    if cells.is_far() {
        return shape.states(hash).all(|state| cells.cell(state) & 1 == 1);
    }
    if shape.hashes <= FEW {
        let k = shape.hashes;
        return unrolled!(k => all_set(cells, hash.0, k).0);
    }
    let (passed, state) = all_set(cells, hash.0, FIRST);
    let rest = shape.hashes - FIRST;
    passed && unrolled!(rest => all_set(cells, state, rest).0; 8 9 10 11)
}

/// The keys of a group that have passed every round so far.
struct Survivors {
    states: [u64; GROUP],
    indices: [u16; GROUP],
    count: usize,
}

impl Survivors {
    /// Tests each key's next `count` cells, and keeps those that pass. In the first round the keys
    /// are `fresh`.
    #[inline(always)]
    fn round(&mut self, cells: &impl Cells, fresh: Option<&[KeyHash]>, count: u32, far: bool) {
        let (entered, mut kept) = (fresh.map_or(self.count, <[_]>::len).min(GROUP), 0);
        let ahead = BloomShape {
            hashes: count,
            ..cells.shape()
        };
        pipeline::run(
            self,
            entered,
            far,
            #[inline(always)]
            |left, at| fresh.map_or(left.states[at], |hashes| hashes[at].0),
            #[inline(always)]
            |_, state| {
                ahead
                    .states(KeyHash(state))
                    .for_each(|state| cells.prefetch_cell(state))
            },
            #[inline(always)]
            |left, at, state| {
                let (passed, state) = all_set(cells, state, count);
                left.indices[kept % GROUP] = if fresh.is_some() {
                    at as u16
                } else {
                    left.indices[at]
                };
                left.states[kept % GROUP] = state;
                kept += usize::from(passed);
                true
            },
        );
        self.count = kept;
    }
}

/// Goes in rounds over the keys that are still in, so that an absent key costs a few reads, not k,
/// and no branch depends on an answer. Reads from main memory are dear enough for a round each.
pub(super) fn contains_batch(cells: &impl Cells, hashes: &[KeyHash], answers: &mut [bool]) {
    pipeline::check_lengths(hashes, answers);
    if hashes.len() < 64 {
        // Too few to pay for setting up the rounds.
        return hashes
            .iter()
            .zip(answers)
            .for_each(|(&hash, answer)| *answer = contains(cells, hash));
    }
    dispatch!(cpu::level(), _ => rounds(cells, hashes, answers));
}

#[inline(always)]
fn rounds(cells: &impl Cells, hashes: &[KeyHash], answers: &mut [bool]) {
    let (k, far) = (cells.shape().hashes, cells.is_far());
    let mut left = Survivors {
        states: [0; GROUP],
        indices: [0; GROUP],
        count: 0,
    };
    for (hashes, answers) in hashes.chunks(GROUP).zip(answers.chunks_mut(GROUP)) {
        if far || k < FIRST {
            left.round(cells, Some(hashes), 1, true);
            for _ in 1..k {
                left.round(cells, None, 1, true);
            }
        } else if hashes
            .iter()
            .take(16)
            .filter(|hash| all_set(cells, hash.0, FIRST).0)
            .count()
            > 11
        {
            // Where nearly all keys pass, sifting them only costs.
            // Its own buffer, since a write to `answers` might change the table for all the compiler knows.
            let mut found = [false; GROUP];
            unrolled!(k => for (hash, found) in hashes.iter().zip(&mut found) { *found = all_set(cells, hash.0, k).0 });
            answers.copy_from_slice(&found[..hashes.len()]);
            continue;
        } else {
            left.round(cells, Some(hashes), FIRST, false);
            let rest = k - FIRST;
            unrolled!(rest => left.round(cells, None, rest, false));
        }
        answers.fill(false);
        left.indices[..left.count]
            .iter()
            .for_each(|&index| answers[usize::from(index)] = true);
    }
}

/// A change touches all k cells, so all are prefetched.
impl<C: Cells> Locate for C {
    type Spot = KeyHash;

    #[inline(always)]
    fn table_bytes(&self) -> u64 {
        self.table().len() as u64
    }

    #[inline(always)]
    fn locate(&self, hash: KeyHash) -> KeyHash {
        hash
    }

    #[inline(always)]
    fn prefetch(&self, hash: KeyHash) {
        self.shape()
            .states(hash)
            .for_each(|state| self.prefetch_cell(state));
    }
}
