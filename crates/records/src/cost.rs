//! What a filter costs in memory and time. `pick` and the reports weigh the two by one rule.

/// The share of the time per query that one more bit a key must save to be worth having.
pub const SAVING_PER_BIT: f64 = 0.05;

/// The least space that any filter can take at this false-positive rate, in bits per key.
pub fn lower_bound_bits(fpr: f64) -> f64 {
    -fpr.log2()
}

/// Space in bits per key. An empty set counts as one key.
pub fn bits_per_key(bytes: u64, keys: u64) -> f64 {
    bytes as f64 * 8.0 / keys.max(1) as f64
}

/// The store behind a filter, and how often a query is for a key that it holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct QueryCost {
    /// What one visit to the store takes.
    pub store_ns: f64,
    /// The share of queries that are for members.
    pub hit_rate: f64,
}

impl QueryCost {
    /// The time per query: the lookup, and the store for real hits and false positives.
    pub fn query_ns(self, lookup_ns: f64, fpr: f64) -> f64 {
        lookup_ns + (self.hit_rate + (1.0 - self.hit_rate) * fpr) * self.store_ns
    }

    /// Ranks a time per query against the space that buys it, by [`SAVING_PER_BIT`]. Lower is
    /// better. It is a logarithm: a difference of 0.1 is worth about 10% of the time.
    pub fn score(query_ns: f64, bits_per_key: f64) -> f64 {
        query_ns.ln() - bits_per_key * (1.0 - SAVING_PER_BIT).ln()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bit_pays_only_above_the_stated_saving() {
        let base = QueryCost::score(100.0, 10.0);
        assert!(QueryCost::score(94.0, 11.0) < base);
        assert!(QueryCost::score(96.0, 11.0) > base);
    }

    #[test]
    fn hits_and_false_positives_both_visit_the_store() {
        let cost = QueryCost {
            store_ns: 1000.0,
            hit_rate: 0.5,
        };
        assert_eq!(cost.query_ns(10.0, 0.25), 635.0);
    }
}
