//! The look that all of filterlab's charts share, and the page, tables and folder around them.
//!
//! A [`Figure`] is a titled card that holds rows of [`Panel`]s. A [`Plot`] is the usual panel;
//! anything else can implement the trait and draw on the [`Canvas`] in pixels. No value can make
//! a chart hang or panic: points that an axis cannot show are left out.
//!
//! ```
//! use filterlab_charts::{Axis, Figure, PALETTE, Plot, Point, Rule, Series, Style, Unit};
//!
//! let style = Style::new(PALETTE[0]);
//! let theory = (1..=20).map(|k| (f64::from(k), 0.5f64.powi(k)));
//! let plot = Plot::new(Axis::linear("hashes", Unit::Count), Axis::log("FPR", Unit::Rate))
//!     .series(Series::curve("theory", style, theory))
//!     .series(Series::points("measured", style, [Point::new(3.0, 0.12).within(0.1, 0.14)]))
//!     .rule(Rule::at_x(7.0, "best"));
//! let svg = Figure::new("FPR against k", "100,000 keys").row([plot]).svg();
//! assert!(svg.starts_with("<svg"));
//! ```

mod axis;
mod bars;
mod canvas;
mod figure;
#[cfg(feature = "files")]
pub mod folder;
mod frame;
mod labels;
pub mod page;
mod plot;
mod series;
mod style;
mod svg;
mod text;
mod text_table;

pub use axis::{Axis, Scale, Unit};
pub use bars::{Bar, Bars, Cell, Column};
pub use canvas::{Area, Canvas, Xy};
pub use figure::{Figure, Key, Panel, Width};
pub use plot::{Naming, Plot};
pub use series::{Point, Rule, Series};
pub use style::{CARD, Color, Dash, GRID, INK, MUTED, Marker, PALETTE, Style, blend};
pub use text::{Anchor, Font};
pub use text_table::{is_numeric, text_table, wrapped};

/// `text` without the characters that would steer a terminal or break an XML document.
pub fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}
