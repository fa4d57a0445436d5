//! Two contenders side by side, on every figure that both have.

use crate::prose::{self, OPERATIONS};
use crate::run::{Demand, Entry, Run};
use crate::tables::{Table, column};
use filterlab_advise::clearly_smaller;
use filterlab_records::{Comparison, Family, Operation, Origin, Outcome, TIE, number};

/// Who is compared, and how to read it.
pub const LEGEND: &str = "Each of filterlab's filters meets each crate of its family and, if it deletes, each crate that deletes. \
    Pairs of figures are ours / the crate's. A ratio is how many times as fast ours is, with its 95% interval.";

/// Something that two contenders can differ in.
#[derive(Clone, Copy, PartialEq)]
pub enum Metric {
    Size,
    Rate,
    Time(Operation),
}

impl Metric {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Size, Self::Rate]
            .into_iter()
            .chain(OPERATIONS.map(|(operation, ..)| Self::Time(operation)))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Size => "Memory",
            Self::Rate => "FPR",
            Self::Time(operation) => prose::heading(operation),
        }
    }

    /// The entry's figure with its unit.
    pub fn figure(self, entry: Entry) -> Option<String> {
        Some(match self {
            Self::Size => format!("{} bits/key", number(entry.bits())),
            Self::Rate => crate::tables::rate(entry),
            Self::Time(operation) => format!("{} ns", number(entry.time(operation)?.median)),
        })
    }

    /// `Faster` if the first is clearly better, and the ratio from the better one's side.
    pub fn compare(self, first: Entry, second: Entry) -> Option<(Outcome, String)> {
        let exact = |own: f64, other: f64, is_clear: bool| {
            let ratio = own.max(other) / own.min(other);
            let outcome = if !is_clear {
                Outcome::Tie
            } else if own < other {
                Outcome::Faster
            } else {
                Outcome::Slower
            };
            (
                outcome,
                if ratio.is_finite() {
                    format!("{ratio:.2}x")
                } else {
                    String::new()
                },
            )
        };
        Some(match self {
            Self::Size => {
                let [own, other] = [first.bits(), second.bits()];
                exact(own, other, clearly_smaller(own.min(other), own.max(other)))
            }
            Self::Rate => {
                let [own, other] = [first.fpr(), second.fpr()];
                exact(own, other, own.min(other) * TIE < own.max(other))
            }
            Self::Time(operation) => {
                let comparison = first.time(operation)?.compare(second.time(operation)?);
                let better = if comparison.ratio < 1.0 {
                    comparison.inverse()
                } else {
                    comparison
                };
                (comparison.outcome(), better.to_string())
            }
        })
    }
}

#[derive(Clone, Copy)]
struct Pair<'a> {
    ours: Entry<'a>,
    theirs: Entry<'a>,
}

impl Pair<'_> {
    fn are_rivals(self) -> bool {
        let (ours, theirs) = (&self.ours.row.profile, &self.theirs.row.profile);
        let is_kin = ours.family == theirs.family
            && ours.family != Family::Other
            && ours.capabilities.grow == theirs.capabilities.grow;
        let both_delete =
            ours.capabilities.remove && theirs.capabilities.remove && !theirs.capabilities.grow;
        (ours.origin, theirs.origin) == (Origin::Filterlab, Origin::Crate)
            && ours.shared == theirs.shared
            && (is_kin || both_delete || ours.shared)
    }

    fn speed(self, operation: Operation) -> Option<Comparison> {
        Some(
            self.ours
                .time(operation)?
                .compare(self.theirs.time(operation)?),
        )
    }

    /// Everything with this outcome for ours.
    fn with(self, outcome: Outcome) -> Vec<&'static str> {
        let is_so = |metric: &Metric| {
            metric
                .compare(self.ours, self.theirs)
                .is_some_and(|(own, _)| own == outcome)
        };
        Metric::all().filter(is_so).map(Metric::name).collect()
    }
}

fn pairs<'a>(run: &Run<'a>, demand: Demand) -> Vec<Pair<'a>> {
    let entries = run.entries(demand);
    let pairs = entries
        .iter()
        .flat_map(|&ours| entries.iter().map(move |&theirs| Pair { ours, theirs }));
    pairs.filter(|pair| pair.are_rivals()).collect()
}

pub fn table(run: &Run, demand: Demand) -> Option<Table> {
    let figures = [
        column("Ours", |pair: Pair| Some(pair.ours.label())),
        column("Crate", |pair: Pair| Some(pair.theirs.label())),
        column("Bits/key", |pair: Pair| {
            Some(format!(
                "{} / {}",
                number(pair.ours.bits()),
                number(pair.theirs.bits())
            ))
        }),
    ];
    let speeds = [run.lookup, Operation::BatchUrlMixed, Operation::Build];
    let speeds = speeds.map(|operation| {
        column(prose::heading(operation), move |pair: Pair| {
            Some(pair.speed(operation)?.to_string())
        })
    });
    let losses = column("The crate wins on", |pair: Pair| {
        let [lost, unclear] =
            [Outcome::Slower, Outcome::TooNoisy].map(|outcome| pair.with(outcome).join("; "));
        let lost = if lost.is_empty() {
            "nothing".into()
        } else {
            lost
        };
        Some(if unclear.is_empty() {
            lost
        } else {
            format!("{lost}. Too noisy to tell: {unclear}")
        })
    });
    Table::of(
        &pairs(run, demand),
        figures.into_iter().chain(speeds).chain([losses]),
    )
}

/// How often the crates win, in a sentence.
pub fn finding(run: &Run, demand: Demand) -> String {
    let pairs = pairs(run, demand);
    let lost = pairs
        .iter()
        .filter(|pair| !pair.with(Outcome::Slower).is_empty())
        .count();
    format!(
        "The crate wins on something in {lost} of {} pairings.",
        pairs.len()
    )
}

/// How many comparisons of two times the run has, and how many are too noisy to tell.
pub fn noise(run: &Run) -> (u64, u64) {
    let (mut all, mut noisy) = (0, 0);
    for entries in run.demands.iter().map(|&demand| run.entries(demand)) {
        for (at, first) in entries.iter().enumerate() {
            for (operation, time) in &first.measured.ns {
                for other in entries[..at]
                    .iter()
                    .filter_map(|second| second.time(*operation))
                {
                    (all, noisy) = (
                        all + 1,
                        noisy + u64::from(time.compare(other).outcome() == Outcome::TooNoisy),
                    );
                }
            }
        }
    }
    (all, noisy)
}
