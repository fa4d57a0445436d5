//! Colours, markers and dashes.

/// A colour as `0xRRGGBB`, for a light theme and for a dark one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color {
    pub(crate) light: u32,
    pub(crate) dark: u32,
}

impl Color {
    /// The colour in each theme.
    pub const fn new(light: u32, dark: u32) -> Self {
        Self { light, dark }
    }
}

/// The background.
pub const CARD: Color = Color::new(0xffffff, 0x191f27);
/// Main text.
pub const INK: Color = Color::new(0x1c2128, 0xe6ebf1);
/// Secondary text and reference lines.
pub const MUTED: Color = Color::new(0x59636e, 0x9ba6b2);
/// Grid lines.
pub const GRID: Color = Color::new(0xe4e8ec, 0x303944);

/// Colours from Okabe and Ito's and Paul Tol's colour-blind-safe sets, the most distinct first:
/// blue, vermilion, green, orange, pink, sky, indigo, wine, olive. The darkest are lightened for a
/// dark theme.
pub const PALETTE: [Color; 9] = [
    Color::new(0x0072b2, 0x2f97d6),
    Color::new(0xd55e00, 0xee7326),
    Color::new(0x009e73, 0x17b589),
    Color::new(0xe69f00, 0xe69f00),
    Color::new(0xcc79a7, 0xe39bc3),
    Color::new(0x56b4e9, 0x93d4f7),
    Color::new(0x332288, 0x8f80ea),
    Color::new(0x882255, 0xc9497f),
    Color::new(0x999933, 0xb0b045),
];

/// The colour `share` of the way from one to the other.
pub fn blend(from: Color, to: Color, share: f64) -> Color {
    let mix = |a: u32, b: u32| {
        let (a, b) = (
            a.to_be_bytes().map(f64::from),
            b.to_be_bytes().map(f64::from),
        );
        u32::from_be_bytes(std::array::from_fn(|at| {
            (a[at] + (b[at] - a[at]) * share).round() as u8
        }))
    };
    Color::new(mix(from.light, to.light), mix(from.dark, to.dark))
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

    /// Its colour, with enough contrast for small text.
    pub fn ink(self) -> Color {
        blend(self.color, INK, 0.35)
    }
}
