//! A cuckoo filter's table: finding, placing and evicting entries within a group.

use super::CuckooShape;
use super::layout::{Layout, Place};
use crate::hash::{reduce, reduce_in, split};
use crate::lanes::{self, Lanes, each};
use crate::packed::{self, MAX_WIDTH, mask};
use crate::{KeyHash, Owned, Storage};

/// Slots of any width, in which 0 is vacant.
#[derive(Clone, Debug)]
pub(super) struct Slots<L, T = Owned> {
    pub shape: CuckooShape<L>,
    /// Exactly the shape's slots.
    pub packed: T,
    slot_mask: u64,
    group_bits: u64,
    /// The lowest bit of each lane, or 0 if a group does not fit one read.
    lows: u64,
    highs: u64,
    lane_tags: u64,
}

impl<L: Layout, T: Storage> Slots<L, T> {
    pub fn new(shape: CuckooShape<L>, packed: T) -> Self {
        assert_eq!(packed.len() as u64, packed::bytes_for(shape.bits()));
        let width = shape.width();
        let group_bits = L::STRIDE * u64::from(width);
        // Groups start on a bit that is a multiple of their stride, which leaves room for more.
        let fits = L::LANES * width < MAX_WIDTH + (1 << group_bits.trailing_zeros().min(3));
        let lows = if fits {
            (0..L::LANES).map(|lane| 1 << (lane * width)).sum()
        } else {
            0
        };
        let (highs, lane_tags) = (lows << (width - 1), L::LANE_TAG << width);
        Self {
            shape,
            packed,
            slot_mask: mask(width),
            group_bits,
            lows,
            highs,
            lane_tags,
        }
    }

    /// Places rise with the hash, and the fingerprint shares no bits with the group.
    #[inline(always)]
    pub fn first_place(&self, hash: KeyHash) -> Place {
        self.first_place_in::<false>(hash)
    }

    #[inline(always)]
    fn first_place_in<const IN_LANES: bool>(&self, hash: KeyHash) -> Place {
        let groups = self.shape.groups;
        let (group, rest) = if IN_LANES {
            (
                reduce_in::<true>(hash.0, groups),
                hash.0.wrapping_mul(u64::from(groups as u32)),
            )
        } else {
            split(hash.0, groups)
        };
        Place {
            group,
            print: (1 + reduce_in::<IN_LANES>(rest, self.slot_mask >> L::TAG_BITS)) << L::TAG_BITS,
        }
    }

    #[inline(always)]
    pub fn other(&self, place: Place) -> Place {
        L::other::<false>(place, self.shape.groups)
    }

    #[inline(always)]
    pub fn prefetch(&self, place: Place) {
        packed::prefetch(&self.packed, place.group * self.group_bits);
    }

    /// A bit at the top of the lowest lane of `group` that equals its lane of `pattern`, if any does. Higher
    /// lanes may be flagged wrongly.
    #[inline(always)]
    fn matches(&self, group: u64, pattern: u64) -> u64 {
        let difference = group ^ pattern;
        difference.wrapping_sub(self.lows) & !difference & self.highs
    }

    #[inline(always)]
    fn pattern(&self, place: Place) -> u64 {
        (place.print * self.lows) | self.lane_tags
    }

    /// Whether a whole group fits one read.
    #[inline(always)]
    pub fn is_narrow(&self) -> bool {
        self.lows != 0
    }

