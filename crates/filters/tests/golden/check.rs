// The golden files were written once and must open in every later release, on every machine. Never
// write them again. This is included by the library's tests and by the test on other processors.

/// Panics unless each file has its keys, and exactly as many false positives as it always had.
fn check_golden_files() {
    use filterlab_filters::{Filter, FilterFile, FilterView, KeyCount, KeyForm, Seed};
    macro_rules! golden {
        ($($name:literal $keys:literal $false_positives:literal)*) => {
            [$(($name, &include_bytes!(concat!($name, ".filter"))[..], $keys, $false_positives)),*]
        };
    }
    let all = golden! {
        "1/bloom" 1000 1041
        "1/counting-bloom" 1000 1041
        "1/split-block" 1000 894
        "1/scalable-bloom" 1000 250
        "1/cuckoo" 1000 675
        "1/windowed-cuckoo" 1000 645
        "1/xor" 1000 780
        "1/fuse" 1000 779
        "1/ribbon" 1000 1036
        "1/xor-in-unequal-shards" 300_000 24880
        "2/wide-block" 1000 891
        "2/breadcrumb" 10_000 479
        "2/breadcrumb-11-bits" 1000 39
    };
    for (name, bytes, keys, false_positives) in all {
        let members = || (0..keys).map(|n| format!("https://example.com/{n}"));
        let others = || (0..100_000).map(|n| format!("https://example.org/{n}"));
        let file = FilterFile::from_bytes(bytes).unwrap();
        assert!(name[2..].starts_with(file.filter().kind().name()) && file.filter().seed() == Seed(42), "{name}");
        assert_eq!((file.keys(), file.key_form()), (KeyCount::Exact(keys), KeyForm::Trimmed));
        assert!(!file.contains_batch(members()).contains(&false), "{name}");
        let answers = file.contains_batch(others());
        assert_eq!(answers.iter().filter(|&&found| found).count(), false_positives, "{name}");
        assert!(file.to_bytes() == bytes, "{name}");
        for view in [FilterView::open(bytes).unwrap(), FilterView::open_without_checksum(bytes).unwrap()] {
            assert!(others().map(|key| view.contains(key)).eq(answers.iter().copied()), "{name}");
        }
    }
}
