//! Lookups in an xor or fuse filter.

use super::{Geometry, Graph, Layout, XorFilter, fingerprint, records};
use crate::hash::{reduce, reduce_in};
use crate::lanes::{self, Lanes, each};
use crate::packed::{self, mask};
use crate::pipeline::{self, Locate, Test};
use crate::storage::bytes_at;
use crate::{KeyHash, Storage};
use fearless_simd::{Level, Simd};

/// A field of this width lies within the four bytes from its first.
const WIDEST_IN_LANES: u32 = 25;

/// A hash's three slots, all within the table, and what they XOR to if it is a member.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spot {
    slots: [u64; 3],
    fingerprint: u64,
}

impl Spot {
    /// In the shard that begins at slot `first`.
    #[inline(always)]
    fn of<G: Graph, const IN_LANES: bool>(geometry: Geometry, first: u64, mixed: u64) -> Self {
        let [a, b, c] = G::cells::<IN_LANES>(geometry, mixed);
        Self {
            slots: [
                first + u64::from(a),
                first + u64::from(b),
                first + u64::from(c),
            ],
            fingerprint: fingerprint(mixed),
        }
    }
}

#[allow(unsafe_code)]
impl<G: Graph, T: Storage> XorFilter<G, T> {
    #[inline(always)]
    fn in_only_shard(&self, hash: KeyHash) -> Spot {
        Spot::of::<G, false>(self.geometry, 0, hash.0.wrapping_mul(self.multiplier))
    }

    /// The first slot of the hash's shard and its mixed hash, unless the shards are unequal.
    #[inline(always)]
    fn shard(&self, hash: KeyHash) -> (u64, u64) {
        let shard = reduce(hash.0, self.shape.shards);
        // SAFETY: there is a record for each shard.
        let multiplier =
            unsafe { *bytes_at(&self.records, shard * size_of::<records::Record>() as u64) };
        (
            shard * self.geometry.slots(),
            hash.0.wrapping_mul(u64::from_le_bytes(multiplier)),
        )
    }

    #[inline(always)]
    fn in_equal_shards(&self, hash: KeyHash) -> Spot {
        let (first, mixed) = self.shard(hash);
        Spot::of::<G, false>(self.geometry, first, mixed)
    }

    /// A view has no sums of the shards' sizes, and may not have checked their records.
    fn in_unequal_shards(&self, hash: KeyHash) -> Spot {
        let (shard, records) = (
            reduce(hash.0, self.shape.shards) as usize,
            records::of(&self.records),
        );
        let sizes = records[..shard]
            .iter()
            .map(|record| records::read(record).1.slots());
        let first = self
            .first_slots
            .get(shard)
            .copied()
            .unwrap_or_else(|| sizes.fold(0, u64::saturating_add));
        let (multiplier, geometry) = records::read(&records[shard]);
        if !G::is_valid(geometry) || first.saturating_add(geometry.slots()) > self.shape.slots {
            return Spot::default();
        }
        Spot::of::<G, false>(geometry, first, hash.0.wrapping_mul(multiplier))
    }

    #[inline(always)]
    fn matches(
        &self,
        Spot {
            slots: [a, b, c],
            fingerprint,
        }: Spot,
    ) -> bool {
        // SAFETY: a spot's slots are within the table.
        let slot = |at: u64| unsafe { packed::read(&self.slots, at * u64::from(self.shape.width)) };
        (slot(a) ^ slot(b) ^ slot(c) ^ fingerprint) & mask(self.shape.width) == 0
    }

    /// Slots of one byte need no shifts.
    #[inline(always)]
    fn matches_bytes(
        &self,
        Spot {
            slots: [a, b, c],
            fingerprint,
        }: Spot,
    ) -> bool {
        // SAFETY: as above, and the caller has slots of 8 bits.
        let slot = |at: u64| unsafe { bytes_at::<1>(&self.slots, at)[0] };
        slot(a) ^ slot(b) ^ slot(c) == fingerprint as u8
    }

    #[inline(always)]
    pub(super) fn look_up(&self, hash: KeyHash) -> bool {
        let spot = match self.layout {
            Layout::One => self.in_only_shard(hash),
            Layout::Equal => self.in_equal_shards(hash),
            _ => return self.look_up_slowly(hash),
        };
        if self.shape.width == 8 {
            self.matches_bytes(spot)
        } else {
            self.matches(spot)
        }
    }

