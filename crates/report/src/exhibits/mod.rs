//! The report's charts, each with a finding that is computed from the same figures.

mod accuracy;
mod capabilities;
mod cells;
mod cuckoo;
mod fill;
mod memory;
mod overview;
mod pareto;
mod replay;
mod scaling;
mod speed;
mod winners;

use crate::chart::Figure;
use crate::run::Run;

/// A figure and its finding, or nothing if the run lacks the data.
type Drawn = Option<(Figure, String)>;
/// A chart's file, its section of the report, and what draws it.
type Recipe = (&'static str, &'static str, fn(&Run) -> Drawn);

const RECIPES: [Recipe; 20] = [
    ("scenario.svg", "Scenario", replay::totals),
    ("scenario-course.svg", "Scenario", replay::course),
    ("overview.svg", "Overview", overview::draw),
    ("capabilities.svg", "Overview", capabilities::draw),
    ("pareto.svg", "Trade-offs", pareto::draw),
    ("winners.svg", "Trade-offs", winners::draw),
    ("memory.svg", "Memory", memory::against_fpr),
    ("memory-by-keys.svg", "Memory", memory::across_keys),
    ("cuckoo-vs-bloom.svg", "Memory", cuckoo::draw),
    ("fpr.svg", "False positives", accuracy::draw),
    ("fill-fpr.svg", "False positives", fill::fpr),
    ("lookup.svg", "Lookups", speed::lookups),
    ("lookup-by-keys.svg", "Lookups", scaling::draw),
    ("hits-and-misses.svg", "Lookups", speed::hits_and_misses),
    ("lookup-from-bytes.svg", "Lookups", speed::from_bytes),
    ("threads.svg", "Lookups", speed::threads),
    ("build.svg", "Changes", speed::build),
    ("insert.svg", "Changes", speed::inserts),
    ("fill-insert.svg", "Changes", fill::insert_time),
    ("delete.svg", "Changes", speed::deletes),
];

/// One chart of a report.
pub struct Exhibit {
    /// The name of its SVG file.
    pub file: &'static str,
    /// The heading that it stands under.
    pub section: &'static str,
    /// The chart.
    pub figure: Figure,
    /// What it shows, in a line.
    pub finding: String,
}

/// The charts that the run has data for, in the order of the report.
pub fn all(run: &Run) -> Vec<Exhibit> {
    let drawn = RECIPES.iter().filter_map(|&(file, section, draw)| {
        let (figure, finding) = draw(run)?;
        Some(Exhibit {
            file,
            section,
            figure,
            finding,
        })
    });
    drawn.collect()
}

/// The name of every chart that a report can have.
pub fn files() -> impl Iterator<Item = &'static str> {
    RECIPES.iter().map(|&(file, ..)| file)
}
