//! A ribbon filter's widths, and how a layer's slots are arranged.

use crate::file::{FileError, Reader, Writer};
use crate::plan::table_target;
use crate::{Demand, Error, Shape};
use std::fmt;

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
/// A layer with fewer keys gets room for all, so that it is most likely the last.
const LAST_LAYER_KEYS: u64 = 400;
/// The unit of a share of blocks.
const WHOLE: u64 = 1 << 16;
const MAX_WIDTH: u32 = 60;

/// A ribbon filter's fingerprint width, and the share of its table that is a bit narrower.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RibbonShape {
    pub(super) width: u32,
    narrow_share: u64,
    /// The keys planned for, which size the first layer.
    pub(super) capacity: u64,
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
}

impl RibbonShape {
    /// Mixes two widths, so that the rate lands on the target and not on a power of two below it.
    pub(super) fn smallest(demand: Demand) -> Result<Self, Error> {
        let target = table_target(demand)?;
        let width = (libm::floor(-libm::log2(target)) as u32 + 1).clamp(2, MAX_WIDTH);
        let narrow_share = ((target * libm::exp2(width.into()) - 1.0) * WHOLE as f64) as u64;
        Ok(Self {
            width,
            narrow_share: narrow_share.min(WHOLE - 1),
            capacity: demand.keys(),
        })
    }

    /// The layer for so many keys.
    pub(super) fn layer(self, keys: u64) -> Geometry {
        let shards = keys.div_ceil(SHARD_KEYS).max(1);
        let slots = if keys < LAST_LAYER_KEYS {
            keys + keys / 16 + 8
        } else {
            (keys as f64 / LOAD) as u64
        };
        self.geometry(shards, slots.div_ceil(shards * BAND))
    }

    fn geometry(self, shards: u64, blocks: u64) -> Geometry {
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

    /// The most keys that the first layer bumps.
    pub(super) fn most_bumped(self) -> u64 {
        // It bumps 2.7% of a large set, with a standard deviation under a third of the root.
        // In a small one, most of a bucket can go at once.
        ((self.capacity as f64 * 0.029) as u64 + self.capacity.isqrt() + BUCKET).min(self.capacity)
    }

    pub(super) fn write(self, out: &mut Writer) {
        out.numbers([self.width.into(), self.narrow_share]);
    }

    pub(super) fn read(input: &mut Reader, demand: Demand) -> Result<Self, FileError> {
        let width = input.number("fingerprint width", 2..=MAX_WIDTH.into())? as u32;
        Ok(Self {
            width,
            narrow_share: input.number("fingerprint width", 0..=WHOLE - 1)?,
            capacity: demand.keys(),
        })
    }

    pub(super) fn read_layer(self, input: &mut Reader) -> Result<Geometry, FileError> {
        let shards = input.number("number of shards", 1..=1 << 36)?;
        Ok(self.geometry(shards, input.number("table size", 1..=1 << 16)?))
    }
}

impl Shape for RibbonShape {
    /// How many keys are bumped is up to chance, so this is a bound, within 1% for a large set.
    fn bytes(&self, _: u64) -> u64 {
        let tables = |keys: u64| 8 * self.layer(keys).words() + self.layer(keys).buckets();
        let later = |keys: u64| tables(keys) + size_of::<super::Layer>() as u64;
        let bumped = self.most_bumped();
        let smaller_layers = u64::from(self.capacity.max(100).ilog10() - 2);
        tables(self.capacity) + later(bumped + bumped / 24) + smaller_layers * later(1)
    }

    fn table_fpr(&self, keys: u64) -> f64 {
        let first = self.layer(self.capacity);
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
        let first = self.layer(self.capacity);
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
