//! The look that all of filterlab's charts share, drawn by plotters into a `String`.
//!
//! A [`Figure`] is a titled card that holds rows of [`Panel`]s. A [`Plot`] is the usual panel;
//! anything else can implement the trait and draw on the [`Canvas`] in pixels. No value can make
//! a chart hang or panic: points that an axis cannot show are left out.
//!
//! ```
//! use filterlab_report::chart::{Axis, Figure, PALETTE, Plot, Point, Rule, Series, Style, Unit};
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
mod frame;
mod labels;
mod plot;
mod series;
mod style;
mod text;

pub use axis::{Axis, Scale, Unit, number};
pub use bars::{Bar, Bars, Cell, Column};
pub use canvas::{Area, Canvas, Xy};
pub use figure::{Figure, Key, Panel};
pub use plot::{Naming, Plot};
pub use series::{Point, Rule, Series};
pub use style::{CARD, Color, Dash, GRID, INK, MUTED, Marker, PALETTE, Style, blend};
pub use text::{Anchor, Font};
