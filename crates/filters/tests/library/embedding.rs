//! Views, streams, and the rest that a program which embeds the library relies on.

use crate::{absent, build, demand, hashes};
use filterlab_filters::{AnyFilter, Change, FileError, KeyForm, KeyHash, Kind, prelude::*};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[allow(unsafe_code)]
// SAFETY: every call goes to `System` unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: as above.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Each kind with many parts: a ribbon has layers, and a scalable filter has grown.
fn every_filter(members: &[KeyHash]) -> impl Iterator<Item = AnyFilter> {
    let mut grown = ScalableBloom::new(100, 0.01).unwrap();
    grown.insert_hashes(members).unwrap();
    Kind::ALL
        .into_iter()
        .map(|kind| build(kind, members, 0.01))
        .chain([grown.into()])
}

#[test]
fn a_view_at_any_alignment_answers_as_its_filter_does_and_allocates_nothing() {
    let members = hashes(0..5000);
    let probes = [&members[..], &absent(5000)].concat();
    for filter in every_filter(&members) {
        let (mut expected, mut answers) = (vec![false; probes.len()], vec![false; probes.len()]);
        filter.contains_hashes(&probes, &mut expected);
        for offset in [0, 1, 3, 8, 33] {
            let buffer = [vec![0; offset], filter.to_bytes()].concat();
            let before = ALLOCATIONS.get();
            for view in [
                FilterView::open(&buffer[offset..]).unwrap(),
                FilterView::open_without_checksum(&buffer[offset..]).unwrap(),
            ] {
                view.filter().contains_hashes(&probes, &mut answers);
                assert!(
                    answers == expected && view.contains(7_u64),
                    "{}",
                    filter.kind()
                );
                assert!(
                    probes
                        .iter()
                        .zip(&expected)
                        .all(|(&hash, &answer)| view.filter().contains_hash(hash) == answer)
                );
            }
            assert_eq!(ALLOCATIONS.get(), before, "{}", filter.kind());
        }
    }
}

#[test]
fn filters_follow_each_other_in_one_stream() {
    let (members, mut stream) = (hashes(0..300), Vec::new());
    every_filter(&members).for_each(|filter| filter.write_to(&mut stream).unwrap());
    let mut rest = &stream[..];
    for filter in every_filter(&members) {
        assert!(FilterFile::read_from(&mut rest).unwrap().to_bytes() == filter.to_bytes());
    }
    assert!(rest.is_empty());
    assert!(
        Bloom::new(1000, 0.01)
            .unwrap()
            .write_to(&mut [0; 100][..])
            .is_err()
    );
}

#[test]
fn a_loaded_filter_does_what_its_kind_can_and_names_others_for_the_rest() {
    for kind in Kind::ALL {
        let empty = kind
            .build(demand(100, 1e-6), Seed(3), &[])
            .unwrap()
            .to_bytes();
        let mut file = FilterFile::from_bytes(&empty)
            .unwrap()
            .with_key_form(KeyForm::Lower);
        assert_eq!(
            file.insert_batch(["A", "B"]).is_ok(),
            kind.can(Change::Insert)
        );
        assert_eq!(file.contains("a"), kind.can(Change::Insert));
        match file.remove("b") {
            Ok(found) => assert!(
                found && kind.can(Change::Remove) && !file.contains("B") && file.keys().get() == 1
            ),
            Err(error) => assert!(
                error
                    .to_string()
                    .ends_with("counting-bloom, cuckoo, windowed-cuckoo or breadcrumb")
            ),
        }
        match SeenSet::from_file(file.clone()) {
            Ok(mut seen) => assert!(
                !seen.first_sight("a").unwrap()
                    && seen.first_sight("C").unwrap()
                    && seen.filter().contains("c")
            ),
            Err(_) => assert!(!kind.can(Change::Insert) || kind.can(Change::Remove)),
        }
        if file.clear().is_ok() {
            assert!(file.into_filter().to_bytes() == empty, "{kind}");
        }
    }
}

#[test]
fn a_cleared_scalable_filter_is_as_new() {
    let mut filter = ScalableBloom::new(100, 0.01).unwrap();
    filter.insert_batch(0..5000_u32).unwrap();
    filter.clear();
    assert!(filter.to_bytes() == ScalableBloom::new(100, 0.01).unwrap().to_bytes());
}

#[test]
fn a_batch_of_first_sights_is_the_same_as_one_by_one() {
    let keys = || (0..9000_u32).map(|n| n * 7 % 5003);
    let [mut singly, mut batched] = [(); 2].map(|()| SeenSet::new(Bloom::new(2000, 0.1).unwrap()));
    let mut is_new = Vec::new();
    batched.first_sight_batch(keys(), &mut is_new).unwrap();
    assert!(
        keys()
            .map(|key| singly.first_sight(key).unwrap())
            .eq(is_new)
    );
}

#[test]
fn a_filter_alone_refuses_a_file_whose_keys_are_normalised() {
    let file =
        FilterFile::new(Bloom::from_keys(["a"], 0.01).unwrap()).with_key_form(KeyForm::Lower);
    assert!(matches!(
        Bloom::from_bytes(&file.to_bytes()),
        Err(FileError::NeedsKeyForm)
    ));
}

#[test]
fn integers_are_their_little_endian_bytes() {
    let seed = Seed(5);
    assert_eq!(
        [seed.hash(258_u16), seed.hash(-2_i32)],
        [seed.hash([2, 1]), seed.hash(b"\xfe\xff\xff\xff")]
    );
    let ids = vec![1_u64, 2];
    let filter: Box<dyn Filter> = Box::new(Fuse::from_keys(&ids, 1e-6).unwrap());
    assert_eq!(filter.contains_batch([1_u64, 3]), [true, false]);
}

#[test]
fn debug_prints_no_table() {
    for filter in every_filter(&hashes(0..3000)) {
        let bytes = filter.to_bytes();
        assert!(
            format!("{filter:?}").len() < 1000
                && format!("{:?}", FilterView::open(&bytes)).len() < 1500,
            "{}",
            filter.kind()
        );
    }
}

#[test]
fn serde_carries_a_filter() {
    let json = serde_json::to_string(&Cuckoo::from_keys(["a"], 0.01).unwrap()).unwrap();
    assert!(serde_json::from_str::<Cuckoo>(&json).unwrap().remove("a"));
    assert!(
        serde_json::from_str::<FilterFile>(&json)
            .unwrap()
            .contains("a")
            && serde_json::from_str::<Xor>(&json).is_err()
    );
}
