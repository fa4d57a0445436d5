//! Filter files: repeatable, lasting, and never trusted when damaged.

use crate::{absent, build, demand, hashes, matches};
use filterlab_filters::{BloomShape, FileError, KeyForm, Kind, prelude::*};

fn small_file(kind: Kind) -> Vec<u8> {
    FilterFile::new(build(kind, &hashes(0..500), 0.01)).to_bytes()
}

include!("../golden/check.rs");

#[test]
fn golden_files_open_whole() {
    check_golden_files();
}

#[test]
fn a_golden_blocklist_keeps_its_exceptions() {
    let file = FilterFile::from_bytes(include_bytes!("../golden/2/domain.filter")).unwrap();
    assert_eq!(
        (
            file.key_form(),
            file.stored_exceptions(),
            file.omitted_exceptions()
        ),
        (KeyForm::Domain, 1, 1)
    );
    let names = [
        "https://EU.ads7.test/x",
        "setup.zip",
        "ok.ads7.test",
        "www.ok.ads7.test",
        "news.test",
    ];
    assert_eq!(
        file.contains_batch(names),
        [true, true, false, false, false]
    );
}

#[test]
fn bytes_depend_on_neither_order_nor_repeats_nor_threads() {
    let members = hashes(0..2_100_000);
    let mut shuffled = [&members[..], &members[..50_000]].concat();
    fastrand::Rng::with_seed(1).shuffle(&mut shuffled);
    for kind in Kind::ALL {
        let [one, three] = [(1, &members), (3, &shuffled)].map(|(threads, hashes)| {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            let filter = pool
                .install(|| kind.build(demand(2_100_000, 0.01), Seed(0), hashes))
                .unwrap();
            FilterFile::new(filter).to_bytes()
        });
        assert!(one == three, "{kind}");
        assert_eq!(
            matches(FilterFile::from_bytes(&one).unwrap().filter(), &members),
            members.len()
        );
    }
}

#[test]
fn loading_keeps_the_exact_size() {
    let shape = BloomShape::new(100, 3).unwrap();
    let bytes = FilterFile::new(Bloom::with_shape(shape, Seed(5)).unwrap()).to_bytes();
    let loaded = FilterFile::from_bytes(&bytes).unwrap().into_filter();
    assert!(matches!(loaded, filterlab_filters::AnyFilter::Bloom(bloom) if bloom.shape() == shape));
}

#[test]
fn the_table_starts_on_a_cache_line() {
    let filter = SplitBlock::from_keys(["a"], 0.01).unwrap();
    assert_eq!(
        &FilterFile::new(filter.clone()).to_bytes()[64..96],
        filter.bitset()
    );
}

#[test]
fn any_changed_byte_or_cut_is_refused_with_the_cause() {
    for whole in Kind::ALL.map(small_file) {
        for at in 0..whole.len() {
            let cut = FilterFile::from_bytes(&whole[..at]);
            assert!(matches!(
                (at, cut),
                (0, Err(FileError::Foreign)) | (_, Err(FileError::Cut { .. }))
            ));
            assert!(matches!(
                (at, FilterFile::read_from(&whole[..at])),
                (0, Err(FileError::Foreign)) | (_, Err(FileError::Cut { .. }))
            ));
            assert!(FilterView::open_without_checksum(&whole[..at]).is_err());
            for flip in [1, 0x80] {
                let mut changed = whole.clone();
                changed[at] ^= flip;
                assert!(
                    FilterFile::from_bytes(&changed).is_err()
                        && FilterView::open(&changed).is_err()
                );
                assert!(FilterFile::read_from(&changed[..]).is_err());
            }
        }
        let mut newer = whole.clone();
        newer[8] = 3;
        assert!(matches!(
            FilterFile::from_bytes(&newer),
            Err(FileError::Newer(3))
        ));
        assert!(matches!(
            FilterFile::from_bytes(&[&whole[..], b"\n"].concat()),
            Err(FileError::Damaged(_))
        ));
    }
    assert!(matches!(
        FilterFile::from_bytes(b"example.com\n"),
        Err(FileError::Foreign)
    ));
}

#[test]
fn forged_parameters_with_a_right_checksum_cause_no_panic() {
    let probes = absent(200);
    for whole in Kind::ALL.map(small_file) {
        let (body, mut refused) = (whole.len() - 8, 0);
        for (at, byte) in (12..200).flat_map(|at| [0, 1, 0x7f, 0xff].map(|byte| (at, byte))) {
            let mut forged = whole[..body].to_vec();
            forged[at] = byte;
            forged.extend(xxhash_rust::xxh3::xxh3_64(&forged).to_le_bytes());
            if let Ok(view) = FilterView::open_without_checksum(&forged) {
                let singly = probes
                    .iter()
                    .filter(|&&hash| view.filter().contains_hash(hash));
                assert_eq!(singly.count(), matches(view.filter(), &probes));
            }
            let Ok(file) = FilterFile::from_bytes(&forged) else {
                refused += 1;
                continue;
            };
            assert!((0.0..=1.0).contains(&file.expected_fpr()));
            let mut filter = file.into_filter();
            if filter.insert_hashes(&probes[..20]).is_ok() {
                assert!(matches(&filter, &probes) >= 1);
            }
        }
        assert!(refused > 0);
    }
}

#[test]
fn a_small_file_cannot_ask_for_a_huge_next_stage() {
    let mut bytes = small_file(Kind::ScalableBloom);
    bytes[40..48].copy_from_slice(&1e-290_f64.to_le_bytes());
    let refusal = FilterView::open_without_checksum(&bytes).unwrap_err();
    assert!(matches!(refusal, FileError::Damaged("table size")));
}

#[test]
fn a_failed_save_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let file = FilterFile::from_bytes(&small_file(Kind::Xor)).unwrap();
    assert!(file.save(folder.path()).is_err());
    assert!(file.save(folder.path().join("missing/a.filter")).is_err());
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
