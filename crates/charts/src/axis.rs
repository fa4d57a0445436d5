//! Axes: their ranges, ticks and units. Any data gives a finite range with a few ticks.

use filterlab_records::{ByteSize, Count, Nanos, Rate, number};

/// Values beyond this size, or on a log axis below its inverse, are not drawn.
const EXTREME: f64 = 1e100;

/// How an axis writes its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// `2.5`
    Number,
    /// `100k`; ticks are whole.
    Count,
    /// `0.1%`, from a fraction.
    Rate,
    /// `120 kB`; ticks are whole.
    Bytes,
    /// `64 KiB`; ticks on a log axis are powers of two.
    BinaryBytes,
    /// `10 µs`, from nanoseconds.
    Nanos,
    /// `1.5×`
    Times,
}

impl Unit {
    /// `value` in this unit.
    pub fn show(self, value: f64) -> String {
        match self {
            Self::Number => number(value),
            Self::Count => Count(value.round() as u64).short(),
            Self::Rate => Rate(value).to_string(),
            Self::Bytes => ByteSize(value.round() as u64).to_string(),
            Self::BinaryBytes => format!("{:#}", ByteSize(value.round() as u64)),
            Self::Nanos => Nanos(value).to_string(),
            Self::Times => format!("{}×", number(value)),
        }
    }

    fn allows_tick(self, value: f64) -> bool {
        match self {
            Self::Count | Self::Bytes | Self::BinaryBytes => value >= 0.0 && value.fract() == 0.0,
            Self::Rate => (0.0..=1.0).contains(&value),
            Self::Number | Self::Nanos | Self::Times => true,
        }
    }
}

/// An axis. It spans its plot's data, unless it is given a range.
#[derive(Clone, Debug)]
pub struct Axis {
    pub(super) label: String,
    pub(super) unit: Unit,
    log: bool,
    included: Vec<f64>,
    fixed: bool,
}

impl Axis {
    /// An evenly spaced axis.
    pub fn linear(label: impl Into<String>, unit: Unit) -> Self {
        Self {
            label: label.into(),
            unit,
            log: false,
            included: Vec::new(),
            fixed: false,
        }
    }

    /// A logarithmic axis. It leaves out zero and negative values.
    pub fn log(label: impl Into<String>, unit: Unit) -> Self {
        Self {
            log: true,
            ..Self::linear(label, unit)
        }
    }

    /// Stretches it to reach `value`, such as zero.
    pub fn including(mut self, value: f64) -> Self {
        self.included.push(value);
        self
    }

    /// Fixes its ends. Lines are cut there, and points beyond are left out.
    pub fn range(self, low: f64, high: f64) -> Self {
        Self {
            included: vec![low, high],
            fixed: true,
            ..self
        }
    }

    /// Lays it out for `values`, from the pixel of its low end to that of its high end.
    pub fn scale(&self, values: impl IntoIterator<Item = f64>, from: f64, to: f64) -> Scale {
        let mut scale = Scale {
            unit: self.unit,
            log: self.log,
            low: 0.0,
            high: 1.0,
            from,
            to,
        };
        let data = values.into_iter().filter(|_| !self.fixed);
        let spots: Vec<f64> = data
            .chain(self.included.iter().copied())
            .filter_map(|value| scale.spot(value))
            .collect();
        let low = spots.iter().copied().reduce(f64::min).unwrap_or(0.0);
        let high = spots.iter().copied().reduce(f64::max).unwrap_or(1.0);
        // Labels have three digits, and could not tell the ticks of a narrower span apart.
        let least_span = if self.log {
            0.01
        } else {
            high.abs().max(1e-30) * 0.02
        };
        let margin = match high - low {
            span if span > least_span => span * if self.fixed { 0.0 } else { 0.05 },
            _ if self.log => 0.3,
            _ if high.abs() < 1e-30 => 1.0,
            _ => high.abs() / 2.0,
        };
        let rests_on_zero = !self.log && low >= 0.0 && low < margin;
        scale.low = if rests_on_zero { 0.0 } else { low - margin };
        scale.high = high + margin;
        scale
    }
}

/// An axis that has been laid out: values to pixels.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    unit: Unit,
    log: bool,
    low: f64,
    high: f64,
    from: f64,
    to: f64,
}

impl Scale {
    fn spot(self, value: f64) -> Option<f64> {
        let least = if self.log { 1.0 / EXTREME } else { -EXTREME };
        (least..=EXTREME)
            .contains(&value)
            .then(|| if self.log { value.log10() } else { value })
    }

    /// The pixel of `value`, even beyond the ends, if this kind of axis has a place for it.
    pub(super) fn extended(self, value: f64) -> Option<f64> {
        let share = (self.spot(value)? - self.low) / (self.high - self.low);
        Some(self.from + share * (self.to - self.from))
    }

