//! What `.ci/cross` runs on each processor. For WebAssembly it brings its own panic handler, so it
//! fails to link if anything under it uses `std`.
#![no_std]

extern crate alloc;

use alloc::{format, vec, vec::Vec};
use filterlab_filters::{Demand, FilterView, KeyHash, Kind, Seed, prelude::*};

include!("../../../crates/filters/tests/golden/check.rs");

/// Checks the golden files, then builds every filter and returns a digest of its bytes and answers.
#[unsafe(no_mangle)]
pub extern "C" fn digest() -> u64 {
    check_golden_files();
    let mut digest = Seed(0);
    for kind in Kind::ALL {
        for (keys, target) in [(1000, 1e-9), (50_000, 0.004), (1_000_000, 1e-4)] {
            let all: Vec<KeyHash> = (0..keys + 50_000).map(|n: u64| Seed(1).hash(n)).collect();
            let demand = Demand::new(keys, target).unwrap();
            let mut filter = kind.build(demand, Seed(1), &all[..keys as usize]).unwrap();
            // Most kinds refuse, and stay as they are.
            let _ = filter.remove_hashes(&all[..100]);
            let bytes = filter.to_bytes();
            let mut answers = vec![false; all.len()];
            filter.contains_hashes(&all, &mut answers);
            let view = FilterView::open(&bytes).unwrap();
            let one_by_one = all.iter().map(|&hash| view.filter().contains_hash(hash));
            assert!(one_by_one.eq(answers.iter().copied()), "{kind}");
            assert!(!answers[100..keys as usize].contains(&false), "{kind}");
            for part in [&answers.into_iter().map(u8::from).collect(), &bytes] {
                digest = Seed(digest.hash(part).0);
            }
        }
    }
    digest.0
}

#[cfg(target_arch = "wasm32")]
mod runtime {
    #[global_allocator]
    static ALLOCATOR: dlmalloc::GlobalDlmalloc = dlmalloc::GlobalDlmalloc;

    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn fail(text: *const u8, length: usize) -> !;
    }

    #[panic_handler]
    fn panic(info: &core::panic::PanicInfo) -> ! {
        let text = alloc::format!("{info}");
        fail(text.as_ptr(), text.len())
    }
}
