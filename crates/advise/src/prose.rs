//! The advice in plain sentences.

use crate::{
    Candidate, Goal, Infeasible, Ranked, SAVING_PER_BIT, SIZE_MARGIN, Standing, Verdict,
    clearly_smaller, unfiltered_ns,
};
use filterlab_records::{
    ByteSize, Count, Nanos, Outcome, Rate, Row, Scenario, TraceCounts, bits_per_key, number,
};

/// The ten hottest absent keys dominate a trace if they are this share of its absent queries.
const DOMINANT_SHARE: f64 = 0.1;

/// How the user writes sizes and rates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Units {
    /// `MiB`, not `MB`.
    pub binary: bool,
    /// `1e-3`, not `0.1%`.
    pub exponents: bool,
}

impl Units {
    /// The units that the scenario's memory was most likely written in.
    pub fn of(scenario: &Scenario) -> Self {
        Self {
            binary: scenario.memory.is_some_and(Self::is_binary),
            exponents: false,
        }
    }

    /// Whether a size is rounder in binary units than in decimal ones.
    pub fn is_binary(ByteSize(bytes): ByteSize) -> bool {
        bytes.is_multiple_of(1 << 20) && !bytes.is_multiple_of(1_000_000)
            || bytes.is_multiple_of(512) && !bytes.is_multiple_of(1000)
    }

    /// A size with its unit.
    pub fn size(self, bytes: u64) -> String {
        if self.binary {
            format!("{:#}", ByteSize(bytes))
        } else {
            ByteSize(bytes).to_string()
        }
    }

    /// A rate.
    pub fn rate(self, rate: f64) -> String {
        if self.exponents {
            Rate(rate).with_exponent()
        } else {
            Rate(rate).to_string()
        }
    }
}

/// `a`, `a and b`, `a, b and c`; of more than three, two and a count.
fn list(names: &[String]) -> String {
    match names {
        [most @ .., last] if (1..3).contains(&most.len()) => {
            format!("{} and {last}", most.join(", "))
        }
        [first, second, rest @ ..] => format!("{first}, {second} and {} others", rest.len()),
        _ => names.concat(),
    }
}

/// Why the first of `ranked` wins, and who is level with it, in whole sentences.
pub fn why(ranked: &[Ranked], scenario: &Scenario) -> String {
    let Some((winner, others)) = ranked.split_first() else {
        return String::new();
    };
    let size = |one: &Ranked| one.candidate.measured.size();
    let smallest = ranked.iter().min_by_key(|one| size(one)).unwrap_or(winner);
    let margin = Rate(SIZE_MARGIN - 1.0);
    let rival = others.first().filter(|next| next.by_time);
    let percent_less = |one, other| 100.0 * (1.0 - size(one) as f64 / size(other) as f64);
    let is_larger_tie = |next: &Ranked| {
        next.standing == Standing::Tied && clearly_smaller(size(winner) as f64, size(next) as f64)
    };
    let mut why = match Goal::of(scenario) {
        _ if others.is_empty() => "It is the only one that meets your needs.".into(),
        Goal::Balanced if !smallest.by_time => {
            let less = percent_less(smallest, winner);
            let name = smallest.candidate.row.label();
            format!(
                "Of those within {margin} of the smallest, it is the fastest that never refuses a key; {name} is {less:.0}% smaller, but can refuse."
            )
        }
        Goal::Balanced if rival.is_some_and(is_larger_tie) => {
            let (less, name) = (
                percent_less(winner, &others[0]),
                others[0].candidate.row.label(),
            );
            format!(
                "Of those within {margin} of the smallest, none is clearly faster, and it is {less:.0}% smaller than {name}."
            )
        }
        Goal::Balanced if rival.is_some() => {
            format!("It is the fastest of those within {margin} of the smallest.")
        }
        Goal::Balanced | Goal::Memory => "It is the smallest that meets your needs.".into(),
        Goal::Speed => "It is the fastest that meets your needs.".into(),
        Goal::Accuracy => "It has the lowest false-positive rate that fits.".into(),
        Goal::QueryTime => "It gives the best time per query for its memory.".into(),
    };
    let named = |standing| {
        Vec::from_iter(
            others
                .iter()
                .filter(|one| one.standing == standing)
                .map(|one| one.candidate.row.label()),
        )
    };
    let (tied, undecided) = (named(Standing::Tied), named(Standing::Undecided));
    if !tied.is_empty() {
        why += &format!(" It ties with {}.", list(&tied));
    }
    if !undecided.is_empty() {
        why += &format!(
            " Against {}, the times are too noisy to tell.",
            list(&undecided)
        );
    }
    if let Some(next) = rival
        .filter(|next| next.standing == Standing::Behind && Goal::of(scenario) != Goal::QueryTime)
    {
        why += &format!(
            " It is {} as fast as {}.",
            next.winner_speed,
            next.candidate.row.label()
        );
    }
    why
}

