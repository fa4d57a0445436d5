//! Shapes in pixels.

use super::{Anchor, CARD, Color, Dash, Font, Marker, Style};

/// Pixels from the left and from the top.
pub type Xy = (f64, f64);

/// A rectangle in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// Its left edge.
    pub left: f64,
    /// Its top edge.
    pub top: f64,
    /// Its right edge.
    pub right: f64,
    /// Its bottom edge.
    pub bottom: f64,
}

impl Area {
    /// The rectangle with this top left corner and size.
    pub fn new((left, top): Xy, width: f64, height: f64) -> Self {
        Self {
            left,
            top,
            right: left + width,
            bottom: top + height,
        }
    }

    /// The rectangle with this centre and size.
    pub fn around((x, y): Xy, width: f64, height: f64) -> Self {
        Self::new((x - width / 2.0, y - height / 2.0), width, height)
    }

    /// Its width.
    pub fn width(self) -> f64 {
        self.right - self.left
    }

    /// Its centre.
    pub fn centre(self) -> Xy {
        (
            self.left.midpoint(self.right),
            self.top.midpoint(self.bottom),
        )
    }

    /// Whether the two share any space.
    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    /// Whether `other` lies wholly inside.
    pub fn contains(self, other: Self) -> bool {
        self.left <= other.left
            && other.right <= self.right
            && self.top <= other.top
            && other.bottom <= self.bottom
    }

    pub(crate) fn corners(self) -> Vec<Xy> {
        vec![
            (self.left, self.top),
            (self.right, self.top),
            (self.right, self.bottom),
            (self.left, self.bottom),
        ]
    }
}

pub(crate) enum Shape {
    Line(Vec<Xy>, Color, f64, Dash),
    Polygon(Vec<Xy>, Color),
    Disc(Xy, f64, Color),
    Text(Xy, String, Font),
    /// The tooltip of the shapes from here on, or its end.
    Tip(Option<String>),
    Target(Area, Vec<(&'static str, u64)>),
}

/// A drawing whose size need not be known until it is finished. Later shapes cover earlier ones.
#[derive(Default)]
pub struct Canvas {
    pub(crate) shapes: Vec<Shape>,
}

impl Canvas {
    /// A line through the points.
    pub fn line(&mut self, points: impl Into<Vec<Xy>>, color: Color, width: f64, dash: Dash) {
        self.shapes
            .push(Shape::Line(points.into(), color, width, dash));
    }

    /// A thin solid line.
    pub fn hairline(&mut self, from: Xy, to: Xy, color: Color) {
        self.line([from, to], color, 1.0, Dash::Solid);
    }

    /// A filled polygon.
    pub fn polygon(&mut self, corners: Vec<Xy>, color: Color) {
        self.shapes.push(Shape::Polygon(corners, color));
    }

    /// A filled rectangle.
    pub fn rect(&mut self, area: Area, color: Color) {
        self.polygon(area.corners(), color);
    }

    /// A rectangle's edge.
    pub fn outline(&mut self, area: Area, color: Color, width: f64) {
        // Going on to the second corner joins the first one.
        let path: Vec<Xy> = area.corners().into_iter().cycle().take(6).collect();
        self.line(path, color, width, Dash::Solid);
    }

    /// One line of text. Markup in it stays text.
    pub fn text(&mut self, at: Xy, text: &str, font: Font) {
        if !text.is_empty() {
            self.shapes.push(Shape::Text(at, text.into(), font));
        }
    }

    /// Gives a tooltip to whatever `draw` draws.
    pub fn tip(&mut self, text: impl Into<String>, draw: impl FnOnce(&mut Self)) {
        self.shapes.push(Shape::Tip(Some(text.into())));
        draw(self);
        self.shapes.push(Shape::Tip(None));
    }

    /// An unseen rectangle that takes clicks, with `data-` attributes for a script.
    pub fn target(&mut self, area: Area, data: impl Into<Vec<(&'static str, u64)>>) {
        self.shapes.push(Shape::Target(area, data.into()));
    }

    /// A series' marker.
    pub fn marker(&mut self, at: Xy, style: Style) {
        self.scaled_marker(at, style, 1.0);
    }

    pub(super) fn scaled_marker(&mut self, at: Xy, style: Style, scale: f64) {
        self.solid_marker(at, style.marker, 4.8 * scale, style.color);
        if style.hollow {
            self.solid_marker(at, style.marker, 3.0 * scale, CARD);
        }
    }

    fn solid_marker(&mut self, (x, y): Xy, marker: Marker, radius: f64, color: Color) {
        let corners: &[Xy] = match marker {
            Marker::Circle => return self.shapes.push(Shape::Disc((x, y), radius, color)),
            Marker::Square => &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
            Marker::Diamond => &[(0.0, -1.25), (1.25, 0.0), (0.0, 1.25), (-1.25, 0.0)],
            Marker::Triangle => &[(0.0, -1.35), (1.2, 0.8), (-1.2, 0.8)],
            Marker::RightBound => &[(-1.35, 0.0), (0.8, 1.2), (0.8, -1.2)],
            Marker::UpperBound => &[(0.0, 1.35), (1.2, -0.8), (-1.2, -0.8)],
        };
        let place = |&(dx, dy): &Xy| (x + dx * radius, y + dy * radius);
        self.polygon(corners.iter().map(place).collect(), color);
    }

    /// An interval bar with caps, upright or level.
    pub fn whisker(&mut self, from: Xy, to: Xy, color: Color) {
        let (dx, dy) = if from.1 == to.1 {
            (0.0, 3.0)
        } else {
            (3.0, 0.0)
        };
        self.hairline(from, to, color);
        for (x, y) in [from, to] {
            self.hairline((x - dx, y - dy), (x + dx, y + dy), color);
        }
    }

    /// The space that each text takes.
    pub fn text_areas(&self) -> impl Iterator<Item = (&str, Area)> {
        self.shapes.iter().filter_map(|shape| {
            let Shape::Text((x, y), text, font) = shape else {
                return None;
            };
            let width = font.width(text);
            let centre = match font.anchor {
                Anchor::Start => x + width / 2.0,
                Anchor::Middle => *x,
                Anchor::End => x - width / 2.0,
            };
            Some((text.as_str(), Area::around((centre, *y), width, font.size)))
        })
    }
}