    #[cold]
    #[inline(never)]
    fn look_up_slowly(&self, hash: KeyHash) -> bool {
        self.layout != Layout::Empty && self.matches(self.in_unequal_shards(hash))
    }

    pub(super) fn look_up_batch(&self, hashes: &[KeyHash], answers: &mut [bool]) {
        let suits_lanes = lanes::suits(&self.slots)
            && lanes::suits(&self.records)
            && self.shape.width <= WIDEST_IN_LANES;
        let single = |hash| self.look_up(hash);
        match self.layout {
            Layout::Empty => answers.fill(false),
            // A table that was solved at the first attempt, as nearly all are.
            Layout::One if suits_lanes && self.multiplier == 1 => {
                lanes::lookup(
                    hashes,
                    answers,
                    #[inline(always)]
                    |level, hashes| {
                        self.in_lanes(
                            level,
                            #[inline(always)]
                            |at| Spot::of::<G, true>(self.geometry, 0, hashes[at].0),
                        )
                    },
                    single,
                );
            }
            Layout::One | Layout::Equal if suits_lanes => lanes::lookup(
                hashes,
                answers,
                #[inline(always)]
                |level, hashes| self.in_lanes_of_shards(level, hashes),
                single,
            ),
            _ => pipeline::lookup(self, hashes, answers),
        }
    }

    /// [`shard`](Self::shard) for every lane, and then their lookups.
    #[inline(always)]
    fn in_lanes_of_shards(&self, level: Level, hashes: &Lanes<KeyHash>) -> Lanes<bool> {
        let shards = each(
            #[inline(always)]
            |at| reduce_in::<true>(hashes[at].0, self.shape.shards) as u32,
        );
        let record_bits = each(
            #[inline(always)]
            |at| shards[at] * 8 * size_of::<records::Record>() as u32,
        );
        let multipliers: Lanes<u64> = lanes::gather(level, &self.records, &record_bits);
        self.in_lanes(
            level,
            #[inline(always)]
            |at| {
                let first = shards[at] * self.geometry.slots() as u32;
                let mixed = hashes[at].0.wrapping_mul(multipliers[at]);
                Spot::of::<G, true>(self.geometry, first.into(), mixed)
            },
        )
    }

    #[inline(always)]
    fn in_lanes(&self, level: Level, spot: impl Fn(usize) -> Spot) -> Lanes<bool> {
        let (width, mut bits, mut sums) =
            (self.shape.width, [[0; lanes::LANES]; 3], [0; lanes::LANES]);
        for at in 0..lanes::LANES {
            let spot = spot(at);
            for (bits, slot) in bits.iter_mut().zip(spot.slots) {
                bits[at] = slot as u32 * width;
            }
            sums[at] = spot.fingerprint as u32;
        }
        // All reads come first, since a vector load of words that were just stored has to wait.
        let [a, b, c] = &bits;
        let words: [Lanes<u32>; 3] = [
            lanes::gather(level, &self.slots, a),
            lanes::gather(level, &self.slots, b),
            lanes::gather(level, &self.slots, c),
        ];
        for (words, bits) in words.iter().zip(&bits) {
            sums = each(
                #[inline(always)]
                |at| sums[at] ^ words[at] >> (bits[at] % 8),
            );
        }
        each(
            #[inline(always)]
            |at| sums[at] & mask(width) as u32 == 0,
        )
    }
}

impl<G: Graph, T: Storage> Locate for XorFilter<G, T> {
    type Spot = Spot;

    #[inline(always)]
    fn table_bytes(&self) -> u64 {
        self.slots.len() as u64
    }

    #[inline(always)]
    fn locate(&self, hash: KeyHash) -> Spot {
        match self.layout {
            Layout::One => self.in_only_shard(hash),
            Layout::Equal => self.in_equal_shards(hash),
            _ => self.in_unequal_shards(hash),
        }
    }

    #[inline(always)]
    fn prefetch(&self, spot: Spot) {
        for slot in spot.slots {
            packed::prefetch(&self.slots, slot * u64::from(self.shape.width));
        }
    }
}

impl<G: Graph, T: Storage> Test for XorFilter<G, T> {
    #[inline(always)]
    fn test(&self, _: impl Simd, spot: Spot) -> bool {
        self.matches(spot)
    }
}
