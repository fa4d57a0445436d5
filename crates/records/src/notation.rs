//! Figures written alike, so that a column of them can be read down.

use crate::quantity::{BINARY_BYTES, DECIMAL_BYTES, TIMES, Units, unit_for};
use crate::{Count, Rate};

/// A number to three significant digits, or whole from 1,000 up.
pub fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.2e}").parse().unwrap_or(value);
    match value.abs() {
        0.0 => "0".into(),
        size if !(1e-4..1e12).contains(&size) => format!("{rounded:e}"),
        1000.0.. if value > 0.0 => Count(value.round() as u64).to_string(),
        _ => rounded.to_string(),
    }
}

/// The unit and notation of a column, chosen for its least value above zero.
#[derive(Clone, Copy, Debug)]
pub struct Notation(Option<(&'static str, f64)>);

impl Notation {
    fn of(values: impl IntoIterator<Item = f64>, units: &'static Units) -> Self {
        Self(Some(unit_for(least(values).unwrap_or(0.0), units)))
    }

    /// For sizes in bytes.
    pub fn bytes(values: impl IntoIterator<Item = f64>, binary: bool) -> Self {
        Self::of(values, if binary { BINARY_BYTES } else { DECIMAL_BYTES })
    }

    /// For times in nanoseconds.
    pub fn times(values: impl IntoIterator<Item = f64>) -> Self {
        Self::of(values, TIMES)
    }

    /// For rates: per cent, unless they are tiny or `exponents` are wanted.
    pub fn rates(values: impl IntoIterator<Item = f64>, exponents: bool) -> Self {
        let is_tiny = least(values).is_some_and(|least| least < 1e-5);
        Self((!exponents && !is_tiny).then_some(("%", 0.01)))
    }

    /// The value with its unit.
    pub fn show(self, value: f64) -> String {
        match self.0 {
            Some(("%", scale)) => format!("{}%", number(value / scale)),
            Some((unit, scale)) => format!("{} {unit}", number(value / scale)),
            None => Rate(value).with_exponent(),
        }
    }
}

fn least(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    values
        .into_iter()
        .filter(|&value| value > 0.0)
        .reduce(f64::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_has_one_unit() {
        let column =
            |notation: Notation, values: [f64; 2]| values.map(|value| notation.show(value));
        let (sizes, rates) = ([921_600.0, 5e6], [0.01, 2e-8]);
        assert_eq!(
            column(Notation::bytes(sizes, true), sizes),
            ["900 KiB", "4,883 KiB"]
        );
        assert_eq!(
            column(Notation::rates(rates, false), rates),
            ["1e-2", "2e-8"]
        );
        assert_eq!(Notation::rates([0.0, 0.01], false).show(0.01), "1%");
    }
}
