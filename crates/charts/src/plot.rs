//! A panel of curves and measured points on two axes.

use super::figure::{LINE, draw_keys};
use super::frame::Frame;
use super::labels::{self, Label};
use super::{
    Anchor, Area, Axis, CARD, Canvas, Dash, Font, GRID, Key, MUTED, Panel, Rule, Series, Xy, blend,
};

const WIDEST_NAME: f64 = 150.0;
/// A series with more points than this gets smaller markers.
const MANY_POINTS: usize = 12;

/// Where a plot names its series.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// In the figure's legend.
    Legend,
    /// In a legend of its own, under its heading.
    Above,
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

    fn keys_if(&self, naming: Naming) -> Vec<Key> {
        let key = |series: &Series| Key {
            name: series.name.clone(),
            style: series.style,
            has_line: series.has_line,
            has_marker: series.has_markers,
        };
        self.named()
            .filter(|_| self.naming == naming)
            .map(key)
            .collect()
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
        let mut line = |canvas: &mut Canvas, text: &str, font: Font, keys: &[Key]| {
            canvas.text((area.left, top), &font.fit(text, area.width()), font);
            top += if text.is_empty() { 0.0 } else { LINE };
            top +=
                LINE * draw_keys(canvas, keys, (area.left, top - LINE / 2.0), area.width()) as f64;
        };
        line(
            canvas,
            &self.heading,
            Font::HEADING,
            &self.keys_if(Naming::Above),
        );
        line(canvas, &self.y.label, Font::NOTE, &[]);
        // Plots in one row are as high as the one with the longest legend, and their axes level.
        top = top.max(
            area.bottom - self.height
                + 6.0
                + LINE * if self.heading.is_empty() { 1.0 } else { 2.0 },
        );
        let bottom = area.bottom - 42.0;
        let y = self.y.scale(self.values(false), bottom, top);
        let y_ticks = y.ticks(36.0);
        let widest = y_ticks
            .iter()
            .map(|(_, text)| Font::NOTE.width(text))
            .fold(30.0, f64::max);
        let (left, right) = (area.left + widest + 8.0, area.right - 14.0);
        let x = self.x.scale(self.values(true), left, right);
        for (at, text) in y_ticks {
            canvas.hairline((left, at), (right, at), GRID);
            canvas.text((left - 8.0, at), &text, Font::NOTE.anchor(Anchor::End));
        }
        let centred = Font::NOTE.anchor(Anchor::Middle);
        let mut free_from = f64::MIN;
        for (at, text) in x.ticks(58.0) {
            let half = centred.width(&text) / 2.0;
            if at - half > free_from && at + half < area.right + 10.0 {
                canvas.hairline((at, top), (at, bottom), GRID);
                canvas.text((at, bottom + 14.0), &text, centred);
                free_from = at + half + 6.0;
            }
        }
        let label = centred.fit(&self.x.label, area.width());
        canvas.text((area.centre().0, bottom + 34.0), &label, centred);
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
    fn height(&self, width: f64) -> f64 {
        let keys = self.keys_if(Naming::Above);
        self.height + LINE * draw_keys(&mut Canvas::default(), &keys, (0.0, 0.0), width) as f64
    }

    fn draw(&self, canvas: &mut Canvas, area: Area) {
        let frame = self.draw_axes(canvas, area);
        let (mut loose, mut paths, mut taken) = (vec![], vec![], vec![]);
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
                // A solid line is the widest, so that it shows beside a dashed one on top of it.
                let width = if series.style.dash == Dash::Solid {
                    2.6
                } else {
                    1.7
                };
                canvas.tip(series.tip(), |canvas| {
                    canvas.line(path.clone(), series.style.color, width, series.style.dash)
                });
                paths.push(path);
            }
        }
        for series in self.series.iter().filter(|series| series.has_markers) {
            let scale = if series.points.len() > MANY_POINTS {
                0.7
            } else {
                1.0
            };
            let mut last = None;
            for &point in &series.points {
                let Some(true_spot) = frame.pixel(point) else {
                    continue;
                };
                let (at, style) = (
                    free_spot(true_spot, &taken, scale, frame.area),
                    series.style,
                );
                let tip = format!(
                    "{}: {} at {} {}",
                    series.tip(),
                    self.y.unit.show(point.y),
                    self.x.unit.show(point.x),
                    self.x.label
                );
                canvas.tip(tip, |canvas| {
                    for [from, to] in frame.whiskers(point) {
                        canvas.whisker(from, to, style.color);
                        paths.push(vec![from, to]);
                    }
                    if at != true_spot {
                        canvas.hairline(true_spot, at, style.color);
                    }
                    canvas.scaled_marker(
                        at,
                        style.marker(point.bound.unwrap_or(style.marker)),
                        scale,
                    );
                });
                taken.push(Area::around(at, 10.0 * scale, 10.0 * scale));
                last = Some(at);
            }
            let font = Font::LABEL.color(series.style.ink());
            let text = font.fit(&series.name, WIDEST_NAME);
            loose.extend(
                last.filter(|_| self.naming == Naming::AtPoints)
                    .map(|at| Label { at, text, font }),
            );
        }
        labels::scatter(canvas, frame.area, loose, taken, &paths);
    }

    fn keys(&self) -> Vec<Key> {
        self.keys_if(Naming::Legend)
    }
}

/// The nearest place level with `spot` where a marker hides no other.
fn free_spot((x, y): Xy, taken: &[Area], scale: f64, frame: Area) -> Xy {
    let offsets = (0..60).map(|step: i32| f64::from((step + 1) / 2 * (step % 2 * 2 - 1)) * 3.0);
    let is_free = |&spot: &Xy| {
        let own = Area::around(spot, 6.0 * scale, 6.0 * scale);
        (frame.left - 4.0..frame.right + 10.0).contains(&spot.0)
            && !taken.iter().any(|other| other.overlaps(own))
    };
    offsets
        .map(|offset| (x + offset, y))
        .find(is_free)
        .unwrap_or((x, y))
}
