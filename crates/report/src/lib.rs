//! Charts, pages and tables from filterlab's results. Nothing here measures, nothing goes by a
//! contender's name, and every "best" and "tie" comes from `filterlab_advise`. The same results
//! always give the same bytes.

mod cases;
mod facts;
mod figures;
mod output;
mod pairs;
mod prose;
mod run;
mod series_style;
mod tables;

pub use figures::Chart;
pub use filterlab_charts::folder::{FolderError, PAGE_FILE, RESULTS_FILE};

use filterlab_charts::folder;
use filterlab_records::Results;
use run::Run;
use std::path::Path;

const README_FILE: &str = "README.md";

/// The run's verdicts and one table, in at most 44 lines of 120 columns.
pub fn terminal(results: &Results) -> String {
    output::terminal::render(&Run::new(results))
}

/// The charts that the run has data for, each with its finding.
pub fn charts(results: &Results) -> Vec<Chart> {
    figures::all(&Run::new(results))
}

/// Checks, before a long run, that [`write()`] could put a report in `dir`.
pub fn check_folder(dir: &Path) -> Result<(), FolderError> {
    folder::check(
        dir,
        [RESULTS_FILE, PAGE_FILE, README_FILE]
            .into_iter()
            .chain(figures::files()),
    )
}

/// Writes the run and its report into `dir`, in place of any earlier one.
pub fn write(results: &Results, dir: &Path) -> Result<(), FolderError> {
    let mut files = vec![(RESULTS_FILE, results.to_json())];
    files.extend(drawn(results));
    folder::write(dir, &files)
}

/// Writes the report beside a `results.json` that already holds this run, and leaves that alone.
pub fn redraw(results: &Results, dir: &Path) -> Result<(), FolderError> {
    folder::write(dir, &drawn(results))
}

fn drawn(results: &Results) -> Vec<(&'static str, String)> {
    let run = Run::new(results);
    let charts = figures::all(&run);
    let pages = [
        (PAGE_FILE, output::html::render(&run, &charts)),
        (README_FILE, output::markdown::render(&run, &charts)),
    ];
    charts
        .iter()
        .map(|chart| (chart.file, chart.figure.svg()))
        .chain(pages)
        .collect()
}
