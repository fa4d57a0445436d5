//! Charts, pages and tables from filterlab's results. Nothing here measures, and nothing goes by
//! a contender's name: the same results always give the same bytes.

mod advice;
pub mod chart;
mod exhibits;
mod facts;
pub mod folder;
mod look;
mod output;
pub mod page;
mod ranking;
mod rivals;
mod run;
mod scenario;
mod tables;
mod text_table;
mod words;

pub use exhibits::Exhibit;
pub use folder::FolderError;
pub use text_table::text_table;

use filterlab_records::Results;
use run::Run;
use std::path::Path;

/// The name of a run's records within its folder.
pub const RESULTS_FILE: &str = "results.json";
/// The name of a report's page within its folder.
pub const PAGE_FILE: &str = "index.html";
const README_FILE: &str = "README.md";

/// The run as plain text, about 120 columns wide and ending in a newline.
pub fn terminal(results: &Results) -> String {
    output::terminal::render(&Run::new(results))
}

/// The charts that the run has data for, each with its finding.
pub fn charts(results: &Results) -> Vec<Exhibit> {
    exhibits::all(&Run::new(results))
}

/// Checks, before a long run, that [`write()`] could put a report in `dir`.
pub fn check_folder(dir: &Path) -> Result<(), FolderError> {
    folder::check(
        dir,
        [RESULTS_FILE, PAGE_FILE, README_FILE]
            .into_iter()
            .chain(exhibits::files()),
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
    let exhibits = exhibits::all(&run);
    let pages = [
        (PAGE_FILE, output::html::render(&run, &exhibits)),
        (README_FILE, output::markdown::render(&run, &exhibits)),
    ];
    exhibits
        .iter()
        .map(|exhibit| (exhibit.file, exhibit.figure.svg()))
        .chain(pages)
        .collect()
}

/// `text` without the characters that would steer a terminal or break an XML document.
pub fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}
