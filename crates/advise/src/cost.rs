//! What a query costs in a scenario. Every ranking and every sentence reckons it here.

use filterlab_records::Operation::{self, *};
use filterlab_records::{Changes, Replay, Row, Scenario, Timing, bits_per_key};

/// The share of the time per query that one more bit a key must save to be worth having.
pub const SAVING_PER_BIT: f64 = 0.05;

/// What a lookup means in the scenario.
pub fn lookup_operation(scenario: &Scenario) -> Operation {
    match (scenario.batch, scenario.hashed) {
        (false, false) => Alone,
        (false, true) => AloneHashed,
        (true, false) => BatchUrlMixed,
        (true, true) => BatchMixed,
    }
}

/// What a change means in the scenario, and the same one at a time.
fn change_operations(scenario: &Scenario) -> Option<[Operation; 2]> {
    let [single, batch] = match scenario.changes {
        Changes::Static => return None,
        changes if changes.deletes() => [Churn, BatchChurn],
        _ if scenario.threads > 1 => [FirstSight, BatchFirstSight],
        _ => [Insert, BatchInsert],
    };
    Some([if scenario.batch { batch } else { single }, single])
}

/// The operation that shows what threads pay to share a filter that changes.
fn shared_operation(scenario: &Scenario) -> Option<Operation> {
    let is_shared = scenario.threads > 1 && scenario.changes != Changes::Static;
    is_shared.then_some(if scenario.batch {
        BatchFirstSight
    } else {
        FirstSight
    })
}

/// What must be timed to rank and describe the contenders in a scenario.
pub fn operations(scenario: &Scenario) -> Vec<Operation> {
    let alone = if scenario.hashed { AloneHashed } else { Alone };
    let hashed = if scenario.batch { BatchMixed } else { Mixed };
    let changes = change_operations(scenario).map(|[operation, _]| operation);
    let all = [lookup_operation(scenario), alone, hashed, Build].into_iter();
    all.chain(changes)
        .chain(shared_operation(scenario))
        .collect()
}

/// The time per query with no filter at all, if the scenario has a miss cost.
pub fn unfiltered_ns(scenario: &Scenario) -> Option<f64> {
    Some(scenario.miss_cost?.0 * scenario.filters_asked() as f64)
}

/// A contender's times in a scenario.
#[derive(Clone, Debug)]
pub struct Times {
    /// One lookup in one filter.
    pub lookup: Timing,
    /// One insert, with its removal if there are deletes.
    pub change: Option<Timing>,
    /// A query's lookups, and its share of the changes.
    pub in_filter: Timing,
    /// Building, per key.
    pub build_ns: f64,
}

impl Times {
    /// The row's times, if it has those that the scenario calls for. Runs of format 1 lack some,
    /// and there the nearest stand in.
    pub fn of(row: &Row, scenario: &Scenario) -> Option<Self> {
        let time = |operation| row.time(operation).cloned();
        let lookup = time(lookup_operation(scenario))
            .or_else(|| time(if scenario.hashed { Mixed } else { UrlMixed }))?;
        let change = match change_operations(scenario) {
            None => None,
            Some([own, single]) => {
                let in_parts = || Some(time(Remove)?.plus(1.0, row.time(InsertLast)?));
                Some(time(own).or_else(|| time(single)).or_else(in_parts)?)
            }
        };
        // Behind a lock, a lookup that changes nothing waits its turn like any other.
        let behind_lock = shared_operation(scenario)
            .filter(|_| !row.profile.shared)
            .and_then(time);
        let asked = scenario.filters_asked() as f64;
        let mut in_filter = lookup.map(|ns| asked * ns);
        if let Some(change) = &change {
            in_filter = in_filter.plus(scenario.changes_per_query(), change);
        }
        if let Some(locked) = behind_lock {
            let paid = if scenario.changes.deletes() {
                0.0
            } else {
                scenario.changes_per_query()
            };
            in_filter = in_filter.plus((1.0 - paid).max(0.0), &locked);
        }
        let build_ns = row.time(Build).map_or(0.0, |build| build.median);
        Some(Self {
            lookup,
            change,
            in_filter,
            build_ns,
        })
    }

