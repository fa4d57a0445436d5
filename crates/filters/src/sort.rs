//! Sorting hashes that are known to be uniform.

use crate::KeyHash;
use crate::hash::reduce;
use alloc::vec::Vec;

/// Sorts `parts`, which together are one of so many equal `pieces` of the range of hashes, into
/// `out`, which is as long. `counts` is scratch.
///
/// A counting sort on the next bits leaves uniform hashes all but in place, at a third of the cost
/// of comparing them.
pub(crate) fn sort_piece<'a>(
    parts: impl Iterator<Item = &'a [KeyHash]> + Clone,
    pieces: u64,
    counts: &mut Vec<u32>,
    out: &mut [KeyHash],
) {
    let buckets = (2 * out.len()).min(counts.capacity());
    let bucket = |hash: KeyHash| reduce(hash.0.wrapping_mul(pieces), buckets as u64) as usize;
    counts.clear();
    counts.resize(buckets, 0);
    let next = &mut counts[..];
    parts
        .clone()
        .flatten()
        .for_each(|&hash| next[bucket(hash)] += 1);
    let (mut total, mut fullest) = (0, 0);
    for count in next.iter_mut() {
        fullest = fullest.max(*count);
        total += core::mem::replace(count, total);
    }
    parts.flatten().for_each(|&hash| {
        let next = &mut next[bucket(hash)];
        out[*next as usize] = hash;
        *next += 1;
    });
    if fullest > 32 {
        return out.sort_unstable();
    }
    for placed in 1..out.len() {
        // The first swap is common and takes no branch; a second is rare.
        let (hash, before) = (out[placed], out[placed - 1]);
        (out[placed - 1], out[placed]) = (hash.min(before), hash.max(before));
        let mut at = placed - 1;
        while at > 0 && out[at - 1] > hash {
            out.swap(at - 1, at);
            at -= 1;
        }
    }
}
