//! Fills one filter and probes it.

use crate::corpus::Corpus;
use crate::trace::Trace;
use crate::{Error, Outcome, Setting};
use filterlab_filters::{Bloom, KeyHash};
use filterlab_records::Proportion;
use std::ops::Range;

/// Members hashed at a time.
const AT_ONCE: u64 = 1 << 20;

/// All that decides an experiment's result.
#[derive(Clone, Debug, PartialEq)]
pub struct Protocol {
    /// m, k and the number of seeded URLs.
    pub setting: Setting,
    /// How many absent URLs to look up.
    pub probes: u64,
    /// Chooses the URLs and seeds the hash.
    pub seed: u64,
    /// A key to follow.
    pub trace: Option<String>,
    /// Keys of the user's, inserted after the URLs.
    pub(crate) added: Vec<String>,
    /// Each round probes with other URLs.
    pub(crate) round: u64,
}

impl Protocol {
    /// Enough to measure a rate of 1% to within a fiftieth.
    pub(crate) const PROBES: u64 = 1_000_000;

    /// The experiment on `setting` with the default probes and seed.
    pub fn new(setting: Setting) -> Self {
        Self {
            setting,
            probes: Self::PROBES,
            seed: 0,
            trace: None,
            added: Vec::new(),
            round: 0,
        }
    }

    /// The numbers of the first `count` probes.
    pub(crate) fn probe_numbers(&self, count: u64) -> Range<u64> {
        let first = self.round * self.probes;
        first..first + count.min(self.probes)
    }
}

/// A filled and probed filter.
pub struct Experiment {
    pub(crate) protocol: Protocol,
    pub(crate) corpus: Corpus,
    pub(crate) filter: Bloom,
    /// The user's keys that were not members already.
    pub(crate) added: Vec<KeyHash>,
    /// The bits that the inserts said they turned on.
    pub(crate) running_count: u64,
    pub(crate) outcome: Outcome,
    pub(crate) trace: Option<Trace>,
}

impl Experiment {
    /// Runs it on all threads, in the table's memory and a few megabytes more. `progress` is told
    /// of the keys and probes as they are done.
    pub fn run(protocol: Protocol, progress: impl Fn(u64) + Sync) -> Result<Self, Error> {
        let (setting, corpus) = (protocol.setting, Corpus::new(protocol.seed));
        let mut filter = Bloom::with_shape(setting.shape(), corpus.seed)?;
        let traced = protocol.trace.as_ref().map(|key| corpus.seed.hash(key));
        let mut new_keys: Vec<&String> = protocol.added.iter().collect();
        let (mut running_count, mut is_inserted) = (0, false);
        for start in (0..setting.keys()).step_by(AT_ONCE as usize) {
            let hashes = corpus.member_hashes(start..setting.keys().min(start + AT_ONCE));
            for &hash in &hashes {
                running_count += u64::from(filter.set_bits(hash));
            }
            is_inserted |= traced.is_some_and(|hash| hashes.contains(&hash));
            new_keys.retain(|key| !hashes.contains(&corpus.seed.hash(key)));
            progress(hashes.len() as u64);
        }

        let (mut added, mut turned_on) = (Vec::new(), Vec::new());
        for key in new_keys {
            let hash = corpus.seed.hash(key);
            if traced == Some(hash) {
                let before = Trace::of(&filter, key, false);
                turned_on.extend(before.steps().filter(|step| !step.1).map(|step| step.0));
                is_inserted = true;
            }
            running_count += u64::from(filter.set_bits(hash));
            added.push(hash);
        }

        let probes = protocol.probe_numbers(protocol.probes);
        let accepted = corpus.false_positives(&filter, probes, progress);
        let keys = setting.keys() + added.len() as u64;
        let outcome = Outcome::of(&filter, keys, Proportion::new(accepted, protocol.probes));
        let trace = protocol.trace.as_ref().map(|key| Trace {
            turned_on,
            ..Trace::of(&filter, key, is_inserted)
        });
        Ok(Self {
            protocol,
            corpus,
            filter,
            added,
            running_count,
            outcome,
            trace,
        })
    }

    /// What it measured.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Its first `count` keys: the URLs, the user's keys, and then further URLs.
    pub(crate) fn members(&self, count: u64) -> Vec<KeyHash> {
        let mut members = self.corpus.member_hashes(0..count);
        let urls = count.min(self.protocol.setting.keys()) as usize;
        members.splice(urls..urls, self.added.iter().copied());
        members.truncate(count as usize);
        members
    }
}
