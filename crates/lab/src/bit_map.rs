//! The table's bits from afar and up close.

use filterlab_filters::Bloom;
use std::ops::Range;

/// The bits in the zoom.
pub const ZOOM_BITS: u64 = 8192;
const MOST_CELLS: u64 = 4096;

/// The whole table, as counts of the bits set in equal cells.
#[derive(Clone)]
pub struct Overview {
    pub bits: u64,
    /// A power of two, so that cells and zooms nest. The last cell may be short.
    pub cell_bits: u64,
    pub cells: Vec<u64>,
}

impl Overview {
    pub fn of(filter: &Bloom) -> Self {
        let bits = filter.shape().bits();
        let cell_bits = bits.div_ceil(MOST_CELLS).next_power_of_two().max(8);
        let cells = filter.bits().chunks(cell_bits as usize);
        Self {
            bits,
            cell_bits,
            cells: cells.map(|cell| cell.count_ones() as u64).collect(),
        }
    }

    /// The share of a cell's bits that are set.
    pub fn density(&self, cell: usize) -> f64 {
        let size = self.cell_bits.min(self.bits - cell as u64 * self.cell_bits);
        self.cells[cell] as f64 / size as f64
    }

    /// The cells that hold these bits.
    pub fn cells_of(&self, bits: Range<u64>) -> Range<usize> {
        (bits.start / self.cell_bits) as usize..bits.end.div_ceil(self.cell_bits) as usize
    }
}

/// A stretch of the table, bit by bit.
#[derive(Clone)]
pub struct Zoom {
    pub start: u64,
    pub bits: Vec<bool>,
}

impl Zoom {
    /// The stretch that holds `position`, or the last one.
    pub fn around(filter: &Bloom, position: u64) -> Self {
        let start = position.min(filter.shape().bits() - 1) / ZOOM_BITS * ZOOM_BITS;
        let bits = filter.bits()[start as usize..].iter().by_vals();
        Self {
            start,
            bits: bits.take(ZOOM_BITS as usize).collect(),
        }
    }

    pub fn span(&self) -> Range<u64> {
        self.start..self.start + self.bits.len() as u64
    }

    pub fn set_bits(&self) -> u64 {
        self.bits.iter().copied().map(u64::from).sum()
    }
}
