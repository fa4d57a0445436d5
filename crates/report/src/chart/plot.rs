//! A panel of curves and measured points on two axes.

use super::frame::Frame;
use super::labels::{self, Label};
use super::{
    Anchor, Area, Axis, CARD, Canvas, Dash, Font, GRID, Key, MUTED, Panel, Rule, Series, blend,
};

const WIDEST_NAME: f64 = 150.0;
/// A series with more points than this gets smaller markers.
const MANY_POINTS: usize = 12;

/// Where a plot names its series.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// In the figure's legend.
    Legend,
    /// To the right of the plot, level with each line's end.
    AtEnds,
    /// Next to each series' last point.
    AtPoints,
}

/// Series on an x and a y axis.
#[derive(Clone, Debug)]
pub struct Plot {
    x: Axis,
    y: Axis,
    heading: String,
    height: f64,
    naming: Naming,
    series: Vec<Series>,
    rules: Vec<Rule>,
}

impl Plot {
    /// An empty plot, 400 pixels high, with a legend.
    pub fn new(x: Axis, y: Axis) -> Self {
        Self {
            x,
            y,
            heading: String::new(),
            height: 400.0,
            naming: Naming::Legend,
            series: Vec::new(),
            rules: Vec::new(),
        }
    }

    /// Gives it a heading, for a figure with several panels.
    pub fn heading(self, heading: impl Into<String>) -> Self {
        Self {
            heading: heading.into(),
            ..self
        }
    }

    /// Sets its height in pixels.
    pub fn tall(self, height: f64) -> Self {
        Self { height, ..self }
    }

    /// Sets where its series are named.
    pub fn naming(self, naming: Naming) -> Self {
        Self { naming, ..self }
    }

    /// Adds a series.
    pub fn series(self, series: Series) -> Self {
        self.all([series])
    }

    /// Adds several series.
    pub fn all(mut self, series: impl IntoIterator<Item = Series>) -> Self {
        self.series.extend(
            series
                .into_iter()
                .filter(|series| !series.points.is_empty()),
        );
        self
    }

    /// Adds a reference line.
    pub fn rule(mut self, rule: Rule) -> Self {
        self.rules.push(rule);
        self
    }

    /// Whether it has no points.
    pub fn is_empty(&self) -> bool {
        self.series.is_empty()
    }

    fn named(&self) -> impl Iterator<Item = &Series> {
        self.series.iter().filter(|series| !series.name.is_empty())
    }

    /// Everything that the x axis, or else the y axis, has to reach.
    fn values(&self, of_x: bool) -> impl Iterator<Item = f64> {
        let points = self.series.iter().flat_map(|series| &series.points);
        let points = points.map(move |&point| if of_x { point.flipped() } else { point });
        let rules = self
            .rules
            .iter()
            .filter(move |rule| rule.is_upright == of_x);
        points
            .flat_map(|point| {
                let (low, high) = point.y_interval.unwrap_or((point.y, point.y));
                [low, point.y, high]
            })
            .chain(rules.map(|rule| rule.value))
    }

