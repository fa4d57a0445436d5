//! Checks that hold without exception.

use super::{Finding, Specimen};
use crate::bit_map::{ZOOM_BITS, Zoom};
use crate::corpus::{accepted, answers};
use filterlab_filters::{Filter, KeyHash};
use filterlab_records::Count;

/// Passes if `holds` for every key, given its index and its hash.
fn of_each(keys: &[KeyHash], what: &str, holds: impl Fn(usize, KeyHash) -> bool) -> Finding {
    let good = (0..keys.len()).filter(|&at| holds(at, keys[at])).count();
    let (count, all) = (Count(good as u64), Count(keys.len() as u64));
    (count == all, format!("{count} of {all} {what}"))
}

/// Passes if two ways of counting agree.
fn equal((one, how): (u64, &str), (other, otherwise): (u64, &str)) -> Finding {
    let (one, other) = (Count(one), Count(other));
    (one == other, format!("{one} {how}, {other} {otherwise}"))
}

pub fn members_are_found(it: &Specimen) -> Finding {
    let found = answers(it.filter, it.members);
    of_each(it.members, "inserted keys are found", |at, _| found[at])
}

pub fn empty_accepts_nothing(it: &Specimen) -> Finding {
    let (count, all) = (accepted(&it.empty, it.members), it.members.len() as u64);
    let figures = format!("{} of {} keys accepted", Count(count), Count(all));
    (count == 0, figures)
}

pub fn positions_are_in_range(it: &Specimen) -> Finding {
    let (bits, hashes) = (it.outcome.setting.bits(), it.outcome.setting.hashes());
    let what = format!("keys have {hashes}, each below {}", Count(bits));
    of_each(it.probes, &what, |_, hash| {
        let positions = (it.positions)(hash);
        positions.len() == hashes as usize && positions.iter().all(|&at| at < bits)
    })
}

pub fn positions_repeat(it: &Specimen) -> Finding {
    let first: Vec<_> = it.probes.iter().map(|&key| (it.positions)(key)).collect();
    let what = "keys get the same positions a second time";
    of_each(it.probes, what, |at, key| (it.positions)(key) == first[at])
}

pub fn lookups_follow_bits(it: &Specimen) -> Finding {
    let in_batch = answers(it.filter, it.probes);
    let is_set = |at: u64| it.filter.bits().get(at as usize).is_some_and(|bit| *bit);
    let what = "keys get the answer of their bits, alone and in a batch";
    of_each(it.probes, what, |at, hash| {
        let by_bits = (it.positions)(hash).into_iter().all(is_set);
        by_bits == in_batch[at] && by_bits == it.filter.contains_hash(hash)
    })
}

pub fn repeats_change_nothing(it: &Specimen) -> Finding {
    let mut filter = it.filter.clone();
    let again = it.members.iter().map(|&hash| filter.set_bits(hash));
    let (new, keys) = (again.map(u64::from).sum(), it.members.len() as u64);
    let figures = format!("{} repeats set {} new bits", Count(keys), Count(new));
    (new == 0, figures)
}

pub fn halves_merge(it: &Specimen) -> Finding {
    let mut difference = it.merged.bits().to_bitvec();
    difference ^= it.filter.bits();
    let (differing, all) = (difference.count_ones() as u64, difference.len() as u64);
    let figures = format!("{} of {} bits differ", Count(differing), Count(all));
    (differing == 0, figures)
}

pub fn running_count_equals_scan(it: &Specimen) -> Finding {
    let scanned = (it.outcome.set_bits, "by a full scan");
    equal((it.running_count, "counted while inserting"), scanned)
}

pub fn overview_is_whole(it: &Specimen) -> Finding {
    let in_cells = (it.overview.cells.iter().sum(), "in its cells");
    equal(in_cells, (it.outcome.set_bits, "in the table"))
}

/// Where one cell is larger than the zoom, the zoom's neighbours make up the rest of it.
pub fn zoom_matches_overview(it: &Specimen) -> Finding {
    let size = it.overview.cell_bits.max(ZOOM_BITS);
    let start = it.zoom.start / size * size;
    let span = start..it.overview.bits.min(start + size);
    let zooms = span.clone().step_by(ZOOM_BITS as usize);
    let neighbours = zooms.filter(|&at| at != it.zoom.start);
    let beside = neighbours.map(|at| Zoom::around(it.filter, at).set_bits());
    let zoomed = it.zoom.set_bits() + beside.sum::<u64>();
    let in_cells = it.overview.cells[it.overview.cells_of(span)].iter().sum();
    equal(
        (zoomed, "set bits up close"),
        (in_cells, "in the same part of the overview"),
    )
}
