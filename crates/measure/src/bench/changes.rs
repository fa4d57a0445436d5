//! Timing inserts and removals, and testing deletes by doing them.

use crate::stopwatch::{Rounds, timed};
use crate::{Instance, Keys, Offer};
use filterlab_filters::Seed;
use filterlab_records::{Count, DeleteCheck, Operation, Proportion};

/// A fill goes in steps of 5%, so that the last can be reported apart.
pub(super) const STEPS: usize = 20;
const MOST_TIMED_INSERTS: usize = 100_000;
const MOST_TIMED_REMOVALS: usize = 1_000_000;

/// Inserts the keys and times the last of them, one by one. The untimed first half takes the page
/// faults and warms the cache. Returns the nanoseconds and the keys timed, or how many were
/// accepted before a refusal.
pub(super) fn fill_step(instance: &mut dyn Instance, keys: Keys) -> Result<(f64, usize), usize> {
    let (untimed, timed_keys) =
        keys.split_at(keys.len() - keys.len().div_ceil(2).min(MOST_TIMED_INSERTS));
    let first = instance.insert_batched(untimed);
    if first < untimed.len() {
        return Err(first);
    }
    let (rest, ns) = timed(|| instance.insert_each(timed_keys));
    if rest < timed_keys.len() {
        Err(first + rest)
    } else {
        Ok((ns, rest))
    }
}

/// Fills an empty filter and removes keys from it, as far as it can do those. With `check`, it
/// goes on to test the deletes.
pub(super) fn round(
    offer: &Offer,
    seed: Seed,
    members: Keys,
    check: bool,
    rounds: &mut Rounds,
) -> Result<Option<DeleteCheck>, String> {
    let capabilities = offer.profile().capabilities;
    if !capabilities.insert {
        return Ok(None);
    }
    let mut instance = offer.empty(seed)?;
    let (mut total_ns, mut total, mut last) = (0.0, 0, (0.0, 0));
    for step in 0..STEPS {
        last = fill_step(&mut *instance, members.part(step, STEPS))
            .map_err(|_| "it refused a key within its capacity")?;
        (total_ns, total) = (total_ns + last.0, total + last.1);
    }
    rounds.record(Operation::Insert, total_ns, total);
    rounds.record(Operation::InsertLast, last.0, last.1);
    if !capabilities.remove {
        let lost = if check {
            members.len() - instance.find_batched(members)
        } else {
            0
        };
        return if lost == 0 {
            Ok(None)
        } else {
            Err(format!("it lost {} inserted keys", Count(lost as u64)))
        };
    }

    let (removed, kept) = members.split_at(members.len() / 2);
    let (timed_keys, untimed) = removed.split_at(removed.len().min(MOST_TIMED_REMOVALS));
    let (found, ns) = timed(|| instance.remove_each(timed_keys));
    rounds.record(Operation::Remove, ns, timed_keys.len());
    if !check {
        return Ok(None);
    }
    let mut lost = removed.len() - found - instance.remove_each(untimed) + kept.len()
        - instance.find_batched(kept);
    let still_matching = instance.find_batched(removed) as u64;
    let refilled = instance.insert_batched(removed) == removed.len();
    if refilled {
        lost += members.len() - instance.find_batched(members);
    }
    Ok(Some(DeleteCheck {
        removed: removed.len() as u64,
        still_matching,
        lost: lost as u64,
        refilled,
    }))
}

/// Passes deletes that lost nothing, and left the removed keys matching no more than absent ones.
pub(super) fn judge(check: DeleteCheck, expected_fpr: f64) -> Result<(), String> {
    let still_matching = Proportion::new(check.still_matching, check.removed);
    if check.lost > 0 {
        Err(format!(
            "removing other keys lost {} of its keys",
            Count(check.lost)
        ))
    } else if !still_matching.is_within(expected_fpr) {
        Err(format!("{still_matching} of the removed keys still match"))
    } else if !check.refilled {
        Err("it refused a removed key's return".into())
    } else {
        Ok(())
    }
}
