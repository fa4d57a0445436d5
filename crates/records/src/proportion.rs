//! A measured rate, its interval, and whether it agrees with a model.

/// A check fails only beyond this many standard deviations: about 1 run in 150,000 by chance.
pub const TOLERATED_SIGMAS: f64 = 4.5;

const Z_95: f64 = 1.959_963_984_540_054;

/// So many events in so many trials, such as false positives in probes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Proportion {
    /// How many trials had the event.
    pub events: u64,
    /// How many trials there were.
    pub trials: u64,
}

/// The ends of a confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Proportion {
    /// `events` in `trials`.
    pub fn new(events: u64, trials: u64) -> Self {
        Self { events, trials }
    }

    /// The observed rate. With no event seen, show the interval's upper end instead.
    pub fn rate(self) -> f64 {
        self.events as f64 / self.trials.max(1) as f64
    }

    /// Wilson's 95% interval.
    pub fn interval(self) -> Interval {
        let (events, trials, z2) = (self.events as f64, self.trials as f64, Z_95 * Z_95);
        let centre = (events + z2 / 2.0) / (trials + z2);
        let half = Z_95 * (events * (1.0 - self.rate()) + z2 / 4.0).sqrt() / (trials + z2);
        let low = if self.events == 0 { 0.0 } else { centre - half };
        Interval {
            low,
            high: (centre + half).min(1.0),
        }
    }

    /// How many standard deviations the count lies above (or, negative, below) a true rate of
    /// `expected`. It is the binomial likelihood ratio's signed root, which unlike the normal
    /// approximation holds when only a few events are expected.
    pub fn sigmas_from(self, expected: f64) -> f64 {
        let term = |seen: u64, chance: f64| match seen as f64 {
            0.0 => 0.0,
            seen => seen * (seen / (self.trials as f64 * chance)).ln(),
        };
        let others = self.trials.saturating_sub(self.events);
        let deviance = 2.0 * (term(self.events, expected) + term(others, 1.0 - expected));
        deviance.max(0.0).sqrt().copysign(self.rate() - expected)
    }

    /// Whether chance explains the distance from `expected`.
    pub fn agrees_with(self, expected: f64) -> bool {
        self.sigmas_from(expected).abs() <= TOLERATED_SIGMAS
    }

    /// Whether the true rate can be `ceiling` or less.
    pub fn is_within(self, ceiling: f64) -> bool {
        self.sigmas_from(ceiling) <= TOLERATED_SIGMAS
    }
}

/// The rate, or its upper bound if no event was seen.
impl std::fmt::Display for Proportion {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.events {
            0 => f.pad(&format!("< {}", crate::Rate(self.interval().high))),
            _ => crate::Rate(self.rate()).fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn interval_matches_a_worked_example() {
        let Interval { low, high } = Proportion::new(10, 100).interval();
        assert!((low - 0.05523).abs() < 1e-5 && (high - 0.17437).abs() < 1e-5);
    }

    #[test]
    fn none_seen_is_a_bound() {
        assert_eq!(Proportion::new(0, 1_000_000).to_string(), "< 3.84e-6");
    }

    #[test]
    fn agreement_holds_for_large_and_tiny_counts() {
        assert!(Proportion::new(10_400, 1_000_000).agrees_with(0.01));
        assert!(!Proportion::new(10_500, 1_000_000).agrees_with(0.01));
        assert!(!Proportion::new(9_500, 1_000_000).agrees_with(0.01));
        assert!(Proportion::new(9_500, 1_000_000).is_within(0.01));
        assert!(Proportion::new(1, 1_000_000).agrees_with(1e-8));
        assert!(!Proportion::new(4, 1_000_000).agrees_with(1e-8));
        assert!(Proportion::new(0, 100).agrees_with(0.0));
        assert!(!Proportion::new(1, 100).agrees_with(0.0));
    }
}
