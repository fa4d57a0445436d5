//! Timing lookups, in many short passes.

use super::threads::side_by_side;
use crate::entry::{Context, Entry};
use crate::fence::fence_ns;
use crate::probes::Window;
use crate::scheduler::{Schedule, Turns};
use crate::{Call, Failure, Instance, Lookup, Mix, Probes};
use filterlab_records::Operation::{self, *};
use std::collections::{BTreeMap, VecDeque};
use std::hint::black_box;

/// Lookups in a timed pass on one thread. Threads take longer ones, since they start apart.
const PASS: usize = 16_384;
const THREADED_PASS: usize = 4 * PASS;
/// Passes before a mix's probes come round again.
const WINDOWS: usize = 16;
/// A warm-up of this many lookups replaces whatever the last-level cache held.
const LONGEST_WARM_UP: u64 = 1 << 20;
/// A last-level cache keeps a line only after several reads. With fewer, a filter that reads one
/// line for each key would start colder than one that reads seven.
const WARM_UP_REPEATS: u64 = 4;
/// Up to this many keys, a table is built anew for each round. Where it lies in memory sways its
/// times by a tenth, which the rounds must show as noise and not as a steady gap.
const MOST_KEYS_REBUILT: u64 = 200_000;
/// A shorter job, such as a pilot, has no time for that.
const LEAST_SECONDS_REBUILT: f64 = 1.0;
/// Earlier tables are kept for this many rounds, or the new one would take the old one's place.
const ROUNDS_KEPT: usize = 4;

/// How many copies of each table this phase may hold at once.
pub(crate) fn copies_held(keys: u64) -> u64 {
    match keys {
        ..=MOST_KEYS_REBUILT => ROUNDS_KEPT as u64 + 2,
        _ => 1,
    }
}

const PASSES: [(Operation, Mix, Lookup); 11] = [
    (Hit, Mix::Hit, Lookup::hashed(Call::Loop)),
    (Miss, Mix::Miss, Lookup::hashed(Call::Loop)),
    (Mixed, Mix::Mixed, Lookup::hashed(Call::Loop)),
    (BatchHit, Mix::Hit, Lookup::hashed(Call::Batch)),
    (BatchMiss, Mix::Miss, Lookup::hashed(Call::Batch)),
    (BatchMixed, Mix::Mixed, Lookup::hashed(Call::Batch)),
    (AloneHashed, Mix::Mixed, Lookup::hashed(Call::Alone)),
    // Last, because the keys' bytes push the table out of the nearest caches.
    (Alone, Mix::Mixed, Lookup::of_bytes(Call::Alone)),
    (UrlMixed, Mix::Mixed, Lookup::of_bytes(Call::Loop)),
    (BatchUrlMixed, Mix::Mixed, Lookup::of_bytes(Call::Batch)),
    (ReadmeUrlMixed, Mix::Mixed, Lookup::of_bytes(Call::Loop)),
];

/// Brings a table back into the cache after the others' turns, as far as it fits.
pub(super) struct WarmUp {
    probes: Probes,
    asked: u64,
}

impl WarmUp {
    pub fn new(context: &Context, entries: &[Turns<Entry>]) -> Self {
        let asked = context.job.scenario.filters_asked();
        let longest = entries
            .iter()
            .map(|entry| Self::len(context, &entry.state, asked))
            .max();
        let probes = Probes::new(
            context.setup,
            context.job,
            Mix::WarmUp,
            longest.unwrap_or(0),
            context.with_bytes,
        );
        Self { probes, asked }
    }

    /// Three lookups for each cache line.
    fn len(context: &Context, entry: &Entry, asked: u64) -> usize {
        let lines = entry
            .offer
            .bytes
            .saturating_mul(context.job.scenario.filters.0)
            / 64;
        (3 * lines).clamp(4096, LONGEST_WARM_UP).div_ceil(asked) as usize
    }

    fn window(&self, context: &Context, entry: &Entry) -> Window<'_> {
        self.probes.window(0, Self::len(context, entry, self.asked))
    }

    pub fn run(&self, context: &Context, entry: &Entry) {
        let Some(instance) = entry.instance.as_deref() else {
            return;
        };
        let len = Self::len(context, entry, self.asked) as u64 * self.asked;
        for _ in 0..((2 * LONGEST_WARM_UP - 1) / len).clamp(1, WARM_UP_REPEATS) {
            let window = self.window(context, entry);
            black_box(find(instance, Lookup::hashed(Call::Batch), window));
        }
    }
}

