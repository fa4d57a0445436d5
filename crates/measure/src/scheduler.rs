//! The one scheduler, and the one clock.
//!
//! Contenders take turns in each round, so that a slow spell of the machine falls on all alike.
//! After the first round their order is shuffled, because what ran just before can sway a time by
//! half. After the usual rounds, those whose comparison with another is still too noisy to tell go
//! on. Whoever stops does not rejoin, so round `i` of one time always pairs with round `i` of another.

use crate::Failure;
use filterlab_records::{Operation, Outcome, Timing};
use std::collections::BTreeMap;
use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

/// So many contenders stay in, however late it is.
const FEWEST_KEPT: usize = 4;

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
    /// These are run even past `seconds`.
    pub least: usize,
    /// Up to here, all contenders take part.
    pub usual: usize,
    /// Up to here, those in doubt.
    pub most: usize,
    /// No round starts that would end after this time.
    pub seconds: f64,
    /// Where the least rounds would end after this time, the last contenders are left out.
    pub deadline: f64,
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
            deadline: f64::INFINITY,
        }
    }

    /// Gives each contender that has not failed its turns. `progress` is told the share done.
    pub fn run<T, K: Ord + Copy>(
        self,
        all: &mut [Turns<T, K>],
        progress: &dyn Fn(f64),
        mut turn: impl FnMut(&mut T, &mut Rounds<K>, usize) -> Result<(), Failure>,
    ) {
        let (start, mut last_turns) = (Instant::now(), vec![0.0; all.len()]);
        let now = || start.elapsed().as_secs_f64();
        let mut playing: Vec<usize> = (0..all.len()).collect();
        let mut random = fastrand::Rng::with_seed(0);
        for round in 0..self.most {
            // A first turn may include setting up, so the second tells how long the rest will be.
            if (2..self.least).contains(&round) {
                let each = (self.deadline - now()) / (self.least - round) as f64;
                leave_out_the_last(all, &last_turns, each);
            }
            playing.retain(|&at| all[at].failure.is_none());
            if round >= self.usual && (round - self.usual).is_multiple_of(4) {
                playing = in_doubt(all, &playing, round);
            }
            let end = now() + playing.iter().map(|&at| last_turns[at]).sum::<f64>();
            if playing.is_empty() || round >= self.least && end > self.seconds {
                return;
            }
            progress(
                (round as f64 / self.usual as f64)
                    .max(now() / self.seconds.max(1e-3))
                    .min(1.0),
            );
            for (place, &at) in playing.iter().enumerate() {
                let (one, before) = (&mut all[at], now());
                one.failure = if round == 0 && place >= FEWEST_KEPT && before > self.deadline {
                    Some(Failure::OutOfTime)
                } else {
                    let mut turn = || turn(&mut one.state, &mut one.rounds, round);
                    deeper_in_stack(round, &mut turn).err()
                };
                last_turns[at] = now() - before;
            }
            random.shuffle(&mut playing);
        }
    }
}

/// Fails those contenders whose `turns` would take a round past so many `seconds`.
fn leave_out_the_last<T, K>(all: &mut [Turns<T, K>], turns: &[f64], mut seconds: f64) {
    let playing = all.iter_mut().zip(turns);
    for (place, (one, turn)) in playing.filter(|(one, _)| one.failure.is_none()).enumerate() {
        if place < FEWEST_KEPT || *turn <= seconds {
            seconds -= turn;
        } else {
            one.failure = Some(Failure::OutOfTime);
        }
    }
}

/// Runs `work` below so many extra stack frames. Where the stack lies within a page is drawn once
/// for each process, and an unlucky place can double a time. It must not hold for every round.
#[inline(never)]
fn deeper_in_stack<T>(frames: usize, work: &mut dyn FnMut() -> T) -> T {
    let mut padding = [0_u8; 200];
    black_box(&mut padding);
    let result = match frames {
        0 => work(),
        _ => deeper_in_stack(frames - 1, work),
    };
    black_box(&padding);
    result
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
            deadline: f64::INFINITY,
        };
        schedule.run(&mut all, &|_| {}, |time, rounds, round| {
            let ns = time(round).ok_or(Failure::Refused)?;
            rounds.record(Operation::Alone, ns, 1);
            Ok(())
        });
        let counts = all
            .each_ref()
            .map(|one| one.rounds.0[&Operation::Alone].len());
        assert_eq!(counts, [13, 13, 9, 2]);
    }

    #[test]
    fn the_first_round_is_in_order_and_then_nobody_mostly_follows_the_same_one() {
        let mut all = Vec::from_iter((0..12).map(Turns::<usize, Operation>::new));
        let (mut order, mut follows) = (Vec::new(), [[0; 12]; 12]);
        Schedule::exactly(15).run(&mut all, &|_| {}, |&mut who, _, _| {
            order.push(who);
            Ok(())
        });
        assert_eq!(order[..12], Vec::from_iter(0..12));
        for two in order.windows(2) {
            follows[two[0]][two[1]] += 1;
        }
        assert!(follows.as_flattened().iter().all(|&times| times < 15 / 2));
    }

    #[test]
    fn those_that_do_not_fit_in_a_round_are_left_out_but_never_the_first_few() {
        let kept = |seconds| {
            let mut all = [(); 7].map(Turns::<_, Operation>::new);
            leave_out_the_last(&mut all, &[1.0, 1.0, 1.0, 1.0, 5.0, 2.0, 1.0], seconds);
            all.map(|one| u8::from(one.failure.is_none()))
        };
        assert_eq!(kept(12.0), [1; 7]);
        assert_eq!(kept(6.5), [1, 1, 1, 1, 0, 1, 0]);
        assert_eq!(kept(-1.0), [1, 1, 1, 1, 0, 0, 0]);
    }

    #[test]
    fn past_the_deadline_only_the_first_few_get_a_turn() {
        let mut all = [0; 6].map(Turns::<_, Operation>::new);
        let schedule = Schedule {
            deadline: -1.0,
            ..Schedule::exactly(3)
        };
        schedule.run(&mut all, &|_| {}, |turns, _, _| {
            *turns += 1;
            Ok(())
        });
        assert_eq!(all.map(|one| one.state), [3, 3, 3, 3, 0, 0]);
    }

    #[test]
    fn each_round_has_its_own_place_in_the_stack() {
        let mut all = [Turns::<_, Operation>::new(Vec::new())];
        Schedule::exactly(3).run(&mut all, &|_| {}, |places, _, round| {
            places.push(std::ptr::from_ref(black_box(&round)).addr());
            Ok(())
        });
        let gaps = all[0].state.windows(2).map(|two| two[0].abs_diff(two[1]));
        assert_eq!(gaps.filter(|gap| (64..2048).contains(gap)).count(), 2);
    }
}