    /// The pixel of `value`, if it is on the axis.
    pub fn pixel(self, value: f64) -> Option<f64> {
        self.extended(value)
            .filter(|pixel| (pixel - self.clamped(value)).abs() < 0.01)
    }

    /// The pixel of `value`, or the nearer end.
    pub fn clamped(self, value: f64) -> f64 {
        let beyond = if value > 1.0 { self.to } else { self.from };
        let pixel = self.extended(value).unwrap_or(beyond);
        pixel.clamp(self.from.min(self.to), self.from.max(self.to))
    }

    /// Round values about `gap` pixels apart or more: their pixels and labels.
    pub fn ticks(self, gap: f64) -> Vec<(f64, String)> {
        let room = ((self.to - self.from).abs() / gap).clamp(2.0, 20.0);
        let span = self.high - self.low;
        let values = match self.log {
            true if self.unit == Unit::BinaryBytes && span > 0.6 => self.powers(2.0, room),
            true if span * 3.3 > room && span > 1.9 => self.powers(10.0, room),
            true if span > 0.5 => {
                let steps: &[f64] = match room / span {
                    ..2.5 if span > 1.1 => &[1.0, 3.0],
                    ..5.5 if span > 0.8 => &[1.0, 2.0, 5.0],
                    _ => &[1.0, 1.5, 2.0, 3.0, 5.0, 7.0],
                };
                let decades = self.low.floor() as i32..=self.high.ceil() as i32;
                decades
                    .flat_map(|decade| steps.iter().map(move |&step| decimal(step, decade)))
                    .collect()
            }
            true => even(10f64.powf(self.low), 10f64.powf(self.high), room),
            false => even(self.low, self.high, room),
        };
        let allowed = values
            .into_iter()
            .filter(|&value| self.unit.allows_tick(value));
        let mut ticks: Vec<_> = allowed
            .filter_map(|value| Some((self.pixel(value)?, self.unit.show(value))))
            .collect();
        ticks.dedup_by(|next, kept| next.1 == kept.1 || (next.0 - kept.0).abs() < gap * 0.6);
        ticks
    }

    fn powers(self, base: f64, room: f64) -> Vec<f64> {
        let (low, high) = (self.low / base.log10(), self.high / base.log10());
        let stride = ((high - low) / room).ceil().max(1.0) as i32;
        let exponents =
            (low.floor() as i32..=high.ceil() as i32).filter(|power| power % stride == 0);
        exponents.map(|power| base.powi(power)).collect()
    }
}

/// `digits` × 10^`exponent`, as exact as if it had been typed.
fn decimal(digits: f64, exponent: i32) -> f64 {
    format!("{digits}e{exponent}").parse().unwrap_or(f64::NAN)
}

/// At most about `room` multiples of a round step.
fn even(low: f64, high: f64, room: f64) -> Vec<f64> {
    let least = (high - low) / room;
    let exponent = least.log10().floor() as i32;
    let digit = [1.0, 2.0, 5.0]
        .into_iter()
        .find(|&digit| decimal(digit, exponent) >= least)
        .unwrap_or(10.0);
    let first = (low / decimal(digit, exponent)).floor();
    (0..room as u32 + 3)
        .map(|index| decimal((first + f64::from(index)) * digit, exponent))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis, values: &[f64]) -> Vec<String> {
        let ticks = axis.scale(values.iter().copied(), 0.0, 600.0).ticks(70.0);
        ticks.into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(
            labels(Axis::log("", Unit::Rate), &[1e-4, 0.1]),
            ["0.01%", "0.1%", "1%", "10%"]
        );
        assert_eq!(
            labels(Axis::log("", Unit::Number), &[6.0, 9.0]),
            ["6", "6.5", "7", "7.5", "8", "8.5", "9"]
        );
        assert_eq!(
            labels(Axis::linear("", Unit::Count), &[0.0, 2.0]),
            ["0", "1", "2"]
        );
    }

    #[test]
    fn degenerate_data_still_gives_a_few_ticks() {
        let odd = [
            0.0,
            -1.0,
            1.0,
            1.0 + 1e-15,
            1e-99,
            5e-324,
            1e99,
            f64::MAX,
            f64::INFINITY,
            f64::NAN,
        ];
        for axis in [Axis::linear("", Unit::Number), Axis::log("", Unit::Number)] {
            for pair in odd.iter().flat_map(|&a| odd.map(|b| [a, b])) {
                for axis in [axis.clone(), axis.clone().range(pair[0], pair[1])] {
                    let count = labels(axis.clone(), &pair).len();
                    assert!(
                        (2..=12).contains(&count),
                        "{count} on {axis:?} for {pair:?}"
                    );
                }
            }
        }
    }
}
