//! A key is hashed once; filters work on the hash.

use crate::Key;

/// A key's 64-bit hash. Filters take its bits to be uniformly random, so one that does not come
/// from [`Seed::hash`] must come from a hash as good.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct KeyHash(pub u64);

#[allow(unsafe_code)]
// SAFETY: it is a transparent `u64`. Deriving this would add a crate.
unsafe impl bytemuck::Zeroable for KeyHash {}

#[allow(unsafe_code)]
// SAFETY: as above.
unsafe impl bytemuck::Pod for KeyHash {}

impl KeyHash {
    /// Parquet's hash of a value's plain encoding: XXH64 with seed 0.
    ///
    /// ```
    /// assert_eq!(filterlab_filters::KeyHash::parquet("hello").0, 0x26c7_827d_889f_6da3);
    /// ```
    #[inline]
    pub fn parquet<Form>(key: impl Key<Form>) -> Self {
        Self(xxhash_rust::xxh64::xxh64(key.key_bytes().as_ref(), 0))
    }
}

/// Chooses which absent keys are a filter's false positives. The default is 0. Where others
/// choose the keys and gain from a false positive, use a random seed and keep it private.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seed(pub u64);

impl Seed {
    /// The key's XXH3-64, which is the same on every machine and in every release.
    ///
    /// ```
    /// # use filterlab_filters::{KeyHash, Seed};
    /// assert_eq!(Seed(0).hash(""), KeyHash(0x2d06_8005_38d3_94c2));
    /// ```
    #[inline(always)]
    pub fn hash<Form>(self, key: impl Key<Form>) -> KeyHash {
        let bytes = key.key_bytes();
        // With the seed a constant, the hash takes a sixth less time.
        KeyHash(match self.0 {
            0 => xxhash_rust::xxh3::xxh3_64(bytes.as_ref()),
            seed => xxhash_rust::xxh3::xxh3_64_with_seed(bytes.as_ref(), seed),
        })
    }
}

/// Maps uniform bits to `0..range` without a division, keeping their order.
#[inline(always)]
pub(crate) fn reduce(bits: u64, range: u64) -> u64 {
    split(bits, range).0
}

/// [`reduce`], and the uniform bits that it leaves unused.
#[inline(always)]
pub(crate) fn split(bits: u64, range: u64) -> (u64, u64) {
    // On 32-bit targets a 128-bit product is a call to a slow routine.
    if cfg!(target_pointer_width = "32") && range >> 32 == 0 {
        return (reduce_in::<true>(bits, range), bits.wrapping_mul(range));
    }
    let product = u128::from(bits) * u128::from(range);
    ((product >> 64) as u64, product as u64)
}

/// [`reduce`] or, `IN_LANES`, the same for a range under 2³² by the half-width products that vector
/// units have.
#[inline(always)]
pub(crate) fn reduce_in<const IN_LANES: bool>(bits: u64, range: u64) -> u64 {
    if !IN_LANES {
        return reduce(bits, range);
    }
    let (range, low) = (u64::from(range as u32), u64::from(bits as u32));
    ((bits >> 32) * range + ((low * range) >> 32)) >> 32
}

/// MurmurHash3's finaliser: a bijection in which every bit sways every other.
#[inline(always)]
pub(crate) fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 33)).wrapping_mul(0xff51_afd7_ed55_8ccd);
    bits = (bits ^ (bits >> 33)).wrapping_mul(0xc4ce_b9fe_1a85_ec53);
    bits ^ (bits >> 33)
}

/// The inverse of [`mix`].
pub(crate) fn unmix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 33)).wrapping_mul(0x9cb4b2f8129337db);
    bits = (bits ^ (bits >> 33)).wrapping_mul(0x4f74430c22a54005);
    bits ^ (bits >> 33)
}

/// The next state of a multiplicative generator, whose high bits are as good as independent of
/// the last state's. The multiplier has good spectral figures (Steele and Vigna, 2021).
#[inline(always)]
pub(crate) fn advance(state: u64) -> u64 {
    state.wrapping_mul(0xf135_7aea_2e62_a9c5)
}
