//! Faults met in other filter libraries, where the right behaviour is particular to a family.
//! The conformance suite in `filterlab-measure` has those that every contender shares.

use crate::{absent, binomial, build, demand, hash, hashes, matches};
use filterlab_filters::{KeyHash, Kind, prelude::*};

fn keeps_accepted_keys_when_overfilled<F: Insert>() {
    for capacity in [0, 1, 10, 200] {
        let mut filter = F::new(capacity, 0.1).unwrap();
        let accepted: Vec<KeyHash> = (0..1000)
            .map(hash)
            .filter(|&hash| filter.insert_hash(hash).is_ok())
            .collect();
        assert!((capacity as usize..1000).contains(&accepted.len()));
        assert_eq!(matches(&filter, &accepted), accepted.len());
    }
}

#[test]
fn a_refused_insert_drops_no_earlier_key() {
    keeps_accepted_keys_when_overfilled::<Cuckoo>();
    keeps_accepted_keys_when_overfilled::<WindowedCuckoo>();
    keeps_accepted_keys_when_overfilled::<Breadcrumb>();
}

fn takes_its_capacity<F: Insert>() {
    for (set, capacity) in (0..).zip((0..600).chain([1000, 4096, 20_000, 300_000])) {
        let keys = hashes(set << 32..(set << 32) + capacity);
        let mut filter = F::new(capacity, 0.5).unwrap();
        assert_eq!(filter.insert_hashes(&keys), Ok(()), "{capacity} keys");
        assert_eq!(matches(&filter, &keys), keys.len());
    }
}

#[test]
fn a_filter_that_can_refuse_takes_its_whole_capacity_with_the_shortest_fingerprints() {
    takes_its_capacity::<Cuckoo>();
    takes_its_capacity::<WindowedCuckoo>();
    takes_its_capacity::<Breadcrumb>();
}

fn keeps_a_twin<F: Remove>() {
    // Hashes that differ only in their last bit share both slot and fingerprint.
    let twins = [hash(1), KeyHash(hash(1).0 ^ 1)];
    let mut filter = F::build(&F::plan(demand(100, 0.01)).unwrap(), Seed(0), &twins).unwrap();
    assert!(filter.remove_hash(twins[0]) && filter.contains_hash(twins[1]));
    assert!(filter.remove_hash(twins[1]) && !filter.contains_hash(twins[0]));
}

#[test]
fn equal_fingerprints_are_stored_twice() {
    keeps_a_twin::<Cuckoo>();
    keeps_a_twin::<WindowedCuckoo>();
    keeps_a_twin::<Breadcrumb>();
}

#[test]
fn a_saturated_counter_stays() {
    let (mut filter, others) = (CountingBloom::new(50, 0.1).unwrap(), hashes(1..50));
    filter.insert_hashes(&[hash(0); 16]).unwrap();
    filter.insert_hashes(&others).unwrap();
    assert_eq!(filter.remove_hashes(&[hash(0); 16]), 16);
    assert!(filter.contains_hash(hash(0)));
    assert_eq!(matches(&filter, &others), others.len());
}

#[test]
fn every_size_builds_within_its_plan() {
    let sizes = (0..700)
        .chain((700..40_000).step_by(397))
        .chain((11_470..11_530).step_by(3));
    for (set, keys) in (0..).zip(sizes) {
        let members = hashes(set << 32..(set << 32) + keys);
        for kind in [
            Kind::Xor,
            Kind::Fuse,
            Kind::Ribbon,
            Kind::Cuckoo,
            Kind::WindowedCuckoo,
            Kind::Breadcrumb,
        ] {
            let filter = build(kind, &members, 0.01);
            assert_eq!(
                matches(&filter, &members),
                members.len(),
                "{kind} with {keys} keys"
            );
            assert!(
                filter.bytes() <= kind.plan(filter.demand()).unwrap().bytes,
                "{kind} with {keys} keys"
            );
        }
    }
}

#[test]
fn a_small_ribbon_is_planned_within_15_percent_of_what_is_built() {
    for (set, keys) in (0..).zip((1..12_000).step_by(37)) {
        let filter = build(
            Kind::Ribbon,
            &hashes(set << 32..(set << 32) + keys),
            [0.01, 1e-5][set as usize % 2],
        );
        let planned = Kind::Ribbon.plan(filter.demand()).unwrap().bytes;
        assert!(
            (filter.bytes()..filter.bytes() * 115 / 100).contains(&planned),
            "{keys} keys"
        );
    }
}

