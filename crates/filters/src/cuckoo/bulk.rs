//! Filling an empty table with all its keys at once.

use super::layout::{Layout, Place};
use super::slots::Slots;
use crate::hash::advance;
use crate::shards::Sharding;
use crate::storage::reserved;
use crate::{Error, KeyHash, pipeline};
use alloc::vec::Vec;

/// The most entries that [`fill`] has waiting at once.
pub(super) fn most_waiting<L: Layout>(keys: u64) -> u64 {
    (keys as f64 * L::OVERFLOW) as u64 + 4 * keys.isqrt() + 1
}

/// Fills an empty table. Returns how many distinct hashes there were, and the entries that found
/// no slot.
///
/// Sorted hashes fill their first groups in one sweep. The rest walk all at once, a step each per
/// round, so that their reads can be prefetched.
pub(super) fn fill<L: Layout>(
    slots: &mut Slots<L>,
    hashes: &[KeyHash],
) -> Result<(u64, Vec<Place>), Error> {
    let mut waiting = reserved(most_waiting::<L>(hashes.len() as u64))?;
    let (mut keys, mut free) = (0, 0);
    Sharding::for_each_in_order(hashes, |shard| {
        const SIFTED: usize = 256;
        let mut spilled = [Place::default(); SIFTED];
        for chunk in shard.chunks(SIFTED) {
            let mut count = 0;
            for &hash in chunk {
                let place = slots.first_place(hash);
                spilled[count % SIFTED] = place;
                count += usize::from(!slots.append(place, &mut free));
            }
            waiting.extend(spilled[..count].iter().map(|&place| slots.other(place)));
        }
        keys += shard.len() as u64;
        Ok(())
    })?;

    // Bounds the work on hashes that cannot be placed; uniform ones take under 10 steps a key.
    let mut steps_left = 64 * keys + 50_000;
    let (far, mut random) = (pipeline::is_far(slots.shape.bits() / 8), 1);
    while !waiting.is_empty() && steps_left >= waiting.len() as u64 {
        let (len, mut left) = (waiting.len(), 0);
        steps_left = steps_left.saturating_sub((len as u64).max(keys / 1024));
        pipeline::run(
            &mut (&mut *slots, &mut waiting[..]),
            len,
            far,
            |(_, waiting), at| waiting[at],
            |(slots, _), place| slots.prefetch(place),
            |(slots, waiting), _, place| {
                random = advance(random);
                let shift = slots
                    .vacancy(place.group)
                    .unwrap_or(slots.random_shift(random));
                let evicted = slots.resident(place.group, shift);
                slots.overwrite(place, shift);
                waiting[left] = slots.other(evicted);
                left += usize::from(evicted.print != 0);
                true
            },
        );
        waiting.truncate(left);
    }
    Ok((keys, waiting))
}
