//! A number of blocks, its model and its inverse.

use crate::plan::table_target;
use crate::{Demand, Error, KeyHash, Shape, least};
use core::fmt;

/// A split-block filter's number of blocks.
pub type SplitBlockShape = BlockShape<1>;

/// A number of blocks, each of `PARTS` times 256 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockShape<const PARTS: usize> {
    pub(super) blocks: u64,
}

impl<const PARTS: usize> BlockShape<PARTS> {
    /// Parquet's limit.
    pub(super) const MAX_BLOCKS: u64 = (1 << 31) - 1;
    const WORD_BITS: f64 = 32.0 * PARTS as f64;

    /// So many blocks.
    ///
    /// ```
    /// # use filterlab_filters::{Shape, SplitBlockShape};
    /// assert_eq!(SplitBlockShape::new(32).unwrap().bytes(0), 1024);
    /// ```
    pub fn new(blocks: u64) -> Result<Self, Error> {
        let valid = (1..=Self::MAX_BLOCKS)
            .contains(&blocks)
            .then_some(Self { blocks });
        valid.ok_or(Error::InvalidShape(
            "a filter of blocks has 1 to 2^31 - 1 blocks",
        ))
    }

    pub(super) fn smallest(demand: Demand) -> Result<Self, Error> {
        // No filter is under the lower bound, and crowded blocks are the slowest to work out.
        let bits = -libm::log2(table_target(demand)?) * demand.keys() as f64;
        let fewest = (bits as u64 / (256 * PARTS as u64)).max(1);
        let blocks = least(fewest..=Self::MAX_BLOCKS, |blocks| {
            Self { blocks }.meets(demand)
        });
        blocks
            .map(|blocks| Self { blocks })
            .ok_or(demand.unreachable())
    }

    /// How many keys are expected to set this many bits.
    pub(super) fn keys_for(self, ones: u64) -> u64 {
        let bits = 8.0 * self.bytes(0) as f64;
        let fill = (ones as f64).min(bits - 0.5) / bits;
        libm::round(libm::log1p(-fill) / libm::log1p(-8.0 / bits)) as u64
    }

    /// The block of the key with this hash.
    #[inline(always)]
    pub(super) fn block(self, hash: KeyHash) -> u64 {
        ((hash.0 >> 32) * self.blocks) >> 32
    }
}

impl<const PARTS: usize> Shape for BlockShape<PARTS> {
    fn bytes(&self, _: u64) -> u64 {
        32 * PARTS as u64 * self.blocks
    }

    /// Sums over the binomial number of keys in the probe's block. Crowded blocks give most of the
    /// false positives, so the formula for the mean block is 1.5 to 3 times too low.
    fn table_fpr(&self, keys: u64) -> f64 {
        // The chance that one key leaves a bit clear. Planning sums thousands of terms, so its
        // powers are kept up by multiplying.
        let spared = 1.0 - 1.0 / Self::WORD_BITS;
        let in_block = |held: f64, clear: f64| {
            let all_eight_set = (0..3).fold(1.0 - clear, |set, _| set * set);
            let same_low_half = held / f64::from(u32::MAX);
            all_eight_set + same_low_half
        };
        let (keys, blocks) = (keys as f64, self.blocks as f64);
        let mean = keys / blocks;
        if self.blocks == 1 || mean > 400.0 {
            return in_block(mean, libm::pow(spared, mean));
        }
        let mut chance = libm::exp(keys * libm::log1p(-1.0 / blocks));
        let (mut clear, mut fpr) = (1.0, 0.0);
        for held in 1..=(mean + 12.0 * libm::sqrt(mean) + 20.0).min(keys) as u32 {
            let held = f64::from(held);
            chance *= (keys - held + 1.0) / (held * (blocks - 1.0));
            clear *= spared;
            fpr += chance * in_block(held, clear);
        }
        fpr
    }
}

impl<const PARTS: usize> fmt::Display for BlockShape<PARTS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} blocks of {} bits", self.blocks, 256 * PARTS)
    }
}
