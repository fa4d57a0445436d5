//! What a query costs in a scenario. Replays and `pick` reckon it alike.

use super::Scenario;
use filterlab_records::QueryCost;

/// The figures of one contender that go into the time per query.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    /// One lookup in one filter.
    pub lookup_ns: f64,
    /// One insert, with its removal if there are deletes.
    pub change_ns: f64,
    /// Building, per key.
    pub build_ns: f64,
    /// One filter's false-positive rate.
    pub fpr: f64,
    /// The size of all the filters.
    pub bytes: u64,
}

impl Scenario {
    /// The time per query: its lookups, the store's cost for real hits and false positives, and
    /// the upkeep. `None` if the scenario has no miss cost.
    pub fn query_ns(&self, costs: Costs) -> Option<f64> {
        let (asked, upkeep) = (self.filters_asked() as f64, self.upkeep);
        let store = QueryCost {
            store_ns: self.miss_cost?.0,
            hit_rate: self.hit_rate.0 / asked,
        };
        let building = if upkeep.count_build {
            costs.build_ns * self.total_keys() as f64
        } else {
            0.0
        };
        let renewal = building + upkeep.byte_cost.0 * costs.bytes as f64;
        Some(
            asked * store.query_ns(costs.lookup_ns, costs.fpr)
                + upkeep
                    .queries_per_build
                    .map_or(0.0, |queries| renewal / queries.0 as f64)
                + upkeep
                    .changes_per_query
                    .map_or(0.0, |changes| changes * costs.change_ns),
        )
    }

    /// The time per query with no filter at all, if the scenario has a miss cost.
    pub fn unfiltered_ns(&self) -> Option<f64> {
        Some(self.miss_cost?.0 * self.filters_asked() as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_pays_for_every_filter_asked_and_its_share_of_the_upkeep() {
        let text = "keys = 10\nfilters = 4\nscan = true\nhit_rate = 1\nmiss_cost = '1us'\n\
            [upkeep]\nqueries_per_build = 100\nbyte_cost = '2ns'\nchanges_per_query = 0.5";
        let costs = Costs {
            lookup_ns: 5.0,
            change_ns: 8.0,
            build_ns: 10.0,
            fpr: 0.25,
            bytes: 50,
        };
        // 4 lookups, 1 hit, 3 chances of a false positive, (400 + 100) / 100 to rebuild, half a change.
        assert_eq!(
            Scenario::parse(text).unwrap().query_ns(costs),
            Some(20.0 + 1000.0 + 750.0 + 5.0 + 4.0)
        );
    }
}
