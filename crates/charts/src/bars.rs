//! A panel laid out like a table: a named row for each thing, and columns of bars or words.

use super::{Area, CARD, Canvas, Dash, Font, GRID, INK, MUTED, Panel, Style, blend};

const HEAD: f64 = 42.0;
const FOOT: f64 = 20.0;
const GAP: f64 = 14.0;
const WIDEST_NAME: f64 = 170.0;
/// Columns that would be narrower than this go under each other, each with the names again.
const NARROWEST_COLUMN: f64 = 125.0;

/// A value drawn from zero.
#[derive(Clone, Debug)]
pub struct Bar {
    /// Its length.
    pub value: f64,
    /// Its interval or spread, if it has one.
    pub interval: Option<(f64, f64)>,
    /// The value as written after the bar.
    pub label: String,
    /// Whether the label is bold.
    pub is_best: bool,
}

/// What one row has in one column.
#[derive(Clone, Debug)]
pub enum Cell {
    /// A value.
    Bar(Bar),
    /// A tick, and words after it.
    Yes(String),
    /// Muted words in place of a value.
    Note(String),
}

/// A cell for each row.
#[derive(Clone, Debug)]
pub struct Column {
    heading: String,
    unit: String,
    cells: Vec<Cell>,
    reach: f64,
    line: Option<(f64, String)>,
}

impl Column {
    /// A column whose longest bar fills it. `unit` goes under the heading.
    pub fn new(
        heading: impl Into<String>,
        unit: impl Into<String>,
        cells: impl IntoIterator<Item = Cell>,
    ) -> Self {
        let mut column = Self {
            heading: heading.into(),
            unit: unit.into(),
            cells: cells.into_iter().collect(),
            reach: 0.0,
            line: None,
        };
        // One wild round must not squash every bar, but a bound without a bar is shown whole.
        let end = |bar: &Bar| match bar.interval {
            Some((_, high)) if bar.value == 0.0 => high,
            Some((_, high)) => high.min(bar.value * 1.3),
            None => bar.value,
        };
        column.reach = column.bars().map(end).fold(f64::MIN_POSITIVE, f64::max);
        column
    }

    /// Adds a reference line, labelled at the foot.
    pub fn line(self, value: f64, label: impl Into<String>) -> Self {
        Self {
            reach: self.reach.max(value),
            line: Some((value, label.into())),
            ..self
        }
    }

    /// Puts columns on one scale, so that their bars can be compared.
    pub fn on_one_scale(mut columns: Vec<Self>) -> Vec<Self> {
        let reach = columns
            .iter()
            .map(|column| column.reach)
            .fold(0.0, f64::max);
        columns.iter_mut().for_each(|column| column.reach = reach);
        columns
    }

    /// Whether any row has a value.
    pub fn has_bars(&self) -> bool {
        self.bars().next().is_some()
    }

    fn bars(&self) -> impl Iterator<Item = &Bar> {
        self.cells.iter().filter_map(|cell| match cell {
            Cell::Bar(bar) => Some(bar),
            Cell::Yes(_) | Cell::Note(_) => None,
        })
    }
}

/// Rows of names against columns of cells.
#[derive(Clone, Debug)]
pub struct Bars {
    rows: Vec<(String, Style)>,
    columns: Vec<Column>,
    row_height: f64,
    font: Font,
}

impl Bars {
    /// Each column has a cell for each of `rows`, which are names and their looks.
    pub fn new(rows: Vec<(String, Style)>, columns: Vec<Column>) -> Self {
        Self {
            rows,
            columns,
            row_height: 21.0,
            font: Font::LABEL,
        }
    }

    /// The same with thick bars and larger text, for a few rows.
    pub fn large(self) -> Self {
        Self {
            row_height: 34.0,
            font: Font {
                size: 14.5,
                ..self.font
            },
            ..self
        }
    }

    fn middle(&self, area: Area, row: usize) -> f64 {
        area.top + HEAD + (row as f64 + 0.5) * self.row_height
    }

