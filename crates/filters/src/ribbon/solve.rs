//! Solves one shard's equations by Gaussian elimination along the band.

use super::layer::{Equation, is_bumped, threshold_above};
use super::shape::{BAND, BUCKET, Geometry};
use crate::shards::{Shard, Sharding, Sorted};
use crate::{Error, KeyHash, cpu};
use alloc::vec::Vec;
use fearless_simd::dispatch;

/// Equations that are reduced side by side: as many as there are registers for.
const TOGETHER: usize = 4;
/// The most rows that an equation is expected to pass. At this many, a few in a hundred fail.
const MOST_LAG: u64 = 59;

/// One thread's memory, and the last shard's part of a layer.
#[derive(Default)]
pub(super) struct Solver {
    sorted: Sorted,
    rows: Vec<Row>,
    pub words: Vec<[u8; 8]>,
    pub thresholds: Vec<u8>,
    /// The keys left to the next layer.
    pub bumped: Vec<KeyHash>,
}

/// The most memory that a [`Solver`] takes.
pub(super) fn memory(geometry: Geometry, sharding: Sharding) -> u64 {
    let result = 8 * geometry.shard_words + geometry.shard_buckets + 2 * sharding.shard_keys();
    sharding.sorting_bytes() + geometry.blocks * BAND * size_of::<Row>() as u64 + result + 12_288
}

/// An equation whose first unknown is the row's own slot. No coefficients means no equation.
#[derive(Clone, Copy, Default)]
struct Row {
    coefficients: u64,
    result: u64,
}

fn reset<T: Copy + Default>(items: &mut Vec<T>, len: u64) {
    items.clear();
    items.reserve_exact(len as usize);
    items.resize(len as usize, T::default());
}

impl Solver {
    /// The last shard's distinct keys.
    pub fn keys(&self) -> u64 {
        self.sorted.hashes.len() as u64
    }

    /// Sorted hashes are in the order of their starts.
    pub fn solve(&mut self, geometry: Geometry, shard: Shard) -> Result<(), Error> {
        shard.sort(&mut self.sorted)?;
        reset(&mut self.rows, geometry.blocks * BAND);
        reset(&mut self.words, geometry.shard_words);
        reset(&mut self.thresholds, geometry.shard_buckets);
        self.bumped.clear();
        dispatch!(cpu::level(), _ => {
            eliminate(geometry, &self.sorted.hashes, &mut self.rows, &mut self.thresholds, &mut self.bumped);
            substitute(geometry, &self.rows, &mut self.words);
        });
        Ok(())
    }
}

/// Bumps the first keys of each bucket, which the bucket before has spilled over, and adds the rest.
///
/// An equation comes to rest at about the first empty row from its start, and fails if that is
/// nearly a band away. So counting tells how many to bump. If one fails even so, more go.
#[inline(always)]
fn eliminate(
    geometry: Geometry,
    hashes: &[KeyHash],
    rows: &mut [Row],
    thresholds: &mut [u8],
    bumped: &mut Vec<KeyHash>,
) {
    let start = |hash: KeyHash| Equation::of(hash, geometry).start;
    let (mut filled, mut rest, mut first_empty) = (Vec::new(), hashes, 0_u64);
    for (index, threshold) in (1..).zip(thresholds) {
        let bucket;
        (bucket, rest) = rest.split_at(rest.partition_point(|&hash| start(hash) < index * BUCKET));
        let lag = (first_empty..)
            .zip(bucket)
            .map(|(row, &hash)| row.saturating_sub(start(hash)))
            .max();
        let mut cut = (lag.unwrap_or(0).saturating_sub(MOST_LAG) as usize).min(bucket.len());
        let kept = loop {
            *threshold = bucket[..cut]
                .last()
                .map_or(0, |&hash| threshold_above(start(hash)));
            cut = bucket.partition_point(|&hash| is_bumped(start(hash), *threshold));
            filled.clear();
            if add_all(geometry, &bucket[cut..], rows, &mut filled).is_ok() {
                break &bucket[cut..];
            }
            // No earlier row depends on these, so they can be taken back.
            filled.iter().for_each(|&row| rows[row] = Row::default());
            cut = (cut + 3 + cut / 4).min(bucket.len());
        };
        first_empty = kept
            .iter()
            .fold(first_empty, |row, &hash| row.max(start(hash)) + 1);
        bumped.extend_from_slice(&bucket[..cut]);
    }
}

