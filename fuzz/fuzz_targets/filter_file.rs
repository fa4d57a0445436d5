//! Any bytes are refused, or load as a filter on which no call panics.
//!
//! Each input is also tried with its length and checksum repaired, so that a mutation reaches the
//! checks behind them.

#![no_main]

use filterlab_filters::{AnyFilter, Filter, FilterFile, KeyHash, Merge, Remove, Seed};
use xxhash_rust::xxh3::xxh3_64;

/// Where the header holds the file's length.
const LENGTH: std::ops::Range<usize> = 16..24;

fn repaired(data: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = data.to_vec();
    bytes
        .get_mut(LENGTH)?
        .copy_from_slice(&(data.len() as u64).to_le_bytes());
    let (content, checksum) = bytes.split_last_chunk_mut()?;
    *checksum = xxh3_64(content).to_le_bytes();
    Some(bytes)
}

fn look_up(filter: &AnyFilter, hashes: &[KeyHash]) -> Vec<bool> {
    let mut answers = vec![false; hashes.len()];
    filter.contains_hashes(hashes, &mut answers);
    assert!(
        hashes
            .iter()
            .zip(&answers)
            .all(|(&hash, &answer)| filter.contains_hash(hash) == answer)
    );
    answers
}

fn exercise(file: FilterFile) {
    let keys = (0..30_u8).map(|key| Seed::default().hash([key]));
    let hashes: Vec<KeyHash> = keys.chain([KeyHash(0), KeyHash(u64::MAX)]).collect();
    let answers = look_up(file.filter(), &hashes);
    let again = FilterFile::from_bytes(&file.to_bytes()).expect("a saved file loads");
    assert_eq!(look_up(again.filter(), &hashes), answers);
    assert!((0.0..=1.0).contains(&file.expected_fpr()));

    let mut filter = file.into_filter();
    std::hint::black_box((filter.parameters(), filter.bytes(), filter.expected_fpr()));
    let _ = filter.merge(again.filter());
    if filter.insert_hashes(&hashes[..16]).is_ok() {
        assert!(!look_up(&filter, &hashes)[..16].contains(&false));
    }
    match &mut filter {
        AnyFilter::CountingBloom(filter) => filter.remove_hashes(&hashes),
        AnyFilter::Cuckoo(filter) => filter.remove_hashes(&hashes),
        AnyFilter::WindowedCuckoo(filter) => filter.remove_hashes(&hashes),
        _ => 0,
    };
    FilterFile::from_bytes(&FilterFile::new(filter).to_bytes()).expect("a changed filter loads");
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let as_it_is = FilterFile::from_bytes(data).ok();
    if let Some(file) = as_it_is.or_else(|| FilterFile::from_bytes(&repaired(data)?).ok()) {
        exercise(file);
    }
});
