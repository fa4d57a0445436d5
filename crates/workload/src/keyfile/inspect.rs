//! Refuses a list that is plainly a table, JSON or XML.

use super::Error;
use super::text::{ip_address, is_address, is_number, trimmed};
use bstr::ByteSlice;
use serde::de::IgnoredAny;

fn not_a_list(what: &'static str, remedy: &str) -> Result<(), Error> {
    Err(Error::NotAList(what, remedy.into()))
}

/// Whether `line` starts with `bracket` and is valid JSON.
pub fn is_json(line: &[u8], bracket: u8) -> bool {
    line.first() == Some(&bracket) && serde_json::from_slice::<IgnoredAny>(line).is_ok()
}

/// Refuses one JSON document: an array, or an object over several lines.
pub fn refuse_document(lines: &[&[u8]]) -> Result<(), Error> {
    let is_inside = |line: &[u8]| matches!(line.trim_ascii_start(), [b'"' | b'{', ..]);
    match lines {
        [b"[" | b"{" | b"[{", second, ..] if is_inside(second) => {}
        [only @ [_, rest @ ..]] if is_inside(rest) && is_json(only, b'[') => {}
        _ => return Ok(()),
    }
    not_a_list(
        "one JSON document",
        "put a value on each line first, as `jq -c '.[]'` does",
    )
}

/// Takes the first lines that are neither blank nor comments.
pub fn refuse_any(lines: &[&[u8]]) -> Result<(), Error> {
    let most = |fits: &dyn Fn(&[u8]) -> bool| {
        2 * lines.iter().filter(|line| fits(line)).count() > lines.len()
    };
    let first = lines
        .first()
        .map(|line| line.to_ascii_lowercase())
        .unwrap_or_default();
    let opens_markup = ["<?xml", "<!doctype", "<html", "<urlset", "<sitemapindex"]
        .iter()
        .any(|start| first.starts_with_str(start));
    if opens_markup || most(&|line| line.starts_with(b"<") && line.contains_str("</")) {
        not_a_list("XML or HTML", "take the keys out first, one to a line")
    } else if most(&|line| is_json(line, b'{')) {
        not_a_list("JSON Lines", "read a field with --format jsonl or --column")
    } else {
        refuse_document(lines).and_then(|()| refuse_table(lines))
    }
}

/// Refuses lines that one separator plainly divides into columns.
pub fn refuse_table(lines: &[&[u8]]) -> Result<(), Error> {
    for separator in *b"\t,;| :" {
        // Titles and a header may stand above the rows.
        let titles = lines.iter().take_while(|line| !line.contains(&separator));
        let rows = &lines[titles.take(3).count()..];
        let fitting = rows.iter().filter(|row| is_row(row, separator)).count();
        if fitting > 1 && 10 * (fitting + 1) >= 9 * rows.len() {
            let options = match separator {
                b'\t' | b',' | b';' => "--format csv or".into(),
                _ => format!("--separator {:?} and", char::from(separator)),
            };
            return not_a_list("a table", &format!("read it with {options} --column"));
        }
    }
    match lines.len() > 1 && lines.iter().all(|line| matches!(line, [b'"', .., b'"'])) {
        true => not_a_list("a column of quoted cells", "read it with --format csv"),
        false => Ok(()),
    }
}

fn is_row(line: &[u8], separator: u8) -> bool {
    let cells = line.splitn(20, |&byte| byte == separator).map(trimmed);
    let cells: Vec<&[u8]> = cells.map(|cell| cell.trim_with(|c| c == '"')).collect();
    let count = |fits: fn(&[u8]) -> bool| cells.iter().filter(|cell| fits(cell)).count();
    let (first, addresses, numbers) = (cells[0], count(is_address), count(is_number));
    let is_digest = first.len() >= 32 && first.iter().all(u8::is_ascii_hexdigit);
    match separator {
        _ if cells.len() == 1 => false,
        b'\t' => true,
        b':' => is_digest,
        b' ' if cells.len() == 2 && addresses * numbers == 1 && !line.contains(&b'/') => true,
        b' ' => is_digest || ip_address(first).is_some(),
        // `https://example.com/map/52.5,13.4` is one key, however many lines look like it.
        _ if is_address(first) && first.contains(&b'/') => count(|c| c.contains_str("://")) > 1,
        _ => addresses > 0 || (1..cells.len()).contains(&numbers),
    }
}
