//! Solves a shard by peeling.
//!
//! A slot that only one key uses can be given any value that the key needs, so that key is set
//! aside, which may leave other slots with one key. If all are set aside so, they get their slots'
//! values in the opposite order. A slot holds the XOR of its keys and their count, so the outcome
//! depends on neither the keys' order nor a list of them.

use super::graph::{Geometry, Graph};
use super::{fingerprint, records};
use crate::shards::{Shard, Sharding, Sorted};
use crate::storage::reserved;
use crate::{Error, KeyHash, cpu, pipeline};
use alloc::vec::Vec;
use fearless_simd::dispatch;

/// Most attempts succeed, so uniform hashes never use them up.
const ATTEMPTS: u64 = 300;
/// Slots looked at between two turns of peeling. In a fuse filter that keeps the work in the cache.
const SCANNED: usize = 16_384;
/// Keys whose slots are asked for from memory together.
const AT_ONCE: usize = 64;

#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
struct Cell {
    /// The XOR of its keys' mixed hashes; at the end, its value.
    sum: u64,
    count: u8,
}

/// One thread's memory, and the last shard's solution.
#[derive(Default)]
pub(super) struct Solver {
    table: Table,
    sorted: Sorted,
    /// The multiplier, the geometry and the distinct keys.
    pub solution: Option<(u64, Geometry, u64)>,
}

#[derive(Default)]
struct Table {
    cells: Vec<Cell>,
    /// Slots that were left with one key. Those that are peeled overwrite the start, in order.
    queue: Vec<u32>,
}

/// The most memory that a [`Solver`] takes.
pub(super) fn memory(geometry: Geometry, sharding: Sharding) -> u64 {
    (geometry.slots() + 1) * (size_of::<Cell>() + size_of::<u32>()) as u64
        + sharding.sorting_bytes()
}

impl Solver {
    /// Repeats make peeling fail, so hashes are sorted only to rule that cause out.
    pub fn solve<G: Graph>(
        &mut self,
        shard: Shard,
        shards: u64,
        planned: Geometry,
    ) -> Result<(), Error> {
        let (table, keys) = (
            &mut self.table,
            shard.parts().map(<[_]>::len).sum::<usize>(),
        );
        if table.cells.capacity() == 0 {
            *table = Table {
                cells: reserved(planned.slots())?,
                queue: reserved(planned.slots() + 1)?,
            };
        }
        let first = records::multiplier(0, shards);
        if table.solve::<G>(shard.parts(), keys, first, planned) {
            self.solution = Some((first, planned, keys as u64));
            return Ok(());
        }
        shard.sort(&mut self.sorted)?;
        let distinct = &self.sorted.hashes[..];
        let attempt = |number: u64| {
            let geometry = if shards == 1 && number % 2 == 1 {
                G::variant(planned)
            } else {
                planned
            };
            let multiplier = records::multiplier(number, shards);
            let is_solved =
                table.solve::<G>([distinct].into_iter(), distinct.len(), multiplier, geometry);
            is_solved.then_some((multiplier, geometry, distinct.len() as u64))
        };
        self.solution = (u64::from(distinct.len() == keys)..ATTEMPTS).find_map(attempt);
        self.solution.map(drop).ok_or(Error::Unsolvable)
    }

    pub fn values(&self) -> impl Iterator<Item = u64> {
        self.table.cells.iter().map(|cell| cell.sum)
    }
}

impl Table {
    fn solve<'a, G: Graph>(
        &mut self,
        parts: impl Iterator<Item = &'a [KeyHash]>,
        keys: usize,
        multiplier: u64,
        geometry: Geometry,
    ) -> bool {
        self.cells.clear();
        let (Self { cells, queue }, len) = (self, geometry.slots() as usize);
        queue.resize(len + 1, 0);
        let slots = |mixed: u64| G::cells::<true>(geometry, mixed);
        let is_solved = keys < len
            && dispatch!(cpu::level(), _ => add(cells, len, parts, multiplier, slots))
            && dispatch!(cpu::level(), _ => peel(cells, queue, geometry.stride, slots)) == keys;
        if is_solved {
            dispatch!(cpu::level(), _ => assign(cells, &queue[..keys], slots));
        }
        is_solved
    }
}

/// Up to [`AT_ONCE`] keys' mixed hashes and their slots, whose cells have been asked for.
///
/// Every step below works out a batch's places before it changes any cell. The reads then overlap,
/// and no read waits for a write whose place is not known yet.
struct Batch {
    mixed: [u64; AT_ONCE],
    slots: [[u32; AT_ONCE]; 3],
}

impl Batch {
    const EMPTY: Self = Self {
        mixed: [0; AT_ONCE],
        slots: [[0; AT_ONCE]; 3],
    };

    #[inline(always)]
    fn locate(&mut self, count: usize, cells: &[Cell], slots: impl Fn(u64) -> [u32; 3]) {
        for at in 0..count.min(AT_ONCE).next_multiple_of(16) {
            for (all, slot) in self.slots.iter_mut().zip(slots(self.mixed[at])) {
                all[at] = slot;
            }
        }
        for all in self
            .slots
            .iter()
            .filter(|_| pipeline::is_far(size_of_val(cells) as u64 / 2))
        {
            all[..count]
                .iter()
                .for_each(|&slot| cpu::prefetch(cells, slot.into()));
        }
    }
}