    fn draw_column(&self, canvas: &mut Canvas, area: Area, heading: f64, column: &Column) {
        let put = |canvas: &mut Canvas, (x, y), text: &str, font: Font| {
            canvas.text((x, y), &font.fit(text, area.right + GAP / 2.0 - x), font)
        };
        put(
            canvas,
            (heading, area.top + 10.0),
            &column.heading,
            Font {
                size: self.font.size + 1.0,
                ..Font::HEADING
            },
        );
        put(canvas, (heading, area.top + 28.0), &column.unit, Font::NOTE);
        // A fixed allowance for labels keeps columns that share a scale on it.
        let labels = column
            .bars()
            .map(|bar| self.font.bold(true).width(&bar.label) + 6.0);
        let allowance = labels.fold(self.font.size * 3.6, f64::max);
        let length = (area.width() - allowance).max(1.0);
        let x = |value: f64| area.left + (value / column.reach).clamp(0.0, 1.0) * length;
        let line_x = column
            .line
            .as_ref()
            .map_or(area.left, |(value, _)| x(*value));
        for (row, (cell, (name, style))) in column.cells.iter().zip(&self.rows).enumerate() {
            let y = self.middle(area, row);
            match cell {
                Cell::Note(text) => put(
                    canvas,
                    (line_x + if column.line.is_some() { 5.0 } else { 0.0 }, y),
                    text,
                    self.font.color(MUTED),
                ),
                Cell::Yes(text) => {
                    let tick = [
                        (area.left + 1.0, y),
                        (area.left + 5.0, y + 4.5),
                        (area.left + 13.0, y - 5.0),
                    ];
                    canvas.line(tick, style.color, 2.6, Dash::Solid);
                    put(canvas, (area.left + 19.0, y), text, self.font);
                }
                Cell::Bar(bar) => {
                    let mut end = x(bar.value).max(area.left + 1.0);
                    let thickness = self.row_height * 0.58;
                    let shape =
                        Area::new((area.left, y - thickness / 2.0), end - area.left, thickness);
                    let tip = format!("{name}, {}: {} {}", column.heading, bar.label, column.unit);
                    canvas.tip(tip, |canvas| draw_bar(canvas, shape, *style));
                    if let Some((low, high)) =
                        bar.interval.filter(|&(low, high)| x(high) - x(low) > 2.0)
                    {
                        canvas.whisker((x(low), y), (x(high), y), INK);
                        end = x(high);
                        if high > column.reach {
                            // It goes on beyond the column.
                            canvas
                                .polygon(vec![(end, y - 3.5), (end + 6.0, y), (end, y + 3.5)], INK);
                            end += 4.0;
                        }
                    }
                    let is_crossed = end < line_x && line_x < end + allowance;
                    put(
                        canvas,
                        (if is_crossed { line_x } else { end } + 5.0, y),
                        &bar.label,
                        self.font.bold(bar.is_best),
                    );
                }
            }
        }
        if let Some((_, label)) = &column.line {
            let foot = area.top + HEAD + self.rows.len() as f64 * self.row_height + 4.0;
            canvas.line(
                [(line_x, area.top + HEAD), (line_x, foot)],
                INK,
                1.2,
                Dash::Dotted,
            );
            let width = Font::NOTE.width(label);
            let start = (line_x - width / 2.0)
                .max(area.left)
                .min(area.right - width)
                .max(heading);
            put(canvas, (start, foot + 9.0), label, Font::NOTE);
        }
    }
}

fn draw_bar(canvas: &mut Canvas, bar: Area, style: Style) {
    if style.hollow {
        canvas.rect(bar, blend(style.color, CARD, 0.8));
        canvas.outline(bar, style.color, 1.2);
    } else {
        canvas.rect(bar, style.color);
    }
}

impl Bars {
    /// The room for the names, and how many columns stand side by side.
    fn arrangement(&self, width: f64) -> (f64, usize) {
        let names = self
            .rows
            .iter()
            .map(|(name, _)| self.font.width(name).min(WIDEST_NAME));
        let names = 18.0 + names.fold(60.0, f64::max) + GAP;
        let most = (((width - names + GAP) / NARROWEST_COLUMN) as usize).max(1);
        let bands = self.columns.len().div_ceil(most).max(1);
        (names, self.columns.len().div_ceil(bands).max(1))
    }

    fn band_height(&self, band: &[Column]) -> f64 {
        let has_foot = band.iter().any(|column| column.line.is_some());
        HEAD + self.rows.len() as f64 * self.row_height + if has_foot { FOOT } else { 0.0 } + 8.0
    }
}

impl Panel for Bars {
    fn height(&self, width: f64) -> f64 {
        let bands = self.columns.chunks(self.arrangement(width).1);
        bands.map(|band| self.band_height(band)).sum()
    }

    fn draw(&self, canvas: &mut Canvas, mut area: Area) {
        let (names, across) = self.arrangement(area.width());
        for band in self.columns.chunks(across) {
            let mut above = None;
            for (row, (name, style)) in self.rows.iter().enumerate() {
                let y = self.middle(area, row);
                if above.replace(style.color) != Some(style.color) {
                    let top = y - self.row_height / 2.0;
                    canvas.hairline((area.left, top), (area.right, top), GRID);
                }
                canvas.tip(name, |canvas| canvas.marker((area.left + 6.0, y), *style));
                canvas.text(
                    (area.left + 18.0, y),
                    &self.font.fit(name, WIDEST_NAME),
                    self.font,
                );
            }
            let stride = (area.width() + GAP - names) / across as f64;
            for (index, column) in band.iter().enumerate() {
                let left = area.left + names + stride * index as f64;
                let right = left + stride - GAP;
                // Alone in its band, a column's heading may start over the names.
                let heading = if across == 1 { area.left } else { left };
                self.draw_column(
                    canvas,
                    Area {
                        left,
                        right,
                        ..area
                    },
                    heading,
                    column,
                );
            }
            area.top += self.band_height(band);
        }
    }
}
