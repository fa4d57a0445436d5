//! Colours, markers and dashes.

pub use plotters::style::RGBColor as Color;

/// The opaque background, which keeps a chart legible on a dark page.
pub const CARD: Color = Color(255, 255, 255);
/// Main text.
pub const INK: Color = Color(0x1c, 0x21, 0x28);
/// Secondary text and reference lines.
pub const MUTED: Color = Color(0x59, 0x63, 0x6e);
/// Grid lines.
pub const GRID: Color = Color(0xe4, 0xe8, 0xec);

/// Colours from Okabe and Ito's and Paul Tol's colour-blind-safe sets, the most distinct first:
/// blue, vermilion, green, orange, pink, sky, indigo, wine, olive.
pub const PALETTE: [Color; 9] = [
    Color(0x00, 0x72, 0xb2),
    Color(0xd5, 0x5e, 0x00),
    Color(0x00, 0x9e, 0x73),
    Color(0xe6, 0x9f, 0x00),
    Color(0xcc, 0x79, 0xa7),
    Color(0x56, 0xb4, 0xe9),
    Color(0x33, 0x22, 0x88),
    Color(0x88, 0x22, 0x55),
    Color(0x99, 0x99, 0x33),
];

/// The colour `share` of the way from one to the other.
pub fn blend(from: Color, to: Color, share: f64) -> Color {
    let mix = |a: u8, b: u8| (f64::from(a) + (f64::from(b) - f64::from(a)) * share).round() as u8;
    Color(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2))
}

/// The shape of a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    /// A circle.
    Circle,
    /// A square.
    Square,
    /// A square on its corner.
    Diamond,
    /// A triangle that points up.
    Triangle,
    /// A triangle that points down: the true value is somewhere below.
    UpperBound,
    /// A triangle that points left: the true value is somewhere to the left.
    RightBound,
}

/// The pattern of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dash {
    /// Unbroken.
    Solid,
    /// Long strokes.
    Dashed,
    /// Short strokes.
    Dotted,
}

/// How one series looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// The colour of its lines and markers.
    pub color: Color,
    /// The shape of its points.
    pub marker: Marker,
    /// Whether its points and bars are only outlined.
    pub hollow: bool,
    /// The pattern of its line.
    pub dash: Dash,
}

impl Style {
    /// A solid line with filled circles.
    pub const fn new(color: Color) -> Self {
        Self {
            color,
            marker: Marker::Circle,
            hollow: false,
            dash: Dash::Solid,
        }
    }

    /// The same with another line pattern.
    pub const fn dash(self, dash: Dash) -> Self {
        Self { dash, ..self }
    }

    /// The same with another marker.
    pub const fn marker(self, marker: Marker) -> Self {
        Self { marker, ..self }
    }

    /// Its colour, darkened enough for small text.
    pub fn ink(self) -> Color {
        blend(self.color, INK, 0.35)
    }
}
