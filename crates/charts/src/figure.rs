//! A card with a title, a legend and rows of panels.

use super::{Area, CARD, Canvas, Font, GRID, INK, Style, Xy, svg};

pub(crate) const LINE: f64 = 19.0;

/// The two layouts of a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// 960 pixels, with a row's panels side by side.
    Wide,
    /// 360 pixels, for a phone, with every panel under the last.
    Narrow,
}

impl Width {
    /// The card's width and its margin.
    fn pixels(self) -> (f64, f64) {
        match self {
            Self::Wide => (960.0, 24.0),
            Self::Narrow => (360.0, 12.0),
        }
    }
}

/// Something that fills a rectangle of a figure.
pub trait Panel {
    /// The height that it needs at this width, in pixels.
    fn height(&self, width: f64) -> f64;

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

/// Lays the keys out in lines from `corner`, and returns how many lines that took.
pub(crate) fn draw_keys(canvas: &mut Canvas, keys: &[Key], corner: Xy, room: f64) -> usize {
    let (mut x, mut lines) = (f64::INFINITY, 0);
    for key in keys {
        let indent = key.sample_width() + 6.0;
        let name = Font::LABEL.fit(&key.name, room - indent);
        let width = indent + Font::LABEL.width(&name);
        if x + width > corner.0 + room {
            (x, lines) = (corner.0, lines + 1);
        }
        let y = corner.1 + LINE * (lines as f64 - 0.5);
        key.draw_sample(canvas, (x, y));
        canvas.text((x + indent, y), &name, Font::LABEL);
        x += width + 16.0;
    }
    lines
}

/// One chart, as high as its contents.
pub struct Figure {
    title: String,
    finding: String,
    subtitle: String,
    keys: Vec<Key>,
    /// Each with the number of panels that would fill it.
    rows: Vec<(usize, Vec<Box<dyn Panel>>)>,
}

impl Figure {
    /// An empty card. The subtitle says how to read it.
    pub fn new(title: impl Into<String>, subtitle: impl Into<String>) -> Self {
        let (title, subtitle) = (title.into(), subtitle.into());
        Self {
            title,
            finding: String::new(),
            subtitle,
            keys: Vec::new(),
            rows: Vec::new(),
        }
    }

    /// Puts what it shows right under its title.
    pub fn with_finding(self, finding: impl Into<String>) -> Self {
        Self {
            finding: finding.into(),
            ..self
        }
    }

    /// Adds panels side by side, of equal width, under the earlier ones.
    pub fn row<P: Panel + 'static>(self, panels: impl IntoIterator<Item = P>) -> Self {
        let panels = Vec::from_iter(panels);
        self.grid(panels.len(), panels)
    }

    /// Adds panels in rows of so many.
    pub fn grid<P: Panel + 'static>(
        mut self,
        across: usize,
        panels: impl IntoIterator<Item = P>,
    ) -> Self {
        for (at, panel) in panels.into_iter().enumerate() {
            self.rows
                .extend((at % across == 0).then(|| (across, Vec::new())));
            self.rows
                .last_mut()
                .expect("the first panel starts a row")
                .1
                .push(Box::new(panel));
        }
        self
    }

    /// Adds a row for each panel.
    pub fn stack<P: Panel + 'static>(self, panels: impl IntoIterator<Item = P>) -> Self {
        self.grid(1, panels)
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

    /// What it shows.
    pub fn finding(&self) -> &str {
        &self.finding
    }

    /// The wide SVG document.
    pub fn svg(&self) -> String {
        self.svg_of(Width::Wide)
    }

    /// The SVG document of either layout.
    pub fn svg_of(&self, width: Width) -> String {
        let (canvas, card) = self.layout(width);
        let mut whole = Canvas::default();
        whole.rect(card, CARD);
        whole.outline(card, GRID, 2.0);
        whole.shapes.extend(canvas.shapes);
        svg::document(&whole.shapes, &self.title, (card.right, card.bottom))
    }

    /// The texts that overlap another or leave the card, in either layout. Tests expect none.
    pub fn collisions(&self) -> Vec<String> {
        let of_layout = |width| {
            let (canvas, card) = self.layout(width);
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
            Vec::from_iter(flawed.map(|&(text, _)| format!("{width:?}: {text}")))
        };
        [Width::Wide, Width::Narrow].map(of_layout).concat()
    }

    fn layout(&self, layout: Width) -> (Canvas, Area) {
        let (mut canvas, (width, margin)) = (Canvas::default(), layout.pixels());
        let (inner, mut y) = (width - 2.0 * margin, margin - 2.0);
        let finding = Font {
            size: 14.5,
            ..Font::SUBTITLE
        }
        .color(INK);
        for (text, font) in [
            (&self.title, Font::TITLE),
            (&self.finding, finding),
            (&self.subtitle, Font::NOTE),
        ] {
            for line in font
                .wrap(text, inner, 16)
                .iter()
                .filter(|line| !line.is_empty())
            {
                canvas.text((margin, y + 0.7 * font.size), line, font);
                y += 1.38 * font.size;
            }
            y += if text.is_empty() { 0.0 } else { 5.0 };
        }
        let mut keys: Vec<Key> = Vec::new();
        let of_panels = self
            .rows
            .iter()
            .flat_map(|row| &row.1)
            .flat_map(|panel| panel.keys());
        for key in of_panels.chain(self.keys.iter().cloned()) {
            keys.extend(Some(key).filter(|key| !keys.contains(key)));
        }
        y += LINE * draw_keys(&mut canvas, &keys, (margin, y), inner) as f64;
        for (across, row) in &self.rows {
            let across = if layout == Width::Wide { *across } else { 1 };
            let stride = (inner + margin) / across as f64;
            for panels in row.chunks(across) {
                y += 14.0;
                let heights = panels.iter().map(|panel| panel.height(stride - margin));
                let height = heights.fold(0.0, f64::max);
                for (index, panel) in panels.iter().enumerate() {
                    panel.draw(
                        &mut canvas,
                        Area::new((margin + stride * index as f64, y), stride - margin, height),
                    );
                }
                y += height;
            }
        }
        (
            canvas,
            Area::new((0.0, 0.0), width, (y + margin - 4.0).ceil()),
        )
    }
}
