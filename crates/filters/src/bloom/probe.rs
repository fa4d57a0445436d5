//! Lookups and batches, for a table of bits and for one of counters alike.

use super::BloomShape;
use crate::KeyHash;
use crate::hash::{advance, reduce};
use crate::pipeline::{self, Locate};

/// Keys that go through the rounds of a batch lookup together.
const GROUP: usize = 2048;

/// A table of cells that are set or not.
pub(super) trait Cells {
    fn shape(&self) -> BloomShape;
    fn cell_bytes(&self) -> u64;
    fn is_set(&self, position: u64) -> bool;
    fn prefetch_cell(&self, position: u64);
}

/// Tests a few cells between branches. An absent key seldom passes the first few, so that branch
/// is well predicted, where one after each cell is a coin toss.
#[inline(always)]
pub(super) fn contains(cells: &impl Cells, hash: KeyHash) -> bool {
    const AT_ONCE: u32 = 3;
    let BloomShape { bits, hashes } = cells.shape();
    let mut state = hash.0;
    let mut all_set = |count: u32| {
        (0..count).fold(true, |all, _| {
            let position = reduce(state, bits);
            state = advance(state);
            all & cells.is_set(position)
        })
    };
    match hashes.checked_sub(AT_ONCE) {
        Some(rest) => all_set(AT_ONCE) && all_set(rest),
        None => all_set(hashes),
    }
}

/// The keys of a group that have passed every round so far.
struct Survivors {
    states: [u64; GROUP],
    indices: [u16; GROUP],
    count: usize,
}

/// Round i tests cell i of the keys that are still in, so an absent key costs about two reads of
/// memory, not k, and no branch depends on an answer.
pub(super) fn contains_batch(cells: &impl Cells, hashes: &[KeyHash], answers: &mut [bool]) {
    assert_eq!(
        hashes.len(),
        answers.len(),
        "a batch needs one answer for each hash"
    );
    if hashes.len() < 16 {
        // Too few to pay for setting up the rounds.
        return hashes
            .iter()
            .zip(answers)
            .for_each(|(&hash, answer)| *answer = contains(cells, hash));
    }
    let (shape, far) = (cells.shape(), pipeline::is_far(cells.cell_bytes()));
    let mut left = Survivors {
        states: [0; GROUP],
        indices: [0; GROUP],
        count: 0,
    };
    for (hashes, answers) in hashes.chunks(GROUP).zip(answers.chunks_mut(GROUP)) {
        for (index, hash) in hashes.iter().enumerate() {
            (left.states[index], left.indices[index]) = (hash.0, index as u16);
        }
        left.count = hashes.len();
        for _ in 0..shape.hashes {
            let entered = std::mem::take(&mut left.count).min(GROUP);
            let mut count = 0;
            pipeline::run(
                &mut left,
                entered,
                far,
                |left, at| reduce(left.states[at], shape.bits),
                |_, position| cells.prefetch_cell(position),
                |left, at, position| {
                    left.states[count % GROUP] = advance(left.states[at]);
                    left.indices[count % GROUP] = left.indices[at];
                    count += usize::from(cells.is_set(position));
                    true
                },
            );
            left.count = count;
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
        self.cell_bytes()
    }

    #[inline(always)]
    fn locate(&self, hash: KeyHash) -> KeyHash {
        hash
    }

    #[inline(always)]
    fn prefetch(&self, hash: KeyHash) {
        self.shape()
            .positions(hash)
            .for_each(|position| self.prefetch_cell(position));
    }
}
