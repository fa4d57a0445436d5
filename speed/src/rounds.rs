//! Two sides in turns, and the churn of the filters that remove.

use crate::{CHURN_TARGET, build};
use filterlab_filters::{KeyHash, prelude::*};
use filterlab_records::{Timing, number};
use std::time::Instant;

/// It is told the number of the round.
type Work<'a> = &'a mut dyn FnMut(usize);

/// Each side gets ready outside the clock, and then handles so many `keys`.
pub fn warm_cell(rounds: usize, sides: [(Work, Work); 2], keys: usize) -> String {
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..rounds {
        for side in [round % 2, 1 - round % 2] {
            sides[side].0(round);
            let start = Instant::now();
            sides[side].1(round);
            times[side].push(start.elapsed().as_nanos() as f64 / keys as f64);
        }
    }
    let [ours, theirs] = times.map(|rounds| Timing::of(rounds, 1).expect("there are rounds"));
    format!(
        "{:>18}",
        format!(
            "{:.2}x {}/{}",
            ours.compare(&theirs).ratio,
            number(ours.median),
            number(theirs.median)
        )
    )
}

pub fn cell(rounds: usize, ours: Work, theirs: Work, keys: usize) -> String {
    warm_cell(rounds, [(&mut |_| {}, ours), (&mut |_| {}, theirs)], keys)
}

/// A full filter, and its keys from the oldest on.
struct Full<F>(F, std::collections::VecDeque<KeyHash>, fastrand::Rng);

impl<F: Remove> Full<F> {
    /// With half its keys replaced, which brings it to its steady state.
    fn new(members: &[KeyHash], tuning: Tuning) -> Self {
        let mut full = Self(
            build(members, CHURN_TARGET, tuning),
            members.iter().copied().collect(),
            fastrand::Rng::with_seed(0),
        );
        full.replace(members.len() / 2, 100);
        full
    }

    fn replace(&mut self, count: usize, batch: usize) {
        let Self(filter, held, random) = self;
        let (old, new) = (
            Vec::from_iter(held.drain(..count)),
            Vec::from_iter((0..count).map(|_| KeyHash(random.u64(..)))),
        );
        for (old, new) in old.chunks(batch).zip(new.chunks(batch)) {
            assert!(match (old, new) {
                (&[old], &[new]) => filter.remove_hash(old) && filter.insert_hash(new).is_ok(),
                _ => filter.remove_hashes(old) == old.len() && filter.insert_hashes(new).is_ok(),
            });
        }
        held.extend(new);
    }
}

/// Prints a removal and an insert in `breadcrumb` against those in `cuckoo`, and against its own batches.
pub fn churn(members: &[KeyHash]) {
    let (pass, mut ours) = (
        members.len().min(100_000),
        Full::<Breadcrumb>::new(members, Tuning::Smallest),
    );
    let batch = (members.len() / 1000).clamp(2, 1024);
    for tuning in [Tuning::Smallest, Tuning::Roomy] {
        let mut cuckoo = Full::<Cuckoo>::new(members, tuning);
        let [single, batches] = [1, batch].map(|batch| {
            cell(
                9,
                &mut |_| ours.replace(pass, batch),
                &mut |_| cuckoo.replace(pass, batch),
                pass,
            )
        });
        println!(
            "{:38}{single}{batches}",
            format!("churn: breadcrumb, cuckoo {}", tuning.name())
        );
    }
}
