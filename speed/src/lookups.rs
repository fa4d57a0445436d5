//! The keys, and the loops that look them up.

use crate::rounds::warm_cell;
use filterlab_filters::{KeyHash, prelude::*};
use filterlab_workload::{KeyList, KeySource, Urls};
use std::hint::black_box;
use xxhash_rust::xxh3::xxh3_64;

pub const HEADINGS: [&str; 7] = [
    "hashed",
    "hashed batch",
    "bytes",
    "bytes batch",
    "view / owned",
    "view batch",
    "build",
];
const PASS: usize = 16_384;
const PROBES: usize = 64 * PASS;
const BATCH: usize = 2048;
/// A last-level cache keeps a line only after several reads.
const WARM_UPS: usize = 3;

pub trait Lookups {
    const HAS_BATCH: bool = true;

    fn one(&self, hash: u64) -> bool;

    fn batch(&self, hashes: &[u64], answers: &mut [bool]) {
        hashes
            .iter()
            .zip(answers)
            .for_each(|(&hash, answer)| *answer = self.one(hash));
    }
}

/// A rival with no batch call, and its lookup.
pub struct Single<F, L>(pub F, pub L);

impl<F, L: Fn(&F, u64) -> bool> Lookups for Single<F, L> {
    const HAS_BATCH: bool = false;

    #[inline(always)]
    fn one(&self, hash: u64) -> bool {
        self.1(&self.0, hash)
    }
}

/// One of ours as a rival.
pub struct Ours<F>(pub F);

impl<F: Filter> Lookups for Ours<F> {
    #[inline(always)]
    fn one(&self, hash: u64) -> bool {
        self.0.contains_hash(KeyHash(hash))
    }

    fn batch(&self, hashes: &[u64], answers: &mut [bool]) {
        self.0
            .contains_hashes(bytemuck::cast_slice(hashes), answers);
    }
}

macro_rules! pleat_has_batches {
    ($($filter:ident)*) => {$(
        impl Lookups for pleat::filter::$filter<7> {
            #[inline(always)]
            fn one(&self, hash: u64) -> bool {
                self.contains(hash)
            }

            fn batch(&self, hashes: &[u64], answers: &mut [bool]) {
                self.contains_batch(hashes, answers);
            }
        }
    )*};
}
pleat_has_batches!(Ribbon StdRibbon);

/// Members, and probes of which half are members.
pub struct Keys {
    pub members: Vec<KeyHash>,
    urls: KeyList,
    hashes: Vec<u64>,
}

/// As an argument, the filter is known not to change, as in a user's own function.
#[inline(never)]
fn count<F, K: Copy>(filter: &F, keys: &[K], contains: impl Fn(&F, K) -> bool) {
    black_box(keys.iter().filter(|&&key| contains(filter, key)).count());
}

fn in_batches(hashes: &[u64], batch: impl Fn(&[u64], &mut [bool])) {
    let mut answers = [false; BATCH];
    hashes
        .chunks(BATCH)
        .for_each(|hashes| batch(hashes, black_box(&mut answers[..hashes.len()])));
}

impl Keys {
    pub fn new(count: u64) -> Self {
        let (source, mut url, mut urls, mut random) = (
            Urls::new(0),
            Vec::new(),
            KeyList::default(),
            fastrand::Rng::with_seed(0),
        );
        let member = |number| {
            url.clear();
            source.member(number, &mut url);
            Seed(0).hash(&url)
        };
        for number in 0..PROBES as u64 {
            urls.push_with(|out| {
                if random.bool() {
                    source.member(random.u64(..count), out)
                } else {
                    source.absent(number, out)
                }
            });
        }
        Self {
            members: (0..count).map(member).collect(),
            hashes: urls.iter().map(xxh3_64).collect(),
            urls,
        }
    }

    /// Prints a cell for each heading but the last.
    pub fn race<F: Filter, V: Filter, R: Lookups>(&self, ours: &F, view: &V, rival: &R) {
        let urls = Vec::from_iter(self.urls.iter());
        let window = |round: usize| round * PASS..(round + 1) * PASS;
        let (hashes, bytes) = (
            |round| &self.hashes[window(round)],
            |round| &urls[window(round)],
        );
        let batch_of = |filter: &dyn Filter, hashes: &[u64]| {
            in_batches(hashes, |hashes, answers| {
                filter.contains_hashes(bytemuck::cast_slice(hashes), answers)
            })
        };
        let their_batch =
            |hashes: &[u64]| in_batches(hashes, |hashes, answers| rival.batch(hashes, answers));
        let warm = &self.hashes[PROBES - self.members.len().clamp(PASS, PROBES / 4 * 3)..];
        let (warm_ours, warm_view, warm_theirs) = (
            || batch_of(ours, warm),
            || batch_of(view, warm),
            || their_batch(warm),
        );
        type Side<'a> = (&'a dyn Fn(), &'a dyn Fn(usize));
        let show = |from_bytes: bool, sides: [Side; 2]| {
            let [mut first, mut second] = sides.map(|(warm, _)| {
                move |round| {
                    (0..WARM_UPS).for_each(|_| warm());
                    black_box(hashes(round).iter().fold(0, |all, hash| all ^ hash));
                    black_box(
                        bytes(round)
                            .iter()
                            .filter(|url| from_bytes && url.ends_with(b"x"))
                            .count(),
                    );
                }
            });
            let [mut own, mut other] = sides.map(|(_, work)| work);
            print!(
                "{}",
                warm_cell(
                    15,
                    [(&mut first, &mut own), (&mut second, &mut other)],
                    PASS
                )
            );
        };
        let single = |round| {
            count(ours, hashes(round), |ours, hash| {
                ours.contains_hash(KeyHash(hash))
            })
        };
        let batch = |round| batch_of(ours, hashes(round));
        let their_bytes_batch = |round| {
            for urls in bytes(round).chunks(BATCH) {
                their_batch(&Vec::from_iter(urls.iter().map(|url| xxh3_64(url))));
            }
        };
        show(
            false,
            [
                (&warm_ours, &single),
                (&warm_theirs, &|round| count(rival, hashes(round), R::one)),
            ],
        );
        show(
            false,
            [
                (&warm_ours, &batch),
                (&warm_theirs, &|round| their_batch(hashes(round))),
            ],
        );
        let their_bytes = |round| count(rival, bytes(round), |rival, url| rival.one(xxh3_64(url)));
        show(
            true,
            [
                (&warm_ours, &|round| {
                    count(ours, bytes(round), |ours, url| ours.contains(url))
                }),
                (&warm_theirs, &their_bytes),
            ],
        );
        show(
            true,
            [
                (&warm_ours, &|round| {
                    drop(black_box(ours.contains_batch(bytes(round))))
                }),
                (
                    &warm_theirs,
                    if R::HAS_BATCH {
                        &their_bytes_batch
                    } else {
                        &their_bytes
                    },
                ),
            ],
        );
        show(
            false,
            [
                (&warm_view, &|round| {
                    count(view, hashes(round), |view, hash| {
                        view.contains_hash(KeyHash(hash))
                    })
                }),
                (&warm_ours, &single),
            ],
        );
        show(
            false,
            [
                (&warm_view, &|round| batch_of(view, hashes(round))),
                (&warm_ours, &batch),
            ],
        );
    }
}
