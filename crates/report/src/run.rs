//! A run's rows, sorted into the groups that a report compares.

use filterlab_advise::{Goal, Lead, lookup_operation};
use filterlab_records::{
    Count, Family, Measured, Operation, Origin, Profile, Rate, Results, Row, SMALLEST, SizePoint,
    Timing, bits_per_key, lower_bound_bits,
};
use std::fmt;

/// Headline figures come from the key count nearest to this.
const HEADLINE_KEYS: f64 = 100_000.0;

/// A key count and a target. Only rows of one demand can be compared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Demand {
    pub keys: u64,
    pub target: f64,
    /// Whether each contender's rate was chosen for it, so that `target` is nobody's aim.
    pub is_open: bool,
}

impl Demand {
    /// The target, if the user would know it as one.
    pub fn stated(self) -> Option<Rate> {
        (!self.is_open).then_some(Rate(self.target))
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
        write!(f, "{} key{plural}", Count(self.keys))?;
        self.stated().map_or(Ok(()), |rate| write!(f, " at {rate}"))
    }
}

/// A row that passed every check.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub row: &'a Row,
    pub measured: &'a Measured,
}

impl PartialEq for Entry<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.row, other.row)
    }
}

impl<'a> Entry<'a> {
    pub fn label(self) -> String {
        self.row.label()
    }

    pub fn is_exact(self) -> bool {
        self.row.profile.family == Family::Exact
    }

    pub fn is_tuned(self) -> bool {
        self.row.tuning != SMALLEST
    }

    pub fn bits(self) -> f64 {
        bits_per_key(self.measured.size(), self.row.keys)
    }

    pub fn time(self, operation: Operation) -> Option<&'a Timing> {
        self.row.time(operation)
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
}

/// Who among the entries leads at an operation.
pub fn fastest<'a>(entries: &[Entry<'a>], operation: Operation) -> Option<Lead<Entry<'a>>> {
    Lead::by_time(
        entries
            .iter()
            .filter_map(|&entry| Some((entry, entry.time(operation)?))),
    )
}

pub fn smallest<'a>(entries: &[Entry<'a>]) -> Option<Lead<Entry<'a>>> {
    Lead::by_size(entries.iter().map(|&entry| (entry, entry.bits())))
}

/// The results, with the choices that every part of a report shares.
pub struct Run<'a> {
    pub results: &'a Results,
    /// The rows by family, and in it the classic, the rest of ours, then the crates.
    rows: Vec<&'a Row>,
    /// Every contender once, in that order.
    pub profiles: Vec<&'a Profile>,
    /// Every demand once, in the order of the results.
    pub demands: Vec<Demand>,
    /// The headline demand, then the largest at its target if that is another. Empty if nothing ran.
    pub featured: Vec<Demand>,
    /// The threads of the main rows.
    pub threads: u64,
    /// What the report means by a lookup.
    pub lookup: Operation,
}

impl<'a> Run<'a> {
    pub fn new(results: &'a Results) -> Self {
        let replayed = results.replay.iter().flat_map(|replay| &replay.rows);
        let mut profiles: Vec<&Profile> = Vec::new();
        for profile in results
            .rows
            .iter()
            .map(|row| &row.profile)
            .chain(replayed.map(|row| &row.profile))
        {
            profiles.extend(
                Some(profile).filter(|_| profiles.iter().all(|known| known.name != profile.name)),
            );
        }
        profiles.sort_by_key(|profile| {
            (
                profile.family,
                profile.origin == Origin::Crate,
                !profile.classic,
            )
        });
        let mut rows = Vec::from_iter(&results.rows);
        rows.sort_by_cached_key(|row| {
            (
                profiles
                    .iter()
                    .position(|profile| profile.name == row.profile.name),
                row.tuning != SMALLEST,
            )
        });
        let wanted = results
            .scenario
            .as_ref()
            .map_or(Operation::Alone, lookup_operation);
        let mut run = Self {
            results,
            profiles,
            demands: Vec::new(),
            featured: Vec::new(),
            threads: results
                .scenario
                .as_ref()
                .map_or(1, |scenario| scenario.threads.into()),
            // Format 1 did not time lookups alone.
            lookup: if rows.iter().any(|row| row.time(wanted).is_some()) {
                wanted
            } else {
                Operation::UrlMixed
            },
            rows,
        };
        run.demands = distinct(results.rows.iter().map(|row| run.demand_of(row)));
        run.featured = run.choose_featured().unwrap_or_default();
        run
    }

    /// A scenario's rows compete with each other, whatever rate each was planned for.
    pub fn demand_of(&self, row: &Row) -> Demand {
        let scenario = self.results.scenario.as_ref();
        Demand {
            keys: row.keys,
            target: scenario.map_or(row.target_fpr, Goal::ceiling),
            is_open: scenario.is_some_and(|one| one.fpr.is_none() && Goal::of(one).chooses_rate()),
        }
    }

    fn choose_featured(&self) -> Option<Vec<Demand>> {
        let (main, mut ran) = (self.demands.first()?.target, self.ran());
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

    /// The demands at which any contender passed.
    pub fn ran(&self) -> Vec<Demand> {
        let demands = self.demands.iter().copied();
        demands
            .filter(|&demand| !self.entries(demand).is_empty())
            .collect()
    }

    pub fn headline(&self) -> Option<Demand> {
        self.featured.first().copied()
    }

    pub fn largest(&self) -> Option<Demand> {
        self.featured.last().copied()
    }

    /// The rows of one demand and thread count.
    pub fn rows_on(&self, demand: Demand, threads: u64) -> impl Iterator<Item = &'a Row> {
        let rows = self.rows.iter().copied();
        rows.filter(move |row| self.demand_of(row) == demand && row.threads.max(1) == threads)
    }

    /// Those of them that passed.
    pub fn entries_on(&self, demand: Demand, threads: u64) -> Vec<Entry<'a>> {
        self.rows_on(demand, threads)
            .filter_map(|row| {
                Some(Entry {
                    row,
                    measured: row.ok()?,
                })
            })
            .collect()
    }

    /// The same among the main rows.
    pub fn entries(&self, demand: Demand) -> Vec<Entry<'a>> {
        self.entries_on(demand, self.threads)
    }

    /// The entries of every demand that `keep` accepts.
    pub fn entries_where(&self, keep: impl Fn(Demand) -> bool) -> Vec<Entry<'a>> {
        let demands = self.demands.iter().copied().filter(|&demand| keep(demand));
        demands.flat_map(|demand| self.entries(demand)).collect()
    }

    /// The other thread counts that a demand was measured on, rising.
    pub fn thread_counts(&self, demand: Demand) -> Vec<u64> {
        let rows = self
            .rows
            .iter()
            .filter(|row| self.demand_of(row) == demand && row.ok().is_some());
        let mut counts = distinct(
            rows.map(|row| row.threads)
                .filter(|&threads| threads > self.threads),
        );
        counts.sort_unstable();
        counts
    }

    /// A contender's planned sizes at rising key counts, and at falling targets.
    pub fn plans(&self, profile: &Profile) -> [&'a [SizePoint]; 2] {
        let curve = self
            .results
            .size_curves
            .iter()
            .find(|curve| curve.filter == profile.name);
        curve.map_or([&[]; 2], |curve| [&curve.by_keys, &curve.by_target])
    }

    /// The time of a bare read from a table of this demand's size.
    pub fn limit(&self, demand: Demand) -> Option<f64> {
        let mut limits = self.results.limits.iter();
        Some(
            limits
                .find(|limit| limit.keys == demand.keys && limit.target_fpr == demand.target)?
                .ns
                .median,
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
