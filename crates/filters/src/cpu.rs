//! Which vector instructions to use, chosen once at run time.

use fearless_simd::Level;

/// The best level that this processor has.
#[inline(always)]
pub(crate) fn level() -> Level {
    #[cfg(test)]
    if tests::PORTABLE.get() {
        return Level::fallback();
    }
    Level::new()
}

/// `dispatch!` for a call of a few nanoseconds. The usual level is tested first, and what `$work`
/// uses is passed by value, in registers if it is at most two words.
macro_rules! dispatch_one {
    ($level:expr, $simd:pat => $work:expr) => {{
        let level: fearless_simd::Level = $level;
        cfg_select! {
            target_arch = "x86_64" => match level.as_avx2() {
                Some(avx2) => fearless_simd::Simd::vectorize(
                    avx2,
                    #[inline(always)]
                    move || {
                        let $simd = avx2;
                        $work
                    },
                ),
                None => $crate::cpu::elsewhere(move || fearless_simd::dispatch!(level, $simd => $work)),
            },
            _ => fearless_simd::dispatch!(level, $simd => $work),
        }
    }};
}
pub(crate) use dispatch_one;

/// Keeps the other levels' code out of the caller's loop, where AVX2 is the usual one.
#[cfg(target_arch = "x86_64")]
#[cold]
#[inline(never)]
pub(crate) fn elsewhere<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// The name of the vector instructions that filters use on this machine.
///
/// ```
/// assert!(!filterlab_filters::simd_name().is_empty());
/// ```
pub fn simd_name() -> String {
    format!("{:?}", level())
        .split('(')
        .next()
        .unwrap_or_default()
        .to_lowercase()
}

#[cfg(test)]
mod tests {
    use crate::{Demand, Filter, FilterFile, KeyHash, Kind, Seed};
    use std::cell::Cell;

    thread_local!(pub static PORTABLE: Cell<bool> = const { Cell::new(false) });

    #[test]
    fn the_portable_path_gives_the_same_tables_and_answers() {
        // One size in the cache and one prefetched.
        for (kind, keys) in Kind::ALL
            .into_iter()
            .flat_map(|kind| [(kind, 1000), (kind, 500_000)])
        {
            let probes: Vec<KeyHash> = (0..2 * keys)
                .map(|n: u64| Seed(1).hash(n.to_le_bytes()))
                .collect();
            let [best, portable] = [false, true].map(|portable| {
                PORTABLE.set(portable);
                let members = &probes[..keys as usize];
                let filter = kind
                    .build(Demand::new(keys, 0.01).unwrap(), Seed(1), members)
                    .unwrap();
                let mut answers = vec![false; probes.len()];
                filter.contains_hashes(&probes, &mut answers);
                assert!(
                    probes
                        .iter()
                        .map(|&hash| filter.contains_hash(hash))
                        .eq(answers.clone())
                );
                (answers, FilterFile::new(filter).to_bytes())
            });
            assert_eq!(super::simd_name(), "fallback");
            assert!(best == portable, "{kind} with {keys} keys");
        }
    }
}
