//! The three forms of a report: a page, a README and plain text.

pub mod html;
pub mod markdown;
pub mod terminal;
mod your_case;

use crate::cases::verdicts;
use crate::run::Run;
use crate::tables::Table;

const TITLE: &str = "Which membership filter?";
const ADVICE: &str = "Choose this when…";
const CONTENDERS: &str = "The contenders";
const RIVALS: &str = "Against the crates";
const FIGURES: &str = "Figures";
const ABSENCES: &str = "Did not run, or failed";
const RUN: &str = "This run";

/// The choice for each common need at each featured demand, and the columns' headings.
fn verdict_table(run: &Run) -> Option<(Vec<String>, Vec<Vec<String>>)> {
    let header = [ADVICE.into()]
        .into_iter()
        .chain(run.featured.iter().map(ToString::to_string));
    let rows = Vec::from_iter(
        verdicts(run)
            .into_iter()
            .map(|verdict| [vec![verdict.when], verdict.choices].concat()),
    );
    (!rows.is_empty()).then(|| (header.collect(), rows))
}

/// The main figures at the headline demand.
fn headline_table(run: &Run) -> Option<Table> {
    crate::tables::brief(run, &run.entries(run.headline()?), true)
}
