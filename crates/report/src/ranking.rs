//! Who leads on time or on space. A difference within the noise is a tie.

use crate::chart::number;
use crate::run::Entry;
use crate::words::list;
use filterlab_records::{Nanos, Operation, Timing};

/// Sizes closer than this ratio differ by padding, and tie.
const SIZE_MARGIN: f64 = 1.01;

pub fn clearly_smaller(size: f64, other: f64) -> bool {
    size * SIZE_MARGIN < other
}

/// The best contender, and those that tie with it.
pub struct Lead<'a> {
    /// The best first.
    pub names: Vec<&'a str>,
    /// The best one's time or size.
    pub value: f64,
}

impl<'a> Lead<'a> {
    fn among<T: Copy>(
        field: impl IntoIterator<Item = (&'a str, T)>,
        value: fn(T) -> f64,
        beats: fn(T, T) -> bool,
    ) -> Option<Self> {
        let mut field: Vec<_> = field.into_iter().collect();
        field.sort_by(|a, b| value(a.1).total_cmp(&value(b.1)));
        let best = field.first()?.1;
        let tied = field.iter().filter(|(_, other)| !beats(best, *other));
        Some(Self {
            names: crate::run::distinct(tied.map(|(name, _)| *name)),
            value: value(best),
        })
    }

    pub fn by_time(field: impl IntoIterator<Item = (&'a str, Timing)>) -> Option<Self> {
        Self::among(field, |timing| timing.median, Timing::clearly_beats)
    }

    pub fn by_size(field: impl IntoIterator<Item = (&'a str, f64)>) -> Option<Self> {
        Self::among(field, |size| size, clearly_smaller)
    }

    pub fn fastest(entries: &[Entry<'a>], operation: Operation) -> Option<Self> {
        Self::by_time(
            entries
                .iter()
                .filter_map(|entry| Some((entry.name(), entry.time(operation)?))),
        )
    }

    pub fn smallest(entries: &[Entry<'a>]) -> Option<Self> {
        Self::by_size(entries.iter().map(|entry| (entry.name(), entry.bits())))
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains(&name)
    }

    /// `a (2 ns)`, or `a tie of a and b (from 2 ns)`.
    pub fn with(&self, figure: impl std::fmt::Display) -> String {
        match self.names.as_slice() {
            [only] => format!("{only} ({figure})"),
            names => format!("a tie of {} (from {figure})", list(names)),
        }
    }

    pub fn with_time(&self) -> String {
        self.with(Nanos(self.value))
    }

    pub fn with_bits(&self) -> String {
        self.with(format_args!("{} bits a key", number(self.value)))
    }
}

/// `timing` with each of its three times changed by a rising function.
pub fn map_timing(timing: Timing, change: impl Fn(f64) -> f64) -> Timing {
    Timing {
        median: change(timing.median),
        low: change(timing.low),
        high: change(timing.high),
    }
}
