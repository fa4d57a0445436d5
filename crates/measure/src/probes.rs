//! Keys to look up: too many for the branch predictor to learn, and new to the cache in each pass.

use crate::{Job, KeySet, Keys, Route, Setup};
use filterlab_records::{Rate, Scenario};
use filterlab_workload::scenario::{KeyNumber, Stream};

/// Which keys a pass looks up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mix {
    /// Members, in random order.
    Hit,
    /// Absent keys.
    Miss,
    /// The job's trace, or each one or the other by the chance that its scenario gives.
    Mixed,
    /// Half and half, and no key of the other mixes: to bring a table into the cache.
    WarmUp,
}

/// Probes of one mix.
pub struct Probes {
    keys: KeySet,
    is_member: Vec<bool>,
    /// The filter of each, if there are several.
    filters: Vec<u32>,
    is_scan: bool,
}

/// The probes of one pass.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    /// The keys.
    pub keys: Keys<'a>,
    /// The filters that they go to.
    pub route: Route<'a>,
    /// How many of them are members.
    pub members: usize,
}

impl Probes {
    /// `len` probes for the job's filters, with their bytes if those are wanted.
    pub fn new(setup: &Setup, job: &Job, mix: Mix, len: usize, with_bytes: bool) -> Self {
        let numbers = 0..len as u64;
        if let Some(trace) = job.trace.filter(|_| mix == Mix::Mixed) {
            return Self {
                keys: KeySet::generate(setup.seed, numbers.clone(), with_bytes, |at, out| {
                    out.extend(trace.lookup(at).0)
                }),
                is_member: numbers.map(|at| trace.lookup(at).1).collect(),
                filters: Vec::new(),
                is_scan: false,
            };
        }
        let hit_rate = Rate([1.0, 0.0, job.scenario.hit_rate.0, 0.5][mix as usize]);
        let scenario = Scenario {
            hit_rate,
            ..job.scenario.clone()
        };
        let steps: Vec<_> = Stream::lookups(&scenario, setup.seed.0 ^ mix as u64)
            .take(len)
            .collect();
        let keys = KeySet::generate(setup.seed, numbers, with_bytes, |at, out| {
            match steps[at as usize].1 {
                KeyNumber::Member(number) => setup.source.member(number, out),
                KeyNumber::Absent(number) => setup.source.absent(4 * number + mix as u64, out),
            }
        });
        let routed = steps.iter().filter(|_| scenario.filters.0 > 1);
        Self {
            keys,
            is_member: steps.iter().map(|(step, _)| step.held).collect(),
            filters: routed.map(|(step, _)| step.filter).collect(),
            is_scan: scenario.scan,
        }
    }

    /// `len` probes from `start` on, or as many as there are.
    pub fn window(&self, start: usize, len: usize) -> Window<'_> {
        let range = start..self.is_member.len().min(start + len);
        Window {
            keys: self.keys.keys().slice(range.clone()),
            members: self.is_member[range.clone()]
                .iter()
                .filter(|&&is| is)
                .count(),
            route: match self.filters.get(range) {
                None | Some([]) => Route::To(0),
                Some(_) if self.is_scan => Route::All,
                Some(filters) => Route::Each(filters),
            },
        }
    }
}
