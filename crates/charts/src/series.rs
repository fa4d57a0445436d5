//! The data of a plot.

use super::{Marker, Style, Xy};
use filterlab_records::{Proportion, Timing};

/// One value, with its intervals if it was measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) x_interval: Option<(f64, f64)>,
    pub(super) y_interval: Option<(f64, f64)>,
    /// The marker that says that this is only a bound.
    pub(super) bound: Option<Marker>,
}

impl Point {
    /// A point without intervals.
    pub fn new(x: f64, y: f64) -> Self {
        Self {
            x,
            y,
            x_interval: None,
            y_interval: None,
            bound: None,
        }
    }

    /// A measured rate with its 95% interval or, if no event was seen, its upper bound, which is
    /// drawn as a triangle that points down.
    pub fn rate(x: f64, rate: Proportion) -> Self {
        let interval = rate.interval();
        match rate.events {
            0 => Self {
                bound: Some(Marker::UpperBound),
                ..Self::new(x, interval.high)
            },
            _ => Self::new(x, rate.rate()).within(interval.low, interval.high),
        }
    }

    /// A median time with its spread.
    pub fn timing(x: f64, timing: &Timing) -> Self {
        Self::new(x, timing.median).within(timing.low, timing.high)
    }

    /// The same with an interval on y.
    pub fn within(self, low: f64, high: f64) -> Self {
        Self {
            y_interval: Some((low, high)),
            ..self
        }
    }

    /// The same with x and y exchanged.
    pub fn flipped(self) -> Self {
        Self {
            x: self.y,
            y: self.x,
            x_interval: self.y_interval,
            y_interval: self.x_interval,
            bound: self.bound.map(|marker| match marker {
                Marker::UpperBound => Marker::RightBound,
                _ => Marker::UpperBound,
            }),
        }
    }
}

impl From<Point> for Xy {
    fn from(point: Point) -> Self {
        (point.x, point.y)
    }
}

/// Points that share a name and a look. A series with an empty name is in no legend.
#[derive(Clone, Debug)]
pub struct Series {
    pub(super) name: String,
    pub(super) style: Style,
    pub(super) points: Vec<Point>,
    pub(super) has_line: bool,
    pub(super) has_markers: bool,
    tip: Option<String>,
}

impl Series {
    /// A line without markers, as for theory.
    pub fn curve(
        name: impl Into<String>,
        style: Style,
        points: impl IntoIterator<Item = Xy>,
    ) -> Self {
        let points = points.into_iter().map(|(x, y)| Point::new(x, y));
        Self {
            has_markers: false,
            ..Self::joined(name, style, points)
        }
    }

    /// Markers with their intervals, as for measurements.
    pub fn points(
        name: impl Into<String>,
        style: Style,
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        Self {
            has_line: false,
            ..Self::joined(name, style, points)
        }
    }

    /// Markers joined by a line.
    pub fn joined(
        name: impl Into<String>,
        style: Style,
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        Self {
            name: name.into(),
            style,
            points: points.into_iter().collect(),
            has_line: true,
            has_markers: true,
            tip: None,
        }
    }

    /// The same, named only in its tooltips.
    pub fn unlabelled(self) -> Self {
        Self {
            tip: Some(self.name),
            name: String::new(),
            ..self
        }
    }

    pub(super) fn tip(&self) -> &str {
        self.tip.as_deref().unwrap_or(&self.name)
    }
}

/// A labelled reference line across a plot.
#[derive(Clone, Debug)]
pub struct Rule {
    pub(super) value: f64,
    pub(super) is_upright: bool,
    pub(super) label: String,
}

impl Rule {
    /// An upright line.
    pub fn at_x(value: f64, label: impl Into<String>) -> Self {
        Self {
            value,
            is_upright: true,
            label: label.into(),
        }
    }

    /// A level line.
    pub fn at_y(value: f64, label: impl Into<String>) -> Self {
        Self {
            value,
            is_upright: false,
            label: label.into(),
        }
    }
}
