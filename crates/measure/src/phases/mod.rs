//! The phases of a measurement. Each gives the contenders turns through the scheduler.

mod accuracy;
mod build;
pub(crate) mod changes;
mod churn;
pub(crate) mod lookups;
mod threads;

use crate::entry::{Context, Entry};
use crate::scheduler::{Schedule, Turns};
use filterlab_records::Operation::*;
use std::time::Instant;

/// A phase's name, its share of the time, and what runs it.
type Phase = (
    &'static str,
    f64,
    fn(&Context, &mut [Turns<Entry>], Schedule, &dyn Fn(f64)),
);

/// Runs the phases that the job calls for. Time that one leaves over goes to the next.
pub(crate) fn run(context: &Context, entries: &mut [Turns<Entry>]) {
    let job = context.job;
    let wants =
        |operations: &[_]| f64::from(operations.iter().any(|&operation| job.has(operation)));
    let phases: [Phase; 6] = [
        ("building", 3.0, build::run),
        ("counting false positives", 0.1, accuracy::run),
        ("timing lookups", 3.5, lookups::run),
        (
            "replacing keys",
            2.0 * wants(&[Churn, BatchChurn]),
            churn::run,
        ),
        (
            "sharing between threads",
            2.0 * wants(&[FirstSight, BatchFirstSight]),
            threads::run,
        ),
        (
            "filling",
            3.0 * wants(&[Insert, BatchInsert, Remove]),
            changes::run,
        ),
    ];
    let (start, total) = (
        Instant::now(),
        phases.iter().map(|phase| phase.1).sum::<f64>(),
    );
    let mut done = 0.0;
    for (doing, share, run) in phases.into_iter().filter(|phase| phase.1 > 0.0) {
        let own =
            |all: f64| (all - start.elapsed().as_secs_f64()).max(0.0) * share / (total - done);
        let schedule = Schedule {
            least: if job.is_hurried { 1 } else { 3 },
            usual: 15,
            most: 47,
            seconds: own(job.seconds),
            deadline: own(job.deadline),
        };
        run(context, entries, schedule, &|part| {
            (context.setup.progress)((done + part * share) / total, doing)
        });
        done += share;
    }
}
