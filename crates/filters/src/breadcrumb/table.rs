//! Finding, adding and removing entries across a front bucket, its two back buckets and the stash.
//!
//! A front bucket passes entries on only while it is full, and only its last: so what it has passed
//! on has no lower quotient than anything that it still holds. Those entries are kept in order of
//! their quotients too, so the one to fetch back is the first in one of the two back buckets.
//!
//! A single insert leaves its entry at the end of the stash, and the next change settles it. Its
//! buckets come from memory meanwhile, so a removal and an insert wait for memory once, not twice.

use super::bucket::{Bucket, Line, Run};
use super::shape::{BreadcrumbShape, FAN_IN};
use crate::hash::{advance, reduce, split};
use crate::packed::mask;
use crate::stash::Stash;
use crate::{KeyHash, Owned, Storage, cpu};
use core::hint::select_unpredictable;
use fearless_simd::{Simd, dispatch};

/// What stands for a key.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spot {
    front: u64,
    quotient: u32,
    remainder: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Table<T> {
    pub shape: BreadcrumbShape,
    front: Bucket,
    back: Bucket,
    pub lines: T,
    pub stash: Stash<T>,
    /// The front bucket of the stash's last entry if that is not settled yet, or else [`NOBODY`].
    waiting: u64,
}

/// The number of no front bucket.
const NOBODY: u64 = u64::MAX;

impl<T: Storage> Table<T> {
    pub fn new(shape: BreadcrumbShape, lines: T, stash: Stash<T>) -> Self {
        // A file does not say whether its last entry is settled. Settling one twice does no harm.
        let is_in_range = |&[front, passed]: &[u64; 2]| {
            front < FAN_IN * shape.backs && passed >> shape.width < shape.quotients.into()
        };
        let last = stash.iter().last().filter(is_in_range);
        Self {
            waiting: last.map_or(NOBODY, |[front, _]| front),
            shape,
            front: shape.front(),
            back: shape.back(),
            lines,
            stash,
        }
    }

    /// Changes rely on this. Lookups are safe without it.
    pub fn is_valid(&self) -> bool {
        let (fronts, backs) = self
            .lines
            .as_chunks()
            .0
            .split_at((FAN_IN * self.shape.backs) as usize);
        dispatch!(cpu::level(), _ => fronts.iter().all(|line| self.front.is_valid(line)) && backs.iter().all(|line| self.back.is_valid(line)))
    }

    /// Spots rise with the hash.
    #[inline(always)]
    pub fn locate(&self, hash: KeyHash) -> Spot {
        let (front, rest) = split(hash.0, FAN_IN * self.shape.backs);
        let (quotient, rest) = split(rest, self.shape.quotients.into());
        Spot {
            front,
            quotient: quotient as u32,
            remainder: rest >> (64 - self.shape.width),
        }
    }

    #[inline(always)]
    fn line(&self, at: u64) -> &Line {
        &self.lines.as_chunks().0[at as usize]
    }

    /// The lines of a front bucket's two back buckets, and its group in each. Eight neighbours share
    /// the first. Their second ones lie at eight different distances from it.
    #[inline(always)]
    fn backs(&self, front: u64) -> [(u64, u32); 2] {
        let (backs, first, place) = (self.shape.backs, front / FAN_IN, front % FAN_IN);
        let second = first + reduce(advance((place + 1).pow(3)), backs);
        let second = second.min(second.wrapping_sub(backs));
        [
            (FAN_IN * backs + first, place as u32),
            (FAN_IN * backs + second, (FAN_IN + place) as u32),
        ]
    }

    #[inline(always)]
    pub fn prefetch(&self, spot: Spot) {
        cpu::prefetch(&self.lines, 64 * spot.front);
        // A view's bucket may lie across two lines.
        if !T::IS_OWNED {
            cpu::prefetch(&self.lines, 64 * spot.front + 63);
        }
    }

    /// Two changes in five need them, and finding that out takes the front bucket.
    #[inline(always)]
    pub fn prefetch_backs(&self, spot: Spot) {
        for (line, _) in self.backs(spot.front) {
            cpu::prefetch(&self.lines, 64 * line);
        }
    }

    /// An entry as it is passed on.
    #[inline(always)]
    fn passed(&self, quotient: u32, remainder: u64) -> u64 {
        u64::from(quotient) << self.shape.width | remainder
    }

