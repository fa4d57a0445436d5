//! Making room for one key, by moving entries to their other places.

use super::layout::{Layout, Place};
use super::slots::Slots;
use crate::hash::{advance, reduce};
use crate::pipeline;

/// An entry that could go to `place`, leaving the slot at `shift` in the group of move `after`.
#[derive(Clone, Copy)]
struct Move {
    place: Place,
    after: u32,
    shift: u32,
}

/// Places a key whose groups are both full. If that fails, the table is as it was.
pub(super) fn make_room<L: Layout>(slots: &mut Slots<L>, places: [Place; 2]) -> bool {
    // Most searches are short, and a small one costs least to set up. The longest is for the rare
    // key near full load, which must not be refused within the capacity.
    search(slots, places, &mut [0; 4])
        .or_else(|| search(slots, places, &mut [0; 256]))
        .or_else(|| search(slots, places, &mut vec![0; 16_384]))
        .is_some()
}

/// Looks for the nearest vacancy breadth first, where reads do not wait for each other as the steps
/// of a random walk do. Nothing moves until one is found. It tries eight moves for each word of
/// `seen`, which is zeroed.
fn search<L: Layout>(slots: &mut Slots<L>, places: [Place; 2], seen: &mut [u64]) -> Option<()> {
    let size = 8 * seen.len();
    let far = pipeline::is_far(slots.shape.bits() / 64);
    let mut moves = Vec::with_capacity(size.min(2048));
    moves.extend(places.map(|place| Move {
        place,
        after: 0,
        shift: 0,
    }));
    // A slot may be on a path only once. Slots that share a bit only make the search miss one.

    let mut is_new = |slot: u64| {
        let bit = reduce(advance(slot), 8 * size as u64);
        let word = &mut seen[(bit / 64) as usize];
        std::mem::replace(word, *word | 1 << (bit % 64)) >> (bit % 64) & 1 == 0
    };

    let mut at = 0;
    let last = 'search: loop {
        let &Move { place, .. } = moves.get(at)?;
        if far && slots.put(place) {
            break at;
        }
        for (slot, shift) in (place.group * L::STRIDE..).zip(slots.shifts()) {
            if moves.len() + 2 > size || !is_new(slot) {
                continue;
            }
            let resident = slots.resident(place.group, shift);
            // In overlapping windows, it can also slide to the other slot of its own.
            let slides = usize::from(resident.group != place.group);
            for &place in &[slots.other(resident), resident][..1 + slides] {
                moves.push(Move {
                    place,
                    after: at as u32,
                    shift,
                });
                // A distant group is looked at when its turn comes and it has arrived.
                if far {
                    slots.prefetch(place);
                } else if slots.put(place) {
                    break 'search moves.len() - 1;
                }
            }
        }
        at += 1;
    };

    at = last;
    while at >= places.len() {
        let Move { after, shift, .. } = moves[at];
        at = after as usize;
        slots.overwrite(moves[at].place, shift);
    }
    Some(())
}
