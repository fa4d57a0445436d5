//! Timing inserts and removals, and testing deletes by doing them.

use crate::entry::{Context, Entry};
use crate::scheduler::{Rounds, Schedule, Turns, timed};
use crate::{Call, Failure, Instance, Keys};
use filterlab_records::Operation::{BatchInsert, Insert, InsertLast, Remove};
use filterlab_records::{Count, DeleteCheck, Proportion};

/// A fill goes in steps of 5%, so that the last can be reported apart.
pub(crate) const STEPS: usize = 20;
const MOST_TIMED_INSERTS: usize = 20_000;
const MOST_TIMED_REMOVALS: usize = 200_000;

/// Nanoseconds, and the keys that took them.
type Pass = (f64, usize);

/// Inserts most of the keys in a batch and the last one by one, and times both. If one is refused,
/// the error is how many were accepted.
pub(crate) fn fill_step(instance: &mut dyn Instance, keys: Keys) -> Result<[Pass; 2], usize> {
    let (most, last) = keys.split_at(keys.len() - keys.len().div_ceil(2).min(MOST_TIMED_INSERTS));
    let (first, batch_ns) = timed(|| instance.insert(true, most));
    let (rest, single_ns) = timed(|| {
        if first == most.len() {
            instance.insert(false, last)
        } else {
            0
        }
    });
    match first + rest == keys.len() {
        true => Ok([(batch_ns, first), (single_ns, rest)]),
        false => Err(first + rest),
    }
}

pub(super) fn run(
    context: &Context,
    entries: &mut [Turns<Entry>],
    schedule: Schedule,
    progress: &dyn Fn(f64),
) {
    entries
        .iter_mut()
        .for_each(|entry| entry.state.instance = None);
    schedule.run(entries, progress, |entry, rounds, round| {
        match entry.offer.profile().capabilities.insert {
            true => fill(
                context,
                entry,
                rounds,
                round == 0 && !context.job.is_hurried,
            ),
            false => Ok(()),
        }
    });
}

/// Fills an empty filter, and removes keys from it if it can. With `check`, it goes on to find
/// them all and to test the deletes.
fn fill(
    context: &Context,
    entry: &mut Entry,
    rounds: &mut Rounds,
    check: bool,
) -> Result<(), Failure> {
    let members = context.members;
    let mut instance = entry.offer.empty(context.setup.seed)?;
    let matches =
        |instance: &dyn Instance, keys: Keys| instance.count_on_all_cores(Call::Batch, 0, keys);
    let mut steps = Vec::new();
    for step in 0..STEPS {
        steps.push(
            fill_step(&mut *instance, members.part(step, STEPS)).map_err(|_| Failure::Refused)?,
        );
    }
    // The first step takes the page faults of a table that the system hands out untouched.
    let steps = &steps[1..];
    for (operation, at, steps) in [
        (BatchInsert, 0, steps),
        (Insert, 1, steps),
        (InsertLast, 1, &steps[STEPS - 2..]),
    ] {
        let (ns, count): (Vec<f64>, Vec<usize>) = steps.iter().map(|step| step[at]).unzip();
        rounds.record(operation, ns.iter().sum(), count.iter().sum());
    }
    if !(entry.offer.profile().capabilities.remove && context.job.has(Remove)) {
        let found = if check {
            matches(&*instance, members)
        } else {
            members.len()
        };
        return Failure::unless_found(found, members.len());
    }

    let (removed, kept) = members.split_at(members.len() / 2);
    let (timed_keys, untimed) = removed.split_at(removed.len().min(MOST_TIMED_REMOVALS));
    let (found, ns) = timed(|| instance.remove(timed_keys));
    rounds.record(Remove, ns, timed_keys.len());
    let Some(measured) = entry.measured.as_mut().filter(|_| check) else {
        return Failure::unless_found(found, timed_keys.len());
    };
    let mut lost = members.len() - found - instance.remove(untimed) - matches(&*instance, kept);
    let still_matching = Proportion::new(matches(&*instance, removed) as u64, removed.len() as u64);
    let refilled = instance.insert(true, removed) == removed.len();
    if refilled {
        lost += members.len() - matches(&*instance, members);
    }
    let verdict = match lost {
        1.. => Err(Failure::Lost(Count(lost as u64))),
        0 if !still_matching.is_within(measured.expected_fpr) => {
            Err(Failure::NotRemoved(still_matching))
        }
        0 => refilled.then_some(()).ok_or(Failure::Refused),
    };
    measured.false_negatives += lost as u64;
    measured.deletes = verdict.is_ok();
    measured.delete_check = Some(DeleteCheck {
        removed: still_matching.trials,
        still_matching: still_matching.events,
        lost: lost as u64,
        refilled,
    });
    verdict
}