    /// Whether entries of the run's quotient may have been passed on.
    #[inline(always)]
    fn is_last(&self, run: Run) -> bool {
        run.end() >= self.front.capacity
    }

    /// Whether the front bucket holds it, unless it may be in a back bucket or the stash.
    #[inline(always)]
    pub fn is_in_front(&self, simd: impl Simd, spot: Spot) -> Option<bool> {
        let line = self.line(spot.front);
        let run = self.front.run(simd, line, spot.quotient);
        let found = self.front.find(simd, line, run, spot.remainder).is_some();
        let may_be_elsewhere = self.is_last(run) | (spot.front == self.waiting);
        // As one comparison, it has no branch on `found`, which is a coin toss.
        (u8::from(found) >= u8::from(may_be_elsewhere)).then_some(found)
    }

    #[inline(always)]
    pub fn holds(&self, simd: impl Simd, spot: Spot) -> bool {
        let (line, passed) = (
            self.line(spot.front),
            self.passed(spot.quotient, spot.remainder),
        );
        self.front
            .find(
                simd,
                line,
                self.front.run(simd, line, spot.quotient),
                spot.remainder,
            )
            .is_some()
            | self.find_passed(simd, spot.front, passed).is_some()
            | self.stash.iter().any(|entry| entry == [spot.front, passed])
    }

    /// The line, group and index of an entry in a back bucket.
    #[inline(always)]
    fn find_passed(&self, simd: impl Simd, front: u64, passed: u64) -> Option<(u64, [u32; 2])> {
        let mut found = None;
        for (at, group) in self.backs(front) {
            let index = self.back.find(
                simd,
                self.line(at),
                self.back.run(simd, self.line(at), group),
                passed,
            );
            found = found.or(index.map(|index| (at, [group, index])));
        }
        found
    }
}

#[inline(always)]
fn line_mut(lines: &mut [u8], at: u64) -> &mut Line {
    &mut lines.as_chunks_mut().0[at as usize]
}

impl Table<Owned> {
    /// [`add`](Self::add), left for [`settle`](Self::settle) to finish if the stash has room.
    #[inline(always)]
    pub fn add_later(&mut self, simd: impl Simd, spot: Spot) -> bool {
        self.settle(simd);
        let passed = self.passed(spot.quotient, spot.remainder);
        if !self.stash.push([spot.front, passed]) {
            return self.add_now(spot);
        }
        self.waiting = spot.front;
        true
    }

    #[cold]
    #[inline(never)]
    fn add_now(&mut self, spot: Spot) -> bool {
        dispatch!(cpu::level(), simd => self.add(simd, spot))
    }

    /// Puts any waiting entry in its place. Every other change must come after this.
    #[inline(always)]
    pub fn settle(&mut self, simd: impl Simd) {
        if core::mem::replace(&mut self.waiting, NOBODY) != NOBODY
            && let Some([front, passed]) = self.stash.pop()
        {
            let spot = Spot {
                front,
                quotient: (passed >> self.shape.width) as u32,
                remainder: passed & mask(self.shape.width),
            };
            // It has room, if only where it just was.
            self.add(simd, spot);
        }
    }

    pub fn clear(&mut self) {
        self.lines.fill(0);
        self.stash.clear();
        self.waiting = NOBODY;
    }

    /// Tells whether there was room. If not, nothing has changed.
    #[inline(always)]
    pub fn add(&mut self, simd: impl Simd, spot: Spot) -> bool {
        let (front, line) = (&self.front, line_mut(&mut self.lines, spot.front));
        let run = front.run(simd, line, spot.quotient);
        if front.len(line) < front.capacity {
            front.insert(simd, line, [run.group, run.start], spot.remainder);
            return true;
        }
        self.add_to_full(simd, spot, run)
    }

    #[inline(always)]
    fn add_to_full(&mut self, simd: impl Simd, spot: Spot, run: Run) -> bool {
        let (front, line) = (&self.front, self.line(spot.front));
        let last = (
            front.last_group(line),
            front.entry(line, front.capacity - 1),
        );
        let (words, is_last) = (front.without_last(simd, line, last.0), self.is_last(run));
        let (quotient, remainder) =
            select_unpredictable(is_last, (spot.quotient, spot.remainder), last);
        let had_room = self.pass_on(simd, spot.front, self.passed(quotient, remainder));
        if had_room && !is_last {
            self.front.insert_into(
                words,
                line_mut(&mut self.lines, spot.front),
                [run.group, run.start],
                spot.remainder,
            );
        }
        had_room
    }