    /// Times that are typical of all filters, for where none is measured.
    pub(crate) fn typical(scenario: &Scenario) -> Self {
        let ns = 20.0 * (scenario.filters_asked() as f64 + scenario.changes_per_query());
        Self {
            lookup: Timing::exactly(20.0),
            change: None,
            in_filter: Timing::exactly(ns),
            build_ns: 30.0,
        }
    }

    /// The time per query of filters with this rate and so many bytes each: the time in the filter,
    /// the store's for real hits and false positives, and the upkeep. It needs a miss cost.
    pub fn query(&self, scenario: &Scenario, fpr: f64, bytes: u64) -> Option<Timing> {
        let (hits, upkeep) = (scenario.hit_rate.0, scenario.upkeep);
        let visits = hits + (scenario.filters_asked() as f64 - hits) * fpr;
        let building = f64::from(upkeep.count_build) * self.build_ns * scenario.keys.0 as f64;
        let renewal = (building + upkeep.byte_cost.0 * bytes as f64) * scenario.filters.0 as f64;
        let rest = visits * scenario.miss_cost?.0
            + upkeep
                .queries_per_build
                .map_or(0.0, |queries| renewal / queries.0 as f64);
        Some(self.in_filter.map(|ns| ns + rest))
    }

    /// The time that ranks it. With a miss cost that is the time per query, raised for each bit a
    /// key by [`SAVING_PER_BIT`].
    pub fn merit(&self, scenario: &Scenario, fpr: f64, bytes: u64) -> Timing {
        let bits = bits_per_key(bytes, scenario.keys.0).min(5000.0);
        let weighed = |query: Timing| query.map(|ns| ns / (1.0 - SAVING_PER_BIT).powf(bits));
        self.query(scenario, fpr, bytes)
            .map_or_else(|| self.in_filter.clone(), weighed)
    }
}

/// Gives each contender that finished a replay its time per query, from the replay's own time and
/// rate. `rows` give the times of their builds.
pub fn price_replay(replay: &mut Replay, rows: &[Row], scenario: &Scenario) {
    for one in &mut replay.rows {
        let row = rows.iter().find(|row| row.label() == one.label());
        let times = row.and_then(|row| Times::of(row, scenario));
        if let Some((replayed, times)) = one.replayed.as_mut().zip(times) {
            let per_query = replayed.operations as f64 / replayed.queries.max(1) as f64;
            let times = Times {
                in_filter: replayed.ns.map(|ns| ns * per_query),
                ..times
            };
            let fpr = replayed.false_positives as f64 / replayed.probes.max(1) as f64;
            let query = times.query(scenario, fpr, replayed.bytes / scenario.filters.0);
            replayed.query_ns = query.map(|query| query.median);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use filterlab_records::{Count, Nanos, Rate, Upkeep};

    fn times(ns: f64) -> Times {
        Times {
            in_filter: Timing::exactly(ns),
            build_ns: 10.0,
            ..Times::typical(&Scenario::default())
        }
    }

    #[test]
    fn a_query_pays_for_every_filter_asked_and_its_share_of_the_upkeep() {
        let scenario = Scenario {
            keys: Count(10),
            filters: Count(4),
            scan: true,
            hit_rate: Rate(1.0),
            miss_cost: Some(Nanos(1000.0)),
            upkeep: Upkeep {
                queries_per_build: Some(Count(100)),
                byte_cost: Nanos(2.0),
                ..Upkeep::default()
            },
            ..Scenario::default()
        };
        // The lookups, 1 hit, 3 chances of a false positive, and (400 + 400) / 100 to rebuild.
        let query = times(20.0).query(&scenario, 0.25, 50).unwrap();
        assert_eq!(query.median, 20.0 + 1000.0 + 750.0 + 8.0);
    }

    #[test]
    fn a_bit_pays_only_above_the_stated_saving() {
        let scenario = Scenario {
            keys: Count(8),
            miss_cost: Some(Nanos(1.0)),
            ..Scenario::default()
        };
        let merit = |ns, bits| times(ns).merit(&scenario, 0.0, bits).median;
        assert!(merit(94.0, 11) < merit(100.0, 10) && merit(96.0, 11) > merit(100.0, 10));
    }
}
