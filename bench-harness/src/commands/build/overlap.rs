//! What the exceptions have in common with the listed keys.

use crate::hashed_keys::distinct;
use filterlab_filters::{KeyForm, KeyHash, Seed};
use filterlab_records::Count;
use std::collections::BTreeMap;

/// Takes the `excepted` keys out of the `listed` ones, and says in words how many overlap.
pub fn remove<'a>(
    listed: &mut Vec<KeyHash>,
    excepted: impl Iterator<Item = &'a [u8]>,
    form: KeyForm,
    seed: Seed,
) -> String {
    distinct(listed);
    let is_listed = |name| listed.binary_search(&seed.hash(name)).is_ok();
    // For each, how many labels above it the nearest listed name is.
    let depths: BTreeMap<KeyHash, Option<usize>> = excepted
        .map(|key| (seed.hash(key), form.covering(key).position(is_listed)))
        .collect();
    let mut own = depths
        .iter()
        .filter(|(_, depth)| **depth == Some(0))
        .peekable();
    let before = listed.len();
    listed.retain(|hash| own.next_if(|(own, _)| *own == hash).is_none());

    let count = |number: usize| Count(number as u64);
    let under = match form {
        KeyForm::Domain => {
            let under = depths.values().filter(|depth| **depth > Some(0)).count();
            format!(" and {} under a listed domain", count(under))
        }
        _ => String::new(),
    };
    format!(
        "Exceptions, which never match: {}, with {} listed{under}.",
        count(depths.len()),
        count(before - listed.len())
    )
}
