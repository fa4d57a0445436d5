//! Has `xorf` solve a shard for a cheaper hash than its own.
//!
//! `xorf` puts each key through `mix(key + seed)`, which would be a quarter of a lookup and does
//! nothing for a key that is a hash already. That is a bijection and its seeds are fixed, so it is
//! given the keys that come out as `hash × multiplier`.

use super::Graph;
use super::graph::Geometry;
use crate::hash::{mix, unmix};
use crate::{Error, KeyHash};

/// The seeds of its first two tries. At a few sizes a fuse filter all but needs the second, which
/// has shorter segments.
const XORF_SEEDS: [u64; 2] = [0x910a_2dec_8902_5cc1, 0xbeeb_8da1_658e_ec67];

#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub multiplier: u64,
    seed: u64,
}

impl Attempt {
    pub fn premix(self, hash: KeyHash) -> u64 {
        unmix(hash.0.wrapping_mul(self.multiplier)).wrapping_sub(self.seed)
    }
}

/// Most succeed, so uniform hashes never use them up.
pub(super) fn attempts() -> impl Iterator<Item = Attempt> {
    (1..=300).map(|number| Attempt {
        multiplier: mix(number) | 1,
        seed: XORF_SEEDS[usize::from(number % 3 == 0)],
    })
}

pub(super) fn shard<G: Graph>(distinct: &[KeyHash]) -> Result<(Geometry, Box<[u32]>), Error> {
    let solve = |attempt: Attempt| {
        let keys: Vec<u64> = distinct.iter().map(|&hash| attempt.premix(hash)).collect();
        let solved = G::solve(&keys).filter(|solved| solved.seed == attempt.seed)?;
        Some((
            Geometry {
                multiplier: attempt.multiplier,
                stride: solved.stride,
                starts: solved.starts,
            },
            solved.slots,
        ))
    };
    attempts().find_map(solve).ok_or(Error::Unsolvable)
}
