//! Solves one shard's equations by Gaussian elimination along the band.

use super::layer::{Equation, is_bumped, threshold_above};
use super::shape::{BAND, BUCKET, Geometry};
use crate::{KeyHash, cpu};
use fearless_simd::dispatch;

/// A shard's part of a layer.
pub(super) struct Solved {
    pub keys: u64,
    pub words: Vec<u64>,
    pub thresholds: Vec<u8>,
    /// The keys left to the next layer.
    pub bumped: Vec<KeyHash>,
}

/// The most memory that solving a shard works in, and that its result takes.
pub(super) fn memory(geometry: Geometry, keys: u64) -> (u64, u64) {
    let working = geometry.blocks * BAND * size_of::<Row>() as u64 + 8192;
    (
        working,
        8 * geometry.shard_words + geometry.shard_buckets + 2 * keys + 4096,
    )
}

/// An equation whose first unknown is the row's own slot. No coefficients means no equation.
#[derive(Clone, Copy, Default)]
struct Row {
    coefficients: u64,
    result: u64,
}

/// `hashes` are the shard's, sorted, and so in the order of their starts.
pub(super) fn shard(geometry: Geometry, hashes: &[KeyHash]) -> Solved {
    dispatch!(cpu::level(), _ => {
        let mut rows = vec![Row::default(); (geometry.blocks * BAND) as usize];
        let (thresholds, bumped) = eliminate(geometry, hashes, &mut rows);
        Solved { keys: hashes.len() as u64, words: substitute(geometry, &rows), thresholds, bumped }
    })
}

/// Adds each bucket's keys from its end to its start, where the bucket before has spilled over.
/// When one does not fit, it and all before it in the bucket are bumped.
#[inline(always)]
fn eliminate(geometry: Geometry, hashes: &[KeyHash], rows: &mut [Row]) -> (Vec<u8>, Vec<KeyHash>) {
    let start = |hash: KeyHash| Equation::of(hash, geometry).start;
    let mut thresholds = vec![0; geometry.shard_buckets as usize];
    let (mut bumped, mut filled, mut rest) = (Vec::new(), Vec::new(), hashes);
    for (index, threshold) in (1..).zip(&mut thresholds) {
        let bucket;
        (bucket, rest) = rest.split_at(rest.partition_point(|&hash| start(hash) < index * BUCKET));
        filled.clear();
        for &hash in bucket.iter().rev() {
            let Ok(row) = add(rows, Equation::of(hash, geometry)) else {
                *threshold = threshold_above(start(hash));
                break;
            };
            filled.push(row);
        }
        let cut = bucket.partition_point(|&hash| is_bumped(start(hash), *threshold));
        // The rows filled last depend on the others, never the reverse, so they can be taken back.
        for &row in filled[bucket.len() - cut..].iter().flatten() {
            rows[row] = Row::default();
        }
        bumped.extend_from_slice(&bucket[..cut]);
    }
    (thresholds, bumped)
}

struct Contradiction;

/// Returns the row that the equation filled, or none if the others imply it.
#[inline(always)]
fn add(rows: &mut [Row], equation: Equation) -> Result<Option<usize>, Contradiction> {
    let Equation {
        mut coefficients,
        mut result,
        ..
    } = equation;
    let mut slot = equation.start as usize;
    loop {
        let row = &mut rows[slot];
        if row.coefficients == 0 {
            *row = Row {
                coefficients,
                result,
            };
            return Ok(Some(slot));
        }
        coefficients ^= row.coefficients;
        result ^= row.result;
        if coefficients == 0 {
            return if result == 0 {
                Ok(None)
            } else {
                Err(Contradiction)
            };
        }
        let skipped = coefficients.trailing_zeros();
        coefficients >>= skipped;
        slot += skipped as usize;
    }
}

/// Back-substitution from the last slot. A block's word `i` has bit `i` of its 64 slots.
#[inline(always)]
fn substitute(geometry: Geometry, rows: &[Row]) -> Vec<u64> {
    let mut words = vec![0; geometry.shard_words as usize];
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
            .for_each(|(word, column)| *word = column.to_le());
    }
    words
}
