//! Settles how a key file is laid out: by the options, else by its name, else by a known header.

use super::header::{self, Table};
use super::opening::Opening;
use super::rows::Dialect;
use super::text::quote;
use super::{Error, Format, Options, Purpose, inspect, jsonl};
use crate::blocklist::{self, Content, Rule};
use filterlab_filters::KeyForm;

/// Enough lines to tell what a list is.
const LINES: usize = 200;
/// A list of names may have its first rule or comment much later.
const LINES_OF_NAMES: usize = 20_000;

/// A format, with all that it takes to read it.
pub enum Layout {
    Raw,
    List,
    /// A list that opens with bare names. A blocklist's rule further down stops the reading.
    Names,
    /// A list whose hosts lines give their names, for a filter that knows no other rules.
    Hosts,
    /// A blocklist.
    Rules,
    Table(Table),
    /// The field, if the lines are objects, and the first object's fields in words.
    Jsonl(Option<String>, String),
}

impl Layout {
    /// The layout, and the form of the keys.
    pub fn settle(
        name: &str,
        options: &Options,
        opening: &mut Opening,
    ) -> Result<(Self, KeyForm), Error> {
        let (wanted, separator) = (options.column.as_ref(), options.separator);
        let (form, is_query) = match options.purpose {
            Purpose::Store if options.format == Some(Format::Raw) => (KeyForm::Raw, false),
            Purpose::Store => (KeyForm::Trimmed, false),
            Purpose::StoreAs(form) => (form, false),
            Purpose::Query(form) => (form, true),
        };
        let named = Format::of_file(name).filter(|&f| f != Format::Jsonl || separator.is_none());
        let mut format = options.format.or(named);
        let is_declared = format.is_some() || separator.is_some();
        let separators: &[u8] = match &separator {
            Some(separator) => &[separator.0],
            None if options.format == Some(Format::Tsv) => b"\t",
            None if format == Some(Format::Tsv) => b"\t,;",
            None => b",;\t",
        };
        // Some exports put every cell of a TSV file in quotes, which its first line shows.
        let is_quoted = |cell: &[u8]| matches!(cell, [b'"', .., b'"']);
        let all_quoted = |line: &&[u8]| line.split(|&byte| byte == b'\t').all(is_quoted);
        let quotes_tabs = format == Some(Format::Csv)
            || options.format.is_none() && opening.content(1)?.iter().any(all_quoted);
        let dialect = |&separator: &u8| {
            let quoting = separator != b'\t' || quotes_tabs;
            Dialect { separator, quoting }
        };
        let dialects: Vec<Dialect> = separators.iter().map(dialect).collect();
        if format.is_none() {
            let first = opening.content(1)?.pop().unwrap_or_default();
            if wanted.is_some() && !is_declared && inspect::is_json(first, b'{') {
                format = Some(Format::Jsonl);
            } else if wanted.is_some() || is_declared {
                format = Some(Format::Csv);
            } else if let Some(headed) = dialects.iter().find(|&&d| header::is_header(first, d)) {
                // With no row under it, a query's `url,title` is a key.
                let row = opening.content(2)?.get(1).copied();
                let is_table = row.map_or(!is_query, |row| row.contains(&headed.separator));
                format = is_table.then_some(Format::Csv);
            }
        }
        let layout = match format {
            Some(Format::Raw) => Self::Raw,
            Some(Format::Csv | Format::Tsv) => {
                Self::Table(header::settle(opening, &dialects, wanted, is_declared)?)
            }
            Some(Format::Jsonl) => {
                let lines = opening.content(if is_query { 1 } else { 2 })?;
                inspect::refuse_document(&lines)?;
                let (field, fields) = jsonl::settle(lines.first().unwrap_or(&&[][..]), wanted)?;
                Self::Jsonl(field, fields)
            }
            None if !is_query => return Self::list(inspected(opening)?, form, options),
            Some(Format::Hosts) if options.purpose == Purpose::Store => {
                return Ok((Self::Rules, KeyForm::WebHost));
            }
            _ => return Self::list(Content::Keys, form, options),
        };
        Ok((layout, form))
    }

    fn list(found: Content, form: KeyForm, options: &Options) -> Result<(Self, KeyForm), Error> {
        let layout = match (found, form, options.format) {
            (_, KeyForm::WebHost | KeyForm::Domain, _) => Self::Rules,
            (_, _, Some(Format::Hosts)) | (_, KeyForm::Host, None) => Self::Hosts,
            (Content::Rules(implied), ..) if options.purpose == Purpose::Store => {
                return Ok((Self::Rules, implied));
            }
            (Content::Rules(_), ..) => {
                return Err(Error::NotAList(
                    "a blocklist",
                    "read it with --key host or --key domain".into(),
                ));
            }
            (Content::Names, ..) => Self::Names,
            (Content::Keys, ..) => Self::List,
        };
        Ok((layout, form))
    }

    /// The format in words.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Raw => "raw lines",
            Self::List | Self::Names => "list",
            Self::Hosts | Self::Rules => "list of hosts",
            Self::Table(table) if table.rows.dialect.separator == b'\t' => "TSV",
            Self::Table(_) => "CSV",
            Self::Jsonl(..) => "JSON Lines",
        }
    }

    /// The column or the field in words.
    pub fn column(&self) -> Option<String> {
        match self {
            Self::Table(table) => Some(format!("column {}{}", table.column + 1, table.heading)),
            Self::Jsonl(Some(field), _) => Some(format!("field {}", quote(field.as_bytes()))),
            _ => None,
        }
    }
}

/// What an undeclared list holds, unless it is plainly no list.
fn inspected(opening: &mut Opening) -> Result<Content, Error> {
    let mut content = |count| {
        let (lines, _) = opening.first(count, |line| blocklist::read(line) != Rule::Nothing)?;
        Ok::<_, Error>(blocklist::content_of(lines.iter().map(|&(_, line)| line)))
    };
    let found = match content(LINES)? {
        Content::Keys => Content::Keys,
        first => {
            content(LINES_OF_NAMES).map(|all| if all == Content::Keys { first } else { all })?
        }
    };
    match found {
        Content::Rules(_) => Ok(found),
        _ => inspect::refuse_any(&opening.content(LINES)?).map(|()| found),
    }
}
