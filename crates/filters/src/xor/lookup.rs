//! Lookups in an xor or fuse filter.

use super::graph::Geometry;
use super::{Graph, Shard, XorFilter};
use crate::hash::reduce;
use crate::packed::mask;
use crate::pipeline::{self, Locate, Test};
use crate::{KeyHash, cpu};
use fearless_simd::{Simd, dispatch};

/// Where a hash's three slots are, and the fingerprint that they XOR to if it is a member.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spot {
    places: [u64; 3],
    fingerprint: u64,
}

impl Shard {
    /// With places in slots, times `scale`.
    #[inline(always)]
    fn spot<G: Graph>(self, hash: KeyHash, scale: u64, in_vectors: bool) -> Spot {
        let mixed = hash.0.wrapping_mul(self.geometry.multiplier);
        let [a, b, c] = G::cells(self.geometry, mixed, in_vectors);
        let place = |cell: u64| (self.first_slot + cell) * scale;
        Spot {
            places: [place(a), place(b), place(c)],
            fingerprint: mixed ^ (mixed >> 32),
        }
    }
}

impl<G: Graph> XorFilter<G> {
    #[inline(always)]
    pub(super) fn look_up(&self, hash: KeyHash) -> bool {
        match self.shape.width {
            _ if self.keys == 0 => false,
            8 => self.look_up_aligned(hash, u8::from_le_bytes),
            16 => self.look_up_aligned(hash, u16::from_le_bytes),
            _ => self.matches(self.locate(hash)),
        }
    }

    /// Slots of whole bytes need no shifts.
    #[inline(always)]
    fn look_up_aligned<const N: usize, T: Into<u64>>(
        &self,
        hash: KeyHash,
        read: impl Fn([u8; N]) -> T,
    ) -> bool {
        let Spot {
            places: [a, b, c],
            fingerprint,
        } = self.spot(hash, 1);
        let slot = |at: u64| read(self.slots.bytes().as_chunks().0[at as usize]).into();
        (slot(a) ^ slot(b) ^ slot(c) ^ fingerprint) & mask(8 * N as u32) == 0
    }

    pub(super) fn look_up_batch(&self, hashes: &[KeyHash], answers: &mut [bool]) {
        match self.only {
            Some(geometry)
                if !pipeline::is_far(self.table_bytes()) && hashes.len() == answers.len() =>
            {
                dispatch!(cpu::level(), _ => self.look_up_cached(geometry, hashes, answers))
            }
            _ => pipeline::lookup(self, hashes, answers),
        }
        if self.keys == 0 {
            answers.fill(false);
        }
    }

    #[inline(always)]
    fn spot(&self, hash: KeyHash, scale: u64) -> Spot {
        if let Some(geometry) = self.only {
            return Shard {
                geometry,
                first_slot: 0,
            }
            .spot::<G>(hash, scale, false);
        }
        self.shards[reduce(hash.0, self.shards.len() as u64) as usize].spot::<G>(hash, scale, false)
    }

    /// In the cache a lookup is all arithmetic. With one shard that is the same for every key, so
    /// it is done for many at once, in vectors.
    #[inline(always)]
    fn look_up_cached(&self, geometry: Geometry, hashes: &[KeyHash], answers: &mut [bool]) {
        const AT_ONCE: usize = 128;
        let (only, width) = (
            Shard {
                geometry,
                first_slot: 0,
            },
            self.shape.width,
        );
        let [mut a, mut b, mut c, mut fingerprints] = [[0_u32; AT_ONCE]; 4];
        let mut found = [false; AT_ONCE];
        for (hashes, answers) in hashes.chunks(AT_ONCE).zip(answers.chunks_mut(AT_ONCE)) {
            for (at, &hash) in hashes.iter().enumerate().take(AT_ONCE) {
                let Spot {
                    places,
                    fingerprint,
                } = only.spot::<G>(hash, 1, true);
                let bit = |slot: u64| (slot as u32).wrapping_mul(width);
                (a[at], b[at], c[at], fingerprints[at]) = (
                    bit(places[0]),
                    bit(places[1]),
                    bit(places[2]),
                    fingerprint as u32,
                );
            }
            for at in 0..hashes.len().min(AT_ONCE) {
                found[at] = self.matches(Spot {
                    places: [a[at].into(), b[at].into(), c[at].into()],
                    fingerprint: fingerprints[at].into(),
                });
            }
            answers.copy_from_slice(&found[..hashes.len()]);
        }
    }

    #[inline(always)]
    fn matches(
        &self,
        Spot {
            places: [a, b, c],
            fingerprint,
        }: Spot,
    ) -> bool {
        (self.slots.read(a) ^ self.slots.read(b) ^ self.slots.read(c) ^ fingerprint)
            & mask(self.shape.width)
            == 0
    }
}

impl<G: Graph> Locate for XorFilter<G> {
    type Spot = Spot;

    #[inline(always)]
    fn table_bytes(&self) -> u64 {
        self.slots.bytes().len() as u64
    }

    #[inline(always)]
    fn locate(&self, hash: KeyHash) -> Spot {
        self.spot(hash, self.shape.width.into())
    }

    #[inline(always)]
    fn prefetch(&self, spot: Spot) {
        spot.places
            .into_iter()
            .for_each(|bit| self.slots.prefetch(bit));
    }
}

impl<G: Graph> Test for XorFilter<G> {
    #[inline(always)]
    fn test(&self, _: impl Simd, spot: Spot) -> bool {
        self.matches(spot)
    }
}
