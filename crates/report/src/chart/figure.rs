//! A card with a title, a legend and rows of panels.

use super::{Area, Canvas, Font, Style, Xy};

const WIDTH: f64 = 960.0;
const MARGIN: f64 = 24.0;
const INNER: f64 = WIDTH - 2.0 * MARGIN;
const LINE: f64 = 19.0;

/// Something that fills a rectangle of a figure.
pub trait Panel {
    /// The height that it needs, in pixels.
    fn height(&self) -> f64;

    /// Draws it within `area`.
    fn draw(&self, canvas: &mut Canvas, area: Area);

    /// What it adds to the figure's legend.
    fn keys(&self) -> Vec<Key> {
        Vec::new()
    }
}

/// An entry in a legend.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    /// What it stands for.
    pub name: String,
    /// How that is drawn.
    pub style: Style,
    /// Whether it shows a line.
    pub has_line: bool,
    /// Whether it shows a marker.
    pub has_marker: bool,
}

impl Key {
    /// An entry for a kind of point.
    pub fn marker(name: impl Into<String>, style: Style) -> Self {
        Self {
            name: name.into(),
            style,
            has_line: false,
            has_marker: true,
        }
    }

    /// An entry for a kind of line.
    pub fn line(name: impl Into<String>, style: Style) -> Self {
        Self {
            has_line: true,
            has_marker: false,
            ..Self::marker(name, style)
        }
    }

    fn sample_width(&self) -> f64 {
        if self.has_line { 26.0 } else { 10.0 }
    }

    fn draw_sample(&self, canvas: &mut Canvas, (x, y): Xy) {
        let end = x + self.sample_width();
        if self.has_line {
            canvas.line([(x, y), (end, y)], self.style.color, 2.0, self.style.dash);
        }
        if self.has_marker {
            canvas.marker((x.midpoint(end), y), self.style);
        }
    }
}

/// One chart: 960 pixels wide, and as high as its contents.
pub struct Figure {
    title: String,
    subtitle: String,
    keys: Vec<Key>,
    rows: Vec<Vec<Box<dyn Panel>>>,
}

impl Figure {
    /// An empty card. The subtitle wraps.
    pub fn new(title: impl Into<String>, subtitle: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            subtitle: subtitle.into(),
            keys: Vec::new(),
            rows: Vec::new(),
        }
    }

    /// Adds panels side by side, of equal width, under the earlier ones.
    pub fn row<P: Panel + 'static>(mut self, panels: impl IntoIterator<Item = P>) -> Self {
        let boxed = panels
            .into_iter()
            .map(|panel| Box::new(panel) as Box<dyn Panel>);
        self.rows.push(boxed.collect());
        self.rows.retain(|row| !row.is_empty());
        self
    }

    /// Adds a row for each panel.
    pub fn stack<P: Panel + 'static>(self, panels: impl IntoIterator<Item = P>) -> Self {
        panels
            .into_iter()
            .fold(self, |figure, panel| figure.row([panel]))
    }

    /// Adds entries to the legend, after those of the panels.
    pub fn keys(mut self, keys: impl IntoIterator<Item = Key>) -> Self {
        self.keys.extend(keys);
        self
    }

    /// Its title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The SVG document. It has no ids or styles, so that several can be inlined in one page.
    pub fn svg(&self) -> String {
        let (canvas, card) = self.layout();
        canvas.svg(&self.title, card.right, card.bottom)
    }

    /// The texts that overlap another or leave the card. Tests expect none.
    pub fn collisions(&self) -> Vec<String> {
        let (canvas, card) = self.layout();
        let texts: Vec<_> = canvas.text_areas().collect();
        let collides = |area: Area| {
            texts
                .iter()
                .filter(|(_, other)| other.overlaps(area))
                .count()
                > 1
        };
        let flawed = texts
            .iter()
            .filter(|&&(_, area)| !card.contains(area) || collides(area));
        flawed.map(|&(text, _)| text.to_owned()).collect()
    }

    fn layout(&self) -> (Canvas, Area) {
        let mut canvas = Canvas::default();
        let mut y = MARGIN + 8.0;
        canvas.text(
            (MARGIN, y),
            &Font::TITLE.fit(&self.title, INNER),
            Font::TITLE,
        );
        y += 6.0;
        for line in Font::SUBTITLE.wrap(&self.subtitle, INNER, 4) {
            y += LINE;
            canvas.text((MARGIN, y), &line, Font::SUBTITLE);
        }
        y = self.draw_legend(&mut canvas, y) + 6.0;
        for row in &self.rows {
            y += 18.0;
            let height = row.iter().map(|panel| panel.height()).fold(0.0, f64::max);
            let stride = (INNER + MARGIN) / row.len() as f64;
            for (index, panel) in row.iter().enumerate() {
                let corner = (MARGIN + stride * index as f64, y);
                panel.draw(&mut canvas, Area::new(corner, stride - MARGIN, height));
            }
            y += height;
        }
        (
            canvas,
            Area::new((0.0, 0.0), WIDTH, (y + MARGIN - 4.0).ceil()),
        )
    }

    /// Returns the middle of its last line.
    fn draw_legend(&self, canvas: &mut Canvas, mut y: f64) -> f64 {
        let of_panels = self.rows.iter().flatten().flat_map(|panel| panel.keys());
        let mut drawn: Vec<Key> = Vec::new();
        let mut x = f64::INFINITY;
        for key in of_panels.chain(self.keys.iter().cloned()) {
            if drawn.contains(&key) {
                continue;
            }
            let name = Font::LABEL.fit(&key.name, INNER / 2.0);
            let indent = key.sample_width() + 6.0;
            let width = indent + Font::LABEL.width(&name);
            if x + width > WIDTH - MARGIN {
                (x, y) = (MARGIN, y + LINE + if drawn.is_empty() { 7.0 } else { 0.0 });
            }
            key.draw_sample(canvas, (x, y));
            canvas.text((x + indent, y), &name, Font::LABEL);
            x += width + 20.0;
            drawn.push(key);
        }
        y
    }
}
