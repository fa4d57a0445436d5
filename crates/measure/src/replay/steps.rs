//! Some of a scenario's steps with their keys made beforehand, and the timing of them.

use crate::scheduler::timed;
use crate::{Call, Failure, Instance, KeySet, Setup, Tally};
use filterlab_records::{Count, Scenario};
use filterlab_workload::scenario::{Action, KeyNumber, Step, Stream};

pub(crate) struct StepBatch {
    steps: Vec<Step>,
    keys: KeySet,
    /// Set if every step is a lookup in the one filter, to whether they go in batches.
    plain_lookups: Option<bool>,
    /// Steps that ask, as against those that only change.
    pub queries: u64,
    /// Queries for members.
    pub hits: u64,
}

impl StepBatch {
    /// The stream's next `len` steps.
    pub fn next(
        setup: &Setup,
        scenario: &Scenario,
        stream: &mut Stream,
        len: u64,
        with_bytes: bool,
    ) -> Self {
        let (steps, numbers): (Vec<Step>, Vec<KeyNumber>) = stream.take(len as usize).unzip();
        let keys = KeySet::generate(setup.seed, 0..len, with_bytes, |at, out| {
            match numbers[at as usize] {
                KeyNumber::Member(number) => setup.source.member(number, out),
                KeyNumber::Absent(number) => setup.source.absent(number, out),
            }
        });
        let queries = || {
            steps
                .iter()
                .filter(|step| !matches!(step.action, Action::Insert | Action::Remove))
        };
        let is_plain =
            scenario.filters.0 == 1 && steps.iter().all(|step| step.action == Action::Lookup);
        let (queries, hits) = (
            queries().count() as u64,
            queries().filter(|step| step.held).count() as u64,
        );
        Self {
            steps,
            keys,
            plain_lookups: is_plain.then_some(scenario.batch),
            queries,
            hits,
        }
    }

    /// Takes the steps, and returns their false positives and their nanoseconds. A refusal is an
    /// error, since some crates lose a key with it.
    pub fn play(&self, instance: &mut dyn Instance) -> Result<(u64, f64), Failure> {
        let keys = self.keys.keys();
        let of_count = |found: usize| Tally {
            false_positives: (found as u64).saturating_sub(self.hits),
            false_negatives: self.hits.saturating_sub(found as u64),
            refused: 0,
        };
        let (tally, ns) = timed(|| match self.plain_lookups {
            Some(true) => of_count(instance.count(Call::Batch, keys)),
            Some(false) => of_count(instance.count(Call::Loop, keys)),
            None => instance.replay(&self.steps, keys),
        });
        match tally {
            Tally { refused: 1.., .. } => Err(Failure::Refused),
            Tally {
                false_negatives: lost @ 1..,
                ..
            } => Err(Failure::Lost(Count(lost))),
            _ => Ok((tally.false_positives, ns)),
        }
    }
}