    /// Puts the entry in the emptier back bucket.
    #[inline(always)]
    fn pass_on(&mut self, simd: impl Simd, front: u64, passed: u64) -> bool {
        let ([first, second], back) = (self.backs(front), &self.back);
        let lens = [back.len(self.line(first.0)), back.len(self.line(second.0))];
        if lens[0].min(lens[1]) == back.capacity {
            return self.stash.push([front, passed]);
        }
        let (at, group) = select_unpredictable(lens[0] <= lens[1], first, second);
        let (line, least_of_its_quotient) = (
            line_mut(&mut self.lines, at),
            passed & !mask(self.shape.width),
        );
        let (run, mut index) = (back.run(simd, line, group), 0);
        while (index < run.len) & (back.entry(line, run.start + index) < least_of_its_quotient) {
            index += 1;
        }
        back.insert(simd, line, [group, run.start + index], passed);
        true
    }

    /// Tells whether it was there.
    #[inline(always)]
    pub fn discard(&mut self, simd: impl Simd, spot: Spot) -> bool {
        let (front, line) = (&self.front, line_mut(&mut self.lines, spot.front));
        let (run, was_full) = (
            front.run(simd, line, spot.quotient),
            front.len(line) == front.capacity,
        );
        if let Some(index) = front.find(simd, line, run, spot.remainder) {
            front.remove(simd, line, [run.group, index]);
            if was_full {
                self.fetch_back(simd, spot.front);
            }
            return true;
        }
        self.is_last(run) && self.discard_passed(simd, spot)
    }

    #[inline(always)]
    fn discard_passed(&mut self, simd: impl Simd, spot: Spot) -> bool {
        let passed = self.passed(spot.quotient, spot.remainder);
        match self.find_passed(simd, spot.front, passed) {
            Some((at, place)) => {
                self.back.remove(simd, line_mut(&mut self.lines, at), place);
                true
            }
            None => self.stash.take(|entry| entry == [spot.front, passed]),
        }
    }

    /// A back bucket's first entry of a group, or more than any entry, and where it is.
    #[inline(always)]
    fn first_passed(&self, simd: impl Simd, (at, group): (u64, u32)) -> (u64, u64, [u32; 2]) {
        let run = self.back.run(simd, self.line(at), group);
        (
            select_unpredictable(
                run.len > 0,
                self.back.entry(self.line(at), run.start),
                u64::MAX,
            ),
            at,
            [group, run.start],
        )
    }

    /// Fills a front bucket's one vacancy with the first entry that it has passed on, if any.
    #[inline(always)]
    fn fetch_back(&mut self, simd: impl Simd, front: u64) {
        let [first, second] = self.backs(front);
        let (first, second) = (
            self.first_passed(simd, first),
            self.first_passed(simd, second),
        );
        let (mut passed, at, place) = select_unpredictable(first.0 <= second.0, first, second);
        if let Some(stashed) = (!self.stash.is_empty())
            .then(|| self.unstash(front, passed))
            .flatten()
        {
            passed = stashed;
        } else if passed == u64::MAX {
            return;
        } else {
            self.back.remove(simd, line_mut(&mut self.lines, at), place);
        }
        // Only a forged file has a quotient out of range or out of order.
        let (width, line) = (self.shape.width, line_mut(&mut self.lines, front));
        let quotient = ((passed >> width) as u32).min(self.shape.quotients - 1);
        self.front.insert(
            simd,
            line,
            [quotient, self.front.run(simd, line, quotient).start],
            passed & mask(width),
        );
    }

    /// Takes the front bucket's least entry from the stash, if that is under `bound`.
    #[cold]
    fn unstash(&mut self, front: u64, bound: u64) -> Option<u64> {
        let own = self.stash.iter().filter(|entry| entry[0] == front);
        let least = own
            .map(|entry| entry[1])
            .min()
            .filter(|&least| least < bound)?;
        self.stash
            .take(|entry| entry == [front, least])
            .then_some(least)
    }
}