/// Sentences about one ranking.
#[derive(Clone, Copy)]
pub(crate) struct Prose<'a> {
    pub scenario: &'a Scenario,
    pub ranked: &'a [Ranked<'a>],
    pub winner: &'a Candidate<'a>,
    pub units: Units,
}

impl Prose<'_> {
    pub fn summary(&self, verdict: Verdict, exact: Option<&Candidate>) -> Vec<String> {
        let name = self.winner.row.label();
        let opening = match verdict {
            Verdict::ExactSet if self.winner.measured.expected_fpr == 0.0 => {
                format!("An exact set is the better answer: use {name}.")
            }
            Verdict::Filter => format!("Use {name}."),
            _ => format!("If it must be a filter, use {name}."),
        };
        let sentences = [
            self.instead(verdict, exact),
            Some(format!("{opening} {}", why(self.ranked, self.scenario))),
            Some(self.figures()),
            self.refusals(),
        ];
        sentences.into_iter().flatten().collect()
    }

    /// What is better than any filter, if anything is.
    fn instead(&self, verdict: Verdict, exact: Option<&Candidate>) -> Option<String> {
        if verdict == Verdict::NoFilter {
            return Some(
                "Use no filter at all: asking the store every time is about as fast.".into(),
            );
        }
        let exact = exact.filter(|_| self.winner.measured.expected_fpr > 0.0)?;
        let (name, size) = (
            exact.row.label(),
            self.units.size(exact.total_bytes(self.scenario)),
        );
        match verdict {
            Verdict::ExactSet => Some(format!(
                "An exact set is the better answer: {name} takes only {size}, with no false positives."
            )),
            _ => self.scenario.memory.map(|_| {
                format!("An exact set also fits: {name} takes {size}, with no false positives.")
            }),
        }
    }

    fn figures(&self) -> String {
        let Self {
            scenario,
            winner,
            units,
            ..
        } = *self;
        let keys = match scenario.filters.0 {
            1 => format!("{} keys", scenario.keys),
            _ => format!("{} sets of {} keys", scenario.filters, scenario.keys),
        };
        let rate = match winner.measured.expected_fpr {
            0.0 => "no false positives".into(),
            rate => format!("a false-positive rate of {}", units.rate(rate)),
        };
        let (size, bits) = (
            units.size(winner.total_bytes(scenario)),
            bits_per_key(winner.measured.size(), scenario.keys.0),
        );
        let lookup = if scenario.batch {
            "A lookup in a batch"
        } else {
            "A lookup"
        };
        let hashing = if scenario.hashed {
            "after hashing"
        } else {
            "with hashing"
        };
        let mut text = format!(
            "It holds {keys} in {size} ({bits:.2} bits per key), with {rate}. {lookup} takes {} {hashing}",
            Nanos(winner.times.lookup.median)
        );
        if let Some(change) = &winner.times.change {
            let what = if scenario.changes.deletes() {
                "a removal and an insert"
            } else {
                "an insert"
            };
            text += &format!(
                ", and {what} {}, counted {} for each query",
                Nanos(change.median),
                match scenario.changes_per_query() {
                    1.0 => "once".into(),
                    times => format!("{} times", number(times)),
                }
            );
        }
        if let Some((with, without)) = winner.query(scenario).zip(unfiltered_ns(scenario)) {
            text += &format!(
                ". A query takes {}, against {} with no filter",
                Nanos(with.median),
                Nanos(without)
            );
        }
        text + "."
    }

    /// When the winner refuses or loses keys, if the set changes so that it could.
    fn refusals(&self) -> Option<String> {
        let overfill = self
            .winner
            .row
            .profile
            .overfill
            .filter(|_| self.winner.times.change.is_some())?;
        let once = overfill
            .refuses_at
            .map(|_| "It refuses inserts once its table is full");
        let repeats = overfill.refuses_repeats_at.map(|at| format!(". If each key comes three times, that happens at {:.0}% of its capacity, or sooner in a large table", 100.0 * at));
        let lost = (overfill.lost > 0).then_some(". Each refusal loses a key that it had accepted");
        Some(format!(
            "{}{}{}.",
            once?,
            repeats.unwrap_or_default(),
            lost.unwrap_or_default()
        ))
    }

    pub fn trace(&self, trace: &TraceCounts) -> String {
        let [low, _, high] = trace.spread_over_seeds.map(Count);
        let mut text = format!(
            "Of your {} queries, {} are hits and {} are false positives; other seeds would give {low} to {high}.",
            Count(trace.queries),
            Rate(trace.hit_rate),
            Count(trace.false_positives)
        );
        if trace.hottest_share >= DOMINANT_SHARE && trace.hottest_queries >= 10 {
            text += &format!(
                " A few hot keys dominate: ten make {} of the misses, so one false positive could repeat {} times. `build --except FILE` with those keys cures that.",
                Rate(trace.hottest_share),
                Count(trace.hottest_queries)
            );
        }
        text
    }

    /// What switching from the current filter gains, or that it is not worth it.
    pub fn current(
        &self,
        row: &Row,
        current: Option<&Candidate>,
        broken: Option<Infeasible>,
        stay: bool,
    ) -> String {
        let (
            name,
            Self {
                scenario,
                winner,
                units,
                ..
            },
        ) = (row.label(), *self);
        let broken =
            broken.map(|reason| format!("Your {name} does not meet your needs: {reason}. "));
        let Some(current) = current.filter(|_| !stay) else {
            return broken.map_or(format!("Stay with {name}: it meets your needs, and the choice below is not clearly better."), |text| text.trim().into());
        };
        let comparison = winner.times.in_filter.compare(&current.times.in_filter);
        let speed = match comparison.outcome() {
            Outcome::Faster => format!("is {comparison} as fast"),
            Outcome::Slower => format!("takes {} as long", comparison.inverse()),
            Outcome::Tie => "is as fast".into(),
            Outcome::TooNoisy => "differs in speed by less than the noise".into(),
        };
        let [sizes, rates] = [
            [current, winner].map(|one| units.size(one.total_bytes(scenario))),
            [current, winner].map(|one| units.rate(one.measured.expected_fpr)),
        ]
        .map(|[from, to]| format!("from {from} to {to}"));
        format!(
            "{}Switching from your {name} takes the memory {sizes} and the rate {rates}, and {speed}.",
            broken.unwrap_or_default()
        )
    }

    pub fn details(&self) -> Vec<String> {
        let (
            Self {
                scenario, units, ..
            },
            Candidate {
                row,
                measured,
                times,
                ..
            },
        ) = (*self, self.winner);
        let (time, peak) = (
            Nanos(times.build_ns * scenario.total_keys() as f64),
            units.size(measured.peak_build_bytes),
        );
        let past_capacity = match measured.outlook {
            None => "It takes no keys once built: to change the set, build it again.".into(),
            Some(outlook) if row.profile.capabilities.grow => {
                let (size, rate) = (
                    units.size(outlook.overfull_bytes),
                    units.rate(outlook.overfull_fpr),
                );
                format!(
                    "Past its capacity it grows: {} times the keys take {size}, at a rate of {rate}.",
                    outlook.overfull
                )
            }
            Some(_) if row.profile.can_refuse() => {
                "Past its capacity its rate climbs, until it refuses inserts.".into()
            }
            Some(outlook) => format!(
                "Past its capacity its rate climbs, to {} with {} times the keys.",
                units.rate(outlook.overfull_fpr),
                outlook.overfull
            ),
        };
        let skipped = measured
            .outlook
            .filter(|outlook| scenario.changes.only_gains() && outlook.wrongly_skipped > 0.0);
        let sentences = [
            Some(format!("Its parameters are {}. Building it on one thread takes {time} and peaks at {peak}.", measured.parameters)),
            Some(past_capacity),
            skipped.map(|outlook| format!("If each key is checked and then inserted, about {} of {} new keys will be wrongly skipped.", number(outlook.wrongly_skipped), Count(scenario.inserts()))),
            measured.extrapolated_from.map(|keys| format!("Its times are scaled up from a run of {} keys.", Count(keys))),
            scenario.miss_cost.map(|_| format!("Each extra bit per key has to cut the query time by {}; that sets the rate.", Rate(SAVING_PER_BIT))),
        ];
        sentences.into_iter().flatten().collect()
    }

    pub fn obligations(&self) -> Vec<String> {
        let changes = self.scenario.changes;
        let duties = [
            (
                true,
                "Confirm a \"maybe\" against the real store; only a \"no\" is certain.",
            ),
            (
                changes.deletes(),
                "Remove only keys that were inserted, or other keys are lost.",
            ),
            (
                changes.deletes(),
                "Insert each key once, as your store tells it is new: never skip an insert because the filter says \"maybe\".",
            ),
            (
                changes.only_gains() && self.winner.row.profile.can_refuse(),
                "If keys can repeat, check before each insert: it stores every repeat, and has room for only a few.",
            ),
        ];
        let duties = duties
            .into_iter()
            .filter(|(applies, _)| *applies && self.winner.measured.expected_fpr > 0.0);
        duties.map(|(_, duty)| duty.into()).collect()
    }
}
