//! Timing lookups, on probes too many for the cache or the branch predictor to learn.

use crate::contender::CountMatches;
use crate::stopwatch::{Rounds, rotated, timed};
use crate::{Instance, KeySet, Keys};
use filterlab_filters::{BareReads, Seed};
use filterlab_records::Operation;
use filterlab_workload::KeySource;
use std::hint::black_box;
use std::sync::Barrier;
use std::time::Instant;

/// Each timed pass takes the next window of a pool, so that it does not find its own cache lines.
const WINDOWS: usize = 4;

/// Which keys a pass looks up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mix {
    /// Members, in random order.
    Hit,
    /// Absent keys.
    Miss,
    /// Each one or the other, by the toss of a coin.
    Mixed,
}

/// A pool of probes for each [`Mix`].
pub struct Probes {
    pools: [KeySet; 3],
    /// How many members each pool has in each window.
    members: [[usize; WINDOWS]; 3],
}

impl Probes {
    /// A larger table needs a longer pass to reach its steady state in the cache.
    fn window_len(keys: u64) -> u64 {
        (keys / 8).clamp(100_000, 500_000)
    }

    pub(super) fn memory(keys: u64, mean_length: f64) -> u64 {
        KeySet::memory(
            3 * WINDOWS as u64 * Self::window_len(keys),
            true,
            mean_length,
        )
    }

    /// Probes for a filter of the first `keys` members of `source`.
    pub fn new(source: &dyn KeySource, seed: Seed, keys: u64) -> Self {
        let len = Self::window_len(keys);
        let mut rng = fastrand::Rng::with_seed(seed.0);
        let mut members = [[0; WINDOWS]; 3];
        let pools =
            [(Mix::Hit, 1.0), (Mix::Miss, 0.0), (Mix::Mixed, 0.5)].map(|(mix, hit_rate)| {
                let all = 0..len * WINDOWS as u64;
                let draws: Vec<Option<u64>> = all
                    .clone()
                    .map(|_| (keys > 0 && rng.f64() < hit_rate).then(|| rng.u64(..keys)))
                    .collect();
                for (count, window) in members[mix as usize]
                    .iter_mut()
                    .zip(draws.chunks(len as usize))
                {
                    *count = window.iter().flatten().count();
                }
                KeySet::generate(seed, all.clone(), true, |at, out| {
                    match draws[at as usize] {
                        Some(member) => source.member(member, out),
                        None => source.absent(mix as u64 * all.end + at, out),
                    }
                })
            });
        Self { pools, members }
    }

    /// The keys of pass number `pass`, and how many of them are members.
    pub fn window(&self, mix: Mix, pass: usize) -> (Keys<'_>, usize) {
        let window = pass % WINDOWS;
        (
            self.pools[mix as usize].keys().part(window, WINDOWS),
            self.members[mix as usize][window],
        )
    }

    /// Times one pass, and checks that it found the members.
    fn time(
        &self,
        mix: Mix,
        pass: usize,
        operation: Operation,
        rounds: &mut Rounds,
        count: impl Fn(Keys) -> usize,
    ) -> Result<(), String> {
        let (keys, members) = self.window(mix, pass);
        if mix != Mix::Hit || members > 0 {
            let (found, ns) = timed(|| count(keys));
            rounds.record(operation, ns, keys.len());
            return check(found, members);
        }
        Ok(())
    }

    /// Brings a table back into the cache, as far as it fits, after the others' turns.
    fn warm(&self, pass: usize, count: impl Fn(Keys) -> usize) {
        black_box([Mix::Miss, Mix::Hit].map(|mix| count(self.window(mix, pass).0)));
    }
}

fn check(found: usize, members: usize) -> Result<(), String> {
    if found >= members {
        Ok(())
    } else {
        Err("it missed keys while being timed".into())
    }
}

/// One pass of each kind of lookup.
pub(super) fn round(
    instance: &dyn Instance,
    seed: Seed,
    probes: &Probes,
    round: usize,
    rounds: &mut Rounds,
) -> Result<(), String> {
    type Count<'a> = &'a dyn Fn(Keys) -> usize;
    let (single, batch): (Count, Count) = (&|keys| instance.find_each(keys), &|keys| {
        instance.find_batched(keys)
    });
    let passes: [(Operation, Mix, usize, Count); 8] = [
        (Operation::Hit, Mix::Hit, 0, single),
        (Operation::Miss, Mix::Miss, 0, single),
        (Operation::Mixed, Mix::Mixed, 0, single),
        (Operation::BatchHit, Mix::Hit, 1, batch),
        (Operation::BatchMiss, Mix::Miss, 1, batch),
        (Operation::BatchMixed, Mix::Mixed, 1, batch),
        // Last, because the keys' bytes push the table out of the cache.
        (Operation::UrlMixed, Mix::Mixed, 2, &|keys| {
            instance.hash_and_find_each(seed, keys)
        }),
        (Operation::BatchUrlMixed, Mix::Mixed, 3, &|keys| {
            instance.hash_and_find_batched(seed, keys)
        }),
    ];
    probes.warm(round + 2, batch);
    for (operation, mix, window, count) in rotated(6, round, 6).chain(6..8).map(|at| passes[at]) {
        probes.time(mix, round + window, operation, rounds, count)?;
    }
    Ok(())
}

pub(super) fn readme_round(
    count: &CountMatches,
    probes: &Probes,
    round: usize,
    rounds: &mut Rounds,
) -> Result<(), String> {
    probes.warm(round, count);
    probes.time(Mix::Mixed, round, Operation::ReadmeUrlMixed, rounds, count)
}

pub(super) fn bare_round(bare: &BareReads, probes: &Probes, round: usize, rounds: &mut Rounds) {
    let read = |keys: Keys| {
        crate::instance::count_batched(keys, |batch, answers| bare.read(batch.hashes(), answers))
    };
    probes.warm(round + 2, read);
    let (keys, _) = probes.window(Mix::Mixed, round);
    rounds.record(Operation::BatchMixed, timed(|| read(keys)).1, keys.len());
}

/// Single and batch lookups from several threads at once: wall time over all their lookups.
pub(super) fn threaded_round(
    instance: &dyn Instance,
    threads: usize,
    probes: &Probes,
    rounds: &mut Rounds,
) -> Result<(), String> {
    for (operation, batch) in [(Operation::Mixed, false), (Operation::BatchMixed, true)] {
        let count = |keys: Keys| {
            if batch {
                instance.find_batched(keys)
            } else {
                instance.find_each(keys)
            }
        };
        let ready = Barrier::new(threads);
        let work = |thread: usize| {
            probes.warm(thread, |keys| instance.find_batched(keys));
            ready.wait();
            let start = Instant::now();
            let mut windows = (0..WINDOWS).map(|pass| probes.window(Mix::Mixed, 2 * thread + pass));
            let checked = windows.try_for_each(|(keys, members)| check(count(keys), members));
            checked.map(|()| (start, Instant::now()))
        };
        let spans: Vec<(Instant, Instant)> = std::thread::scope(|scope| {
            let running: Vec<_> = (0..threads)
                .map(|thread| scope.spawn(move || work(thread)))
                .collect();
            running
                .into_iter()
                .map(|thread| thread.join().unwrap_or(Err("a lookup panicked".into())))
                .collect::<Result<_, _>>()
        })?;
        let (first, last) = spans
            .into_iter()
            .reduce(|(a, b), (c, d)| (a.min(c), b.max(d)))
            .ok_or("no threads")?;
        rounds.record(
            operation,
            (last - first).as_nanos() as f64,
            threads * probes.pools[0].keys().len(),
        );
    }
    Ok(())
}
