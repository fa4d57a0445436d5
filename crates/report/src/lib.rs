//! Charts, pages and tables from filterlab's results. Nothing here measures.

pub mod chart;
pub mod folder;
pub mod page;
mod table;

pub use folder::FolderError;
pub use table::text_table;

use filterlab_records::Results;
use std::path::Path;

/// The name of a run's records within its folder.
pub const RESULTS_FILE: &str = "results.json";
/// The name of a report's page within its folder.
pub const PAGE_FILE: &str = "index.html";

/// The run as plain text, for a terminal.
pub fn terminal(results: &Results) -> String {
    let rows = results
        .rows
        .iter()
        .map(|row| vec![row.profile.name.clone(), row.keys.to_string()]);
    text_table(&["filter", "keys"], rows)
}

/// Checks, before a long run, that [`write`] could put a report in `dir`.
pub fn check_folder(dir: &Path) -> Result<(), FolderError> {
    folder::check(dir, [RESULTS_FILE, PAGE_FILE, "README.md"])
}

/// Writes the run and its report into `dir`, in place of any earlier one.
pub fn write(results: &Results, dir: &Path) -> Result<(), FolderError> {
    folder::write(dir, &[(RESULTS_FILE, results.to_json())])
}

/// `text` without the characters that would steer a terminal or break an XML document.
pub fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}
