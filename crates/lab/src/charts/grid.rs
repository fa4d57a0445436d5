//! Thousands of square cells, drawn with a few shapes so that a browser shows them at once.

use filterlab_report::chart::{Area, CARD, Canvas, Color, Dash, Xy};
use std::ops::Range;

const COLUMNS: usize = 128;
/// A cell's side, in pixels.
const SIDE: f64 = 7.125;

/// Cells in rows, read like text.
#[derive(Clone, Copy)]
pub struct Grid {
    pub corner: Xy,
    pub cells: usize,
}

impl Grid {
    pub fn height(cells: usize) -> f64 {
        cells.div_ceil(COLUMNS) as f64 * SIDE
    }

    pub fn cell(self, cell: usize) -> Area {
        let (column, row) = ((cell % COLUMNS) as f64, (cell / COLUMNS) as f64);
        let corner = (self.corner.0 + column * SIDE, self.corner.1 + row * SIDE);
        Area::new(corner, SIDE, SIDE)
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

    /// Draws the gaps between the cells.
    pub fn divide(self, canvas: &mut Canvas) {
        let all = self.around(0..self.cells);
        let mut gap = |from: Xy, to: Xy| canvas.line([from, to], CARD, 0.8, Dash::Solid);
        for x in (0..self.cells.min(COLUMNS)).map(|cell| self.cell(cell).right) {
            gap((x, all.top), (x, all.bottom));
        }
        let rows = (0..self.cells).step_by(COLUMNS);
        for y in rows.map(|cell| self.cell(cell).bottom) {
            gap((all.left, y), (all.right, y));
        }
    }
}
