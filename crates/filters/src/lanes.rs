//! Batch lookups that work across keys, for tables in or near the cache.
//!
//! There a lookup is mostly arithmetic. So a kernel takes some keys through it in three loops: one
//! finds their places, one reads them, and one compares. The first and last are the same steps for
//! every key, which the compiler turns into vector instructions at each level.

use crate::{KeyHash, cpu, pipeline};
use bytemuck::Pod;
use fearless_simd::{Level, Simd, dispatch};

/// Keys that go through a kernel together.
pub(crate) const LANES: usize = 64;

/// One number for each of them.
pub(crate) type Lanes<T> = [T; LANES];

/// Whether a table is likely to fit the last-level cache, where this beats prefetching: a loop of
/// nothing but reads overlaps them well enough. Its bits then number under 2³². Too high a limit
/// costs a quarter of the speed and too low a one costs half, so a small L2 does not lower it.
pub(crate) fn suits(table: &[u8]) -> bool {
    table.len() as u64 <= (16 * cpu::cache_bytes()).clamp(16 << 20, 32 << 20)
}

/// Answers by `kernel`, and by `single` for the keys that are left over.
#[inline(always)]
pub(crate) fn lookup(
    hashes: &[KeyHash],
    answers: &mut [bool],
    kernel: impl Fn(Level, &Lanes<KeyHash>) -> Lanes<bool>,
    single: impl Fn(KeyHash) -> bool,
) {
    pipeline::check_lengths(hashes, answers);
    let ((whole, rest), (answers, last)) = (hashes.as_chunks(), answers.as_chunks_mut());
    dispatch!(cpu::level(), simd => for (hashes, answers) in whole.iter().zip(answers) {
        *answers = kernel(simd.level(), hashes);
    });
    rest.iter()
        .zip(last)
        .for_each(|(&hash, answer)| *answer = single(hash));
}

/// `make` of each lane's number. Unlike `array::from_fn`, it is always inlined, and so compiled
/// for the caller's level.
#[inline(always)]
pub(crate) fn each<T: Copy + Default>(make: impl Fn(usize) -> T) -> Lanes<T> {
    let mut lanes = [T::default(); LANES];
    for (at, lane) in lanes.iter_mut().enumerate() {
        *lane = make(at);
    }
    lanes
}

/// A `u32` or a `u64`.
pub(crate) trait Word: Pod + Default {
    fn swapped_to_le(self) -> Self;
}

impl Word for u32 {
    #[inline(always)]
    fn swapped_to_le(self) -> Self {
        self.to_le()
    }
}

impl Word for u64 {
    #[inline(always)]
    fn swapped_to_le(self) -> Self {
        self.to_le()
    }
}

/// The word at the byte that holds each of `bits`. One that would pass the table's end is its last.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub(crate) fn gather<W: Word>(level: Level, table: &[u8], bits: &Lanes<u32>) -> Lanes<W> {
    let last = table
        .len()
        .checked_sub(size_of::<W>())
        .expect("a table has a spare word");
    let offsets = each(
        #[inline(always)]
        |at| (bits[at] / 8).min(last as u32),
    );
    // AVX2's gathers are slower than plain loads on many processors.
    #[cfg(target_arch = "x86_64")]
    if level.as_avx512().is_some() {
        use core::arch::x86_64::{_mm512_i32gather_epi32, _mm512_i32gather_epi64};
        let mut words = [W::default(); LANES];
        let vectors: &mut [[u8; 64]] = bytemuck::cast_slice_mut(&mut words);
        for (words, offsets) in vectors
            .iter_mut()
            .zip(offsets.chunks_exact(64 / size_of::<W>()))
        {
            let offsets = bytemuck::cast_slice(offsets);
            // SAFETY: the level has these instructions, and no offset is over `last` or 2²⁹.
            *words = bytemuck::cast(unsafe {
                match size_of::<W>() {
                    4 => _mm512_i32gather_epi32::<1>(
                        bytemuck::pod_read_unaligned(offsets),
                        table.as_ptr().cast(),
                    ),
                    _ => _mm512_i32gather_epi64::<1>(
                        bytemuck::pod_read_unaligned(offsets),
                        table.as_ptr().cast(),
                    ),
                }
            });
        }
        return words;
    }
    // A volatile read stays one plain load, where the compiler would insert each into a vector.
    // SAFETY: no offset is over `last`, and any bytes are a word.
    let read = |at: usize| unsafe {
        table
            .as_ptr()
            .add(offsets[at] as usize)
            .cast::<Unaligned<W>>()
            .read_volatile()
    };
    each(
        #[inline(always)]
        |at| { read(at).0 }.swapped_to_le(),
    )
}

#[repr(C, packed)]
struct Unaligned<W>(W);
