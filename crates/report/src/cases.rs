//! "Your case": the winner for each way that a set can change and each thing that can matter.

use crate::run::{Demand, Run, distinct};
use filterlab_advise::{Goal, Ranked, Ranking, Standing, rank, why};
use filterlab_records::{Changes, Count, Optimize, Rate, Scenario};

/// A choice on the page: its word in the address, its text, and what it means.
pub type Choice<T> = (&'static str, &'static str, T);

pub const CHANGES: [Choice<Changes>; 5] = [
    ("static", "is built once", Changes::Static),
    ("inserts", "gains keys", Changes::Inserts),
    ("deletes", "gains and loses keys", Changes::Deletes),
    ("grows", "grows to an unknown size", Changes::Grows),
    (
        "grows-and-deletes",
        "grows, and loses keys",
        Changes::GrowsAndDeletes,
    ),
];

/// What to make least, and whether lookups come in batches.
pub const GOALS: [Choice<(Option<Optimize>, bool)>; 4] = [
    ("balanced", "memory, then speed", (None, false)),
    ("memory", "memory alone", (Some(Optimize::Memory), false)),
    ("speed", "speed", (Some(Optimize::Speed), false)),
    ("batch", "speed in batches", (Some(Optimize::Speed), true)),
];

/// The cases that the README and the terminal show: places in the two lists, and their words.
const COMMON: [(usize, usize, &str); 7] = [
    (0, 0, "the set is built once"),
    (1, 0, "keys keep arriving"),
    (2, 0, "keys are deleted too"),
    (3, 0, "the key count is unknown"),
    (0, 2, "single lookups must be fastest"),
    (0, 3, "batches must be fastest"),
    (2, 2, "speed matters, with deletes"),
];

/// Some needs, and the ranking for them.
pub struct Case<'a> {
    pub scenario: Scenario,
    pub ranking: Ranking<'a>,
}

impl<'a> Case<'a> {
    /// The run's own scenario if it has one, and otherwise these choices. The ranking is `pick`'s.
    pub fn new(run: &Run<'a>, demand: Demand, changes: usize, goal: usize) -> Self {
        let (optimize, batch) = GOALS[goal].2;
        let scenario = run.results.scenario.clone().unwrap_or(Scenario {
            keys: Count(demand.keys),
            fpr: Some(Rate(demand.target)),
            hit_rate: Rate(0.5),
            changes: CHANGES[changes].2,
            optimize,
            batch,
            ..Scenario::default()
        });
        // A scenario's run has already left out whoever loses keys and was not asked for.
        let ranking = rank(
            run.rows_on(demand, run.threads),
            &scenario,
            run.results.scenario.is_some(),
        );
        Self { scenario, ranking }
    }

    pub fn winner(&self) -> Option<&Ranked<'a>> {
        self.ranking.ranked.first()
    }

    pub fn heading(&self) -> String {
        self.winner()
            .map_or("No contender of this run fits".into(), |one| {
                format!("Use {}", one.candidate.row.label())
            })
    }

    pub fn why(&self) -> String {
        why(&self.ranking.ranked, &self.scenario)
    }

    /// Where one stands beside the winner, in a few words.
    pub fn standing(&self, one: &Ranked) -> String {
        let size = |one: &Ranked| one.candidate.measured.size() as f64;
        let larger = size(one) / self.winner().map_or(1.0, size);
        match (one.standing, Goal::of(&self.scenario)) {
            (Standing::Best, _) => "best".into(),
            (Standing::Tied, _) => "tie".into(),
            (Standing::Undecided, _) => "too noisy to tell".into(),
            (_, Goal::QueryTime) => "slower for its memory".into(),
            _ if one.by_time => format!("{:.2}x the time", one.winner_speed.ratio),
            (_, Goal::Accuracy) => "a higher rate".into(),
            (_, Goal::Balanced)
                if self.scenario.changes.only_gains() && one.candidate.row.profile.can_refuse() =>
            {
                "can refuse keys".into()
            }
            _ => format!("{larger:.2}x the memory"),
        }
    }

    /// Who is out and why, with those that share a reason together.
    pub fn ruled_out(&self) -> String {
        let all = Vec::from_iter(
            self.ranking
                .infeasible
                .iter()
                .map(|(row, reason)| (reason.to_string(), &row.profile.name)),
        );
        let sentence = |reason: &String| {
            let names = distinct(
                all.iter()
                    .filter(|(own, _)| own == reason)
                    .map(|(_, name)| name.as_str()),
            );
            format!("Not {}: {reason}.", names.join(", "))
        };
        Vec::from_iter(
            distinct(all.iter().map(|(reason, _)| reason))
                .into_iter()
                .map(sentence),
        )
        .join(" ")
    }

    /// The winner with whoever is level with it, in a few words.
    fn choice(&self) -> Option<String> {
        let level = |standing, words: &str| {
            let those = self
                .ranking
                .ranked
                .iter()
                .filter(|one| one.standing == standing);
            match &Vec::from_iter(those.map(|one| one.candidate.row.label()))[..] {
                [] => String::new(),
                [one] => format!(", {words} {one}"),
                many => format!(", {words} {} others", many.len()),
            }
        };
        let name = self.winner()?.candidate.row.label();
        Some(
            name + &level(Standing::Tied, "tied with")
                + &level(Standing::Undecided, "too noisy to tell from"),
        )
    }
}

/// A common need, and its choice at each featured demand.
pub struct Verdict {
    pub when: String,
    pub choices: Vec<String>,
}

pub fn verdicts(run: &Run) -> Vec<Verdict> {
    let verdict = |(changes, goal, when): (usize, usize, &str)| {
        let choices = run
            .featured
            .iter()
            .map(|&demand| Case::new(run, demand, changes, goal).choice());
        let choices = Vec::from_iter(choices);
        choices.iter().flatten().next()?;
        Some(Verdict {
            when: when.into(),
            choices: choices
                .into_iter()
                .map(|one| one.unwrap_or("none fits".into()))
                .collect(),
        })
    };
    match run.results.scenario {
        Some(_) => verdict((0, 0, "your work is like this scenario"))
            .into_iter()
            .collect(),
        None => COMMON.into_iter().filter_map(verdict).collect(),
    }
}
