//! A scenario's operations, in order, each with its true answer.

use fastrand::Rng;
use filterlab_records::{Changes, Scenario};

/// What a step does with its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Asks one filter.
    Lookup,
    /// Asks every filter.
    Scan,
    /// Inserts it unless the filter says that it has it.
    CheckThenInsert,
    /// Inserts it.
    Insert,
    /// Removes it.
    Remove,
}

/// One operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// What it does.
    pub action: Action,
    /// The filter that it goes to; in a scan, the one that may hold the key.
    pub filter: u32,
    /// Whether that filter must say yes.
    pub held: bool,
}

/// A key of a [`KeySource`](crate::KeySource).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyNumber {
    /// The member of this number.
    Member(u64),
    /// The absent key of this number.
    Absent(u64),
}

/// An endless, seeded stream of steps. Filter `f` starts with members `f × keys` and on.
#[derive(Clone, Debug)]
pub struct Stream {
    rng: Rng,
    query: Action,
    filters: u64,
    hit_rate: f64,
    changes_per_query: f64,
    /// Members `oldest..next` are held.
    oldest: u64,
    next: u64,
    absent: u64,
    /// Changes that the queries so far call for and that are not yet made.
    changes_due: f64,
    insert_due: bool,
}

impl Stream {
    /// The scenario's own mix. Its filters start with [`held`](Self::held) members.
    pub fn new(scenario: &Scenario, seed: u64) -> Self {
        let full = Self::lookups(scenario, seed);
        match scenario.changes {
            Changes::Static => full,
            Changes::Deletes | Changes::GrowsAndDeletes => Self {
                changes_per_query: scenario.changes_per_query(),
                ..full
            },
            Changes::Inserts | Changes::Grows => Self {
                query: Action::CheckThenInsert,
                next: 0,
                ..full
            },
        }
    }

    /// Only the scenario's lookups, in full filters.
    pub fn lookups(scenario: &Scenario, seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            query: if scenario.scan {
                Action::Scan
            } else {
                Action::Lookup
            },
            filters: scenario.filters.0,
            hit_rate: scenario.hit_rate.0,
            changes_per_query: 0.0,
            oldest: 0,
            next: scenario.total_keys(),
            absent: 0,
            changes_due: 0.0,
            insert_due: false,
        }
    }

    /// About how many steps a replay of the scenario has.
    pub fn replay_len(scenario: &Scenario) -> u64 {
        let steps_per_insert = match scenario.changes {
            Changes::Static => return scenario.queries.0,
            Changes::Deletes | Changes::GrowsAndDeletes => 2.0 + 1.0 / scenario.changes_per_query(),
            Changes::Inserts | Changes::Grows => 1.0 / (1.0 - scenario.hit_rate.0),
        };
        (scenario.inserts() as f64 * steps_per_insert).ceil() as u64
    }

    /// The numbers of the members held now.
    pub fn held(&self) -> std::ops::Range<u64> {
        self.oldest..self.next
    }

    fn fresh_member(&mut self) -> KeyNumber {
        self.next += 1;
        KeyNumber::Member(self.next - 1)
    }

    fn next_query(&mut self) -> (Step, KeyNumber) {
        self.changes_due += self.changes_per_query;
        let held = self.oldest < self.next && self.rng.f64() < self.hit_rate;
        let (filter, key) = if held {
            let member = self.rng.u64(self.held());
            (member * self.filters / self.next, KeyNumber::Member(member))
        } else if self.query == Action::CheckThenInsert {
            (0, self.fresh_member())
        } else {
            self.absent += 1;
            (
                self.rng.u64(..self.filters),
                KeyNumber::Absent(self.absent - 1),
            )
        };
        (
            Step {
                action: self.query,
                filter: filter as u32,
                held,
            },
            key,
        )
    }
}

impl Iterator for Stream {
    type Item = (Step, KeyNumber);

    fn next(&mut self) -> Option<(Step, KeyNumber)> {
        Some(if std::mem::take(&mut self.insert_due) {
            (
                Step {
                    action: Action::Insert,
                    filter: 0,
                    held: false,
                },
                self.fresh_member(),
            )
        } else if self.changes_due >= 1.0 {
            (self.changes_due, self.insert_due, self.oldest) =
                (self.changes_due - 1.0, true, self.oldest + 1);
            (
                Step {
                    action: Action::Remove,
                    filter: 0,
                    held: true,
                },
                KeyNumber::Member(self.oldest - 1),
            )
        } else {
            self.next_query()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::{BUILT_IN, parse};
    use super::*;
    use filterlab_records::Count;
    use std::collections::HashSet;

    #[test]
    fn every_step_knows_the_answer_of_an_exact_set() {
        for (_, text) in BUILT_IN {
            let scenario = Scenario {
                keys: Count(50),
                ..parse(text).unwrap()
            };
            let stream = Stream::new(&scenario, 1);
            let mut sets: HashSet<(u64, u64)> =
                stream.held().map(|member| (member / 50, member)).collect();
            for (step, key) in stream.take(5000) {
                let entry = (
                    step.filter.into(),
                    match key {
                        KeyNumber::Member(number) => number,
                        KeyNumber::Absent(number) => !number,
                    },
                );
                let held = match step.action {
                    Action::Lookup | Action::Scan => sets.contains(&entry),
                    Action::Insert | Action::CheckThenInsert => !sets.insert(entry),
                    Action::Remove => sets.remove(&entry),
                };
                assert_eq!(held, step.held, "{}", scenario.name);
            }
        }
    }
}
