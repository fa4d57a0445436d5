//! A cuckoo filter's fingerprint width and table size, their model and its inverse.

use super::layout::Layout;
use crate::file::{FileError, Reader, Writer};
use crate::packed::{self, MAX_WIDTH, mask};
use crate::{Demand, Error, Shape, Tuning, least};
use core::fmt;
use core::marker::PhantomData;

/// Shorter fingerprints give a key too few second places for the table to fill.
const MIN_FINGERPRINT: u32 = 7;
const MAX_GROUPS: u64 = 1 << 54;
const ROOMY_LOAD: f64 = 0.9;

/// A cuckoo filter's fingerprint width and number of buckets or windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CuckooShape<L> {
    pub(super) fingerprint_bits: u32,
    pub(super) groups: u64,
    layout: PhantomData<L>,
}

impl<L: Layout> CuckooShape<L> {
    pub(super) fn smallest(demand: Demand) -> Result<Self, Error> {
        let load = if demand.tuning() == Tuning::Roomy {
            ROOMY_LOAD
        } else {
            L::MAX_LOAD
        };
        // A small table's load varies too much to be filled as far as a large one's.
        let spare = 3 * demand.keys().isqrt() + 8;
        let fewest = ((demand.keys() as f64 / load) as u64 + spare).div_ceil(L::STRIDE);
        let with_width = |fingerprint_bits: u32| {
            let shape = |groups| Self {
                fingerprint_bits,
                groups,
                layout: PhantomData,
            };
            // Just under what a width can do at full load, a lower load is cheaper than a bit more.
            least(fewest..=2 * fewest, |groups| shape(groups).meets(demand)).map(shape)
        };
        let candidates = (MIN_FINGERPRINT..=MAX_WIDTH - L::TAG_BITS).filter_map(with_width);
        candidates
            .take(3)
            .min_by_key(|shape| shape.bits())
            .ok_or(demand.unreachable())
    }

    /// The bits of a slot.
    #[inline(always)]
    pub(super) fn width(self) -> u32 {
        self.fingerprint_bits + L::TAG_BITS
    }

    pub(super) fn slots(self) -> u64 {
        (self.groups - 1) * L::STRIDE + u64::from(L::LANES)
    }

    pub(super) fn bits(self) -> u64 {
        self.slots() * u64::from(self.width())
    }

    /// Room for the rare keys that crowd into the same two groups.
    pub(super) fn stash(self) -> u64 {
        4 + (self.groups >> 26)
    }

    pub(super) fn write(self, out: &mut Writer) {
        out.numbers([self.fingerprint_bits.into(), self.groups]);
    }

    pub(super) fn read<T>(input: &mut Reader<T>) -> Result<Self, FileError> {
        let widths = MIN_FINGERPRINT.into()..=(MAX_WIDTH - L::TAG_BITS).into();
        let fingerprint_bits = input.number("fingerprint width", widths)? as u32;
        Ok(Self {
            fingerprint_bits,
            groups: input.number("table size", 2..=MAX_GROUPS)?,
            layout: PhantomData,
        })
    }
}

impl<L: Layout> Shape for CuckooShape<L> {
    fn bytes(&self, _: u64) -> u64 {
        packed::bytes_for(self.bits()) + crate::stash::bytes_for(self.stash())
    }

    /// A probe matches the keys that have its fingerprint and one of the groups that lead to its
    /// places. Each key is such a one by its own independent chance.
    fn table_fpr(&self, keys: u64) -> f64 {
        let classes =
            (self.groups * L::STRIDE) as f64 * mask(self.fingerprint_bits) as f64 / L::COMPARED;
        -libm::expm1(keys as f64 * libm::log1p(-1.0 / classes))
    }
}

impl<L: Layout> fmt::Display for CuckooShape<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}-bit fingerprints, {} {}",
            self.fingerprint_bits,
            self.groups,
            L::GROUP_NAME
        )
    }
}
