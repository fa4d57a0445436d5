//! Plain tables and paragraphs for the terminal.

use crate::printable;
use comfy_table::{CellAlignment, Table, presets};

/// A table without borders or colours, ending in a newline. Columns of figures are set to the
/// right. A header may have several lines.
///
/// ```
/// let rows = [vec!["bloom".to_owned(), "9.6".to_owned()]];
/// let table = filterlab_charts::text_table(&["filter", "bits/key"], rows);
/// assert_eq!(table, "filter  bits/key\nbloom        9.6\n");
/// ```
pub fn text_table(
    header: &[impl AsRef<str>],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let clean = |row: Vec<String>| row.iter().map(|cell| printable(cell)).collect();
    let rows: Vec<Vec<String>> = rows.into_iter().map(clean).collect();
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(header.iter().map(AsRef::as_ref))
        .add_rows(&rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        if is_numeric(&rows, index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}

/// Whether most of a column's cells that say anything are a figure, with at most a unit after it.
pub fn is_numeric(rows: &[Vec<String>], column: usize) -> bool {
    let cells = rows.iter().filter_map(|row| row.get(column));
    let verdicts = cells.filter_map(|cell| {
        let first = cell.chars().find(|c| c.is_alphanumeric())?;
        Some(first.is_ascii_digit() && cell.matches(char::is_alphabetic).count() < 8)
    });
    verdicts
        .map(|is_figure| if is_figure { 1 } else { -1 })
        .sum::<i64>()
        >= 0
}

/// A paragraph of at most so many columns that begins with `lead`, and hangs by its width.
pub fn wrapped(lead: &str, text: &str, columns: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in printable(text).split_whitespace() {
        match lines.last_mut() {
            Some(line) if lead.len() + line.chars().count() + word.chars().count() < columns => {
                line.extend([" ", word])
            }
            _ => lines.push(word.into()),
        }
    }
    format!(
        "{lead}{}\n",
        lines.join(&format!("\n{}", " ".repeat(lead.len())))
    )
}
