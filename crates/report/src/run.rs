//! A run's rows, sorted into the groups that a report compares.

use crate::chart::number;
use filterlab_records::{
    Count, Family, Measured, Operation, Origin, Profile, Rate, Results, Row, SizePoint, Timing,
    bits_per_key, lower_bound_bits,
};
use std::fmt;

/// Headline figures come from the key count nearest to this.
const HEADLINE_KEYS: f64 = 100_000.0;

/// A key count and a target. Only rows of one demand can be compared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Demand {
    pub keys: u64,
    pub target: f64,
}

impl Demand {
    pub fn of(row: &Row) -> Self {
        Self {
            keys: row.keys,
            target: row.target_fpr,
        }
    }

    /// `100k keys`
    pub fn size(self) -> String {
        format!(
            "{} key{}",
            Count(self.keys).short(),
            if self.keys == 1 { "" } else { "s" }
        )
    }
}

/// `100,000 keys at 1%`
impl fmt::Display for Demand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.keys == 1 { "" } else { "s" };
        write!(
            f,
            "{} key{plural} at {}",
            Count(self.keys),
            Rate(self.target)
        )
    }
}

/// A row that passed every check.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub row: &'a Row,
    pub profile: &'a Profile,
    pub measured: &'a Measured,
}

impl<'a> Entry<'a> {
    fn of(row: &'a Row) -> Option<Self> {
        Some(Self {
            row,
            profile: &row.profile,
            measured: row.ok()?,
        })
    }

    pub fn name(self) -> &'a str {
        &self.profile.name
    }

    pub fn is_exact(self) -> bool {
        self.profile.family == Family::Exact
    }

    pub fn bits(self) -> f64 {
        bits_per_key(self.measured.bytes, self.row.keys)
    }

    pub fn time(self, operation: Operation) -> Option<Timing> {
        self.measured.ns.get(&operation).copied()
    }

    pub fn agrees_with_model(self) -> bool {
        self.measured.probes == 0 || self.measured.fpr().agrees_with(self.measured.expected_fpr)
    }

    /// The best estimate of its rate: the model's, which has no sampling noise, unless the
    /// measurement refutes it.
    pub fn fpr(self) -> f64 {
        match self.measured.fpr() {
            _ if self.agrees_with_model() => self.measured.expected_fpr,
            sample if sample.events == 0 => sample.interval().high,
            sample => sample.rate(),
        }
    }

    /// The space above log2(1/FPR) at its own rate, as a share of that bound.
    pub fn overhead(self) -> Option<f64> {
        let bound = lower_bound_bits(self.fpr());
        (!self.is_exact() && self.row.keys > 0 && bound.is_normal())
            .then(|| self.bits() / bound - 1.0)
    }

    /// `9.59 bits a key`
    pub fn space(self) -> String {
        format!("{} bits a key", number(self.bits()))
    }
}

/// The results, with the choices that every part of a report shares.
pub struct Run<'a> {
    pub results: &'a Results,
    /// Every contender once: by family, and in it the classic, the rest of ours, then the crates.
    pub profiles: Vec<&'a Profile>,
    /// Every demand once, in the order of the rows.
    pub demands: Vec<Demand>,
    /// The headline demand, then the largest at its target if that is another. Empty if nothing ran.
    pub featured: Vec<Demand>,
}

impl<'a> Run<'a> {
    pub fn new(results: &'a Results) -> Self {
        let replayed = results
            .replay
            .iter()
            .flat_map(|replay| &replay.rows)
            .map(|row| &row.profile);
        let mut profiles: Vec<&Profile> = Vec::new();
        for profile in results.rows.iter().map(|row| &row.profile).chain(replayed) {
            if profiles.iter().all(|known| known.name != profile.name) {
                profiles.push(profile);
            }
        }
        profiles.sort_by_key(|profile| {
            (
                profile.family,
                profile.origin == Origin::Crate,
                !profile.classic,
            )
        });
        let demands = distinct(results.rows.iter().map(Demand::of));
        let mut run = Self {
            results,
            profiles,
            demands,
            featured: Vec::new(),
        };
        run.featured = run.choose_featured().unwrap_or_default();
        run
    }

    fn choose_featured(&self) -> Option<Vec<Demand>> {
        let main = self.demands.first()?.target;
        let mut ran = self.demands.clone();
        ran.retain(|&demand| !self.entries(demand).is_empty());
        let distance = |demand: &Demand| {
            (
                demand.target != main,
                (demand.keys.max(1) as f64 / HEADLINE_KEYS)
                    .ln()
                    .abs()
                    .to_bits(),
            )
        };
        let headline = *ran.iter().min_by_key(|demand| distance(demand))?;
        ran.retain(|demand| demand.target == headline.target);
        Some(distinct([
            headline,
            *ran.iter().max_by_key(|demand| demand.keys)?,
        ]))
    }

    pub fn headline(&self) -> Option<Demand> {
        self.featured.first().copied()
    }

    pub fn largest(&self) -> Option<Demand> {
        self.featured.last().copied()
    }

    pub fn profile(&self, name: &str) -> Option<&'a Profile> {
        self.profiles
            .iter()
            .copied()
            .find(|profile| profile.name == name)
    }

    pub fn row(&self, profile: &Profile, demand: Demand, threads: u64) -> Option<&'a Row> {
        let matches = |row: &&Row| {
            Demand::of(row) == demand
                && row.threads.max(1) == threads
                && row.profile.name == profile.name
        };
        self.results.rows.iter().find(matches)
    }

    /// The rows of one demand and thread count that passed, in the order of `profiles`.
    pub fn entries_on(&self, demand: Demand, threads: u64) -> Vec<Entry<'a>> {
        let rows = self
            .profiles
            .iter()
            .filter_map(|profile| self.row(profile, demand, threads));
        rows.filter_map(Entry::of).collect()
    }

    /// The same on one thread.
    pub fn entries(&self, demand: Demand) -> Vec<Entry<'a>> {
        self.entries_on(demand, 1)
    }

    /// The same without exact sets.
    pub fn filters(&self, demand: Demand) -> Vec<Entry<'a>> {
        self.entries(demand)
            .into_iter()
            .filter(|entry| !entry.is_exact())
            .collect()
    }

    /// The entries of every demand that `keep` accepts.
    pub fn entries_where(&self, keep: impl Fn(Demand) -> bool) -> Vec<Entry<'a>> {
        let demands = self.demands.iter().copied().filter(|&demand| keep(demand));
        demands.flat_map(|demand| self.entries(demand)).collect()
    }

    /// The thread counts above one that a demand was measured on, rising.
    pub fn thread_counts(&self, demand: Demand) -> Vec<u64> {
        let rows = self
            .results
            .rows
            .iter()
            .filter(|row| Demand::of(row) == demand && row.ok().is_some());
        let mut counts = distinct(rows.map(|row| row.threads).filter(|&threads| threads > 1));
        counts.sort_unstable();
        counts
    }

    /// A contender's planned sizes at falling targets.
    pub fn plans(&self, profile: &Profile) -> &'a [SizePoint] {
        let curve = self
            .results
            .size_curves
            .iter()
            .find(|curve| curve.filter == profile.name);
        curve.map_or(&[], |curve| &curve.by_target)
    }

    /// The time of a bare read from a table of this demand's size.
    pub fn limit(&self, demand: Demand) -> Option<Timing> {
        let mut limits = self.results.limits.iter();
        Some(
            limits
                .find(|limit| limit.keys == demand.keys && limit.target_fpr == demand.target)?
                .ns,
        )
    }
}

/// The items without repeats, in their order.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}
