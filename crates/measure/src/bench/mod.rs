//! The comparison: every contender at every key count and target, on the same keys.

mod accuracy;
mod changes;
mod curves;
mod heat;
mod lookups;

pub use curves::{fill_curves, size_curves};
pub use lookups::{Mix, Probes};

use crate::{KeySet, Offer, Roster};
use filterlab_filters::{Demand, Seed};
use filterlab_records::{ByteSize, Count, MemoryLimit, Profile, Row, Status};
use filterlab_workload::KeySource;

/// What all of a run's measurements share.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    /// The keys.
    pub source: &'a dyn KeySource,
    /// The seed of the hash, and of the probes' order.
    pub seed: Seed,
    /// The most memory to plan for.
    pub memory_budget: u64,
    /// Sampling of a false-positive rate stops at this many probes.
    pub max_probes: u64,
    /// If more than 1, lookups are also timed from this many threads at once.
    pub threads: usize,
    /// Told the share done and what comes next, only while no clock runs.
    pub progress: &'a dyn Fn(f64, &str),
}

/// The rows for one key count and target, and the memory system's limit there.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    /// In the roster's order.
    pub rows: Vec<Row>,
    /// Timed among the rows, if any ran.
    pub limit: Option<MemoryLimit>,
}

/// Why a contender has no figures, or why they do not count.
pub(crate) type Setback = (Status, String);

impl Setup<'_> {
    /// The memory that the keys and probes of a comparison take.
    fn key_bytes(&self, demand: Demand, with_bytes: bool) -> u64 {
        let mean_length = self.source.mean_length();
        KeySet::memory(demand.keys(), with_bytes, mean_length)
            + Probes::memory(demand.keys(), mean_length)
    }

    /// The memory that measuring these offers side by side takes: all are held while one is built.
    fn heat_bytes(&self, offers: &[&Offer]) -> u64 {
        let with_bytes = offers.iter().any(|offer| offer.needs_bytes);
        let scratch = offers
            .iter()
            .map(|offer| (offer.peak_bytes - offer.bytes).max(offer.bytes))
            .max();
        let keys = offers
            .first()
            .map_or(0, |offer| self.key_bytes(offer.demand, with_bytes));
        let held: u64 = offers.iter().map(|offer| offer.bytes).sum();
        match offers {
            [alone] => keys + alone.peak_bytes,
            _ => keys + held + scratch.unwrap_or(0),
        }
    }

    /// Each contender's offer, or why it will not run. Allocates no table.
    fn entries(&self, roster: &Roster, demand: Demand) -> Vec<Result<Offer, Setback>> {
        let entry = |contender: &crate::Contender| {
            let offer = contender.offer(demand, self.source.mean_length());
            let offer = offer.map_err(|error| (Status::Unreachable, error.to_string()))?;
            self.afford(&offer, self.heat_bytes(&[&offer]))
                .map(|()| offer)
        };
        roster.contenders().iter().map(entry).collect()
    }

    /// Refuses an offer whose measurement would take `bytes`, if that is over the budget, or if its
    /// table is both slow to allocate and far larger than the keys themselves.
    pub(crate) fn afford(&self, offer: &Offer, bytes: u64) -> Result<(), Setback> {
        let exact_set = offer.demand.keys() as f64 * (self.source.mean_length() + 24.0);
        if offer.bytes as f64 > (10.0 * exact_set).max(64e6) {
            let reason = format!(
                "it would take {}, over ten times an exact set of the keys",
                ByteSize(offer.bytes)
            );
            return Err((Status::Skipped, reason));
        }
        if bytes <= self.memory_budget {
            return Ok(());
        }
        let (bytes, budget) = (ByteSize(bytes), ByteSize(self.memory_budget));
        Err((
            Status::Skipped,
            format!("with its keys it would peak at {bytes}, over the memory budget of {budget}"),
        ))
    }

    /// Why nothing can run at this demand, if that is so: the memory if that is the cause for any.
    pub fn refusal(&self, roster: &Roster, demand: Demand) -> Option<String> {
        let setbacks: Vec<Setback> = self
            .entries(roster, demand)
            .into_iter()
            .map(Result::err)
            .collect::<Option<_>>()?;
        let named = roster.contenders().iter().zip(setbacks);
        let (contender, (_, reason)) =
            named.min_by_key(|(_, (status, _))| *status != Status::Skipped)?;
        Some(format!(
            "at {} keys, {}: {reason}",
            Count(demand.keys()),
            contender.name()
        ))
    }

    /// Measures every contender at one demand. Those that fit in memory together are interleaved.
    pub fn compare(&self, roster: &Roster, demand: Demand) -> Comparison {
        let entries = self.entries(roster, demand);
        let mut offers: Vec<&Offer> = entries.iter().flatten().collect();
        offers.sort_by_key(|offer| offer.bytes);
        let mut heats: Vec<Vec<&Offer>> = Vec::new();
        for offer in offers {
            match heats.last_mut() {
                Some(heat)
                    if self.heat_bytes(&[&heat[..], &[offer]].concat()) <= self.memory_budget =>
                {
                    heat.push(offer)
                }
                _ => heats.push(vec![offer]),
            }
        }

        let mut all = Comparison::default();
        for (index, offers) in heats.iter().enumerate() {
            let progress = |done: f64, doing: &str| {
                (self.progress)((index as f64 + done) / heats.len() as f64, doing)
            };
            let comparison = heat::run(
                &Setup {
                    progress: &progress,
                    ..*self
                },
                offers,
            );
            all.rows.extend(comparison.rows);
            all.limit = all.limit.or(comparison.limit);
        }
        for (contender, entry) in roster.contenders().iter().zip(entries) {
            all.rows.extend(
                entry
                    .err()
                    .map(|setback| blank_row(contender.profile(), demand, Some(setback))),
            );
        }
        let place = |row: &Row| {
            roster
                .contenders()
                .iter()
                .position(|contender| contender.name() == row.profile.name)
        };
        all.rows.sort_by_key(|row| (row.threads, place(row)));
        all
    }
}

fn blank_row(profile: &Profile, demand: Demand, setback: Option<Setback>) -> Row {
    let (status, reason) = setback.unzip();
    Row {
        profile: profile.clone(),
        keys: demand.keys(),
        target_fpr: demand.target(),
        threads: 1,
        status: status.unwrap_or(Status::Ok),
        reason,
        measured: None,
    }
}
