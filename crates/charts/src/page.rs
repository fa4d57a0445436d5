//! The shell of a self-contained page that works offline, in a light and a dark theme.
//!
//! Its style sheet covers plain HTML and forms, and these classes: `lede` and `muted` text, a
//! `warning` box, `good` and `bad` verdicts, a `card`, a `scroll` box for a wide table, whose
//! first column stays in view, and `text` on table cells that are not numbers.

use crate::{Figure, Width};
use maud::{DOCTYPE, Markup, PreEscaped, html};

/// A whole HTML document. `body` brings its own `h1`, and any `style` of its own.
pub fn document(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { main { (body) } }
        }
    };
    page.into_string()
        .lines()
        .map(|line| crate::printable(line) + "\n")
        .collect()
}

/// Inlines both layouts of a figure. The style sheet shows the one that fits the screen.
pub fn figure(figure: &Figure) -> Markup {
    html! { figure { div.wide { (PreEscaped(figure.svg())) } div.narrow { (PreEscaped(figure.svg_of(Width::Narrow))) } } }
}

/// A table. Columns of figures are set to the right.
pub fn table(header: &[impl AsRef<str>], rows: &[Vec<String>]) -> Markup {
    let is_text: Vec<bool> = (0..header.len())
        .map(|column| !crate::text_table::is_numeric(rows, column))
        .collect();
    html! {
        div.scroll { table {
            thead { tr { @for (name, &text) in header.iter().zip(&is_text) { th.text[text] { (name.as_ref()) } } } }
            tbody { @for row in rows {
                tr { @for (cell, &text) in row.iter().zip(&is_text) { td.text[text] { (crate::printable(cell)) } } }
            } }
        } }
    }
}
