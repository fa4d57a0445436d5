//! An experiment's result as JSON, and in words for the terminal and the page.

use crate::theory::{MOST_HASHES, best_setting};
use crate::trace::Trace;
use crate::{Check, Experiment, Outcome, Setting};
use filterlab_charts::text_table;
use filterlab_records::number;
use filterlab_records::{Count, Interval, Rate};
use serde::Serialize;
use std::fmt;

/// False positives that measure a rate to about ±10%.
const ENOUGH_EVENTS: u64 = 400;

/// What `lab` prints: serialised for `--json`, displayed otherwise.
#[derive(Serialize)]
pub struct Summary<'a> {
    bits: u64,
    hashes: u32,
    keys: u64,
    fill: f64,
    probes: u64,
    false_positives: u64,
    expected_fpr: f64,
    formula_fpr: f64,
    expected_fill: f64,
    fpr_low: f64,
    fpr_high: f64,
    agrees: bool,
    best_hashes: u32,
    seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<&'a Trace>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    checks: &'a [Check],
    #[serde(skip)]
    outcome: Outcome,
    #[serde(skip)]
    best: Setting,
}

impl<'a> Summary<'a> {
    /// The summary of an experiment, with its self-checks if they were run.
    pub fn new(experiment: &'a Experiment, checks: &'a [Check]) -> Self {
        let outcome = experiment.outcome;
        let (setting, seen) = (outcome.setting, outcome.false_positives);
        let best = best_setting(setting.bits(), setting.keys());
        Self {
            bits: setting.bits(),
            hashes: setting.hashes(),
            keys: setting.keys(),
            fill: outcome.fill(),
            probes: seen.trials,
            false_positives: seen.events,
            expected_fpr: setting.fpr(),
            formula_fpr: setting.formula_fpr(),
            expected_fill: setting.fill(),
            fpr_low: seen.interval().low,
            fpr_high: seen.interval().high,
            agrees: outcome.agrees(),
            best_hashes: best.hashes(),
            seed: experiment.protocol.seed,
            trace: experiment.trace.as_ref(),
            checks,
            outcome,
            best,
        }
    }

    /// Each finding's name, its figure and a remark.
    pub(crate) fn findings(&self) -> [(&'static str, String, String); 5] {
        let measured = self.outcome.false_positives.to_string();
        let fill = format!(
            "{} of {} bits are set; theory expects {}",
            Count(self.outcome.set_bits),
            Count(self.bits),
            share(self.expected_fill)
        );
        let agreement = if self.agrees { "agree" } else { "DISAGREE" };
        [
            ("Fill", share(self.fill), fill),
            ("Measured FPR", measured, self.sample()),
            ("Formula", rate(self.formula_fpr), self.formula()),
            ("Sample and theory", agreement.to_owned(), self.agreement()),
            ("Best k", self.best_hashes.to_string(), self.best()),
        ]
    }

    /// What more probes would bring, if these were too few.
    pub(crate) fn resolution(&self) -> Option<String> {
        let one_in = 1.0 / self.expected_fpr;
        let [first, enough] = [3.0, ENOUGH_EVENTS as f64].map(|events| probes(events * one_in));
        match self.false_positives {
            0 => Some(format!(
                "No false positive was seen: the rate is below this sample's resolution, under {} \
                 with 95% confidence. It takes about {first} probes to be fairly sure of seeing \
                 one, and {enough} to resolve the rate to ±10%.",
                Rate(self.fpr_high)
            )),
            seen if seen < ENOUGH_EVENTS / 4 => Some(format!(
                "So few false positives give only a rough rate. About {enough} probes would \
                 resolve it to ±10%."
            )),
            _ => None,
        }
    }

    fn sample(&self) -> String {
        let Interval { low, high } = self.outcome.false_positives.interval();
        let (seen, probes) = (Count(self.false_positives), Count(self.probes));
        let (low, high) = (Rate(low), Rate(high));
        format!("{seen} of {probes} absent URLs; 95% interval {low} to {high}")
    }

    fn formula(&self) -> String {
        let formula = "(1 - (1 - 1/m)^(kn))^k";
        if self.expected_fpr < self.formula_fpr * 1.01 {
            return formula.to_owned();
        }
        let cause = if self.outcome.setting.is_at_hash_floor() {
            "keys with equal 64-bit hashes make it"
        } else {
            "for so small a table the exact rate is"
        };
        format!("{formula}; {cause} {}", Rate(self.expected_fpr))
    }

    fn agreement(&self) -> String {
        let chance = if self.agrees { "within" } else { "beyond" };
        let implied = rate(self.outcome.table_fpr());
        format!("{chance} chance; this table's own fill implies {implied}")
    }

    fn best(&self) -> String {
        let (lowest, each) = (Rate(self.best.fpr()), number(self.best.bits_per_key()));
        let cap = match self.best_hashes {
            MOST_HASHES => "; a filter takes no more",
            _ => "",
        };
        format!("gives {lowest} at these {each} bits per key{cap}")
    }
}

/// A rate by the formula, which is never zero but can be too small for a float.
pub(crate) fn rate(rate: f64) -> String {
    match rate {
        ..1e-300 => "< 1e-300".to_owned(),
        _ => Rate(rate).to_string(),
    }
}

/// A fill, with the extra digit that tells it from theory's.
pub(crate) fn share(fill: f64) -> String {
    match fill {
        0.1.. => format!("{:.2}%", 100.0 * fill),
        _ => Rate(fill).to_string(),
    }
}

/// A probe count as it can be typed.
fn probes(count: f64) -> String {
    match count {
        ..1e15 => Count(count.ceil() as u64).short(),
        _ => format!("{count:.1e}"),
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Bloom filter: {}\n", self.outcome.setting)?;
        for (name, figure, remark) in self.findings() {
            writeln!(f, "{name:<19}{figure:<10} {remark}")?;
        }
        if let Some(resolution) = self.resolution() {
            writeln!(f, "\n{}", resolution.replace(". ", ".\n"))?;
        }
        if let Some(trace) = self.trace {
            let row = |(hash, (position, is_set)): (u32, (u64, bool))| {
                let cells = [hash.into(), position, is_set.into()];
                cells.map(|cell| cell.to_string()).to_vec()
            };
            let rows = (1..).zip(trace.steps()).map(row);
            let table = text_table(&["hash", "position", "bit"], rows);
            writeln!(f, "\nTrace of {:?}\n{table}", trace.key)?;
            writeln!(f, "Verdict: {}. {}", trace.verdict(), trace.reason())?;
        }
        if !self.checks.is_empty() {
            writeln!(f, "\n{}", Check::tally(self.checks))?;
        }
        for check in self.checks.iter().filter(|check| !check.passed) {
            writeln!(f, "FAILED: {}: {}", check.name, check.figures)?;
        }
        Ok(())
    }
}
