//! The one scheduler, and the one clock.
//!
//! Contenders take turns in each round, so that a slow spell of the machine falls on all alike,
//! and the first to go changes from round to round. After the usual rounds, those whose comparison
//! with another is still too noisy to tell go on. Whoever stops does not rejoin, so round `i` of
//! one time always pairs with round `i` of another.

use crate::Failure;
use filterlab_records::{Operation, Outcome, Timing};
use std::collections::BTreeMap;
use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

/// What `work` returns, and the nanoseconds that it took.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = black_box(work());
    (result, start.elapsed().as_nanos() as f64)
}

/// The time per operation in each round.
pub(crate) struct Rounds<K = Operation>(BTreeMap<K, Vec<f64>>);

impl<K: Ord + Copy> Rounds<K> {
    pub fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// Adds a round in which `count` operations took `ns` together, unless there were none.
    pub fn record(&mut self, operation: K, ns: f64, count: usize) {
        if count > 0 {
            // Four digits are more than any round repeats to, and keep results.json small.
            let each = format!("{:.3e}", ns.max(1.0) / count as f64).parse::<f64>();
            self.0.entry(operation).or_default().extend(each);
        }
    }

    pub fn timings(&self, group: u64) -> BTreeMap<K, Timing> {
        let timing =
            |(&key, rounds): (&K, &Vec<f64>)| Some((key, Timing::of(rounds.clone(), group)?));
        self.0.iter().filter_map(timing).collect()
    }
}

/// A number for times that are taken in turns, which no others have.
pub(crate) fn new_group() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

/// A contender's state, and how it has done so far.
pub(crate) struct Turns<T, K = Operation> {
    pub state: T,
    pub rounds: Rounds<K>,
    pub failure: Option<Failure>,
}

impl<T, K: Ord + Copy> Turns<T, K> {
    pub fn new(state: T) -> Self {
        Self {
            state,
            rounds: Rounds::new(),
            failure: None,
        }
    }
}

/// How many rounds to run.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    /// These are run however long they take.
    pub least: usize,
    /// Up to here, all contenders take part.
    pub usual: usize,
    /// Up to here, those in doubt.
    pub most: usize,
    /// No round starts that would end after this time.
    pub seconds: f64,
}

impl Schedule {
    /// One untimed turn each.
    pub const ONCE: Self = Self::exactly(1);

    pub const fn exactly(rounds: usize) -> Self {
        Self {
            least: rounds,
            usual: rounds,
            most: rounds,
            seconds: 0.0,
        }
    }

    /// Gives each contender that has not failed its turns. `progress` is told the share done.
    pub fn run<T, K: Ord + Copy>(
        self,
        all: &mut [Turns<T, K>],
        progress: &dyn Fn(f64),
        mut turn: impl FnMut(&mut T, &mut Rounds<K>, usize) -> Result<(), Failure>,
    ) {
        let (start, mut last_round) = (Instant::now(), 0.0);
        let mut playing: Vec<usize> = (0..all.len()).collect();
        for round in 0..self.most {
            playing.retain(|&at| all[at].failure.is_none());
            let before = start.elapsed().as_secs_f64();
            if round >= self.usual && (round - self.usual).is_multiple_of(4) {
                playing = in_doubt(all, &playing, round);
            }
            if playing.is_empty() || round >= self.least && before + last_round > self.seconds {
                return;
            }
            progress(
                (round as f64 / self.usual as f64)
                    .max(before / self.seconds.max(1e-3))
                    .min(1.0),
            );
            let first = round * playing.len().div_ceil(self.usual) % playing.len();
            for &at in playing[first..].iter().chain(&playing[..first]) {
                let Turns {
                    state,
                    rounds,
                    failure,
                } = &mut all[at];
                *failure = turn(state, rounds, round).err();
            }
            last_round = start.elapsed().as_secs_f64() - before;
        }
    }
}

/// Those of `playing` with a time of so many rounds that is too noisy to tell from another's.
fn in_doubt<T, K: Ord + Copy>(all: &[Turns<T, K>], playing: &[usize], rounds: usize) -> Vec<usize> {
    let timings: Vec<_> = playing
        .iter()
        .map(|&at| all[at].rounds.timings(0))
        .collect();
    let is_unclear = |own: &BTreeMap<K, Timing>, other: &BTreeMap<K, Timing>| {
        let current = own
            .iter()
            .filter(|(_, timing)| timing.rounds.len() == rounds);
        let mut pairs = current.filter_map(|(key, own)| Some(own.compare(other.get(key)?)));
        pairs.any(|comparison| comparison.outcome() == Outcome::TooNoisy)
    };
    let doubtful = playing
        .iter()
        .zip(&timings)
        .filter(|(_, own)| timings.iter().any(|other| is_unclear(own, other)));
    doubtful.map(|(&at, _)| at).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extra_rounds_go_to_those_in_doubt_and_none_to_one_that_failed() {
        let times: [fn(usize) -> Option<f64>; 4] = [
            |_| Some(10.0),
            |round| Some([6.0, 10.0, 17.0][round % 3]),
            |_| Some(100.0),
            |round| (round < 2).then_some(1.0),
        ];
        let mut all = times.map(Turns::new);
        let schedule = Schedule {
            least: 3,
            usual: 9,
            most: 13,
            seconds: f64::INFINITY,
        };
        let mut firsts = Vec::new();
        schedule.run(&mut all, &|_| {}, |time, rounds, round| {
            let ns = time(round).ok_or(Failure::Refused)?;
            firsts.extend((firsts.len() == round).then_some(time(0)));
            rounds.record(Operation::Alone, ns, 1);
            Ok(())
        });
        let counts = all
            .each_ref()
            .map(|one| one.rounds.0[&Operation::Alone].len());
        assert_eq!(counts, [13, 13, 9, 2]);
        assert_eq!(firsts[..3], [10.0, 6.0, 100.0].map(Some));
    }
}
