//! A Bloom filter's m and k, their model and its inverse.

use crate::file::{FileError, Reader, Writer};
use crate::hash::{advance, reduce};
use crate::plan::table_target;
use crate::{Demand, Error, KeyHash, Shape, least};
use alloc::{vec, vec::Vec};
use core::fmt;

/// Above this many bits the usual formula is within 0.01% of the exact rate.
const SMALL_BITS: u64 = 1 << 22;

/// A Bloom filter's table size m and number of hashes k.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BloomShape {
    pub(super) bits: u64,
    pub(super) hashes: u32,
}

impl BloomShape {
    const MAX_BITS: u64 = 1 << 60;
    const MAX_HASHES: u32 = 64;

    /// A table of exactly `bits` bits, with 1 to 64 `hashes` a key.
    ///
    /// ```
    /// # use filterlab_filters::BloomShape;
    /// assert!(BloomShape::new(100, 3).is_ok() && BloomShape::new(100, 0).is_err());
    /// ```
    pub fn new(bits: u64, hashes: u32) -> Result<Self, Error> {
        if (1..=Self::MAX_BITS).contains(&bits) && (1..=Self::MAX_HASHES).contains(&hashes) {
            Ok(Self { bits, hashes })
        } else {
            Err(Error::InvalidShape(
                "a Bloom filter has 1 to 2^60 bits and 1 to 64 hashes",
            ))
        }
    }

    /// The table size, m.
    ///
    /// ```
    /// assert_eq!(filterlab_filters::BloomShape::new(100, 3).unwrap().bits(), 100);
    /// ```
    pub fn bits(self) -> u64 {
        self.bits
    }

    /// The positions per key, k.
    ///
    /// ```
    /// assert_eq!(filterlab_filters::BloomShape::new(100, 3).unwrap().hashes(), 3);
    /// ```
    pub fn hashes(self) -> u32 {
        self.hashes
    }

    /// The share of bits that `keys` keys are expected to set: 1 − (1 − 1/m)^(kn).
    ///
    /// ```
    /// let shape = filterlab_filters::BloomShape::new(983_040, 7).unwrap();
    /// assert!((shape.fill(100_000) - 0.5094).abs() < 0.0001);
    /// ```
    pub fn fill(self, keys: u64) -> f64 {
        if keys == 0 {
            return 0.0;
        }
        -libm::expm1(keys as f64 * self.log_untouched())
    }

    /// The usual formula, fill^k. For a few keys it is well below the exact [`Shape::fpr`].
    ///
    /// ```
    /// # use filterlab_filters::{BloomShape, Shape};
    /// let shape = BloomShape::new(30, 20).unwrap();
    /// assert!(shape.fpr(1) > 4.0 * shape.formula_fpr(1));
    /// ```
    pub fn formula_fpr(self, keys: u64) -> f64 {
        libm::pow(self.fill(keys), self.hashes.into())
    }

    /// The k positions of the key with this hash. Each takes fresh random bits: double hashing
    /// would miss low targets on small tables by orders of magnitude.
    ///
    /// ```
    /// # use filterlab_filters::{BloomShape, Seed};
    /// let shape = BloomShape::new(100, 3).unwrap();
    /// assert_eq!(shape.positions(Seed(0).hash("a")).filter(|&bit| bit < 100).count(), 3);
    /// ```
    #[inline(always)]
    pub fn positions(self, hash: KeyHash) -> impl ExactSizeIterator<Item = u64> {
        self.states(hash).map(move |state| self.position(state))
    }

    /// The random bits behind each position.
    #[inline(always)]
    pub(super) fn states(self, hash: KeyHash) -> impl ExactSizeIterator<Item = u64> {
        let mut state = hash.0;
        (0..self.hashes).map(move |_| {
            let own = state;
            state = advance(state);
            own
        })
    }

    #[inline(always)]
    pub(super) fn position(self, state: u64) -> u64 {
        reduce(state, self.bits)
    }

    /// The logarithm of the chance that one key leaves a given bit alone.
    fn log_untouched(self) -> f64 {
        f64::from(self.hashes) * libm::log1p(-1.0 / self.bits as f64)
    }

    /// How many keys are expected to set this many bits.
    pub(super) fn keys_for(self, ones: u64) -> u64 {
        // A table of nothing but ones could hold any number; count it as half a bit short.
        let fill = (ones as f64).min(self.bits as f64 - 0.5) / self.bits as f64;
        libm::round(libm::log1p(-fill) / self.log_untouched()) as u64
    }

    /// The fewest whole words that meet the demand, and the fewest hashes for that size.
    pub(super) fn smallest(demand: Demand) -> Result<Self, Error> {
        Self::for_table(demand.keys(), table_target(demand)?).ok_or(demand.unreachable())
    }

