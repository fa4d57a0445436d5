//! The bit array: the density of the whole, a zoom on single bits, and a traced key on both.

use super::grid::Grid;
use crate::Study;
use crate::bit_map::{Overview, Zoom};
use crate::trace::Trace;
use filterlab_charts::{
    Anchor, Area, CARD, Canvas, Color, Figure, Font, INK, Key, Marker, PALETTE, Panel, Style, blend,
};
use filterlab_records::{Count, Rate};

const CLEAR: Color = Color::new(0xe9eff5, 0x28313c);
const SET: Color = Color::new(0x145a8c, 0x7cc0f0);
const TRACED_SET: Style = Style::new(PALETTE[3]);
const TRACED_CLEAR: Style = Style {
    hollow: true,
    ..Style::new(Color::new(0xc41e3a, 0xff7085)).marker(Marker::Square)
};
const SHADES: usize = 7;
/// The room above a grid.
const HEADING: f64 = 40.0;
/// The room under the first, for its scale.
const SCALE: f64 = 24.0;

pub fn bit_array(study: &Study) -> Figure {
    let (outcome, trace) = (study.experiment.outcome, &study.trace);
    let subtitle = format!(
        "{}. The marks trace “{}”: {}.",
        outcome.setting,
        Font::SUBTITLE.fit(&trace.key, 380.0),
        trace.verdict()
    );
    let whole = Whole {
        overview: study.overview.clone(),
        fill: outcome.fill(),
        zoom: study.zoom.clone(),
        trace: trace.clone(),
    };
    let close = Close {
        zoom: study.zoom.clone(),
        trace: trace.clone(),
    };
    let keys = [
        Key::marker("bit is 1", Style::new(SET).marker(Marker::Square)),
        Key::marker("bit is 0", Style::new(shade(0)).marker(Marker::Square)),
        Key::marker("traced bit, 1", TRACED_SET),
        Key::marker("traced bit, 0", TRACED_CLEAR),
    ];
    let figure = Figure::new("The bit array", subtitle).keys(keys);
    figure.row([whole]).row([close])
}

fn shade(step: usize) -> Color {
    blend(CLEAR, SET, step as f64 / (SHADES - 1) as f64)
}

/// Writes the heading, and returns the grid below it.
fn headed(canvas: &mut Canvas, area: Area, [heading, note]: [&str; 2], cells: usize) -> Grid {
    canvas.text((area.left, area.top + 7.0), heading, Font::HEADING);
    canvas.text((area.left, area.top + 25.0), note, Font::NOTE);
    Grid::new((area.left, area.top + HEADING), area.width(), cells)
}

fn mark(canvas: &mut Canvas, cell: Area, is_set: bool) {
    let around = |side: f64| Area::around(cell.centre(), side, side);
    canvas.rect(around(14.0), CARD);
    canvas.outline(around(14.0), INK, 1.2);
    canvas.marker(
        cell.centre(),
        if is_set { TRACED_SET } else { TRACED_CLEAR },
    );
}

struct Whole {
    overview: Overview,
    fill: f64,
    zoom: Zoom,
    trace: Trace,
}

impl Whole {
    /// The densities of the lightest and the darkest shade. Cells stray only a little from the
    /// mean, so a scale from 0 to 100% would show one flat colour.
    fn scale(&self) -> (f64, f64) {
        let size = self.overview.cell_bits as f64;
        let reach = (2.5 * (self.fill * (1.0 - self.fill) / size).sqrt()).max(1.0 / size);
        ((self.fill - reach).max(0.0), (self.fill + reach).min(1.0))
    }

    fn draw_scale(&self, canvas: &mut Canvas, area: Area) {
        let ((low, high), y) = (self.scale(), area.bottom - 7.0);
        let at_most = if low > 0.0 { " or less" } else { "" };
        let at_least = if high < 1.0 { " or more" } else { "" };
        let darkest = format!("{}{at_least} set", Rate(high));
        let left = area.right - Font::NOTE.width(&darkest) - 6.0 - 14.0 * SHADES as f64;
        let before = Font::NOTE.anchor(Anchor::End);
        canvas.text((left - 6.0, y), &format!("{}{at_most}", Rate(low)), before);
        canvas.text((area.right, y), &darkest, before);
        for step in 0..SHADES {
            let corner = (left + 14.0 * step as f64, y - 6.0);
            canvas.rect(Area::new(corner, 14.0, 12.0), shade(step));
        }
    }
}

impl Panel for Whole {
    fn height(&self, width: f64) -> f64 {
        HEADING + Grid::new((0.0, 0.0), width, self.overview.cells.len()).height() + SCALE
    }

    fn draw(&self, canvas: &mut Canvas, area: Area) {
        let overview = &self.overview;
        let (bits, cell_bits) = (Count(overview.bits), Count(overview.cell_bits));
        let (heading, note) = (
            format!("All {bits} bits"),
            format!("A cell is {cell_bits} bits. The frame is the zoom."),
        );
        let grid = headed(canvas, area, [&heading, &note], overview.cells.len());
        self.draw_scale(canvas, area);
        let (low, high) = self.scale();
        let step_of = |cell: usize| {
            let share = (overview.density(cell) - low) / (high - low);
            (share.clamp(0.0, 1.0) * (SHADES - 1) as f64).round() as usize
        };
        for step in 0..SHADES {
            grid.paint(canvas, shade(step), |cell| step_of(cell) == step);
        }
        grid.divide(canvas);
        // The frame stands clear of its cells, and is wider than a mark on a single one.
        let zoomed = grid.around(overview.cells_of(self.zoom.span()));
        let (width, height) = (zoomed.width().max(19.0), zoomed.bottom - zoomed.top);
        let frame = Area::around(zoomed.centre(), width + 4.0, height + 4.0);
        canvas.outline(frame, CARD, 4.0);
        canvas.outline(frame, PALETTE[1], 2.2);
        for (position, is_set) in self.trace.steps() {
            let cell = (position / overview.cell_bits) as usize;
            mark(canvas, grid.cell(cell), is_set);
        }
        grid.take_clicks(canvas, overview.cell_bits);
    }
}

struct Close {
    zoom: Zoom,
    trace: Trace,
}

impl Panel for Close {
    fn height(&self, width: f64) -> f64 {
        HEADING + Grid::new((0.0, 0.0), width, self.zoom.bits.len()).height()
    }

    fn draw(&self, canvas: &mut Canvas, area: Area) {
        let (span, bits, set) = (self.zoom.span(), &self.zoom.bits, self.zoom.set_bits());
        let heading = format!(
            "Zoom on bits {} to {}",
            Count(span.start),
            Count(span.end - 1)
        );
        let share = Rate(set as f64 / bits.len() as f64);
        let note = format!(
            "{} of {} are set ({share}).",
            Count(set),
            Count(bits.len() as u64)
        );
        let grid = headed(canvas, area, [&heading, &note], bits.len());
        grid.paint(canvas, CLEAR, |_| true);
        grid.paint(canvas, SET, |cell| bits[cell]);
        grid.divide(canvas);
        for (position, is_set) in self.trace.steps().filter(|step| span.contains(&step.0)) {
            mark(canvas, grid.cell((position - span.start) as usize), is_set);
        }
    }
}