fn find(instance: &dyn Instance, lookup: Lookup, window: Window) -> usize {
    instance.find(lookup, window.route, window.keys)
}

pub(super) fn run(
    context: &Context,
    entries: &mut [Turns<Entry>],
    schedule: Schedule,
    progress: &dyn Fn(f64),
) {
    let Context { setup, job, .. } = *context;
    let (threads, asked) = (job.threads(), job.scenario.filters_asked() as usize);
    let can_route = |lookup: Lookup| lookup.call != Call::Batch || job.scenario.filters.0 == 1;
    let passes: Vec<_> = PASSES
        .into_iter()
        .filter(|&(operation, _, lookup)| job.has(operation) && can_route(lookup))
        .collect();
    let (pass, windows) = if threads == 1 {
        (PASS, WINDOWS)
    } else {
        (THREADED_PASS, passes.len() + 1)
    };
    let pass = (pass / asked).max(16);
    let mut pools = BTreeMap::new();
    for &(_, mix, _) in &passes {
        let with_bytes =
            context.with_bytes || passes.iter().any(|pass| pass.1 == mix && pass.2.from_bytes);
        pools
            .entry(mix)
            .or_insert_with(|| Probes::new(setup, job, mix, windows * threads * pass, with_bytes));
    }
    let warm_up = WarmUp::new(context, entries);

    let schedule = Schedule {
        least: if job.is_hurried { 7 } else { 9 },
        ..schedule
    };
    let is_rebuilt =
        job.seconds >= LEAST_SECONDS_REBUILT && job.scenario.total_keys() <= MOST_KEYS_REBUILT;
    let (mut earlier, most_kept) = (VecDeque::new(), ROUNDS_KEPT * entries.len());
    schedule.run(entries, progress, |entry, rounds, round| {
        if is_rebuilt && round > 0 {
            let filters = job.scenario.filters.0 as usize;
            let fresh = entry
                .offer
                .build_many(setup.seed, context.members, filters)?;
            earlier.push_front(entry.instance.replace(fresh));
            earlier.truncate(most_kept);
        }
        let Some(instance) = entry.instance.as_deref() else {
            return Ok(());
        };
        let (warm, needs_bytes) = (warm_up.window(context, entry), entry.offer.needs_bytes);
        warm_up.run(context, entry);
        for (at, &(operation, mix, lookup)) in passes.iter().enumerate() {
            let count: &(dyn Fn(Window) -> usize + Sync) = match (operation, &entry.as_in_readme) {
                (ReadmeUrlMixed, None) => continue,
                (ReadmeUrlMixed, Some(count)) => {
                    black_box(count(pools[&mix].window(0, windows * pass).keys));
                    &|window| count(window.keys)
                }
                _ => &|window| find(instance, lookup, window),
            };
            // A lookup that waits for the last takes longer, so fewer make as long a pass.
            let len = if lookup.call == Call::Alone {
                pass / 2
            } else {
                pass
            };
            let (lead, first) = (len / 16, (round * passes.len() + at) % windows * threads);
            let ready = |thread: usize| {
                if threads > 1 {
                    black_box(find(instance, Lookup::hashed(Call::Batch), warm));
                }
                let start = (first + thread) * pass;
                let window = pools[&mix].window(start + lead, len - lead);
                window.keys.touch(lookup.from_bytes || needs_bytes);
                black_box(count(pools[&mix].window(start, lead)));
                window
            };
            let (outcomes, ns) = side_by_side(threads, ready, |window| {
                Failure::unless_found(count(window), window.members)
            });
            outcomes.into_iter().try_for_each(|outcome| outcome)?;
            let fences = if lookup.call == Call::Alone {
                fence_ns() * (len - lead) as f64
            } else {
                0.0
            };
            rounds.record(
                operation,
                (ns - fences).max(ns / 10.0),
                threads * (len - lead) * asked,
            );
        }
        Ok(())
    });
    entries
        .iter_mut()
        .for_each(|entry| entry.state.as_in_readme = None);
}
