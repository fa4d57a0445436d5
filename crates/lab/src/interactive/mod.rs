//! The page with controls, as the server and WebAssembly both make it.
//!
//! Its whole state is in its address, which is read from left to right. Every control adds a field
//! to the end, so each acts on all that was entered before it, whether or not that was answered yet.

mod controls;
pub mod field;
mod form;
mod view;

pub use form::Form;
use maud::Markup;

/// Operates the page, given a function `ask` from an address to its HTML.
pub const SCRIPT: &str = include_str!("lab.js");

/// The page's body at the `start` changed by a query string, and whether all of that could be used.
pub fn answer(start: &Form, query: &str) -> (Markup, bool) {
    let mut form = start.clone();
    let (read, study) = (form.read(query), form.study());
    let error = study.as_ref().err().or(read.as_ref().err());
    (
        view::body(&form, study.as_ref().ok(), error),
        error.is_none(),
    )
}
