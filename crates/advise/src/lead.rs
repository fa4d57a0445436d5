//! Who leads on one figure, who ties, and what is too noisy to tell.

use filterlab_records::{Comparison, Outcome, Timing};

/// Sizes closer than this ratio differ by padding, and tie.
const SIZE_TIE: f64 = 1.01;

/// Whether one size is less than another by more than padding.
pub fn clearly_smaller(size: f64, other: f64) -> bool {
    size * SIZE_TIE < other
}

/// Where one stands beside the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It is the best.
    Best,
    /// It ties with the best.
    Tied,
    /// Their times are too noisy to tell apart.
    Undecided,
    /// The best is clearly ahead.
    Behind,
}

impl Standing {
    /// From the comparison of the best with it.
    pub(crate) fn of(comparison: Comparison) -> Self {
        match comparison.outcome() {
            Outcome::Faster => Self::Behind,
            Outcome::Tie => Self::Tied,
            Outcome::TooNoisy | Outcome::Slower => Self::Undecided,
        }
    }
}

/// Some items in order, the best first.
#[derive(Clone, Debug)]
pub struct Lead<T> {
    /// Each with its standing. There is at least one.
    pub order: Vec<(T, Standing)>,
    /// The best one's time or size.
    pub value: f64,
}

impl<T> Lead<T> {
    /// The least median leads, unless the paired rounds show another to be clearly faster.
    pub fn by_time<'a>(all: impl IntoIterator<Item = (T, &'a Timing)>) -> Option<Self> {
        let mut all: Vec<_> = all.into_iter().collect();
        all.sort_by(|a, b| a.1.median.total_cmp(&b.1.median));
        let beats = |&at: &usize| all[at].1.compare(all[0].1).outcome() == Outcome::Faster;
        if let Some(at) = (1..all.len()).find(beats) {
            all[..=at].rotate_right(1);
        }
        Self::behind_first(all)
    }

    /// The first leads, whatever its time.
    pub(crate) fn behind_first(all: Vec<(T, &Timing)>) -> Option<Self> {
        let best = all.first()?.1;
        let standing = |at, time| {
            if at == 0 {
                Standing::Best
            } else {
                Standing::of(best.compare(time))
            }
        };
        let order = all
            .into_iter()
            .enumerate()
            .map(|(at, (item, time))| (item, standing(at, time)));
        Some(Self {
            order: order.collect(),
            value: best.median,
        })
    }

    /// The least size leads.
    pub fn by_size(all: impl IntoIterator<Item = (T, f64)>) -> Option<Self> {
        let mut all: Vec<_> = all.into_iter().collect();
        all.sort_by(|a, b| a.1.total_cmp(&b.1));
        let value = all.first()?.1;
        let standing = |at, size| match at {
            0 => Standing::Best,
            _ if clearly_smaller(value, size) => Standing::Behind,
            _ => Standing::Tied,
        };
        let order = all
            .into_iter()
            .enumerate()
            .map(|(at, (item, size))| (item, standing(at, size)));
        Some(Self {
            order: order.collect(),
            value,
        })
    }

    /// The best.
    pub fn best(&self) -> &T {
        &self.order[0].0
    }

    /// Those with this standing.
    pub fn with(&self, standing: Standing) -> impl Iterator<Item = &T> {
        let those = self.order.iter().filter(move |(_, own)| *own == standing);
        those.map(|(item, _)| item)
    }

    /// Whether `item` is the best or ties with it.
    pub fn has(&self, item: &T) -> bool
    where
        T: PartialEq,
    {
        self.best() == item || self.with(Standing::Tied).any(|tied| tied == item)
    }
}

/// The Pareto front of size against time, from the smallest up: each is clearly faster than every
/// smaller one on it, and none of its own size or less is clearly faster than it.
pub fn front<'a, T: Copy>(all: &[(T, f64, &'a Timing)]) -> Vec<(T, f64, &'a Timing)> {
    let beats = |time: &Timing, other| time.compare(other).outcome() == Outcome::Faster;
    let mut sorted = all.to_vec();
    sorted.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut front: Vec<(T, f64, &Timing)> = Vec::new();
    for (item, size, time) in sorted {
        let pays = front
            .iter()
            .all(|&(_, less, other)| !clearly_smaller(less, size) || beats(time, other));
        if pays
            && !all
                .iter()
                .any(|&(_, own, other)| !clearly_smaller(size, own) && beats(other, time))
        {
            front.push((item, size, time));
        }
    }
    front
}
