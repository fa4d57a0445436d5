//! Timing bulk builds, and checking what they give.

use crate::entry::{Context, Entry};
use crate::scheduler::{Schedule, Turns, timed};
use crate::{Call, Failure, allocator};
use filterlab_records::{Count, Measured, Operation};

/// A filter may hold this much beyond its own account: its struct, and the harness's box.
const UNACCOUNTED_BYTES: u64 = 2048;

/// The builds may take this share of a job's deadline, since nothing can be timed without them.
const BUILD_SHARE: f64 = 0.5;

/// A hurried job looks up this many members of a filter, and not all.
const SAMPLED_MEMBERS: usize = 200_000;

fn unaccounted_bytes(measured: &Measured) -> u64 {
    measured
        .allocated_bytes
        .map_or(0, |held| held.abs_diff(measured.bytes))
}

/// Leaves each contender built.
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
    let (seed, filters) = (setup.seed, job.scenario.filters.0);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(job.threads())
        .build();
    let pool = pool.expect("the system starts a thread");
    // Threads that are still starting would disturb both the clock and the count of bytes.
    pool.broadcast(|_| ());
    rayon::broadcast(|_| ());
    let schedule = if job.is_hurried {
        Schedule {
            usual: 3,
            most: 3,
            deadline: BUILD_SHARE * job.deadline,
            ..schedule
        }
    } else {
        schedule
    };
    schedule.run(entries, progress, |entry, rounds, round| {
        let offer = entry.offer;
        let threads = offer.build_threads.min(job.threads());
        if round > 0 && threads < job.threads().min(2) {
            return Ok(());
        }
        // One thread frees, builds and reads, or the build would wait for another core's cache.
        let instance = &mut entry.instance;
        let (bytes, ns, usage) = pool.install(|| -> Result<_, Failure> {
            *instance = None;
            allocator::merge_freed();
            let build = || timed(|| offer.build_many(seed, members, filters as usize));
            let ((built, ns), usage) = allocator::watch(build);
            Ok((instance.insert(built?).bytes() / filters, ns, usage))
        })?;
        rounds.record(Operation::Build, ns, members.len());
        let known = entry.measured.take();
        let measured = Measured {
            bytes,
            allocated_bytes: usage.map(|usage| usage.held / filters),
            peak_build_bytes: usage.map_or(offer.peak_bytes, |usage| usage.peak),
            build_threads: threads as u64,
            ..known
                .clone()
                .unwrap_or_else(|| offer.modelled(job.scenario.inserts()))
        };
        // The thread pool allocates for itself now and then, so the round least disturbed stands.
        entry.measured = known
            .into_iter()
            .chain([measured])
            .min_by_key(unaccounted_bytes);
        Ok(())
    });
    Schedule::ONCE.run(entries, &|_| {}, |entry, _, _| check(context, entry));
}

/// Checks the built filter's size, and that it has every key by single and batch calls alike.
fn check(context: &Context, entry: &mut Entry) -> Result<(), Failure> {
    let Context {
        setup,
        job,
        members,
        ..
    } = *context;
    let (Some(instance), Some(measured)) = (&entry.instance, &mut entry.measured) else {
        return Ok(());
    };
    if job.has(Operation::ReadmeUrlMixed) {
        entry.as_in_readme = entry.offer.as_in_readme(setup.source);
    }
    let filters = job.scenario.filters.0 as usize;
    let calls = if entry.offer.profile().capabilities.batch {
        &[Call::Loop, Call::Batch][..]
    } else {
        &[Call::Loop]
    };
    let is_sampled = job.is_hurried || job.was_checked && measured.build_threads == 1;
    let lost = |at: usize| {
        let own = members.part(at, filters);
        let own = own.slice(
            0..if is_sampled {
                own.len().min(SAMPLED_MEMBERS)
            } else {
                own.len()
            },
        );
        let lost = calls
            .iter()
            .map(|&call| own.len() - instance.count_on_all_cores(call, at, own));
        lost.max().unwrap_or(0) as u64
    };
    measured.false_negatives = (0..filters).map(lost).sum();
    match measured.allocated_bytes {
        _ if measured.false_negatives > 0 => Err(Failure::Lost(Count(measured.false_negatives))),
        Some(held)
            if unaccounted_bytes(measured) > UNACCOUNTED_BYTES + held / 1000 && !job.is_hurried =>
        {
            Err(Failure::WrongSize(Count(measured.bytes), Count(held)))
        }
        _ => Ok(()),
    }
}
