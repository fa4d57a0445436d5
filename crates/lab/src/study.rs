//! An experiment with all that its page shows.

use crate::bit_map::{Overview, Zoom};
use crate::checks::{self, Check, Specimen};
use crate::sweeps::{Sample, Sweeps};
use crate::theory::{best_setting, sizes_by_target};
use crate::trace::Trace;
use crate::{Error, Experiment, Limits, Setting, charts, page};
use filterlab_charts::Figure;

/// An experiment, its sweeps, its pictures and its self-checks.
pub struct Study {
    pub(crate) experiment: Experiment,
    pub(crate) sample: Sample,
    pub(crate) sweeps: Sweeps,
    pub(crate) best: Setting,
    pub(crate) sizes: Vec<(f64, Setting)>,
    /// The experiment's, or else that of the first URL.
    pub(crate) trace: Trace,
    pub(crate) overview: Overview,
    pub(crate) zoom: Zoom,
    checks: Vec<Check>,
}

impl Study {
    /// Measures around the experiment, and runs the self-checks.
    pub fn of(experiment: Experiment) -> Result<Self, Error> {
        Self::zoomed(experiment, Limits::FOLDER, None)
    }

    /// The zoom is on `position`, or else on the traced key's first bit.
    pub(crate) fn zoomed(
        experiment: Experiment,
        limits: Limits,
        position: Option<u64>,
    ) -> Result<Self, Error> {
        let Experiment { corpus, filter, .. } = &experiment;
        let setting = experiment.outcome.setting;
        let sample = Sample {
            seed: corpus.seed,
            members: experiment.members(Sweeps::most_keys(setting)),
            probes: corpus.absent_hashes(experiment.protocol.probe_numbers(limits.chart_probes)),
        };
        let of_first_url = || Trace::of(filter, &corpus.member(0), true);
        let trace = experiment.trace.clone().unwrap_or_else(of_first_url);
        let mut study = Self {
            sweeps: Sweeps::measure(setting, &sample)?,
            best: best_setting(setting.bits(), setting.keys()),
            sizes: sizes_by_target(setting.keys())?,
            overview: Overview::of(filter),
            zoom: Zoom::around(filter, position.unwrap_or(trace.positions[0])),
            checks: Vec::new(),
            trace,
            sample,
            experiment,
        };
        let checks = checks::run(&Specimen::of(&study)?);
        study.checks = checks;
        Ok(study)
    }

    /// The experiment at its centre.
    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    /// The self-checks, as they came out.
    pub fn checks(&self) -> &[Check] {
        &self.checks
    }

    /// The names of the SVGs of [`figures`](Self::figures).
    pub const FIGURE_FILES: [&str; 4] = charts::FILES;

    /// The SVGs, and the page that holds them all and has nothing to operate.
    pub fn figures(&self) -> ([String; 4], String) {
        let figures = charts::figures(self);
        (
            figures.each_ref().map(Figure::svg),
            page::offline(self, &figures),
        )
    }
}

#[cfg(test)]
impl Study {
    /// A quick one, for tests.
    pub(crate) fn small(bits: u64, hashes: u64, keys: u64, seed: u64) -> Self {
        let protocol = crate::Protocol {
            probes: 20_000,
            seed,
            ..crate::Protocol::new(Limits::INTERACTIVE.admit(bits, hashes, keys).unwrap())
        };
        Self::of(Experiment::run(protocol, |_| ()).unwrap()).unwrap()
    }
}
