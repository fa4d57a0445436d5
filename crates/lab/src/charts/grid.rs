//! Thousands of square cells, drawn with a few shapes so that a browser shows them at once.

use filterlab_charts::{Area, CARD, Canvas, Color, Dash, Xy};
use std::ops::Range;

const COLUMNS: usize = 128;

/// Cells in rows, read like text.
#[derive(Clone, Copy)]
pub struct Grid {
    corner: Xy,
    cells: usize,
    /// A cell's side, in pixels.
    side: f64,
}

impl Grid {
    pub fn new(corner: Xy, width: f64, cells: usize) -> Self {
        Self {
            corner,
            cells,
            side: width / COLUMNS as f64,
        }
    }

    pub fn height(self) -> f64 {
        self.cells.div_ceil(COLUMNS) as f64 * self.side
    }

    pub fn cell(self, cell: usize) -> Area {
        let (column, row) = ((cell % COLUMNS) as f64, (cell / COLUMNS) as f64);
        let corner = (
            self.corner.0 + column * self.side,
            self.corner.1 + row * self.side,
        );
        Area::new(corner, self.side, self.side)
    }

    /// The rectangle around cells that lie within one row or fill whole rows.
    pub fn around(self, cells: Range<usize>) -> Area {
        let (first, last) = (self.cell(cells.start), self.cell(cells.end - 1));
        let row_end = self.cell((cells.start + COLUMNS).min(cells.end) - 1);
        Area {
            right: row_end.right,
            bottom: last.bottom,
            ..first
        }
    }

    /// Colours the chosen cells. Each row is one polygon, whose runs of cells are joined along
    /// its lower edge, where [`Self::divide`] hides the joints.
    pub fn paint(self, canvas: &mut Canvas, color: Color, is_chosen: impl Fn(usize) -> bool) {
        for start in (0..self.cells).step_by(COLUMNS) {
            let row = start..self.cells.min(start + COLUMNS);
            let chosen: Vec<usize> = row.filter(|&cell| is_chosen(cell)).collect();
            let corners = |run: &[usize]| {
                let run = self.around(run[0]..run[run.len() - 1] + 1);
                let (left, right) = (run.left, run.right);
                [
                    (left, run.bottom),
                    (left, run.top),
                    (right, run.top),
                    (right, run.bottom),
                ]
            };
            let runs = chosen.chunk_by(|cell, next| cell + 1 == *next);
            if !chosen.is_empty() {
                canvas.polygon(runs.flat_map(corners).collect(), color);
            }
        }
    }

    /// Lets a script work out which bit was clicked, if each cell has so many `bits`.
    pub fn take_clicks(self, canvas: &mut Canvas, bits: u64) {
        canvas.target(
            self.around(0..self.cells),
            [("columns", self.cells.min(COLUMNS) as u64), ("cell", bits)],
        );
    }

    /// Draws the gaps between the cells.
    pub fn divide(self, canvas: &mut Canvas) {
        let all = self.around(0..self.cells);
        let mut gap =
            |from: Xy, to: Xy| canvas.line([from, to], CARD, self.side / 9.0, Dash::Solid);
        for x in (0..self.cells.min(COLUMNS)).map(|cell| self.cell(cell).right) {
            gap((x, all.top), (x, all.bottom));
        }
        let rows = (0..self.cells).step_by(COLUMNS);
        for y in rows.map(|cell| self.cell(cell).bottom) {
            gap((all.left, y), (all.right, y));
        }
    }
}
