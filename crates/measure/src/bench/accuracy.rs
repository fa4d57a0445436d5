//! Sampling false-positive rates.

use super::Setup;
use crate::{Instance, KeySet};
use filterlab_records::Measured;

const STRETCH: u64 = 250_000;
const MIN_PROBES: u64 = 1_000_000;
/// This many give the rate to within about 10%.
const ENOUGH_FALSE_POSITIVES: u64 = 400;

/// A built filter and its counts so far.
pub(super) struct Sample<'a> {
    pub instance: &'a dyn Instance,
    pub needs_bytes: bool,
    pub measured: &'a mut Measured,
}

/// Looks up the same absent keys in each filter, until it has enough false positives.
pub(super) fn sample(setup: &Setup, filters: &mut [Sample]) {
    let wants_more = |measured: &Measured| {
        let unresolved =
            measured.expected_fpr > 0.0 && measured.false_positives < ENOUGH_FALSE_POSITIVES;
        measured.probes < MIN_PROBES || (unresolved && measured.probes < setup.max_probes)
    };
    let with_bytes = |filters: &[Sample]| {
        filters
            .iter()
            .any(|sample| sample.needs_bytes && wants_more(sample.measured))
    };
    let mut done = 0;
    while filters.iter().any(|sample| wants_more(sample.measured)) {
        (setup.progress)(
            0.4 + 0.05 * done as f64 / setup.max_probes as f64,
            "counting false positives",
        );
        let probes = KeySet::absent(
            setup.source,
            setup.seed,
            done..done + STRETCH,
            with_bytes(filters),
        );
        done += STRETCH;
        for Sample {
            instance, measured, ..
        } in filters
            .iter_mut()
            .filter(|sample| wants_more(sample.measured))
        {
            measured.false_positives += instance.find_batched(probes.keys()) as u64;
            measured.probes = done;
        }
    }
}
