//! The user's own queries, with their repeats.

use crate::KeyList;
use filterlab_filters::{KeyForm, KeyHash, Seed};
use filterlab_records::TraceCounts;
use std::collections::HashSet;
use std::ops::Range;

/// Seeds that the spread of false positives is simulated over.
const SEEDS: usize = 1000;
/// Keys asked for more often than the rest are simulated one by one.
const HOT_KEYS: usize = 2000;

/// A trace of queries, as the lookups that they take. A query takes one, except that a name which
/// is not listed takes one for each domain above it too.
#[derive(Default)]
pub struct Trace {
    lookups: KeyList,
    is_member: Vec<bool>,
    /// The lookups of each query that is not for a member.
    misses: Vec<Range<usize>>,
    count: u64,
    /// How often each absent key is looked up, the most first.
    repeats: Vec<u64>,
}

impl Trace {
    /// The trace of `queries` against a set of `members`, if it has any queries. Both are in `form`.
    pub fn new(queries: &KeyList, members: &KeyList, form: KeyForm) -> Option<Self> {
        let hash = |key| Seed::default().hash(key);
        let members: HashSet<KeyHash> = members.iter().map(hash).collect();
        let (mut trace, mut absent) = (
            Self {
                count: queries.len() as u64,
                ..Self::default()
            },
            Vec::new(),
        );
        for query in queries.iter() {
            let (start, member) = (
                trace.lookups.len(),
                form.covering(query)
                    .find(|key| members.contains(&hash(key))),
            );
            if let Some(member) = member {
                trace.lookups.push(member);
            } else {
                // A filter file does not look up a top-level domain.
                for key in form
                    .covering(query)
                    .filter(|key| key.len() == query.len() || key.contains(&b'.'))
                {
                    trace.lookups.push(key);
                    absent.push(hash(key));
                }
                trace.misses.push(start..trace.lookups.len());
            }
            trace
                .is_member
                .resize(trace.lookups.len(), member.is_some());
        }
        absent.sort_unstable();
        trace.repeats = absent
            .chunk_by(|a, b| a == b)
            .map(|same| same.len() as u64)
            .collect();
        trace.repeats.sort_unstable_by(|a, b| b.cmp(a));
        (trace.count > 0).then_some(trace)
    }

    /// How many queries it has.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// How many lookups they take.
    pub fn lookups(&self) -> u64 {
        self.lookups.len() as u64
    }

    /// The numbers of the lookups of each query that is not for a member.
    pub fn misses(&self) -> &[Range<usize>] {
        &self.misses
    }

    /// The share of them that are for members.
    pub fn hit_rate(&self) -> f64 {
        (self.count - self.misses.len() as u64) as f64 / self.count as f64
    }

    /// Lookup number `index`, starting over at the end, and whether it is for a member.
    pub fn lookup(&self, index: u64) -> (&[u8], bool) {
        let at = (index % self.lookups()) as usize;
        (self.lookups.get(at), self.is_member[at])
    }

    /// Its counts for a filter with this rate that gave so many false positives. Another seed makes
    /// each absent key a false positive by a fresh chance, every time that it is asked for.
    pub fn counts(&self, fpr: f64, false_positives: u64) -> TraceCounts {
        let (hot, cold) = self.repeats.split_at(HOT_KEYS.min(self.repeats.len()));
        let sum = |repeats: &[u64], power| {
            repeats
                .iter()
                .map(|&count| (count as f64).powi(power))
                .sum::<f64>()
        };
        let (mean, deviation) = (
            fpr * sum(cold, 1),
            (fpr * (1.0 - fpr) * sum(cold, 2)).sqrt(),
        );
        let mut random = fastrand::Rng::with_seed(0);
        let mut draw = |_| {
            let normal = (0..12).map(|_| random.f64()).sum::<f64>() - 6.0;
            let of_hot: u64 = hot.iter().filter(|_| random.f64() < fpr).sum();
            of_hot + (mean + deviation * normal).round() as u64
        };
        let mut draws: Vec<u64> = (0..SEEDS).map(&mut draw).collect();
        draws.sort_unstable();
        TraceCounts {
            queries: self.count(),
            hit_rate: self.hit_rate(),
            false_positives,
            spread_over_seeds: [1, 50, 99].map(|percent| draws[SEEDS * percent / 100]),
            hottest_share: sum(&hot[..hot.len().min(10)], 1) / sum(&self.repeats, 1).max(1.0),
            hottest_queries: hot.first().copied().unwrap_or(0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_under_a_listed_domain_is_a_hit_and_another_takes_a_lookup_for_each_domain() {
        let queries = ["a.b.listed.test", "a.b.other.test"].into_iter().collect();
        let trace = Trace::new(
            &queries,
            &["listed.test"].into_iter().collect(),
            KeyForm::Domain,
        )
        .unwrap();
        assert_eq!((trace.hit_rate(), trace.lookups()), (0.5, 4));
        assert_eq!(
            [0, 3].map(|at| trace.lookup(at)),
            [(&b"listed.test"[..], true), (b"other.test", false)]
        );
    }

    #[test]
    fn one_hot_key_widens_the_spread() {
        let members: KeyList = ["member"].into_iter().collect();
        let trace = |hot: usize| {
            let absent =
                (0..10_000).map(|n: usize| if n < hot { "hot".into() } else { n.to_string() });
            let queries = absent.chain(std::iter::repeat_n("member".into(), 2500));
            Trace::new(&queries.collect(), &members, KeyForm::Trimmed)
                .unwrap()
                .counts(0.05, 0)
        };
        let (even, skewed) = (trace(0), trace(4000));
        assert_eq!(
            (even.queries, even.hit_rate, skewed.hottest_queries),
            (12_500, 0.2, 4000)
        );
        // 500 are expected, with a standard deviation of 22.
        assert!(
            (430..470).contains(&even.spread_over_seeds[0])
                && (530..570).contains(&even.spread_over_seeds[2])
        );
        assert!(skewed.spread_over_seeds[1] < 330 && skewed.spread_over_seeds[2] > 4200);
    }
}