    /// The same for the table's own rate, whatever equal hashes add to it.
    pub(super) fn for_table(capacity: u64, target: f64) -> Option<Self> {
        let keys = capacity.max(1) as f64;
        let ideal = libm::ceil(-libm::log2(target)) as u32;
        let with_hashes = |hashes: u32| {
            let k = f64::from(hashes);
            let by_formula = -k * keys / libm::log1p(-libm::pow(target, 1.0 / k));
            let shape = |words: u64| Self {
                bits: 64 * words,
                hashes,
            };
            let words = ((by_formula / 64.0) as u64).max(1)..=Self::MAX_BITS / 64;
            least(words, |words| {
                shape(words).table_fpr(capacity.max(1)) <= target
            })
            .map(shape)
        };
        let candidates =
            ideal.saturating_sub(3).clamp(1, Self::MAX_HASHES)..=ideal.min(Self::MAX_HASHES);
        candidates
            .filter_map(with_hashes)
            .min_by_key(|shape| shape.bits)
    }

    /// Sums, over how many distinct bits a probe has, the chance that so many given bits are set.
    fn exact_fpr(self, keys: u64) -> f64 {
        let (bits, size) = (
            self.bits as f64,
            self.bits.min(self.hashes.into()) as usize + 1,
        );
        let mut distinct = vec![0.0; size];
        distinct[0] = 1.0;
        for _ in 0..self.hashes {
            for j in (1..size).rev() {
                let (repeat, fresh) = (j as f64 / bits, 1.0 - (j - 1) as f64 / bits);
                distinct[j] = distinct[j] * repeat + distinct[j - 1] * fresh;
            }
            distinct[0] = 0.0;
        }

        // `step[i][j]` is the chance that i given bits, all unset, become j unset in one throw.
        // Squaring it covers kn throws in sums of positive terms, so that nothing cancels.
        let throw = |i: usize, j: usize| match i - j {
            0 => 1.0 - i as f64 / bits,
            1 => i as f64 / bits,
            _ => 0.0,
        };
        let mut step: Vec<Vec<f64>> = (0..size)
            .map(|i| (0..=i).map(|j| throw(i, j)).collect())
            .collect();
        let (mut unset, mut throws) = (distinct, keys.saturating_mul(self.hashes.into()));
        while throws > 0 {
            if throws % 2 == 1 {
                unset = times(&unset, &step);
            }
            step = step.iter().map(|row| times(row, &step)).collect();
            throws /= 2;
        }
        unset[0]
    }

    pub(super) fn write(self, out: &mut Writer) {
        out.numbers([self.bits, self.hashes.into()]);
    }

    pub(super) fn read<T>(input: &mut Reader<T>) -> Result<Self, FileError> {
        let bits = input.number("table size", 1..=Self::MAX_BITS)?;
        let hashes = input.number("number of hashes", 1..=Self::MAX_HASHES.into())? as u32;
        Ok(Self { bits, hashes })
    }
}

/// A row times a lower triangular matrix.
fn times(row: &[f64], matrix: &[Vec<f64>]) -> Vec<f64> {
    (0..row.len())
        .map(|j| (j..row.len()).map(|i| row[i] * matrix[i][j]).sum())
        .collect()
}

impl Shape for BloomShape {
    fn bytes(&self, _: u64) -> u64 {
        self.bits.div_ceil(64) * 8
    }

    fn table_fpr(&self, keys: u64) -> f64 {
        if self.bits <= SMALL_BITS {
            self.exact_fpr(keys)
        } else {
            self.formula_fpr(keys)
        }
    }
}

impl fmt::Display for BloomShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "k = {}, {} bits", self.hashes, self.bits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exact_rate_matches_enumeration_and_the_formula() {
        // One key, two hashes, two bits: half the time one bit is set (1/4), else both.
        assert!((BloomShape::new(2, 2).unwrap().exact_fpr(1) - 0.625).abs() < 1e-12);
        let large = BloomShape::new(SMALL_BITS, 30).unwrap();
        assert!((large.exact_fpr(97_000) / large.formula_fpr(97_000) - 1.0).abs() < 1e-4);
    }

    #[test]
    fn positions_cover_a_table_of_over_32_bits() {
        let shape = BloomShape::smallest(Demand::new(1_000_000_000_000, 0.01).unwrap()).unwrap();
        assert_eq!(shape.bits / 10_000_000_000, 959);
        let positions =
            (0..1000_u64).flat_map(|n| shape.positions(crate::Seed(0).hash(n.to_le_bytes())));
        let mut sixteenths = [0; 16];
        positions.for_each(|position| sixteenths[(position * 16 / shape.bits) as usize] += 1);
        assert!(
            sixteenths.iter().all(|count| (346..=529).contains(count)),
            "{sixteenths:?}"
        );
    }
}