/// Makes `len` cells, each just before its first use, while it will stay in the cache. Tells whether
/// every count stayed well within its byte.
#[inline(always)]
fn add<'a>(
    all: &mut Vec<Cell>,
    len: usize,
    parts: impl Iterator<Item = &'a [KeyHash]>,
    multiplier: u64,
    slots: impl Fn(u64) -> [u32; 3],
) -> bool {
    let (mut batch, mut counts) = (Batch::EMPTY, 0);
    for hashes in parts.flat_map(|part| part.chunks(AT_ONCE)) {
        batch
            .mixed
            .iter_mut()
            .zip(hashes)
            .for_each(|(mixed, hash)| *mixed = hash.0.wrapping_mul(multiplier));
        batch.locate(hashes.len(), all, &slots);
        let last = batch.slots[2].into_iter().fold(0, u32::max) as usize;
        if last >= all.len() {
            all.resize(len.min(last + SCANNED / 4), Cell::default());
        }
        let cells = &mut all[..];
        for slots in &batch.slots {
            for (&slot, &mixed) in slots.iter().zip(&batch.mixed[..hashes.len()]) {
                let cell = &mut cells[slot as usize];
                *cell = Cell {
                    sum: cell.sum ^ mixed,
                    count: cell.count.wrapping_add(1),
                };
                counts |= cell.count;
            }
        }
    }
    all.resize(len, Cell::default());
    counts < 128
}

/// Returns how many keys it set aside. Each one's slot is left with its mixed hash.
#[inline(always)]
fn peel(
    cells: &mut [Cell],
    queue: &mut [u32],
    stride: u32,
    slots: impl Fn(u64) -> [u32; 3],
) -> usize {
    let (mut scanned, mut peeled, mut head, mut tail) = (0, 0, 0, 0);
    let (mut batch, mut own, mut counts) = (Batch::EMPTY, [0; AT_ONCE], [[0; AT_ONCE]; 3]);
    while scanned < cells.len() {
        let start = scanned;
        scanned = cells.len().min(start + SCANNED);
        for (slot, cell) in (start as u32..).zip(&cells[start..scanned]) {
            // A fuse filter's keys reach two segments further.
            cpu::prefetch(cells, u64::from(slot) + 3 * u64::from(stride));
            queue[tail] = slot;
            tail += usize::from(cell.count == 1);
        }
        while head < tail {
            // A quarter have lost their key since they were queued. Sifting those out takes no branch.
            let (queued, mut found, mut count) = (
                &queue[head..tail.min(head + AT_ONCE)],
                [Cell::default(); AT_ONCE],
                0,
            );
            queued
                .iter()
                .zip(&mut found)
                .for_each(|(&slot, found)| *found = cells[slot as usize]);
            for (&slot, cell) in queued.iter().zip(found) {
                (own[count % AT_ONCE], batch.mixed[count % AT_ONCE]) = (slot, cell.sum);
                count += usize::from(cell.count == 1);
            }
            head += queued.len();
            batch.locate(count, cells, &slots);
            for at in 0..count.min(AT_ONCE) {
                let mixed = batch.mixed[at];
                if cells[own[at] as usize].count == 0 {
                    counts.iter_mut().for_each(|counts| counts[at] = 0);
                    continue;
                }
                for (slots, counts) in batch.slots.iter().zip(&mut counts) {
                    let cell = &mut cells[slots[at] as usize];
                    *cell = Cell {
                        sum: cell.sum ^ mixed,
                        count: cell.count - 1,
                    };
                    counts[at] = cell.count;
                }
                cells[own[at] as usize].sum = mixed;
                queue[peeled] = own[at];
                peeled += 1;
            }
            for (slots, counts) in batch.slots.iter().zip(&counts) {
                for (&slot, &left) in slots.iter().zip(&counts[..count]) {
                    queue[tail] = slot;
                    tail += usize::from((left == 1) & ((slot as usize) < scanned));
                }
            }
        }
    }
    peeled
}

/// A key's other slots are free, and so 0, or were peeled later and have their values already.
#[inline(always)]
fn assign(cells: &mut [Cell], order: &[u32], slots: impl Fn(u64) -> [u32; 3]) {
    let mut batch = Batch::EMPTY;
    for (done, own) in order.rchunks(AT_ONCE).enumerate() {
        let coming = order.rchunks(AT_ONCE).nth(done + 2).unwrap_or_default();
        coming
            .iter()
            .for_each(|&slot| cpu::prefetch(cells, slot.into()));
        batch
            .mixed
            .iter_mut()
            .zip(own)
            .for_each(|(mixed, &slot)| *mixed = cells[slot as usize].sum);
        batch.locate(own.len(), cells, &slots);
        for (at, &own) in own.iter().enumerate().take(AT_ONCE).rev() {
            let sum = batch.slots.iter().fold(batch.mixed[at], |sum, slots| {
                sum ^ cells[slots[at] as usize].sum
            });
            cells[own as usize].sum = sum ^ fingerprint(batch.mixed[at]);
        }
    }
}
