//! Timing removals and inserts in a full filter that has been turning over.

use super::lookups::WarmUp;
use crate::entry::{Context, Entry};
use crate::scheduler::{Schedule, Turns, timed};
use crate::{Failure, KeySet};
use filterlab_records::Operation::{BatchChurn, Churn};
use std::time::Instant;

/// Keys replaced in a timed pass, and at a time while settling.
const PASS: u64 = 4096;
const SETTLING_PASS: u64 = 65_536;

/// Replaces the oldest `count` keys, and returns the nanoseconds.
fn replace(
    context: &Context,
    entry: &mut Entry,
    in_batches: bool,
    count: u64,
) -> Result<f64, Failure> {
    let (setup, held) = (context.setup, context.members.len() as u64);
    let keys = |from: u64| {
        KeySet::members(
            setup.source,
            setup.seed,
            from..from + count,
            entry.offer.needs_bytes,
        )
    };
    let (old, new) = (keys(entry.replaced), keys(entry.replaced + held));
    // A batch of removals must leave the filter all but full.
    let batch = if in_batches {
        (held as usize / 1000).clamp(1, 1024)
    } else {
        1
    };
    let Some(instance) = &mut entry.instance else {
        return Ok(0.0);
    };
    let ((found, accepted), ns) = timed(|| instance.churn(batch, old.keys(), new.keys()));
    entry.replaced += count;
    Failure::unless_accepted(accepted, count as usize)?;
    Failure::unless_found(found, count as usize).map(|()| ns)
}

/// A table that has just been built has its vacancies in easier places than one that has been
/// turning over, so half its keys are replaced first. A hurried job stops short of that.
pub(super) fn run(
    context: &Context,
    entries: &mut [Turns<Entry>],
    schedule: Schedule,
    progress: &dyn Fn(f64),
) {
    let (job, keys, start) = (context.job, context.members.len() as u64, Instant::now());
    let removes = |entry: &Entry| entry.offer.profile().capabilities.remove;
    let count = entries.iter().filter(|entry| removes(&entry.state)).count();
    let allowed = if job.is_hurried {
        0.7 * schedule.seconds / count as f64
    } else {
        f64::INFINITY
    };
    Schedule::ONCE.run(entries, progress, |entry, _, _| {
        let start = Instant::now();
        while removes(entry) && entry.replaced < keys / 2 && start.elapsed().as_secs_f64() < allowed
        {
            replace(context, entry, true, SETTLING_PASS.min(keys.div_ceil(8)))?;
        }
        Ok(())
    });
    let warm_up = WarmUp::new(context, entries);
    let spent = start.elapsed().as_secs_f64();
    Schedule {
        least: if job.is_hurried { 7 } else { 15 },
        seconds: schedule.seconds - spent,
        deadline: schedule.deadline - spent,
        ..schedule
    }
    .run(entries, progress, |entry, rounds, _| {
        if removes(entry) {
            warm_up.run(context, entry);
            for operation in [Churn, BatchChurn]
                .into_iter()
                .filter(|&operation| job.has(operation))
            {
                rounds.record(
                    operation,
                    replace(context, entry, operation == BatchChurn, PASS)?,
                    PASS as usize,
                );
            }
            entry
                .measured
                .iter_mut()
                .for_each(|measured| measured.deletes = true);
        }
        Ok(())
    });
}
