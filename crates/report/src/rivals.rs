//! Each of our filters against the crates that do the same job.

use crate::chart::number;
use crate::ranking::clearly_smaller;
use crate::run::{Demand, Entry, Run};
use crate::tables::{Table, column, footnote, star};
use crate::words::times;
use filterlab_records::{Family, Operation, Origin};

/// Who is compared, and how to read it.
pub const LEGEND: &str = "Each of filterlab's filters against each crate of its family and, if it deletes, each crate that deletes. \
    Pairs of figures are ours / the crate's, and speeds say how ours compares.";

const RACES: [(&str, &str, Operation); 3] = [
    ("Batch lookup", "batch lookup", Operation::BatchMixed),
    ("Single lookup", "single lookup", Operation::Mixed),
    ("Build", "build", Operation::Build),
];

#[derive(Clone, Copy)]
struct Pair<'a> {
    ours: Entry<'a>,
    theirs: Entry<'a>,
}

impl Pair<'_> {
    fn are_rivals(self) -> bool {
        let (ours, theirs) = (self.ours.profile, self.theirs.profile);
        let is_kin = ours.family == theirs.family && ours.family != Family::Other;
        (ours.origin, theirs.origin) == (Origin::Filterlab, Origin::Crate)
            && (is_kin || ours.capabilities.remove && theirs.capabilities.remove)
    }

    fn both(self, figure: impl Fn(Entry) -> String) -> Option<String> {
        Some(format!("{} / {}", figure(self.ours), figure(self.theirs)))
    }

    fn speed(self, operation: Operation) -> Option<String> {
        let (ours, theirs) = self.ours.time(operation).zip(self.theirs.time(operation))?;
        let outcome = if ours.clearly_beats(theirs) {
            format!("{} faster", times(theirs.median / ours.median))
        } else if theirs.clearly_beats(ours) {
            format!("{} slower", times(ours.median / theirs.median))
        } else {
            "tie".into()
        };
        let star = star(self.ours, operation).max(star(self.theirs, operation));
        Some(format!("{star}{outcome}"))
    }

    /// Everything at which the crate is clearly better.
    fn losses(self) -> Vec<&'static str> {
        let Self { ours, theirs } = self;
        let rate = theirs.measured.fpr().interval().high < ours.measured.fpr().interval().low;
        let speeds = RACES.map(|(_, what, operation)| {
            (
                what,
                theirs
                    .time(operation)
                    .zip(ours.time(operation))
                    .is_some_and(|(theirs, ours)| theirs.clearly_beats(ours)),
            )
        });
        let all = [
            ("memory", clearly_smaller(theirs.bits(), ours.bits())),
            ("FPR", rate),
        ]
        .into_iter()
        .chain(speeds);
        all.filter_map(|(what, is_lost)| is_lost.then_some(what))
            .collect()
    }
}

fn pairs<'a>(run: &Run<'a>, demand: Demand) -> Vec<Pair<'a>> {
    let filters = run.filters(demand);
    let pairs = filters
        .iter()
        .flat_map(|&ours| filters.iter().map(move |&theirs| Pair { ours, theirs }));
    pairs.filter(|pair| pair.are_rivals()).collect()
}

pub fn table(run: &Run, demand: Demand) -> Option<Table> {
    let figures = [
        column("Ours", |pair: Pair| Some(pair.ours.name().into())),
        column("Crate", |pair: Pair| Some(pair.theirs.name().into())),
        column("Bits/key", |pair: Pair| {
            pair.both(|entry| number(entry.bits()))
        }),
        column("FPR", |pair: Pair| {
            pair.both(|entry| entry.measured.fpr().to_string())
        }),
    ];
    let speeds = RACES
        .map(|(heading, _, operation)| column(heading, move |pair: Pair| pair.speed(operation)));
    let losses = column("The crate wins on", |pair: Pair| {
        Some(pair.losses().join(", "))
            .filter(|losses| !losses.is_empty())
            .or(Some("nothing".into()))
    });
    Table::of(
        &pairs(run, demand),
        figures.into_iter().chain(speeds).chain([losses]),
    )
}

/// How often the crates win, in a line.
pub fn finding(run: &Run, demand: Demand) -> String {
    let pairs = pairs(run, demand);
    let count = |what: &str| {
        pairs
            .iter()
            .filter(|pair| pair.losses().contains(&what))
            .count()
    };
    let kinds = ["memory", "FPR"]
        .into_iter()
        .chain(RACES.map(|(_, what, _)| what));
    let counts: Vec<String> = kinds
        .map(|what| format!("{what} in {}", count(what)))
        .collect();
    format!(
        "Of {} pairings, the crate wins on {}.{}",
        pairs.len(),
        counts.join(", "),
        footnote(run, demand)
    )
}