    /// Whether either place holds its entry, without a branch. The groups must be narrow.
    ///
    /// # Safety
    ///
    /// The places must be this table's own.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub unsafe fn holds_either(&self, [first, second]: [Place; 2]) -> bool {
        let matches = |place: Place| {
            // SAFETY: the caller's promise.
            let group = unsafe { packed::read(&self.packed, place.group * self.group_bits) };
            self.matches(group, self.pattern(place))
        };
        matches(first) | matches(second) != 0
    }

    /// The same for many hashes, in a table that suits that.
    #[inline(always)]
    pub fn holds_in_lanes(
        &self,
        level: fearless_simd::Level,
        hashes: &Lanes<KeyHash>,
    ) -> Lanes<bool> {
        let (mut bits, mut patterns) = ([[0; lanes::LANES]; 2], [[0; lanes::LANES]; 2]);
        for (at, &hash) in hashes.iter().enumerate() {
            let first = self.first_place_in::<true>(hash);
            for (side, place) in [first, L::other::<true>(first, self.shape.groups)]
                .into_iter()
                .enumerate()
            {
                (bits[side][at], patterns[side][at]) = (
                    place.group as u32 * self.group_bits as u32,
                    self.pattern(place),
                );
            }
        }
        let words = [
            lanes::gather::<u64>(level, &self.packed, &bits[0]),
            lanes::gather::<u64>(level, &self.packed, &bits[1]),
        ];
        let matches = |side: usize, at: usize| {
            self.matches(words[side][at] >> (bits[side][at] % 8), patterns[side][at])
        };
        each(
            #[inline(always)]
            |at| matches(0, at) | matches(1, at) != 0,
        )
    }

    /// [`holds_either`](Self::holds_either) at any width.
    #[inline(always)]
    pub fn holds_either_wide(&self, [first, second]: [Place; 2]) -> bool {
        (self.borrows(first) | self.borrows(second)) >> 63 == 1
    }

    #[inline(always)]
    fn borrows(&self, place: Place) -> u64 {
        // A difference of 0 borrows from the top bit. Comparisons would become branches.
        let borrow = |shift: u32| {
            (self.entry_at(place.group, shift) ^ Self::entry(place, shift)).wrapping_sub(1)
        };
        self.shifts().fold(0, |any, shift| any | borrow(shift))
    }

    /// Where each slot of a group starts, in bits.
    #[inline(always)]
    pub fn shifts(&self) -> impl Iterator<Item = u32> + use<L, T> {
        let width = self.shape.width();
        (0..L::LANES).map(move |lane| lane * width)
    }

    /// Where in the group, in bits, the first slot that holds `entry(shift)` starts. `pattern` is
    /// the same entries side by side.
    #[inline(always)]
    fn position(&self, group: u64, pattern: u64, entry: impl Fn(u32) -> u64) -> Option<u32> {
        let width = self.shape.width();
        if !self.is_narrow() {
            return self
                .shifts()
                .find(|&shift| self.entry_at(group, shift) == entry(shift));
        }
        let matches = self.matches(packed::get(&self.packed, group * self.group_bits), pattern);
        (matches != 0).then_some((matches.trailing_zeros() + 1).wrapping_sub(width))
    }

    #[inline(always)]
    fn find(&self, place: Place) -> Option<u32> {
        self.position(place.group, self.pattern(place), |shift| {
            Self::entry(place, shift)
        })
    }

    #[inline(always)]
    pub fn vacancy(&self, group: u64) -> Option<u32> {
        self.position(group, 0, |_| 0)
    }

    #[inline(always)]
    fn entry(place: Place, shift: u32) -> u64 {
        place.print | (u64::from(shift != 0) & L::LANE_TAG)
    }

    #[inline(always)]
    fn bit(&self, group: u64, shift: u32) -> u64 {
        group * self.group_bits + u64::from(shift)
    }

    #[inline(always)]
    fn entry_at(&self, group: u64, shift: u32) -> u64 {
        packed::get(&self.packed, self.bit(group, shift)) & self.slot_mask
    }

    /// The place of whatever is in a slot. Its print is 0 if the slot is vacant.
    #[inline(always)]
    pub fn resident(&self, group: u64, shift: u32) -> Place {
        let entry = self.entry_at(group, shift);
        // Windows overlap, so the entry's own may be a neighbour. `min` keeps a forged tag inside.
        let own = (group + (u64::from(shift != 0) & L::LANE_TAG)).wrapping_sub(entry & L::LANE_TAG);
        Place {
            group: own.min(self.shape.groups - 1),
            print: entry & !L::LANE_TAG,
        }
    }
}

impl<L: Layout> Slots<L> {
    /// Puts the place's entry in a slot of its group, whatever was there.
    #[inline(always)]
    pub fn overwrite(&mut self, place: Place, shift: u32) {
        let difference = self.entry_at(place.group, shift) ^ Self::entry(place, shift);
        self.flip(place.group, shift, difference);
    }

    /// Adds the entry if its group has a vacancy.
    #[inline(always)]
    pub fn put(&mut self, place: Place) -> bool {
        self.toggle(place, self.vacancy(place.group))
    }

    /// Removes the entry if its group has it.
    #[inline(always)]
    pub fn take(&mut self, place: Place) -> bool {
        self.toggle(place, self.find(place))
    }

    #[inline(always)]
    fn toggle(&mut self, place: Place, shift: Option<u32>) -> bool {
        shift
            .map(|shift| self.flip(place.group, shift, Self::entry(place, shift)))
            .is_some()
    }

    #[inline(always)]
    fn flip(&mut self, group: u64, shift: u32, field: u64) {
        let bit = self.bit(group, shift);
        packed::flip(&mut self.packed, bit, field);
    }

    /// The slot that random bits choose in a group.
    #[inline(always)]
    pub fn random_shift(&self, random: u64) -> u32 {
        reduce(random, L::LANES.into()) as u32 * self.shape.width()
    }

    /// Adds the entry at or after slot `free`, before which the table is settled and from which it
    /// is vacant, if that is still within its group. Moves `free` past it.
    #[inline(always)]
    pub fn append(&mut self, place: Place, free: &mut u64) -> bool {
        let start = place.group * L::STRIDE;
        let lane = free.saturating_sub(start);
        let fits = lane < L::LANES.into();
        let shift = lane.min(u64::from(L::LANES) - 1) as u32 * self.shape.width();
        let bit = self.bit(place.group, shift);
        packed::flip_in_sequence(
            &mut self.packed,
            bit,
            Self::entry(place, shift) * u64::from(fits),
        );
        *free = start + lane + u64::from(fits);
        fits
    }
}
