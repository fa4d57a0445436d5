//! The one comparison of two times.
//!
//! Contenders take turns in each round, so a slow spell of the machine falls on both times of a
//! pair and cancels in their ratio. The comparison is the median of those ratios, with the 95%
//! interval that its order statistics give, which a few interrupted rounds cannot move.

use crate::Timing;
use std::fmt;

/// Times within this ratio of each other are a tie.
pub const TIE: f64 = 1.1;
/// How far a verdict's interval may reach across that line. With none, a precise 1.10x would be
/// too noisy to tell.
const SLACK: f64 = 1.03;

/// Student's t at 97.5% for two to five rounds, which are too few for order statistics.
const STUDENT: [f64; 4] = [12.71, 4.303, 3.182, 2.776];

/// What a comparison shows about the first time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It is over 10% less.
    Faster,
    /// It is over 10% more.
    Slower,
    /// The two are within 10%.
    Tie,
    /// The interval is too wide to tell.
    TooNoisy,
}

/// How many times as fast one is as another, with a 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    /// The other's time over this one's.
    pub ratio: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Timing {
    /// How many times as fast this is as `other`. Times that were not taken in the same rounds
    /// are compared by their spreads, which tells less.
    pub fn compare(&self, other: &Self) -> Comparison {
        let pairs = self.rounds.iter().zip(&other.rounds);
        let mut logs: Vec<f64> = pairs.map(|(own, other)| (other / own).ln()).collect();
        if self.group != other.group || logs.is_empty() {
            return Comparison {
                ratio: other.median / self.median,
                low: other.low / self.high,
                high: other.high / self.low,
            };
        }
        logs.sort_by(f64::total_cmp);
        let (count, middle) = (logs.len(), crate::timing::median(&logs));
        let [low, high] = match STUDENT.get(count.wrapping_sub(2)) {
            _ if count == 1 => [f64::NEG_INFINITY, f64::INFINITY],
            Some(t) => {
                let squares: f64 = logs.iter().map(|log| (log - middle).powi(2)).sum();
                let half = t * (squares / (count * (count - 1)) as f64).sqrt();
                [middle - half, middle + half]
            }
            None => [logs[outside(count)], logs[count - 1 - outside(count)]],
        };
        Comparison {
            ratio: middle.exp(),
            low: low.exp(),
            high: high.exp(),
        }
    }
}

/// How many of `count` sorted values lie beyond each end of their median's 95% interval.
fn outside(count: usize) -> usize {
    let (mut term, mut tail) = (0.5_f64.powi(count.min(1000) as i32), 0.0);
    let within = (0..count).take_while(|&below| {
        tail += term;
        term *= (count - below) as f64 / (below + 1) as f64;
        tail <= 0.025
    });
    within.count().saturating_sub(1)
}

impl Comparison {
    /// What it shows.
    pub fn outcome(self) -> Outcome {
        let Self { ratio, low, high } = self;
        let (least_gap, widest_tie) = (TIE / SLACK, TIE * SLACK);
        if ratio > TIE && low > least_gap {
            Outcome::Faster
        } else if ratio < 1.0 / TIE && high < 1.0 / least_gap {
            Outcome::Slower
        } else if (1.0 / TIE..=TIE).contains(&ratio) && low > 1.0 / widest_tie && high < widest_tie
        {
            Outcome::Tie
        } else {
            Outcome::TooNoisy
        }
    }

    /// The same from the other's side.
    pub fn inverse(self) -> Self {
        Self {
            ratio: self.ratio.recip(),
            low: self.high.recip(),
            high: self.low.recip(),
        }
    }
}

/// `1.41x (1.37 to 1.45)`
impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ratio, low, high } = self;
        let digits = if *ratio < 9.995 { 2 } else { 1 };
        match high.is_finite() {
            true => write!(f, "{ratio:.digits$}x ({low:.digits$} to {high:.digits$})"),
            false => write!(f, "{ratio:.digits$}x (one round)"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fifteen rounds of `ns`, each times its factor.
    fn timing(ns: f64, factors: &[f64]) -> Timing {
        let rounds = factors.iter().cycle().take(15).map(|factor| ns * factor);
        Timing::of(rounds.collect(), 1).unwrap()
    }

    #[test]
    fn the_interval_is_that_of_the_sign_test() {
        assert_eq!([6, 9, 15, 31].map(outside), [0, 1, 3, 9]);
        let steps: Vec<f64> = (0..15).map(|step| 1.34 + f64::from(step) / 100.0).collect();
        let comparison = timing(10.0, &[1.0]).compare(&timing(10.0, &steps));
        assert_eq!(comparison.to_string(), "1.41x (1.37 to 1.45)");
        assert_eq!(comparison.inverse().outcome(), Outcome::Slower);
    }

    #[test]
    fn a_slow_spell_that_falls_on_both_cancels() {
        let spells = [1.0, 3.0, 1.0, 2.0, 7.0];
        let outcome = |ns| {
            timing(10.0, &spells)
                .compare(&timing(ns, &spells))
                .outcome()
        };
        assert_eq!(
            [13.0, 10.9, 7.0].map(outcome),
            [Outcome::Faster, Outcome::Tie, Outcome::Slower]
        );
    }

    #[test]
    fn a_few_interrupted_rounds_hide_no_gap() {
        let interrupted = timing(10.0, &[1.0, 1.0, 1.0, 1.0, 50.0]);
        assert_eq!(
            interrupted.compare(&timing(15.0, &[1.0])).outcome(),
            Outcome::Faster
        );
    }

    #[test]
    fn noise_is_never_a_tie() {
        let (steady, wild) = (timing(10.0, &[1.0]), timing(10.0, &[0.6, 1.0, 1.7]));
        assert_eq!(steady.compare(&wild).outcome(), Outcome::TooNoisy);
        let once = |ns| Timing::of(vec![ns], 1).unwrap();
        assert_eq!(once(1.0).compare(&once(1.0)).outcome(), Outcome::TooNoisy);
    }

    #[test]
    fn times_from_different_rounds_are_compared_by_their_spreads() {
        let spells = [1.0, 2.0];
        let apart = Timing {
            group: 2,
            ..timing(13.0, &spells)
        };
        assert_eq!(
            timing(10.0, &spells).compare(&apart).outcome(),
            Outcome::TooNoisy
        );
    }
}
