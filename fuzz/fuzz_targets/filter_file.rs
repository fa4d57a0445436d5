//! Any bytes are refused, or open as a filter or a view on which no call panics.
//!
//! Each input is also tried with its length and checksum repaired, so that a mutation reaches the
//! checks behind them.

#![no_main]

use filterlab_filters::{Filter, FilterFile, FilterView, KeyHash, Merge, Seed};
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

fn look_up(filter: &impl Filter, hashes: &[KeyHash]) -> Vec<bool> {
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

/// Enough for the kernels that work across keys.
fn hashes() -> Vec<KeyHash> {
    let keys = (0..68_u8).map(|key| Seed::default().hash(key));
    [KeyHash(0), KeyHash(u64::MAX)]
        .into_iter()
        .chain(keys)
        .collect()
}

/// The view's answers, at an odd address.
fn view(bytes: &[u8], open: fn(&[u8]) -> Option<FilterView>) -> Option<Vec<bool>> {
    let shifted = [&[0], bytes].concat();
    let view = open(&shifted[1..])?;
    std::hint::black_box((
        view.contains("a.b.test"),
        view.filter().keys(),
        view.to_bytes(),
    ));
    Some(look_up(view.filter(), &hashes()))
}

fn exercise(bytes: &[u8]) {
    let checked = view(bytes, |bytes| FilterView::open(bytes).ok());
    view(bytes, |bytes| FilterView::open_without_checksum(bytes).ok());
    let Ok(file) = FilterFile::from_bytes(bytes) else {
        return assert_eq!(checked, None);
    };
    let hashes = hashes();
    let answers = look_up(file.filter(), &hashes);
    assert_eq!(checked.as_ref(), Some(&answers));
    let again = FilterFile::from_bytes(&file.to_bytes()).expect("a saved file loads");
    assert_eq!(look_up(again.filter(), &hashes), answers);
    assert!((0.0..=1.0).contains(&file.expected_fpr()));

    let mut filter = file.into_filter();
    std::hint::black_box((filter.parameters(), filter.bytes(), filter.expected_fpr()));
    let _ = filter.merge(again.filter());
    if filter.insert_hashes(&hashes[..16]).is_ok() {
        assert!(!look_up(&filter, &hashes)[..16].contains(&false));
    }
    let _ = filter.remove_hashes(&hashes);
    FilterFile::from_bytes(&FilterFile::new(filter).to_bytes()).expect("a changed filter loads");
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    exercise(data);
    repaired(data).iter().for_each(|bytes| exercise(bytes));
});
