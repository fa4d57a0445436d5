//! The three forms of a report: a page, a README and plain text.

pub mod html;
pub mod markdown;
pub mod terminal;

const TITLE: &str = "Which membership filter?";
const ADVICE: &str = "Choose this when…";
const RIVALS: &str = "Against the crates";
const FIGURES: &str = "Figures";
const ABSENCES: &str = "Did not run, or failed";
const RUN: &str = "This run";
