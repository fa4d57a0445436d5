//! The report's charts, each with a finding that is computed from the same figures.

mod accuracy;
mod bars;
mod cuckoo;
mod fill;
mod memory;
mod panels;
mod pareto;
mod replay;
mod speed;
mod winners;

use crate::run::Run;
use filterlab_charts::Figure;

/// A chart's file, its section of the report, and what draws it if the run has the data.
type Recipe = (&'static str, &'static str, fn(&Run) -> Option<Figure>);

const RECIPES: [Recipe; 17] = [
    ("overview.svg", "The classic filters", speed::overview),
    ("scenario.svg", "The replay", replay::totals),
    ("scenario-course.svg", "The replay", replay::course),
    ("pareto.svg", "Trade-offs", pareto::draw),
    ("winners.svg", "Trade-offs", winners::draw),
    ("memory.svg", "Memory", memory::by_target),
    ("memory-by-keys.svg", "Memory", memory::by_keys),
    ("cuckoo-vs-bloom.svg", "Memory", cuckoo::draw),
    ("fpr.svg", "False positives", accuracy::draw),
    ("fill-fpr.svg", "False positives", fill::fpr),
    ("lookup.svg", "Lookups", speed::lookups),
    ("lookup-by-keys.svg", "Lookups", speed::by_keys),
    ("throughput.svg", "Lookups", speed::throughput),
    ("threads.svg", "Lookups", speed::threads),
    ("build.svg", "Changes", speed::build),
    ("changes.svg", "Changes", speed::changes),
    ("fill-insert.svg", "Changes", fill::insert_time),
];

/// One chart of a report.
pub struct Chart {
    /// The name of its SVG file.
    pub file: &'static str,
    /// The heading that it stands under.
    pub section: &'static str,
    /// The chart, with its finding.
    pub figure: Figure,
}

/// The charts that the run has data for, in the order of the report.
pub fn all(run: &Run) -> Vec<Chart> {
    RECIPES
        .iter()
        .filter_map(|&(file, section, draw)| {
            Some(Chart {
                file,
                section,
                figure: draw(run)?,
            })
        })
        .collect()
}

/// The name of every chart that a report can have.
pub fn files() -> impl Iterator<Item = &'static str> {
    RECIPES.iter().map(|&(file, ..)| file)
}
