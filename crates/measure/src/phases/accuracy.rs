//! Sampling false-positive rates.

use crate::entry::{Context, Entry};
use crate::scheduler::{Schedule, Turns};
use crate::{Call, KeySet, Lookup, Route};

const AT_ONCE: u64 = 250_000;
const MIN_PROBES: u64 = 1_000_000;
/// This many give the rate to within about 10%.
const ENOUGH_FALSE_POSITIVES: u64 = 400;

/// Looks up the same absent keys in each contender, until it has enough false positives.
pub(super) fn run(
    context: &Context,
    entries: &mut [Turns<Entry>],
    _: Schedule,
    progress: &dyn Fn(f64),
) {
    let (Context { setup, job, .. }, filters) = (context, context.job.scenario.filters.0 as usize);
    let wants_more = |entry: &Entry| {
        entry.measured.as_ref().is_some_and(|measured| {
            let is_unresolved =
                measured.expected_fpr > 0.0 && measured.false_positives < ENOUGH_FALSE_POSITIVES;
            measured.probes < job.max_probes && (is_unresolved || measured.probes < MIN_PROBES)
        })
    };
    for done in (0..job.max_probes).step_by(AT_ONCE as usize) {
        let wanting = entries
            .iter()
            .filter(|entry| entry.failure.is_none() && wants_more(&entry.state));
        let Some(with_bytes) = wanting.map(|entry| entry.state.offer.needs_bytes).max() else {
            return;
        };
        progress(done as f64 / job.max_probes as f64);
        let numbers = done..job.max_probes.min(done + AT_ONCE);
        let probes = KeySet::absent(setup.source, setup.seed, numbers.clone(), with_bytes);
        Schedule::ONCE.run(entries, &|_| {}, |entry, _, _| {
            if let (true, Some(instance), Some(measured)) =
                (wants_more(entry), &entry.instance, &mut entry.measured)
            {
                let count = |at| {
                    instance.find(
                        Lookup::hashed(Call::Batch),
                        Route::To(at),
                        probes.keys().part(at, filters),
                    )
                };
                measured.false_positives += (0..filters).map(count).sum::<usize>() as u64;
                measured.probes = numbers.end;
            }
            Ok(())
        });
    }
}