#[test]
fn an_overfilled_breadcrumb_filter_gives_back_every_key_at_every_width() {
    let mut random = fastrand::Rng::with_seed(1);
    for target in [0.02, 0.004, 1e-3, 1e-4, 1.5e-5, 1e-9] {
        let mut filter = Breadcrumb::new(3000, target).unwrap();
        let mut held = hashes(0..6000);
        held.retain(|&hash| filter.insert_hash(hash).is_ok());
        assert!((3000..6000).contains(&held.len()));
        random.shuffle(&mut held);
        while !held.is_empty() {
            let gone = held.split_off(held.len().saturating_sub(50));
            assert_eq!(filter.remove_hashes(&gone), gone.len());
            assert_eq!(matches(&filter, &held), held.len());
        }
        assert_eq!(matches(&filter, &hashes(0..6000)), 0);
    }
}

#[test]
fn a_breadcrumb_filters_newest_key_is_found_and_removed_from_its_file() {
    let mut filter = Breadcrumb::new(500, 1e-6).unwrap();
    for hash in hashes(0..500) {
        filter.insert_hash(hash).unwrap();
        let bytes = filter.to_bytes();
        let view = FilterView::open(&bytes).unwrap().into_filter();
        assert!(view.contains_hash(hash) && matches(&view, &[hash]) == 1);
        let mut loaded = Breadcrumb::from_bytes(&bytes).unwrap();
        assert!(loaded.remove_hash(hash) && !loaded.contains_hash(hash));
    }
}

#[test]
fn a_table_in_shards_holds_every_key_at_its_rate() {
    let (mut members, probes) = (hashes(0..8_100_000), absent(1_000_000));
    members.extend_from_within(..3);
    for kind in [Kind::Xor, Kind::Fuse] {
        let bytes = kind
            .build(demand(8_100_000, 0.01), Seed(0), &members)
            .unwrap()
            .to_bytes();
        let view = FilterView::open_without_checksum(&bytes)
            .unwrap()
            .into_filter();
        assert!(view.parameters().ends_with("shards") && view.keys().get() == 8_100_000);
        assert_eq!(matches(&view, &members), members.len());
        let ((mean, margin), found) =
            (binomial(probes.len(), 1.0 / 128.0), matches(&view, &probes));
        assert!((found as f64 - mean).abs() <= margin, "{kind}: {found}");
        assert_eq!(
            probes
                .iter()
                .filter(|&&hash| view.contains_hash(hash))
                .count(),
            found
        );
    }
}

#[test]
fn a_tiny_filter_meets_one_in_a_million() {
    let probes = absent(500_000);
    for kind in Kind::ALL {
        let sets = (1..=100).map(|keys| hashes(keys << 32..(keys << 32) + keys));
        let found: usize = sets
            .map(|members| matches(&build(kind, &members, 1e-6), &probes))
            .sum();
        let (mean, margin) = binomial(100 * probes.len(), 1e-6);
        assert!(found as f64 <= mean + margin, "{kind}: {found}");
    }
}

#[test]
fn a_bulk_build_refuses_more_keys_than_planned() {
    for kind in Kind::ALL {
        let built = kind.build(demand(99, 0.01), Seed(0), &hashes(0..100));
        assert_eq!(
            built.err(),
            Some(Error::Overfull {
                keys: 100,
                capacity: 99
            })
        );
    }
}

#[test]
fn a_scalable_filter_grown_a_thousandfold_stays_within_its_target() {
    let (members, probes) = (hashes(0..1_000_000), absent(1_000_000));
    for target in [0.5, 0.01, 0.001] {
        let mut filter = ScalableBloom::new(1000, target).unwrap();
        filter.insert_hashes(&members).unwrap();
        assert_eq!(matches(&filter, &members), members.len());
        assert!(filter.expected_fpr() <= target);
        let (mean, margin) = binomial(probes.len(), target);
        assert!(matches(&filter, &probes) as f64 <= mean + margin);

        let bytes = filter.bytes();
        filter.insert_hashes(&members[..100_000]).unwrap();
        assert_eq!(filter.bytes(), bytes, "repeats made it grow");
    }
}

#[test]
fn split_block_is_parquets_bitset() {
    use filterlab_filters::SplitBlockShape;
    const SALTS: [u32; 8] = [
        0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947,
        0x5c6bfb31,
    ];
    let keys = (0..500).map(|n| KeyHash(xxhash_rust::xxh64::xxh64(n.to_string().as_bytes(), 0)));
    let keys: Vec<KeyHash> = keys.collect();
    let mut expected = vec![0_u8; 37 * 32];
    for &KeyHash(hash) in &keys {
        for (word, salt) in SALTS.into_iter().enumerate() {
            let bit = ((hash as u32).wrapping_mul(salt) >> 27) as usize;
            expected[(((hash >> 32) * 37) >> 32) as usize * 32 + word * 4 + bit / 8] |=
                1 << (bit % 8);
        }
    }
    let mut filter = SplitBlock::with_shape(SplitBlockShape::new(37).unwrap(), Seed(0)).unwrap();
    filter.insert_hashes(&keys).unwrap();
    assert_eq!(filter.bitset(), expected);
}
