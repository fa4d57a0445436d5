//! Fields of any width, end to end.

use crate::{Error, table};
use prefetch_index::prefetch_index;

/// The widest field that one unaligned 64-bit read covers from any bit.
pub(crate) const MAX_WIDTH: u32 = 57;

/// A string of bits, least significant first, in little-endian words.
#[derive(Clone, Debug)]
pub(crate) struct Packed(pub Vec<u64>);

impl Packed {
    /// The words for `bits` bits, and one more so that a read at the end stays inside.
    pub fn words_for(bits: u64) -> u64 {
        bits.div_ceil(64) + 1
    }

    pub fn zeroed(bits: u64) -> Result<Self, Error> {
        table::zeroed(Self::words_for(bits)).map(Self)
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }

    /// Every safe way to take eight bytes checks twice, which costs a lookup a fifth of its time.
    #[inline(always)]
    #[allow(unsafe_code)]
    fn load(&self, byte: usize) -> u64 {
        let bytes = self.bytes();
        assert!(
            byte < bytes.len().saturating_sub(7),
            "a field lies within its table"
        );
        // SAFETY: the assertion puts all eight bytes within the slice, and any bits are a `u64`.
        u64::from_le(unsafe { bytes.as_ptr().add(byte).cast::<u64>().read_unaligned() })
    }

    /// The bits from `bit` on: at least [`MAX_WIDTH`] of them, for the caller to mask.
    #[inline(always)]
    pub fn read(&self, bit: u64) -> u64 {
        self.load((bit / 8) as usize) >> (bit % 8)
    }

    /// Flips the bits from `bit` on that are set in `field`.
    #[inline(always)]
    pub fn flip(&mut self, bit: u64, field: u64) {
        let byte = (bit / 8) as usize;
        let flipped = self.load(byte) ^ (field << (bit % 8));
        bytemuck::cast_slice_mut(&mut self.0)[byte..byte + 8]
            .copy_from_slice(&flipped.to_le_bytes());
    }

    /// [`flip`](Self::flip) for neighbouring fields in turn, where overlapping unaligned stores
    /// would each stall the next load.
    #[inline(always)]
    pub fn flip_in_sequence(&mut self, bit: u64, field: u64) {
        let word = (bit / 64) as usize;
        self.0[word] ^= (field << (bit % 64)).to_le();
        self.0[word + 1] ^= (field >> 1 >> (63 - bit % 64)).to_le();
    }

    /// Prefetches the line where a read at `bit` starts, and the next if the read runs into it.
    #[inline(always)]
    pub fn prefetch(&self, bit: u64) {
        prefetch_index(self.bytes(), (bit / 8) as usize);
        prefetch_index(self.bytes(), (bit / 8) as usize + 7);
    }
}

/// The low `width` bits, for a width from 1 to 64.
#[inline(always)]
pub(crate) fn mask(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}
