//! What a file records of each shard: its multiplier, its stride and its starts.
//!
//! A record does not say where its shard's slots begin. So the shards of a new filter are all of
//! one size, and a lookup multiplies. In a filter whose first multiplier is one of a reserved 300,
//! they may differ, and a lookup needs the sum of those before.

use super::graph::Geometry;
use crate::hash::{mix, unmix};

pub(super) type Record = [[u8; 8]; 3];

const RESERVED: u64 = 300;

/// The multiplier of an attempt at one of an odd number of shards. The first keeps the hashes in
/// their order, so that a fuse filter's slots are visited from one end to the other.
pub(super) fn multiplier(attempt: u64, shards: u64) -> u64 {
    if attempt == 0 {
        shards
    } else {
        mix(RESERVED + attempt) | 1
    }
}

pub(super) fn is_reserved(multiplier: u64) -> bool {
    [multiplier, multiplier ^ 1]
        .iter()
        .any(|&mixed| (1..=RESERVED).contains(&unmix(mixed)))
}

#[inline(always)]
pub(super) fn of(bytes: &[u8]) -> &[Record] {
    bytes.as_chunks().0.as_chunks().0
}

pub(super) fn new(multiplier: u64, geometry: Geometry) -> Record {
    [multiplier, geometry.stride.into(), geometry.starts.into()].map(u64::to_le_bytes)
}

/// A length of over 32 bits becomes 0, which no valid geometry has.
#[inline(always)]
pub(super) fn read(record: &Record) -> (u64, Geometry) {
    let [multiplier, stride, starts] = record.map(u64::from_le_bytes);
    let [stride, starts] = [stride, starts].map(|length| u32::try_from(length).unwrap_or(0));
    (multiplier, Geometry { stride, starts })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_new_multiplier_is_reserved() {
        assert!((1..=RESERVED).all(|number| is_reserved(mix(number) | 1)));
        assert!(
            (1..=RESERVED)
                .all(|number| mix(number) > 1 << 40 && !is_reserved(multiplier(number, 1)))
        );
    }
}
