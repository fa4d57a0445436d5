//! Making room for one key, by moving entries to their other places.

use super::layout::{Layout, Place};
use super::slots::Slots;
use crate::hash::{advance, reduce};
use alloc::{vec, vec::Vec};

/// Groups asked for from memory before the first of them is looked at.
const AHEAD: usize = 8;

/// An entry that could go to `place`, leaving the slot at `shift` in the group of move `after`.
#[derive(Clone, Copy)]
struct Move {
    place: Place,
    after: u32,
    shift: u32,
}

/// Places a key whose groups are both full. If that fails, the table is as it was.
pub(super) fn make_room<L: Layout>(slots: &mut Slots<L>, places: [Place; 2]) -> bool {
    // Most keys need one move or a short search. The long one is for the rare key near full load,
    // which must not be refused within the capacity.
    places.into_iter().any(|place| step_aside(slots, place))
        || search(slots, places, &mut [0; 128])
        || search(slots, places, &mut vec![0; 16_384])
}

/// Places an entry in its full group if a resident's other group has a vacancy.
#[inline(always)]
fn step_aside<L: Layout>(slots: &mut Slots<L>, place: Place) -> bool {
    let vacated = slots
        .shifts()
        .find(|&shift| slots.put(slots.other(slots.resident(place.group, shift))));
    vacated.map(|shift| slots.overwrite(place, shift)).is_some()
}

/// Looks for the nearest vacancy breadth first, where reads do not wait for each other as the steps
/// of a random walk do. Nothing moves until one is found. It tries eight moves for each word of
/// `seen`, which is zeroed.
fn search<L: Layout>(slots: &mut Slots<L>, places: [Place; 2], seen: &mut [u64]) -> bool {
    let most = 8 * seen.len();
    // A slot may be on a path only once. Slots that share a bit only make the search miss one.
    let mut is_new = |slot: u64| {
        let bit = reduce(advance(slot), 8 * most as u64);
        let word = &mut seen[(bit / 64) as usize];
        core::mem::replace(word, *word | 1 << (bit % 64)) >> (bit % 64) & 1 == 0
    };
    let mut moves = Vec::with_capacity(most / 4);
    moves.extend(places.map(|place| Move {
        place,
        after: 0,
        shift: 0,
    }));

    // The groups of moves before `tried` are full, and before `followed` their residents are queued.
    let (mut tried, mut followed) = (moves.len(), 0);
    loop {
        while followed < tried && moves.len() < most.min(tried + AHEAD) {
            let (group, after) = (moves[followed].place.group, followed as u32);
            for (_, shift) in (group * L::STRIDE..)
                .zip(slots.shifts())
                .filter(|&(slot, _)| is_new(slot))
            {
                let resident = slots.resident(group, shift);
                // In overlapping windows, it can also slide to the other slot of its own.
                if resident.group != group {
                    moves.push(Move {
                        place: resident,
                        after,
                        shift,
                    });
                }
                let place = slots.other(resident);
                slots.prefetch(place);
                moves.push(Move {
                    place,
                    after,
                    shift,
                });
            }
            followed += 1;
        }
        match moves.get(tried) {
            None => return false,
            Some(last) if slots.put(last.place) => break,
            Some(_) => tried += 1,
        }
    }

    while tried >= places.len() {
        let Move { after, shift, .. } = moves[tried];
        tried = after as usize;
        slots.overwrite(moves[tried].place, shift);
    }
    true
}
