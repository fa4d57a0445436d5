//! An adapter for our filters, and one for each rival, driven the best way that it offers.

pub mod cuckoofilter;
pub mod fastbloom;
pub mod fastbloom_atomic;
pub mod growable_bloom;
pub mod hash_set;
pub mod ours;
pub mod pleat;
pub mod qfilter;
pub mod sbbf;
pub mod shared;
pub mod xorf;

use filterlab_records::{Family, Profile};

/// The profile of a rival, with no capabilities yet.
fn rival(name: &str, family: Family, (package, version): (&str, &str), about: &str) -> Profile {
    Profile {
        about: about.into(),
        ..crate::crate_profile(name, family, package, version)
    }
}

/// The hashes in order and without repeats, for a crate that needs that and does not do it.
fn sorted_distinct(hashes: impl Iterator<Item = u64>) -> Vec<u64> {
    let mut hashes: Vec<u64> = hashes.collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

/// The line of a recipe that hashes a key as the harness does.
const HASH_RECIPE: &str = "let hash = |key: &str| xxhash_rust::xxh3::xxh3_64(key.as_bytes());";