/// Notes the rows that it fills.
#[inline(always)]
fn add_all(
    geometry: Geometry,
    hashes: &[KeyHash],
    rows: &mut [Row],
    filled: &mut Vec<usize>,
) -> Result<(), Contradiction> {
    for hashes in hashes.chunks(TOGETHER) {
        let mut all = [Reduced::default(); TOGETHER];
        for (at, reduced) in all.iter_mut().enumerate() {
            *reduced = Reduced::of(Equation::of(hashes[at.min(hashes.len() - 1)], geometry));
        }
        reduce_together(rows, &mut all);
        for &reduced in &all[..hashes.len()] {
            filled.extend(add(rows, reduced)?);
        }
    }
    Ok(())
}

/// An equation on its way along the band, at the slot of its first unknown.
#[derive(Clone, Copy, Default)]
struct Reduced {
    row: Row,
    slot: usize,
}

impl Reduced {
    #[inline(always)]
    fn of(
        Equation {
            start,
            coefficients,
            result,
            ..
        }: Equation,
    ) -> Self {
        Self {
            row: Row {
                coefficients,
                result,
            },
            slot: start as usize,
        }
    }

    /// Subtracts the equation at its slot, and returns that one's coefficients. It stays where it
    /// is if there is none, or if nothing is left of it.
    #[inline(always)]
    fn step(&mut self, rows: &[Row]) -> u64 {
        let Row {
            coefficients,
            result,
        } = rows[self.slot];
        let left = self.row.coefficients ^ coefficients;
        let skipped = left.trailing_zeros() % 64;
        self.row = Row {
            coefficients: left >> skipped,
            result: self.row.result ^ result,
        };
        self.slot += skipped as usize;
        coefficients
    }
}

/// Each step waits for the read that the last one chose, so several equations take theirs side by
/// side, until all but one have come to an empty row.
#[inline(always)]
fn reduce_together(rows: &[Row], all: &mut [Reduced; TOGETHER]) {
    for _ in 0..BAND / 2 {
        let mut moving = 0;
        for reduced in &mut *all {
            moving += reduced.step(rows) & 1;
        }
        if moving < 2 {
            return;
        }
    }
}

struct Contradiction;

/// Returns the row that the equation filled, or none if the others imply it.
#[inline(always)]
fn add(rows: &mut [Row], mut reduced: Reduced) -> Result<Option<usize>, Contradiction> {
    while reduced.row.coefficients != 0 {
        if reduced.step(rows) == 0 {
            rows[reduced.slot] = reduced.row;
            return Ok(Some(reduced.slot));
        }
    }
    if reduced.row.result == 0 {
        Ok(None)
    } else {
        Err(Contradiction)
    }
}

/// Back-substitution from the last slot. A block's word `i` has bit `i` of its 64 slots.
#[inline(always)]
fn substitute(geometry: Geometry, rows: &[Row], words: &mut [[u8; 8]]) {
    let mut columns = [0_u64; 64];
    for (block, rows) in rows.chunks_exact(BAND as usize).enumerate().rev() {
        let own = geometry.block_word(block as u64) as usize
            ..geometry.block_word(block as u64 + 1) as usize;
        // Four columns at a time stay in registers, and their chains of parities overlap.
        for (quad, columns) in columns
            .as_chunks_mut::<4>()
            .0
            .iter_mut()
            .enumerate()
            .take(own.len().div_ceil(4))
        {
            let mut state = *columns;
            for row in rows.iter().rev() {
                let result = row.result >> (4 * quad);
                for (bit, column) in state.iter_mut().enumerate() {
                    let later = *column << 1;
                    *column = later
                        | ((u64::from((later & row.coefficients).count_ones()) ^ (result >> bit))
                            & 1);
                }
            }
            *columns = state;
        }
        words[own]
            .iter_mut()
            .zip(columns)
            .for_each(|(word, column)| *word = column.to_le_bytes());
    }
}
