//! The two ways to choose a key's three slots, and how many slots each needs.

use crate::hash::reduce_in;
use core::fmt::Debug;

/// The size and arrangement of a shard's slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    /// The length of a block or segment.
    pub stride: u32,
    /// How many slots a key's first one can be.
    pub starts: u32,
}

impl Geometry {
    #[inline(always)]
    pub fn slots(self) -> u64 {
        u64::from(self.starts) + 2 * u64::from(self.stride)
    }
}

/// How keys connect slots.
pub trait Graph: Copy + Debug + PartialEq + Send + Sync + 'static {
    /// The fewest keys in a shard that cost no more space than one large table.
    const SHARD_KEYS: u64;

    /// A table for so many keys, as the paper sizes it.
    fn alone(keys: u64) -> Geometry;

    /// One of several equal shards, which have `mean` keys and none more than `largest`.
    fn one_of_many(mean: u64, largest: u64) -> Geometry;

    /// Another arrangement of as many slots, to try where one keeps failing.
    fn variant(geometry: Geometry) -> Geometry;

    /// Whether the stride and the starts go together.
    fn has_shape(geometry: Geometry) -> bool;

    /// Whether every cell is sure to be under the geometry's slots.
    fn is_valid(geometry: Geometry) -> bool {
        Self::has_shape(geometry) && geometry.starts > 0 && geometry.slots() <= u32::MAX.into()
    }

    /// The key's three slots within its shard. At 32 bits, a vector has twice as many.
    fn cells<const IN_LANES: bool>(geometry: Geometry, mixed: u64) -> [u32; 3];
}

/// One slot in each third of the table (Graf and Lemire, 2020).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blocks;

impl Blocks {
    fn of(slots: f64) -> Geometry {
        let stride = (slots as u32 + 32) / 3;
        Geometry {
            stride,
            starts: stride,
        }
    }
}

impl Graph for Blocks {
    const SHARD_KEYS: u64 = 500_000;

    fn alone(keys: u64) -> Geometry {
        Self::of(1.23 * keys as f64)
    }

    /// Peeling fails under 1.2218 slots a key, so even the largest shard gets that many.
    fn one_of_many(_: u64, largest: u64) -> Geometry {
        Self::of(1.222 * largest as f64)
    }

    fn variant(geometry: Geometry) -> Geometry {
        geometry
    }

    fn has_shape(geometry: Geometry) -> bool {
        geometry.starts == geometry.stride
    }

    #[inline(always)]
    fn cells<const IN_LANES: bool>(Geometry { stride, .. }: Geometry, mixed: u64) -> [u32; 3] {
        let within = |rotation: u32| {
            ((u64::from(mixed.rotate_left(rotation) as u32) * u64::from(stride)) >> 32) as u32
        };
        [within(0), stride + within(21), 2 * stride + within(42)]
    }
}

/// One slot in each of three neighbouring segments (Graf and Lemire, 2022).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segments;

impl Graph for Segments {
    const SHARD_KEYS: u64 = 1_010_000;

    fn alone(keys: u64) -> Geometry {
        let log = libm::log(keys.max(1) as f64);
        let stride = 1 << ((log / libm::log(3.33) + 2.25) as u32).min(18);
        let factor = if keys > 1 {
            (0.875 + 0.25 * libm::log(1e6) / log).max(1.125)
        } else {
            0.0
        };
        let segments = (libm::round(keys as f64 * factor) as u32)
            .div_ceil(stride)
            .max(3);
        Geometry {
            stride,
            starts: (segments - 2) * stride,
        }
    }

    /// The paper's size has room for the few more keys of the largest shard.
    fn one_of_many(mean: u64, _: u64) -> Geometry {
        Self::alone(mean)
    }

    /// At a few small sizes, the paper's segments are so long that a table all but never solves.
    fn variant(Geometry { stride, starts }: Geometry) -> Geometry {
        Geometry {
            stride: stride / 2,
            starts: starts + stride,
        }
    }

    fn has_shape(geometry: Geometry) -> bool {
        geometry.stride.is_power_of_two() && geometry.starts.is_multiple_of(geometry.stride)
    }

    #[inline(always)]
    fn cells<const IN_LANES: bool>(Geometry { stride, starts }: Geometry, mixed: u64) -> [u32; 3] {
        let (start, within) = (
            reduce_in::<IN_LANES>(mixed, starts.into()) as u32,
            stride - 1,
        );
        [
            start,
            (start + stride) ^ ((mixed >> 18) as u32 & within),
            (start + 2 * stride) ^ (mixed as u32 & within),
        ]
    }
}
