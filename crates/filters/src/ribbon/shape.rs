//! A ribbon filter's widths, and how a layer's slots are arranged.

use crate::file::{FileError, Reader, Writer};
use crate::plan::table_target;
use crate::{Demand, Error, Shape};
use core::fmt;

/// Slots in a block, and in the band of a key's equation.
pub(super) const BAND: u64 = 64;
/// Start positions that share a bumping threshold.
pub(super) const BUCKET: u64 = 256;
/// Columns that a lookup tests together.
pub(super) const COLUMNS_AT_ONCE: u64 = 8;
/// Keys in a shard: its equations stay in the second-level cache.
const SHARD_KEYS: u64 = 32_000;
/// Keys per slot. Overloading leaves few slots unused, and bumps the excess to the next layer.
const LOAD: f64 = 1.02;
/// A layer with fewer keys has room for them all, since a next layer would cost about as much.
const OVERLOADED_FROM: u64 = 1800;
const LAYER_BYTES: u64 = size_of::<super::Layer<crate::Owned>>() as u64;
/// The unit of a share of blocks.
const WHOLE: u64 = 1 << 16;
const MAX_WIDTH: u32 = 60;

/// A ribbon filter's fingerprint width, and the share of its table that is a bit narrower.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RibbonShape {
    pub(super) width: u32,
    narrow_share: u64,
    capacity: u64,
    /// The first layer's shards, and the blocks of each.
    pub(super) first: [u64; 2],
}

/// The arrangement of one layer. Its shards are alike: bumping evens out their key counts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Geometry {
    pub width: u64,
    pub shards: u64,
    /// Blocks in a shard.
    pub blocks: u64,
    /// How many of them, the first, lack the top column.
    pub narrow: u64,
    /// The slots of a shard where a band can start.
    pub starts: u64,
    pub shard_buckets: u64,
    pub shard_words: u64,
}

impl Geometry {
    /// Where a block's columns start within its shard.
    #[inline(always)]
    pub fn block_word(self, block: u64) -> u64 {
        block * self.width - block.min(self.narrow)
    }

    /// A lookup reads two blocks, in whole vectors, even where its band lies in the last.
    pub fn words(self) -> u64 {
        self.shards * self.shard_words + self.width.next_multiple_of(COLUMNS_AT_ONCE) + 1
    }

    pub fn buckets(self) -> u64 {
        self.shards * self.shard_buckets
    }

    fn bytes(self) -> u64 {
        8 * self.words() + self.buckets()
    }
}

impl RibbonShape {
    /// Mixes two widths, so that the rate lands on the target and not on a power of two below it.
    pub(super) fn smallest(demand: Demand) -> Result<Self, Error> {
        let target = table_target(demand)?;
        let width = (libm::floor(-libm::log2(target)) as u32 + 1).clamp(2, MAX_WIDTH);
        let narrow_share = ((target * libm::exp2(width.into()) - 1.0) * WHOLE as f64) as u64;
        let shape = Self {
            width,
            narrow_share: narrow_share.min(WHOLE - 1),
            capacity: demand.keys(),
            first: [1, 1],
        };
        let first = shape.layer(demand.keys());
        Ok(Self {
            first: [first.shards, first.blocks],
            ..shape
        })
    }

    pub(super) fn first_layer(self) -> Geometry {
        self.geometry(self.first[0], self.first[1])
    }

    /// The layer for so many keys.
    pub(super) fn layer(self, keys: u64) -> Geometry {
        let shards = keys.div_ceil(SHARD_KEYS).max(1);
        let blocks = match keys {
            // Enough for all but one set in millions.
            ..OVERLOADED_FROM => (keys + keys / 6 + 20).div_ceil(BAND),
            _ => ((keys as f64 / LOAD) as u64)
                .div_ceil(shards * BAND)
                .min((keys - 1) / BAND),
        };
        self.geometry(shards, blocks)
    }

    /// The most keys that the layer for so many bumps.
    pub(super) fn most_bumped(keys: u64) -> u64 {
        match keys {
            ..OVERLOADED_FROM => 0,
            // It bumps 2.8% of a large set, with a standard deviation under a third of the root.
            _ => (keys as f64 * 0.029) as u64 + keys.isqrt() + 140,
        }
    }

    /// The most bytes of the layer for so many keys, and of those after it.
    fn most_bytes(self, keys: u64) -> u64 {
        let later = match Self::most_bumped(keys) {
            0 => 0,
            // Fewer keys can take a layer with more to spare.
            bumped => {
                LAYER_BYTES
                    + self
                        .most_bytes(bumped)
                        .max(self.layer(bumped.min(OVERLOADED_FROM - 1)).bytes())
            }
        };
        self.layer(keys).bytes() + later
    }

    #[inline(always)]
    pub(super) fn geometry(self, shards: u64, blocks: u64) -> Geometry {
        let (width, narrow, starts) = (
            self.width.into(),
            (blocks - 1) * self.narrow_share / WHOLE,
            (blocks - 1) * BAND + 1,
        );
        Geometry {
            width,
            shards,
            blocks,
            narrow,
            starts,
            shard_buckets: starts.div_ceil(BUCKET),
            shard_words: blocks * width - narrow,
        }
    }

    pub(super) fn write(self, out: &mut Writer) {
        out.numbers([self.width.into(), self.narrow_share]);
    }

    /// The first layer's figures come later in the file.
    pub(super) fn read<T>(input: &mut Reader<T>, demand: Demand) -> Result<Self, FileError> {
        let width = input.number("fingerprint width", 2..=MAX_WIDTH.into())? as u32;
        Ok(Self {
            width,
            narrow_share: input.number("fingerprint width", 0..=WHOLE - 1)?,
            capacity: demand.keys(),
            first: [1, 1],
        })
    }

    pub(super) fn read_layer<T>(self, input: &mut Reader<T>) -> Result<Geometry, FileError> {
        let shards = input.number("number of shards", 1..=1 << 36)?;
        Ok(self.geometry(shards, input.number("table size", 1..=1 << 16)?))
    }
}

impl Shape for RibbonShape {
    /// How many keys are bumped is up to chance, so this is a bound, within 1% for a large set.
    fn bytes(&self, _: u64) -> u64 {
        self.most_bytes(self.capacity)
    }

    fn table_fpr(&self, keys: u64) -> f64 {
        let first = self.first_layer();
        let narrow = (first.narrow * BAND) as f64 / first.starts as f64;
        if keys == 0 {
            0.0
        } else {
            (1.0 + narrow) * libm::exp2(-f64::from(self.width))
        }
    }
}

impl fmt::Display for RibbonShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = self.first_layer();
        match first.narrow * 100 / first.blocks {
            0 => write!(f, "{}-bit fingerprints", self.width),
            share => write!(
                f,
                "{}-bit fingerprints, {share}% of them {}-bit",
                self.width,
                self.width - 1
            ),
        }
    }
}
