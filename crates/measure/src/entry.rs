//! One contender's state through a measurement, and the row that it ends in.

use crate::scheduler::Turns;
use crate::{CountMatches, Instance, Job, Keys, Offer, Setup};
use filterlab_records::{Measured, Operation, Outlook, Row, Status};

pub(crate) struct Entry<'a> {
    pub offer: &'a Offer,
    pub instance: Option<Box<dyn Instance>>,
    pub as_in_readme: Option<CountMatches>,
    pub measured: Option<Measured>,
    /// How many of its first members have been replaced by later ones.
    pub replaced: u64,
}

impl<'a> Entry<'a> {
    pub fn new(offer: &'a Offer) -> Self {
        Self {
            offer,
            instance: None,
            as_in_readme: None,
            measured: None,
            replaced: 0,
        }
    }
}

/// What the phases of one measurement share.
pub(crate) struct Context<'a> {
    pub setup: &'a Setup<'a>,
    pub job: &'a Job<'a>,
    pub members: Keys<'a>,
    /// Whether any contender needs its keys' bytes.
    pub with_bytes: bool,
}

impl Turns<Entry<'_>> {
    pub fn row(&self, job: &Job, group: u64) -> Row {
        let Entry {
            offer, measured, ..
        } = &self.state;
        let mut ns = self.rounds.timings(group);
        ns.retain(|&operation, _| job.has(operation) || operation == Operation::Build);
        Row {
            threads: job.threads() as u64,
            status: if self.failure.is_some() {
                Status::Failed
            } else {
                Status::Ok
            },
            reason: self.failure.as_ref().map(ToString::to_string),
            measured: measured.clone().map(|measured| Measured { ns, ..measured }),
            ..offer.contender.row(offer.demand)
        }
    }
}

impl Offer {
    /// What its models say, for a set that gains `inserts` keys.
    pub fn modelled(&self, inserts: u64) -> Measured {
        let can = self.profile().capabilities;
        let overfull = if can.grow { 10 } else { 2 };
        let outlook = can.insert.then(|| Outlook {
            wrongly_skipped: self.expected_skips(inserts),
            overfull,
            overfull_fpr: self.fpr_at(overfull * self.demand.keys()),
            overfull_bytes: self.bytes_at(overfull * self.demand.keys()),
        });
        Measured {
            parameters: self.parameters(),
            bytes: self.bytes,
            peak_build_bytes: self.peak_bytes,
            build_threads: 1,
            expected_fpr: self.expected_fpr,
            recipe: self.recipe(),
            outlook,
            ..Measured::default()
        }
    }

    /// How many of `keys` new keys, each checked and then inserted, will be taken for seen ones:
    /// the rate summed over the fill.
    pub(crate) fn expected_skips(&self, keys: u64) -> f64 {
        const SLICES: u32 = 40;
        let rate_in = |slice| {
            self.fpr_at(((f64::from(slice) + 0.5) / f64::from(SLICES) * keys as f64) as u64)
        };
        (0..SLICES).map(rate_in).sum::<f64>() * keys as f64 / f64::from(SLICES)
    }
}
