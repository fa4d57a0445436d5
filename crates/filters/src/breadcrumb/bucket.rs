//! One cache line of entries, in order of their groups.
//!
//! The line is a string of bits. It opens with a unary header: a 0, and then for each group a 1 for
//! each of its entries and a 0. The entries follow, end to end. An empty bucket is all zeros.

use crate::cpu;
use crate::packed::{MAX_WIDTH, mask};
use fearless_simd::{i64x8, prelude::*, u8x64, u64x8};

pub(super) type Line = [u8; 64];

const LINE_BITS: u32 = 512;
/// With no more, one read that depends only on a group's number covers its part of the header.
const MOST_ENTRIES: u32 = 55;

/// How a line is divided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bucket {
    pub capacity: u32,
    /// Of an entry.
    pub width: u32,
    header_bits: u32,
    /// The header's bits in the line's first two words.
    header_mask: [u64; 2],
    /// Whether each entry is one byte of the line.
    is_bytes: bool,
    /// The entries that one read covers, and the lowest bit of each.
    lanes: u32,
    lows: u64,
}

/// Where a group's entries are.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub group: u32,
    /// The index of the first.
    pub start: u32,
    pub len: u32,
}

impl Run {
    #[inline(always)]
    pub fn end(self) -> u32 {
        self.start + self.len
    }
}

/// The eight bytes that hold the bits from `bit` on, and where in them those begin. They never
/// reach into the next line, which would be another cache miss.
#[inline(always)]
fn window(bit: u32) -> (usize, u32) {
    let byte = (bit / 8).min(56);
    (byte as usize, (bit - 8 * byte) % 64)
}

#[inline(always)]
fn read(line: &Line, bit: u32) -> u64 {
    let (byte, shift) = window(bit);
    u64::from_le_bytes(line[byte..][..8].as_chunks().0[0]) >> shift
}

#[inline(always)]
fn words<S: Simd>(simd: S, line: &Line) -> u64x8<S> {
    u64x8::simd_from(
        simd,
        bytemuck::cast::<Line, [u64; 8]>(*line).map(u64::from_le),
    )
}

/// The bits of the line from `bit` on.
#[inline(always)]
fn from<S: Simd>(simd: S, bit: u32) -> u64x8<S> {
    let offsets = i64x8::splat(simd, bit.into())
        - i64x8::simd_from(simd, [0, 64, 128, 192, 256, 320, 384, 448]);
    let shifts: u64x8<S> = (offsets.max(0) & 63).bitcast();
    offsets.simd_lt(64).to_vector().bitcast::<u64x8<S>>() & u64x8::splat(simd, u64::MAX) << shifts
}

/// The line with `value`, of `width` bits, put in at `bit`. What was there moves up.
#[inline(always)]
fn opened<S: Simd>(line: u64x8<S>, bit: u32, width: u32, value: u64) -> u64x8<S> {
    let (upper, above) = (from(line.simd, bit), from(line.simd, bit + width));
    let moved = line << width | line.shift_elements_right::<1>(0) >> (64 - width);
    // Rotated, the value is in its place in every word, even if it lies across two.
    line & !upper | moved & above | upper & !above & value.rotate_left(bit)
}

/// The line without the `width` bits at `bit`.
#[inline(always)]
fn closed<S: Simd>(line: u64x8<S>, bit: u32, width: u32) -> u64x8<S> {
    let moved = line >> width | line.shift_elements_left::<1>(0) << (64 - width);
    line ^ ((line ^ moved) & from(line.simd, bit))
}

impl Bucket {
    /// The most entries of `width` bits, from 1 to 56, in 1 to 64 `groups`.
    pub fn new(groups: u32, width: u32) -> Self {
        let capacity = ((LINE_BITS - 1 - groups) / (width + 1)).min(MOST_ENTRIES);
        let (header_bits, lanes) = (1 + groups + capacity, MAX_WIDTH / width);
        let header_mask = (1_u128 << header_bits) - 1;
        Self {
            capacity,
            width,
            header_bits,
            header_mask: [header_mask as u64, (header_mask >> 64) as u64],
            is_bytes: width == 8 && header_bits % 8 == 0,
            lanes,
            lows: mask(lanes * width) / mask(width),
        }
    }

    #[inline(always)]
    fn header(&self, line: &Line) -> u128 {
        u128::from(read(line, 0) & self.header_mask[0])
            | u128::from(read(line, 64) & self.header_mask[1]) << 64
    }

    #[inline(always)]
    pub fn len(&self, line: &Line) -> u32 {
        self.header(line).count_ones()
    }

    /// Whether its header has no more entries than fit, and each is in a group.
    pub fn is_valid(&self, line: &Line) -> bool {
        let (len, header) = (self.len(line), self.header(line));
        len <= self.capacity
            && header & 1 == 0
            && header >> (self.header_bits - 1 - self.capacity + len) == 0
    }

    /// A group lies between the zero of its number and the next. In a line that is not valid, the
    /// run is wrong but its figures are small.
    #[inline(always)]
    pub fn run(&self, simd: impl Simd, line: &Line, group: u32) -> Run {
        let skipped = group & 56;
        let ones_skipped = (read(line, 0) & !(u64::MAX << skipped)).count_ones();
        let ends = cpu::deposit(
            simd,
            3 << ((group % 8 + ones_skipped) % 64),
            !read(line, skipped),
        );
        let (before, after) = (
            ends.trailing_zeros(),
            (ends & ends.wrapping_sub(1)).trailing_zeros(),
        );
        Run {
            group,
            start: before.wrapping_sub(group % 8) % 128,
            len: after.wrapping_sub(before + 1) % 64,
        }
    }

