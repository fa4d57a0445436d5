//! Filters that threads share.

use crate::{binomial, demand, hashes};
use filterlab_filters::{Shareable, Shared, prelude::*};

fn tells_some_thread_of_each_new_key<F: Shareable>() {
    const KEYS: usize = 200_000;
    let (keys, shared) = (
        hashes(0..KEYS as u64),
        Shared::<F>::new(KEYS as u64, 0.001).unwrap(),
    );
    let start = std::sync::Barrier::new(4);
    let run = |thread: usize| {
        let mut is_new = vec![false; KEYS];
        start.wait();
        match thread % 2 {
            0 => shared.first_sight_hashes(&keys, &mut is_new),
            _ => {
                is_new = keys
                    .iter()
                    .map(|&hash| shared.first_sight_hash(hash))
                    .collect()
            }
        }
        is_new
    };
    let answers = std::thread::scope(|scope| {
        [0, 1, 2, 3]
            .map(|thread| scope.spawn(move || run(thread)))
            .map(|thread| thread.join().unwrap())
    });
    let skipped = (0..KEYS)
        .filter(|&at| answers.iter().all(|is_new| !is_new[at]))
        .count();
    let (mean, margin) = binomial(KEYS, 0.001);
    assert!(skipped as f64 <= mean + margin, "{skipped}");
    assert!(
        keys.iter().all(|&hash| shared.contains_hash(hash))
            && crate::matches(&shared, &keys) == KEYS
    );

    let ordinary = F::build(
        &F::plan(demand(KEYS as u64, 0.001)).unwrap(),
        Seed(0),
        &keys,
    )
    .unwrap();
    assert!(shared.to_bytes() == ordinary.to_bytes());
    let absent = crate::absent(100_000);
    assert_eq!(
        crate::matches(&shared, &absent),
        crate::matches(&ordinary, &absent)
    );
    assert!(shared.into_inner().to_bytes() == ordinary.to_bytes());
}

#[test]
fn a_new_key_is_new_to_some_thread_and_the_file_is_the_ordinary_one() {
    tells_some_thread_of_each_new_key::<Bloom>();
    tells_some_thread_of_each_new_key::<SplitBlock>();
    tells_some_thread_of_each_new_key::<WideBlock>();
}

#[test]
fn a_shared_filter_resumes_from_its_file() {
    let shared =
        SharedSplitBlock::from_bytes(&SplitBlock::from_keys(["a"], 1e-4).unwrap().to_bytes())
            .unwrap();
    assert_eq!(
        shared.first_sight_batch(["a", "b", "b"]),
        [false, true, false]
    );
    shared.insert_batch(["c"]);
    assert_eq!(shared.contains_batch(["c", "d"]), [true, false]);
}