    fn draw_axes(&self, canvas: &mut Canvas, area: Area) -> Frame {
        let mut top = area.top + 6.0;
        for (text, font) in [(&self.heading, Font::HEADING), (&self.y.label, Font::NOTE)] {
            canvas.text((area.left, top), &font.fit(text, area.width()), font);
            top += if text.is_empty() { 0.0 } else { 19.0 };
        }
        let bottom = area.bottom - 42.0;
        let y = self.y.scale(self.values(false), bottom, top);
        let y_ticks = y.ticks(36.0);
        let widest = y_ticks
            .iter()
            .map(|(_, text)| Font::NOTE.width(text))
            .fold(30.0, f64::max);
        let names = self
            .named()
            .map(|series| Font::LABEL.width(&series.name).min(WIDEST_NAME) + 20.0);
        let gutter = names
            .filter(|_| self.naming == Naming::AtEnds)
            .fold(8.0, f64::max);
        let (left, right) = (area.left + widest + 8.0, area.right - gutter);
        let x = self.x.scale(self.values(true), left, right);
        for (at, text) in y_ticks {
            canvas.hairline((left, at), (right, at), GRID);
            canvas.text((left - 8.0, at), &text, Font::NOTE.anchor(Anchor::End));
        }
        let centred = Font::NOTE.anchor(Anchor::Middle);
        let mut free_from = f64::MIN;
        for (at, text) in x.ticks(58.0) {
            let half = centred.width(&text) / 2.0;
            if at - half > free_from && at + half < area.right + 20.0 {
                canvas.hairline((at, top), (at, bottom), GRID);
                canvas.text((at, bottom + 14.0), &text, centred);
                free_from = at + half + 6.0;
            }
        }
        let label = centred.fit(&self.x.label, right - left + 16.0);
        canvas.text((left.midpoint(right), bottom + 34.0), &label, centred);
        canvas.line(
            [(left, top), (left, bottom), (right, bottom)],
            blend(MUTED, CARD, 0.4),
            1.0,
            Dash::Solid,
        );
        Frame {
            area: Area {
                left,
                top,
                right,
                bottom,
            },
            x,
            y,
        }
    }
}

impl Panel for Plot {
    fn height(&self) -> f64 {
        let stacked = self
            .named()
            .filter(|_| self.naming == Naming::AtEnds)
            .count();
        self.height.max(stacked as f64 * labels::LINE + 90.0)
    }

    fn draw(&self, canvas: &mut Canvas, area: Area) {
        let frame = self.draw_axes(canvas, area);
        let (mut loose, mut stacked, mut paths, mut taken) = (vec![], vec![], vec![], vec![]);
        for rule in &self.rules {
            let Some([from, to]) = frame.rule(rule) else {
                continue;
            };
            canvas.line([from, to], MUTED, 1.2, Dash::Dotted);
            let at = if rule.is_upright {
                (from.0, from.1 + 10.0)
            } else {
                (from.0 + 4.0, from.1)
            };
            loose.push(Label {
                at,
                text: rule.label.clone(),
                font: Font::NOTE,
            });
            paths.push(vec![from, to]);
        }
        for series in self.series.iter().filter(|series| series.has_line) {
            for path in frame.paths(series) {
                canvas.line(path.clone(), series.style.color, 1.8, series.style.dash);
                paths.push(path);
            }
        }
        for series in self.series.iter().filter(|series| series.has_markers) {
            let scale = if series.points.len() > MANY_POINTS {
                0.7
            } else {
                1.0
            };
            for &point in &series.points {
                let Some(at) = frame.pixel(point) else {
                    continue;
                };
                for [from, to] in frame.whiskers(point) {
                    canvas.whisker(from, to, series.style.color);
                    paths.push(vec![from, to]);
                }
                canvas.scaled_marker(
                    at,
                    series
                        .style
                        .marker(point.bound.unwrap_or(series.style.marker)),
                    scale,
                );
                taken.push(Area::around(at, 12.0, 12.0));
            }
        }
        for series in self.named() {
            let Some(at) = series
                .points
                .iter()
                .rev()
                .find_map(|&point| frame.pixel(point))
            else {
                continue;
            };
            let font = Font::LABEL.color(series.style.ink());
            let label = Label {
                at,
                text: font.fit(&series.name, WIDEST_NAME),
                font,
            };
            match self.naming {
                Naming::Legend => {}
                // A long leader would pass for more of the line.
                Naming::AtEnds if frame.area.right - at.0 < frame.area.width() / 5.0 => {
                    stacked.push(label)
                }
                Naming::AtEnds | Naming::AtPoints => loose.push(label),
            }
        }
        labels::stack(canvas, frame.area, stacked);
        labels::scatter(canvas, frame.area, loose, taken, &paths);
    }

    fn keys(&self) -> Vec<Key> {
        let in_legend = self.named().filter(|_| self.naming == Naming::Legend);
        let key = |series: &Series| Key {
            name: series.name.clone(),
            style: series.style,
            has_line: series.has_line,
            has_marker: series.has_markers,
        };
        in_legend.map(key).collect()
    }
}