    #[inline(always)]
    fn bit(&self, index: u32) -> u32 {
        self.header_bits + index * self.width
    }

    #[inline(always)]
    pub fn entry(&self, line: &Line, index: u32) -> u64 {
        read(line, self.bit(index)) & mask(self.width)
    }

    /// The index of an entry of the run that equals `value`.
    #[inline(always)]
    pub fn find(&self, simd: impl Simd, line: &Line, run: Run, value: u64) -> Option<u32> {
        if self.is_bytes {
            let equal = u8x64::simd_from(simd, *line)
                .simd_eq(value as u8)
                .to_bitmask();
            let matches =
                equal.wrapping_shr(self.header_bits / 8 + run.start) & !(u64::MAX << run.len);
            return (matches != 0).then_some(run.start + matches.trailing_zeros());
        }
        if run.len > self.lanes {
            return (run.start..run.end()).find(|&index| self.entry(line, index) == value);
        }
        // A lane that is zero borrows from its top bit. Only lanes above such a one can be flagged wrongly.
        let difference = read(line, self.bit(run.start)) ^ (value * self.lows);
        let zeros =
            difference.wrapping_sub(self.lows) & !difference & self.lows << (self.width - 1);
        let matches = zeros & !(u64::MAX << (run.len * self.width));
        (matches != 0).then_some(
            run.start
                + (matches.wrapping_sub(1) & !matches & self.lows)
                    .count_ones()
                    .wrapping_sub(1)
                    % 64,
        )
    }

    /// The group of the last entry of a full bucket.
    #[inline(always)]
    pub fn last_group(&self, line: &Line) -> u32 {
        127 - self.header(line).leading_zeros() - self.capacity
    }

    /// Forgets the last entry of a full bucket, which is in `group`.
    #[inline(always)]
    pub fn without_last<S: Simd>(&self, simd: S, line: &Line, group: u32) -> u64x8<S> {
        words(simd, line) & (!from(simd, group + self.capacity) | from(simd, self.header_bits))
    }

    /// Stores `words` with an entry of `group` at `index`, which is within that group's run or just
    /// after it. There must be room.
    #[inline(always)]
    pub fn insert_into<S: Simd>(
        &self,
        words: u64x8<S>,
        line: &mut Line,
        [group, index]: [u32; 2],
        value: u64,
    ) {
        cpu::inline_if_wide(
            words.simd,
            #[inline(always)]
            || {
                let header = opened(words, 1 + group + index, 1, 1);
                self.store(
                    line,
                    header,
                    opened(words, self.bit(index), self.width, value),
                );
            },
        );
    }

    #[inline(always)]
    pub fn insert(&self, simd: impl Simd, line: &mut Line, place: [u32; 2], value: u64) {
        self.insert_into(words(simd, line), line, place, value);
    }

    #[inline(always)]
    pub fn remove(&self, simd: impl Simd, line: &mut Line, [group, index]: [u32; 2]) {
        cpu::inline_if_wide(
            simd,
            #[inline(always)]
            || {
                let words = words(simd, line);
                let header = closed(words & !from(simd, self.header_bits), 1 + group + index, 1);
                self.store(line, header, closed(words, self.bit(index), self.width));
            },
        );
    }

    /// In one piece, so that the next read of any part of it need not wait.
    #[inline(always)]
    fn store<S: Simd>(&self, line: &mut Line, header: u64x8<S>, entries: u64x8<S>) {
        let words = header ^ ((header ^ entries) & from(header.simd, self.header_bits));
        *line = bytemuck::cast(<[u64; 8]>::from(words).map(u64::to_le));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;

    #[test]
    fn a_bucket_holds_what_a_sorted_list_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for (groups, width) in [
            (52, 8),
            (50, 8),
            (64, 7),
            (16, 14),
            (36, 16),
            (64, 40),
            (16, 46),
        ] {
            let (bucket, mut line, mut list) = (
                Bucket::new(groups, width),
                [0; 64],
                Vec::<(u32, u64)>::new(),
            );
            fearless_simd::dispatch!(cpu::level(), simd => for step in 0..4000 {
                // Few groups, for a while, make long runs.
                let group = groups - 1 - random.u32(..if step % 1000 < 500 { groups } else { 2 });
                let (run, value) = (bucket.run(simd, &line, group), random.u64(..) & mask(width));
                let held = (run.start..run.end()).map(|index| (group, bucket.entry(&line, index)));
                assert!(held.eq(list.iter().copied().filter(|entry| entry.0 == group)));
                if random.u8(..5) < 3 && run.end() < bucket.capacity {
                    match bucket.len(&line) == bucket.capacity {
                        true => bucket.insert_into(bucket.without_last(simd, &line, bucket.last_group(&line)), &mut line, [group, run.start], value),
                        false => bucket.insert(simd, &mut line, [group, run.start], value),
                    }
                    list.insert(run.start as usize, (group, value));
                    list.truncate(bucket.capacity as usize);
                } else if let Some(&(group, value)) = random.choice(&list) {
                    let index = bucket.find(simd, &line, bucket.run(simd, &line, group), value).unwrap();
                    bucket.remove(simd, &mut line, [group, index]);
                    assert_eq!(list.remove(index as usize), (group, value));
                }
                assert!(bucket.is_valid(&line) && bucket.len(&line) as usize == list.len());
            });
        }
    }
}
