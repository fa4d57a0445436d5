//! Filters that threads insert into at once.
//!
//! Bits are only ever set, so each word can be changed alone, by an atomic OR. A thread writes
//! only if a bit is missing, which leaves the lines of known keys shared between cores.

use crate::file::Contents;
use crate::pipeline::{self, Locate};
use crate::storage::Atomics;
use crate::traits::{Hashing, describe_from_fields, inherent_contains};
use crate::{
    AnyFilter, Bloom, Demand, Error, Filter, Insert, Key, KeyCount, KeyHash, Owned, Save, Seed,
    SplitBlock, WideBlock, cpu,
};
use alloc::vec::Vec;
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;
use fearless_simd::{Level, Simd, dispatch};

/// A [`Bloom`] filter for several threads.
pub type SharedBloom = Shared<Bloom>;
/// A [`SplitBlock`] filter for several threads.
pub type SharedSplitBlock = Shared<SplitBlock>;
/// A [`WideBlock`] filter for several threads.
pub type SharedWideBlock = Shared<WideBlock>;

/// A filter that can be [`Shared`]: one whose keys only set bits.
pub trait Shareable: SetsBits {}
impl<F: SetsBits> Shareable for F {}

pub trait SetsBits: Insert + Save + TryFrom<AnyFilter, Error = Error> {
    fn into_parts(self) -> (Self::Shape, Owned);
    fn from_parts(demand: Demand, shape: Self::Shape, seed: Seed, table: Owned) -> Self;
    /// The places of the key's 64-bit words, and its bits in each, as they lie in memory.
    fn masks(
        shape: Self::Shape,
        simd: impl Simd,
        hash: KeyHash,
    ) -> impl Iterator<Item = (u64, u64)>;
    /// The places of enough of those words to cover their cache lines.
    fn lines(shape: Self::Shape, hash: KeyHash) -> impl Iterator<Item = u64>;
    /// Whether the words lie in one line, so that stopping at a clear bit saves nothing.
    const IS_ONE_LINE: bool;
}

/// A filter that takes inserts through `&self`, with no lock. It saves as the ordinary kind.
///
/// ```
/// # use filterlab_filters::prelude::*;
/// let seen = SharedSplitBlock::new(1000, 0.01)?;
/// std::thread::scope(|threads| {
///     threads.spawn(|| seen.insert("a"));
///     threads.spawn(|| seen.insert("b"));
/// });
/// assert!(!seen.first_sight("a") && SplitBlock::from_bytes(&seen.to_bytes())?.contains("b"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Shared<F: Shareable> {
    seed: Seed,
    demand: Demand,
    shape: F::Shape,
    words: Atomics,
    level: Level,
}

impl<F: Shareable> Shared<F> {
    /// An empty filter for `capacity` keys at the `target` false-positive rate. For another seed,
    /// convert an ordinary filter with `from`.
    pub fn new(capacity: u64, target: f64) -> Result<Self, Error> {
        F::new(capacity, target).map(Self::from)
    }

    /// The ordinary filter, without a copy.
    pub fn into_inner(self) -> F {
        F::from_parts(self.demand, self.shape, self.seed, self.words.into_inner())
    }

    /// A copy as the ordinary filter. It has every key whose insert ended before this began.
    pub fn snapshot(&self) -> F {
        F::from_parts(self.demand, self.shape, self.seed, self.words.copy())
    }

    inherent_contains!();

    /// Adds the key.
    #[inline]
    pub fn insert<Form>(&self, key: impl Key<Form>) {
        self.first_sight(key);
    }

    /// Adds the keys.
    pub fn insert_batch<Form>(&self, keys: impl IntoIterator<Item: Key<Form>>) {
        Hashing::new(self.seed, keys).count(|hashes| self.each(hashes, |_, _| {}));
    }

    /// Adds the key, and tells whether it is certainly new. Of threads that bring the same new key
    /// at once, at least one is told so, unless the key is a false positive. More than one may be.
    #[inline]
    pub fn first_sight<Form>(&self, key: impl Key<Form>) -> bool {
        self.first_sight_hash(self.seed.hash(key))
    }

    /// The same for each key, in order.
    pub fn first_sight_batch<Form>(&self, keys: impl IntoIterator<Item: Key<Form>>) -> Vec<bool> {
        Hashing::new(self.seed, keys)
            .answers(|hashes, is_new| self.first_sight_hashes(hashes, is_new))
    }

