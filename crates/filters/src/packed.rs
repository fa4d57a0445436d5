//! Fields of any width, end to end: a string of bits, least significant first.

use crate::{Error, Owned, cpu};

/// The widest field that one unaligned 64-bit read covers from any bit.
pub(crate) const MAX_WIDTH: u32 = 57;

/// The bytes for `bits` bits: whole words, and one more so that a read at the end stays inside.
pub(crate) fn bytes_for(bits: u64) -> u64 {
    8 * (bits.div_ceil(64) + 1)
}

pub(crate) fn zeroed(bits: u64) -> Result<Owned, Error> {
    Owned::zeroed(bytes_for(bits))
}

/// The bits from `bit` on: at least [`MAX_WIDTH`] of them, for the caller to mask.
#[inline(always)]
pub(crate) fn get(table: &[u8], bit: u64) -> u64 {
    u64::from_le_bytes(table[(bit / 8) as usize..][..8].as_chunks().0[0]) >> (bit % 8)
}

/// [`get`] without a check.
///
/// # Safety
///
/// `table` must have [`bytes_for`] more bits than `bit`.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) unsafe fn read(table: &[u8], bit: u64) -> u64 {
    // SAFETY: the spare word puts eight bytes after any bit within the table.
    u64::from_le_bytes(unsafe { *crate::storage::bytes_at(table, bit / 8) }) >> (bit % 8)
}

/// Flips the bits from `bit` on that are set in `field`.
#[inline(always)]
pub(crate) fn flip(table: &mut [u8], bit: u64, field: u64) {
    let word = &mut table[(bit / 8) as usize..][..8].as_chunks_mut().0[0];
    *word = (u64::from_le_bytes(*word) ^ field << (bit % 8)).to_le_bytes();
}

/// [`flip`] for neighbouring fields in turn, where overlapping unaligned stores would each stall
/// the next load.
#[inline(always)]
pub(crate) fn flip_in_sequence(table: &mut [u8], bit: u64, field: u64) {
    let words = &mut table.as_chunks_mut().0[(bit / 64) as usize..][..2];
    for (word, part) in words
        .iter_mut()
        .zip([field << (bit % 64), field >> 1 >> (63 - bit % 64)])
    {
        *word = (u64::from_le_bytes(*word) ^ part).to_le_bytes();
    }
}

/// Writes fields of `width` bits from `bit` on, where the table is still zero.
pub(crate) fn append(table: &mut [u8], bit: u64, width: u32, fields: impl Iterator<Item = u64>) {
    let (mut at, mut filled) = ((bit / 8) as usize, (bit % 8) as u32);
    let mut word = u64::from(table[at]);
    for field in fields {
        let field = field & mask(width);
        word |= field << filled;
        filled += width;
        if filled >= 64 {
            table[at..][..8].copy_from_slice(&word.to_le_bytes());
            (at, filled) = (at + 8, filled - 64);
            word = field >> (width - filled);
        }
    }
    table[at..][..8].copy_from_slice(&word.to_le_bytes());
}

/// Prefetches the line where a read at `bit` starts, and the next if the read runs into it.
#[inline(always)]
pub(crate) fn prefetch(table: &[u8], bit: u64) {
    cpu::prefetch(table, bit / 8);
    cpu::prefetch(table, bit / 8 + 7);
}

/// The low `width` bits, for a width from 1 to 64.
#[inline(always)]
pub(crate) fn mask(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}
