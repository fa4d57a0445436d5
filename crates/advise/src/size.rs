//! `size`: what each contender needs, or gives, by its model.

use crate::{Models, Rejected};
use filterlab_records::{
    ByteSize, Capabilities, Changes, Count, Rate, SMALLEST, Scenario, bits_per_key,
    lower_bound_bits,
};
use serde::Serialize;

/// The half of the trade that is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// Find the least memory for this rate.
    Fpr(Rate),
    /// Find the lowest rate in this memory.
    Memory(ByteSize),
}

/// Every contender's size and rate for one key count.
#[derive(Clone, Debug, Serialize)]
pub struct Sizes {
    /// Distinct keys.
    pub keys: u64,
    /// The best that any filter could do.
    pub lower_bound: SizeRow,
    /// The contenders that meet the limit, best first.
    pub rows: Vec<SizeRow>,
    /// Those that do not.
    pub rejected: Vec<Rejected>,
}

/// One contender's size and rate.
#[derive(Clone, Debug, Serialize)]
pub struct SizeRow {
    /// Its name.
    pub filter: String,
    /// The most heap bytes that it holds.
    pub bytes: u64,
    /// The same, in bits per key.
    pub bits_per_key: f64,
    /// Its rate at capacity.
    pub expected_fpr: f64,
    /// Its parameters in words.
    pub parameters: String,
    /// The changes that it takes, in words.
    pub changes: String,
}

/// The least memory that any filter of `keys` keys needs for this rate.
pub(crate) fn least_bytes(keys: u64, fpr: f64) -> u64 {
    (keys as f64 * lower_bound_bits(fpr) / 8.0).ceil() as u64
}

/// Sizes every contender. Allocates no table.
pub fn size(models: &Models, keys: u64, limit: Limit) -> Sizes {
    let any = Scenario {
        keys: Count(keys),
        changes: Changes::Static,
        ..Scenario::default()
    };
    let (scenario, (bytes, fpr)) = match limit {
        Limit::Fpr(fpr) => (
            Scenario {
                fpr: Some(fpr),
                ..any
            },
            (least_bytes(keys, fpr.0), fpr.0),
        ),
        Limit::Memory(memory) => (
            Scenario {
                memory: Some(memory),
                ..any
            },
            (memory.0, (-bits_per_key(memory.0, keys)).exp2()),
        ),
    };
    let row = |filter: &str, bytes, expected_fpr, parameters, changes| SizeRow {
        filter: filter.into(),
        bytes,
        bits_per_key: bits_per_key(bytes, keys),
        expected_fpr,
        parameters,
        changes,
    };
    let (mut plans, infeasible) = models.plans(&scenario);
    plans.retain(|plan| plan.tuning == SMALLEST);
    match limit {
        Limit::Fpr(_) => plans.sort_by_key(|plan| plan.bytes),
        Limit::Memory(_) => plans.sort_by(|a, b| a.expected_fpr.total_cmp(&b.expected_fpr)),
    }
    let rows = plans.into_iter().map(|plan| {
        let changes = changes(plan.profile.capabilities);
        row(
            &plan.profile.name,
            plan.bytes,
            plan.expected_fpr,
            plan.parameters,
            changes,
        )
    });
    let rejected = infeasible
        .iter()
        .map(|(profile, reason)| Rejected::new(profile, reason))
        .collect();
    Sizes {
        keys,
        lower_bound: row("lower bound", bytes, fpr, String::new(), String::new()),
        rows: rows.collect(),
        rejected,
    }
}

fn changes(can: Capabilities) -> String {
    let all = [
        (can.insert, "insert"),
        (can.remove, "remove"),
        (can.grow, "grow"),
        (!can.insert, "none"),
    ];
    all.iter()
        .filter(|(can, _)| *can)
        .map(|(_, change)| *change)
        .collect::<Vec<_>>()
        .join(", ")
}
