//! Timing several threads on one filter.

use super::lookups::WarmUp;
use crate::Failure;
use crate::entry::{Context, Entry};
use crate::scheduler::{Schedule, Turns, timed};
use filterlab_records::Operation::{BatchFirstSight, FirstSight};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

/// New keys in a timed pass, over all threads.
const PASS: usize = 65_536;

/// Has each thread get `ready`, and then all `work` at once. Returns what they gave, and the
/// nanoseconds from the first one's start to the last one's end.
pub(super) fn side_by_side<R, T: Send>(
    threads: usize,
    ready: impl Fn(usize) -> R + Sync,
    work: impl Fn(R) -> T + Sync,
) -> (Vec<T>, f64) {
    if threads == 1 {
        let input = ready(0);
        let (outcome, ns) = timed(|| work(input));
        return (vec![outcome], ns);
    }
    let waiting = AtomicUsize::new(threads);
    let run = |thread| {
        let input = ready(thread);
        // Waking a sleeping thread would take as long as a pass.
        waiting.fetch_sub(1, Ordering::SeqCst);
        while waiting.load(Ordering::SeqCst) > 0 {
            std::thread::yield_now();
        }
        (Instant::now(), work(input), Instant::now())
    };
    let spans: Vec<_> = std::thread::scope(|scope| {
        let others: Vec<_> = (1..threads)
            .map(|thread| scope.spawn(move || run(thread)))
            .collect();
        let own = run(0);
        let others = others.into_iter().map(|other| {
            other
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        others.chain([own]).collect()
    });
    let (first, last) = spans.iter().fold((spans[0].0, spans[0].2), |(a, b), span| {
        (a.min(span.0), b.max(span.2))
    });
    (
        spans.into_iter().map(|span| span.1).collect(),
        (last - first).as_nanos() as f64,
    )
}

/// Checks and inserts new keys from all threads, in the second half of a fill.
pub(super) fn run(
    context: &Context,
    entries: &mut [Turns<Entry>],
    schedule: Schedule,
    progress: &dyn Fn(f64),
) {
    let Context {
        setup,
        job,
        members,
        ..
    } = *context;
    let (threads, pass) = (job.threads(), PASS.min(members.len() / 4));
    let rounds_per_fill = (members.len() / 4 / pass.max(1)).clamp(1, schedule.most);
    let (held, new) = members.split_at(members.len() - 2 * pass * rounds_per_fill);
    let warm_up = WarmUp::new(context, entries);
    Schedule {
        least: 7,
        ..schedule
    }
    .run(entries, progress, |entry, rounds, round| {
        if !entry.offer.profile().capabilities.insert {
            return Ok(());
        } else if round % rounds_per_fill == 0 {
            entry.instance = None;
            entry.instance = Some(entry.offer.build(setup.seed, held)?);
        }
        warm_up.run(context, entry);
        let keys = new.part(round % rounds_per_fill, rounds_per_fill);
        for (at, operation) in [FirstSight, BatchFirstSight].into_iter().enumerate() {
            let (keys, mut outcome) = (keys.part(at, 2), (Vec::new(), 0.0));
            if let Some(instance) = entry.instance.as_mut().filter(|_| job.has(operation)) {
                instance.share(operation == BatchFirstSight, &mut |first_sight| {
                    outcome =
                        side_by_side(threads, |thread| keys.part(thread, threads), first_sight);
                });
                Failure::unless_accepted(outcome.0.iter().sum(), keys.len())?;
                rounds.record(operation, outcome.1, keys.len());
            }
        }
        Ok(())
    });
}
