//! JSON Lines: an object, a string or a number to a line.

use super::columns::{self, Values};
use super::{Column, Error};
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::{borrow::Cow, fmt};

/// The name of the field that holds the keys, and the fields of the `first` line in words.
pub fn settle(first: &[u8], wanted: Option<&Column>) -> Result<(Option<String>, String), Error> {
    let mut fields: Vec<Values> = Vec::new();
    // A malformed line is reported when its turn comes.
    let _ = for_each_field(first, &|_| true, &mut |name, value| {
        fields.push((Some(name.into()), vec![value.trim_matches('"').into()]));
    });
    let name = match wanted {
        Some(Column::Name(name)) => Some(name.clone().into_bytes()),
        _ if fields.is_empty() => None,
        _ => fields[columns::choose(&fields, wanted)?].0.clone(),
    };
    let name = name.map(|name| String::from_utf8_lossy(&name).into());
    Ok((
        name,
        format!(". Its first line has:{}", columns::list(&fields)),
    ))
}

/// The value of `field` in a trimmed line, or nothing if it is missing or null. Other fields are
/// not judged. A number is a key as it was written.
pub fn read<'a>(number: u64, line: &'a [u8], field: Option<&str>) -> Result<Cow<'a, [u8]>, Error> {
    // The parser sees one line at a time.
    let invalid =
        |cause: serde_json::Error| Error::Json(number, cause.to_string().replace("line 1 ", ""));
    let (Some(field), [b'{', ..]) = (field, line) else {
        serde_json::from_slice::<IgnoredAny>(line).map_err(invalid)?;
        return text(line).ok_or(Error::NotText(number));
    };
    let inside = |name: &[u8]| field.as_bytes().strip_prefix(name);
    let mut key = Ok(Cow::default());
    let mut visit = |name: &[u8], value: &'a str| match field.get(name.len() + 1..) {
        None => key = text(value.as_bytes()).ok_or(Error::NotText(number)),
        inner if value.starts_with('{') => key = read(number, value.as_bytes(), inner),
        _ => {}
    };
    let is_wanted = |name: &[u8]| matches!(inside(name), Some([] | [b'.', ..]));
    for_each_field(line, &is_wanted, &mut visit).map_err(invalid)?;
    key
}

/// The key in a valid JSON value.
fn text(value: &[u8]) -> Option<Cow<'_, [u8]>> {
    match value {
        b"null" => Some(Cow::default()),
        [b'"', text @ .., b'"'] if memchr::memchr(b'\\', text).is_none() => Some(text.into()),
        [b'-' | b'0'..=b'9', ..] => Some(value.into()),
        _ => Some(
            serde_json::from_slice::<String>(value)
                .ok()?
                .into_bytes()
                .into(),
        ),
    }
}

type IsWanted<'a> = &'a dyn Fn(&[u8]) -> bool;
type Visit<'a, 'de> = &'a mut dyn FnMut(&[u8], &'de str);

fn for_each_field<'de>(
    object: &'de [u8],
    is_wanted: IsWanted,
    visit: Visit<'_, 'de>,
) -> serde_json::Result<()> {
    let mut parser = serde_json::Deserializer::from_slice(object);
    parser.deserialize_map(Fields(is_wanted, visit))?;
    parser.end()
}

struct Fields<'a, 'b, 'de>(IsWanted<'a>, Visit<'b, 'de>);

#[derive(serde::Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, [u8]>);

impl<'de> Visitor<'de> for Fields<'_, '_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(Name(name)) = fields.next_key()? {
            match self.0(&name) {
                true => self.1(&name, fields.next_value::<&RawValue>()?.get()),
                false => _ = fields.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }
}
