//! JSON Lines: an object, a string or a whole number to a line.

use super::columns::{self, MAX_COLUMNS, Profile, is_named};
use super::layout::{content, emit_value};
use super::sample::Sample;
use super::summary::quote;
use super::{Column, Error};
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;
use std::borrow::Cow;
use std::fmt;

/// The field that holds the keys, if the lines are objects.
pub struct Field(Option<Vec<u8>>);

impl Field {
    /// The `wanted` field, or else the only one in the sample that can be meant.
    pub fn choose(sample: &Sample, wanted: Option<&Column>) -> Result<Self, Error> {
        let mut columns: Vec<Profile> = Vec::new();
        for (number, line) in sample.content().filter(|(_, line)| line[0] == b'{') {
            let mut add = |name: &[u8], value: Value| {
                let is_it = |column: &Profile| {
                    column
                        .heading
                        .as_deref()
                        .is_some_and(|heading| is_named(heading, name))
                };
                let index = columns.iter().position(is_it).unwrap_or(columns.len());
                if index == columns.len() && index < MAX_COLUMNS {
                    columns.push(Profile::headed(name));
                }
                if let Some(column) = columns.get_mut(index) {
                    column.add(
                        value
                            .as_str()
                            .map_or_else(|| value.to_string(), str::to_owned)
                            .as_bytes(),
                    );
                }
            };
            read_object(line, &|_| true, &mut add).map_err(|cause| invalid(number, &cause))?;
        }
        if columns.is_empty() && wanted.is_none() {
            return Ok(Self(None));
        }
        let index = columns::choose(&columns, wanted)?;
        Ok(Self(
            columns
                .into_iter()
                .nth(index)
                .and_then(|column| column.heading),
        ))
    }

    /// Gives `emit` the key of line `number`, unless its field is missing or null.
    pub fn parse(&self, number: u64, line: &[u8], emit: impl FnMut(&[u8])) -> Result<(), Error> {
        let Some(line) = content(line) else {
            return Ok(());
        };
        let mut key = Value::Null;
        match &self.0 {
            Some(field) if line[0] == b'{' => {
                read_object(line, &|name| is_named(name, field), &mut |_, value| {
                    key = value
                })
            }
            _ => serde_json::from_slice(line).map(|value| key = value),
        }
        .map_err(|cause| invalid(number, &cause))?;
        match key {
            Value::Null => Ok(()),
            Value::String(text) => emit_value(number, text.as_bytes(), emit),
            // A float would not come back as it was written.
            Value::Number(whole) if !whole.is_f64() => {
                emit_value(number, whole.to_string().as_bytes(), emit)
            }
            _ => Err(Error::NotText { line: number }),
        }
    }

    pub fn describe(&self) -> Option<String> {
        self.0
            .as_deref()
            .map(|name| format!("field {}", quote(name)))
    }
}

/// Whether at least half of the sample's lines are JSON objects.
pub fn recognise(sample: &Sample) -> bool {
    let objects = sample
        .content()
        .filter(|(_, line)| line[0] == b'{' && is_json(line))
        .count();
    objects > 0 && 2 * objects >= sample.content().count()
}

/// Whether the sample is one JSON document: an array, or an object over several lines.
pub fn is_document(sample: &Sample) -> bool {
    let mut lines = sample.content().map(|(_, line)| line);
    let (Some(first), second) = (lines.next(), lines.next()) else {
        return false;
    };
    let is_inside = |line: &[u8]| matches!(line.trim_ascii_start(), [b'"' | b'{', ..]);
    match (first, second) {
        (b"[" | b"{" | b"[{", Some(second)) => is_inside(second),
        ([b'[', rest @ ..], None) => is_inside(rest) && is_json(first),
        _ => false,
    }
}

fn is_json(line: &[u8]) -> bool {
    serde_json::from_slice::<IgnoredAny>(line).is_ok()
}

fn invalid(line: u64, cause: &serde_json::Error) -> Error {
    // The parser sees one line at a time.
    let cause = cause.to_string().replace("at line 1 column", "at column");
    Error::Json { line, cause }
}

/// Calls `take` with each field that is `wanted`, in order. The others are not built.
fn read_object(
    line: &[u8],
    wanted: &dyn Fn(&[u8]) -> bool,
    take: &mut dyn FnMut(&[u8], Value),
) -> serde_json::Result<()> {
    let mut parser = serde_json::Deserializer::from_slice(line);
    parser.deserialize_map(Fields { wanted, take })?;
    parser.end()
}

struct Fields<'a> {
    wanted: &'a dyn Fn(&[u8]) -> bool,
    take: &'a mut dyn FnMut(&[u8], Value),
}

#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Visitor<'de> for Fields<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(Name(name)) = fields.next_key()? {
            let name = name.trim().as_bytes();
            if (self.wanted)(name) {
                (self.take)(name, fields.next_value()?);
            } else {
                fields.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}
