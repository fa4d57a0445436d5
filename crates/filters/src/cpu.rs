//! What this processor has: vector instructions, a cache of some size, and prefetching.

use fearless_simd::{Level, Simd, SimdBase};

/// The best level that this processor has or, without `std`, that the build is for.
#[inline(always)]
pub(crate) fn level() -> Level {
    #[cfg(test)]
    if let Some(level) = tests::FORCED.get() {
        return level;
    }
    Level::try_detect().unwrap_or(Level::baseline())
}

/// `dispatch!` for a call of a few nanoseconds. The usual level is tested first, and what `$work`
/// uses is passed by value, in registers if it is at most two words.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch_one {
    ($level:expr, $simd:pat => $work:expr) => {{
        let level: fearless_simd::Level = $level;
        match level.as_avx2() {
            Some(avx2) => fearless_simd::Simd::vectorize(
                avx2,
                #[inline(always)]
                move || {
                    let $simd = avx2;
                    $work
                },
            ),
            None => $crate::cpu::elsewhere(move || fearless_simd::dispatch!(level, $simd => $work)),
        }
    }};
}
#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch_one;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use fearless_simd::dispatch as dispatch_one;

/// Keeps the other levels' code out of the caller's loop, where AVX2 is the usual one.
#[cfg(target_arch = "x86_64")]
#[cold]
#[inline(never)]
pub(crate) fn elsewhere<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Does `work` on whole cache lines: in place if vectors have 256 bits, and otherwise by a call.
/// With narrower ones it is so long that a copy at each use would add megabytes to a program.
#[inline(always)]
pub(crate) fn inline_if_wide<S: Simd>(simd: S, work: impl FnOnce()) {
    #[inline(never)]
    fn call(simd: impl Simd, work: impl FnOnce()) {
        simd.vectorize(work);
    }
    if const { S::u8s::LEN >= 32 } {
        work();
    } else {
        call(simd, work);
    }
}

/// The bytes of one core's second-level cache. Thresholds follow it, since the third level is
/// shared with other cores and often with other machines' guests.
#[cfg(all(target_arch = "x86_64", not(miri)))]
pub(crate) fn cache_bytes() -> u64 {
    use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
    // Asking takes microseconds in a virtual machine.
    static KIB: AtomicU32 = AtomicU32::new(0);
    if KIB.load(Relaxed) == 0 {
        KIB.store(
            (core::arch::x86_64::__cpuid(0x8000_0006).ecx >> 16).clamp(256, 4096),
            Relaxed,
        );
    }
    u64::from(KIB.load(Relaxed)) << 10
}

/// Other processors do not tell, and this is usual.
#[cfg(not(all(target_arch = "x86_64", not(miri))))]
pub(crate) fn cache_bytes() -> u64 {
    1 << 20
}

/// Asks for the cache line of item `at`, which need not exist.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub(crate) fn prefetch<T>(items: &[T], at: u64) {
    let address = items.as_ptr().wrapping_add(at as usize);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and changes nothing that a program can see.
    unsafe {
        core::arch::x86_64::_mm_prefetch(address.cast(), core::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(all(target_arch = "aarch64", not(miri)))]
    // SAFETY: as above.
    unsafe {
        core::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, preserves_flags, readonly));
    }
}

/// The low bits of `bits`, each moved to the place of the next set bit of `places`.
#[inline(always)]
#[allow(unused_variables)]
pub(crate) fn deposit(simd: impl Simd, mut bits: u64, mut places: u64) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn pdep(avx2: Avx2, bits: u64, places: u64) -> u64 {
                core::arch::x86_64::_pdep_u64(bits, places)
            }
        );
        return pdep(avx2, bits, places);
    }
    // Low bits that are clear only use up places. Halving skips them in six steps.
    let (unused, mut skipped) = (bits.trailing_zeros(), 0);
    for step in [32, 16, 8, 4, 2, 1] {
        skipped +=
            step * u32::from((places & !(u64::MAX << (skipped + step))).count_ones() <= unused);
    }
    bits = bits
        .checked_shr((places & !(u64::MAX << skipped)).count_ones())
        .unwrap_or(0);
    places &= u64::MAX << skipped;
    let mut deposited = 0;
    while bits != 0 {
        deposited |= places & places.wrapping_neg() & (bits & 1).wrapping_neg();
        (bits, places) = (bits >> 1, places & places.wrapping_sub(1));
    }
    deposited
}

#[cfg(test)]
mod tests {
    use crate::{Demand, Filter, KeyHash, Kind, Save, Seed};
    use fearless_simd::{Level, dispatch};
    use std::cell::Cell;
    use std::prelude::rust_2024::*;

    std::thread_local!(pub static FORCED: Cell<Option<Level>> = const { Cell::new(None) });

    /// Every level that this processor has, but the portable one.
    fn levels() -> Vec<Level> {
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        let lesser = [
            best.as_sse2().map(Level::Sse2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_avx2().map(Level::Avx2),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let lesser = [None];
        lesser.into_iter().flatten().chain([best]).collect()
    }

    #[test]
    fn every_level_deposits_bits_where_counting_puts_them() {
        let mut random = fastrand::Rng::with_seed(1);
        for level in levels().into_iter().chain([Level::fallback()]) {
            for places in (0..500)
                .map(|_| random.u64(..) & random.u64(..))
                .chain([0, u64::MAX])
            {
                for bits in (0..64).map(|shift| 0b1011 << shift).chain([0]) {
                    let set = (0..64).filter(|place| places >> place & 1 == 1);
                    let counted: u64 = set
                        .enumerate()
                        .map(|(bit, place)| (bits >> bit & 1) << place)
                        .sum();
                    assert_eq!(
                        dispatch!(level, simd => super::deposit(simd, bits, places)),
                        counted
                    );
                }
            }
        }
    }

    #[test]
    fn every_level_gives_the_portable_paths_tables_and_answers() {
        // In the cache, with narrow and wide fingerprints; just past it; and far past it.
        let demands = [
            (1000, 0.01),
            (3000, 1e-9),
            (500_000, 0.004),
            (2_000_000, 1e-6),
        ];
        for (kind, (keys, target)) in Kind::ALL
            .into_iter()
            .flat_map(|kind| demands.map(|demand| (kind, demand)))
        {
            let all: Vec<KeyHash> = (0..keys + 20_000).map(|n: u64| Seed(1).hash(n)).collect();
            let (members, probes) = (
                &all[..keys as usize],
                &all[all.len().saturating_sub(40_001)..],
            );
            let outcome = |level| {
                FORCED.set(Some(level));
                let mut filter = kind
                    .build(Demand::new(keys, target).unwrap(), Seed(1), members)
                    .unwrap();
                let removed = filter
                    .remove_hashes(&members[members.len() / 100 * 99..])
                    .ok();
                let mut answers = vec![false; probes.len()];
                filter.contains_hashes(probes, &mut answers);
                assert!(
                    probes
                        .iter()
                        .map(|&hash| filter.contains_hash(hash))
                        .eq(answers.clone())
                );
                (removed, answers, filter.to_bytes())
            };
            let portable = outcome(Level::fallback());
            for level in levels() {
                assert!(
                    outcome(level) == portable,
                    "{kind} with {keys} keys at {level:?}"
                );
            }
        }
    }
}
