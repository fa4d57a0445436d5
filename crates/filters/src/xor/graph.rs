//! The two ways to choose a key's three slots. `xorf` solves the tables; its index functions and
//! sizing rules are private, so they are restated here and tested against it.

use crate::hash::reduce;
use std::fmt::Debug;

/// Says where in a shard a key's slots are.
#[derive(Clone, Copy, Debug)]
pub struct Geometry {
    /// Odd. A hash times this is what `xorf` calls the mixed key.
    pub multiplier: u64,
    /// The length of a block or segment.
    pub stride: u32,
    /// How many slots a key's first one can be.
    pub starts: u32,
}

impl Geometry {
    pub fn slots(self) -> u64 {
        u64::from(self.starts) + 2 * u64::from(self.stride)
    }
}

/// A table from `xorf`, and the seed with which it succeeded.
pub struct Solution {
    pub seed: u64,
    pub stride: u32,
    pub starts: u32,
    pub slots: Box<[u32]>,
}

/// How `xorf` lays out one of its filters, and what building it takes.
pub trait Graph: Copy + Debug + PartialEq + Send + Sync + 'static {
    /// The slots that `xorf` gives so many keys.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// assert_eq!([Blocks::slots(1_000_000), Segments::slots(1_000_000)], [1_230_030, 1_130_496]);
    /// # Ok::<(), Error>(())
    /// ```
    fn slots(keys: u64) -> u64;

    /// The memory that `xorf` works in, beyond its table.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// assert_eq!(Blocks::solver_bytes(1_000_000) / 1_000_000, 134);
    /// # Ok::<(), Error>(())
    /// ```
    fn solver_bytes(keys: u64) -> u64;

    /// The fewest keys in a shard that cost no more space than one large table.
    #[doc(hidden)]
    const SHARD_KEYS: u64;

    /// The most slots for `keys` in `shards`, of which none has more than `largest`.
    #[doc(hidden)]
    fn most_slots(keys: u64, shards: u64, largest: u64) -> u64;

    #[doc(hidden)]
    fn solve(distinct: &[u64]) -> Option<Solution>;

    #[doc(hidden)]
    fn is_valid(geometry: Geometry) -> bool;

    #[doc(hidden)]
    fn cells(geometry: Geometry, mixed: u64, in_vectors: bool) -> [u64; 3];
}

/// One slot in each third of the table (Graf and Lemire, 2020).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blocks;

impl Graph for Blocks {
    const SHARD_KEYS: u64 = 100_000;

    fn slots(keys: u64) -> u64 {
        ((1.23 * keys as f64) as u64 + 32) / 3 * 3
    }

    fn solver_bytes(keys: u64) -> u64 {
        96 * Self::slots(keys) + 16 * keys
    }

    fn most_slots(keys: u64, shards: u64, _: u64) -> u64 {
        Self::slots(keys) + 34 * (shards - 1)
    }

    fn solve(distinct: &[u64]) -> Option<Solution> {
        let xorf::Xor32 {
            seed,
            block_length,
            fingerprints,
        } = xorf::Xor32::from(distinct);
        let stride = u32::try_from(block_length).ok()?;
        Some(Solution {
            seed,
            stride,
            starts: stride,
            slots: fingerprints,
        })
    }

    fn is_valid(geometry: Geometry) -> bool {
        geometry.starts == geometry.stride
    }

    #[inline(always)]
    fn cells(geometry: Geometry, mixed: u64, _: bool) -> [u64; 3] {
        let stride = u64::from(geometry.stride);
        let within = |rotation: u32| (u64::from(mixed.rotate_left(rotation) as u32) * stride) >> 32;
        [within(0), stride + within(21), 2 * stride + within(42)]
    }
}

/// One slot in each of three neighbouring segments (Graf and Lemire, 2022).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segments;

impl Segments {
    fn segment(keys: u64) -> u64 {
        match keys {
            0 => 4,
            _ => 1 << ((libm::log(keys as f64) / libm::log(3.33) + 2.25) as u32).min(18),
        }
    }
}

impl Graph for Segments {
    const SHARD_KEYS: u64 = 1_010_000;

    fn slots(keys: u64) -> u64 {
        let factor = (0.875 + 0.25 * libm::log(1e6) / libm::log(keys as f64)).max(1.125);
        let wanted = if keys > 1 {
            (keys as f64 * factor).round() as u64
        } else {
            0
        };
        wanted.div_ceil(Self::segment(keys)).max(3) * Self::segment(keys)
    }

    fn solver_bytes(keys: u64) -> u64 {
        let segments = Self::slots(keys) / Self::segment(keys);
        13 * Self::slots(keys) + 9 * keys + 32 * segments + 64
    }

    fn most_slots(keys: u64, shards: u64, largest: u64) -> u64 {
        match shards {
            1 => Self::slots(keys),
            _ => (shards * Self::slots(largest))
                .min(keys + keys / 8 + shards * Self::segment(largest)),
        }
    }

    fn solve(distinct: &[u64]) -> Option<Solution> {
        let xorf::BinaryFuse32 {
            descriptor,
            fingerprints,
        } = xorf::BinaryFuse32::try_from(distinct).ok()?;
        let (stride, starts) = (descriptor.segment_length, descriptor.segment_count_length);
        Some(Solution {
            seed: descriptor.seed,
            stride,
            starts,
            slots: fingerprints,
        })
    }

    fn is_valid(geometry: Geometry) -> bool {
        geometry.stride.is_power_of_two() && geometry.starts.is_multiple_of(geometry.stride)
    }

    #[inline(always)]
    fn cells(geometry: Geometry, mixed: u64, in_vectors: bool) -> [u64; 3] {
        let (starts, stride) = (u64::from(geometry.starts), u64::from(geometry.stride));
        // Vector units multiply only in halves.
        let first = if in_vectors {
            ((mixed >> 32) * starts + ((u64::from(mixed as u32) * starts) >> 32)) >> 32
        } else {
            reduce(mixed, starts)
        };
        let within = stride - 1;
        [
            first,
            (first + stride) ^ (mixed >> 18 & within),
            (first + 2 * stride) ^ (mixed & within),
        ]
    }
}
