//! Self-checks: claims about the filter and the page, each tried on the spot.

mod exact;
mod statistical;
#[cfg(test)]
mod tests;

use crate::bit_map::{Overview, Zoom};
use crate::sweeps::Sweeps;
use crate::{Error, Outcome, Setting, Study};
use filterlab_filters::{Bloom, KeyHash, Merge};
use rayon::prelude::*;
use serde::Serialize;

/// The checks on positions and lookups try this many keys.
const SAMPLED: usize = 20_000;

/// One self-check, as it came out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Check {
    /// What it claims.
    pub name: &'static str,
    /// Whether that held.
    pub passed: bool,
    /// What was seen.
    pub figures: String,
}

impl Check {
    pub(crate) fn tally(checks: &[Self]) -> String {
        let passed = checks.iter().filter(|check| check.passed).count();
        format!("{passed} of {} self-checks pass.", checks.len())
    }
}

/// What the checks look at. Tests put faulty parts in.
pub struct Specimen<'a> {
    filter: &'a Bloom,
    members: &'a [KeyHash],
    probes: &'a [KeyHash],
    positions: Box<dyn Fn(KeyHash) -> Vec<u64> + Sync + 'a>,
    /// A filter of the same shape that was given no key.
    empty: Bloom,
    /// The union of two filters that each took half of the keys.
    merged: Bloom,
    running_count: u64,
    outcome: Outcome,
    overview: &'a Overview,
    zoom: &'a Zoom,
    sweeps: &'a Sweeps,
    best: Setting,
    /// A target from the look-up table, and the filter that the table gives for it.
    sized: (f64, Outcome),
}

impl<'a> Specimen<'a> {
    pub fn of(study: &'a Study) -> Result<Self, Error> {
        let (experiment, sample) = (&study.experiment, &study.sample);
        let setting = experiment.outcome.setting;
        let members = &sample.members[..setting.keys() as usize];
        let (first, second) = members.split_at(members.len() / 2);
        let mut merged = sample.filter(setting, second)?;
        merged.merge(&sample.filter(setting, first)?)?;
        let one_percent = study.sizes.iter().find(|(target, _)| *target == 0.01);
        let &(target, sized) = one_percent.expect("the table has a row for 1%");
        Ok(Self {
            filter: &experiment.filter,
            members,
            probes: &sample.probes[..sample.probes.len().min(SAMPLED)],
            positions: Box::new(move |hash| setting.shape().positions(hash).collect()),
            empty: sample.filter(setting, &[])?,
            merged,
            running_count: experiment.running_count,
            outcome: experiment.outcome,
            overview: &study.overview,
            zoom: &study.zoom,
            sweeps: &study.sweeps,
            best: study.best,
            sized: (target, sample.measure(sized)?),
        })
    }
}

/// Whether a claim held, and the figures behind that.
type Finding = (bool, String);
type Claim = (&'static str, fn(&Specimen) -> Finding);

#[rustfmt::skip]
const CLAIMS: [Claim; 17] = [
    ("No false negatives", exact::members_are_found),
    ("An empty filter accepts nothing", exact::empty_accepts_nothing),
    ("A key has k positions, all in the table", exact::positions_are_in_range),
    ("Positions are repeatable", exact::positions_repeat),
    ("Positions spread evenly", statistical::positions_spread),
    ("Positions coincide no more than by chance", statistical::positions_coincide_by_chance),
    ("A lookup says yes only if all k bits are 1", exact::lookups_follow_bits),
    ("Inserting a key again changes nothing", exact::repeats_change_nothing),
    ("Two halves merge into the whole", exact::halves_merge),
    ("The running count of bits equals a scan", exact::running_count_equals_scan),
    ("The overview holds every set bit", exact::overview_is_whole),
    ("Zoom and overview agree", exact::zoom_matches_overview),
    ("The fill agrees with theory", statistical::fill_agrees),
    ("The measured FPR agrees with theory", statistical::rate_agrees),
    ("Every chart point agrees with theory", statistical::sweeps_agree),
    ("The best k is at the measured minimum", statistical::best_is_least),
    ("A filter sized by the table meets its target", statistical::table_meets_target),
];

pub fn run(specimen: &Specimen) -> Vec<Check> {
    let run = |&(name, check): &Claim| {
        let (passed, figures) = check(specimen);
        Check {
            name,
            passed,
            figures,
        }
    };
    CLAIMS.par_iter().map(run).collect()
}