    /// [`first_sight`](Self::first_sight) for the key with this hash.
    #[inline]
    pub fn first_sight_hash(&self, hash: KeyHash) -> bool {
        cpu::dispatch_one!(self.level, simd => self.set(simd, hash))
    }

    /// The same for each hash. Panics if the two differ in length.
    pub fn first_sight_hashes(&self, hashes: &[KeyHash], is_new: &mut [bool]) {
        pipeline::check_lengths(hashes, is_new);
        self.each(hashes, |at, new| is_new[at] = new);
    }

    /// Adds each hash, tells `answer` its place and whether it is new, and returns their number.
    #[inline(always)]
    fn each(&self, hashes: &[KeyHash], mut answer: impl FnMut(usize, bool)) -> usize {
        dispatch!(self.level, simd => pipeline::run(
            &mut (),
            hashes.len(),
            pipeline::is_far(self.table_bytes()),
            #[inline(always)]
            |(), at| hashes[at],
            #[inline(always)]
            |(), hash| self.prefetch(hash),
            #[inline(always)]
            |(), at, hash| {
                answer(at, self.set(simd, hash));
                true
            },
        ))
    }

    #[inline(always)]
    fn word(&self, at: u64) -> &AtomicU64 {
        &self.words[at as usize]
    }

    #[inline(always)]
    fn set(&self, simd: impl Simd, hash: KeyHash) -> bool {
        // All the loads come first, and overlap: an atomic write would make each wait for the last.
        let is_new = self.missing(simd, hash) != 0;
        if is_new {
            for (at, mask) in F::masks(self.shape, simd, hash) {
                self.word(at).fetch_or(mask, Relaxed);
            }
        }
        is_new
    }

    #[inline(always)]
    fn missing(&self, simd: impl Simd, hash: KeyHash) -> u64 {
        let mut missing = 0;
        for (at, mask) in F::masks(self.shape, simd, hash) {
            missing |= mask & !self.word(at).load(Relaxed);
        }
        missing
    }
}

impl<F: Shareable> From<F> for Shared<F> {
    fn from(filter: F) -> Self {
        let (seed, demand, (shape, table)) = (filter.seed(), filter.demand(), filter.into_parts());
        Self {
            seed,
            demand,
            shape,
            words: Atomics::new(table),
            level: cpu::level(),
        }
    }
}

impl<F: Shareable> TryFrom<AnyFilter> for Shared<F> {
    type Error = Error;

    fn try_from(any: AnyFilter) -> Result<Self, Error> {
        F::try_from(any).map(Self::from)
    }
}

/// Saving takes a [`snapshot`](Shared::snapshot), so other threads can go on meanwhile.
impl<F: Shareable> Save for Shared<F> {
    fn with_contents<R>(&self, work: impl FnOnce(&Contents) -> R) -> R {
        self.snapshot().with_contents(work)
    }
}

impl<F: Shareable> Locate for Shared<F> {
    type Spot = KeyHash;

    #[inline(always)]
    fn table_bytes(&self) -> u64 {
        size_of_val::<[AtomicU64]>(&self.words) as u64
    }

    #[inline(always)]
    fn locate(&self, hash: KeyHash) -> KeyHash {
        hash
    }

    #[inline(always)]
    fn prefetch(&self, hash: KeyHash) {
        for at in F::lines(self.shape, hash) {
            cpu::prefetch(&self.words, at);
        }
    }
}

impl<F: Shareable> pipeline::Test for Shared<F> {
    #[inline(always)]
    fn test(&self, simd: impl Simd, hash: KeyHash) -> bool {
        self.missing(simd, hash) == 0
    }
}

impl<F: Shareable> Filter for Shared<F> {
    describe_from_fields!();

    fn bytes(&self) -> u64 {
        self.table_bytes()
    }

    fn keys(&self) -> KeyCount {
        self.snapshot().keys()
    }

    #[inline]
    fn contains_hash(&self, hash: KeyHash) -> bool {
        match F::IS_ONE_LINE {
            true => cpu::dispatch_one!(self.level, simd => self.missing(simd, hash) == 0),
            false => {
                dispatch!(Level::baseline(), simd => F::masks(self.shape, simd, hash).all(|(at, mask)| self.word(at).load(Relaxed) & mask != 0))
            }
        }
    }

    fn contains_hashes(&self, hashes: &[KeyHash], answers: &mut [bool]) {
        pipeline::lookup(self, hashes, answers);
    }
}
