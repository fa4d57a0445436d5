//! The options of every command that reads key files.

use crate::exit::{self, UsageError};
use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use filterlab_filters::KeyForm;
use filterlab_workload::KeyList;
use filterlab_workload::keyfile::{
    Batch, Column, Format, KeyReader, Options, Purpose, Separator, Summary,
};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

// No doc comment: clap would make it the help of the command that flattens this.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct KeyFileArgs {
    /// The column or JSON field that holds the keys: its name, a.b if nested, or its number from 1
    #[arg(long, value_name = "NAME|NUMBER")]
    pub column: Option<Column>,

    /// The character between a table's cells, or tab or space [default: comma, semicolon or tab]
    #[arg(long, value_name = "C", allow_hyphen_values = true)]
    pub separator: Option<Separator>,

    /// The key file's format; raw takes lines byte for byte [default: by its name or header, else list]
    #[arg(long, value_parser = PossibleValuesParser::new(Format::NAMES).try_map(|name| name.parse::<Format>()))]
    pub format: Option<Format>,

    /// Skip and count malformed rows, instead of stopping at the first
    #[arg(long)]
    pub lenient: bool,
}

/// What `--key` reduces each key to.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum KeyPart {
    /// The host of a URL, a name or a blocklist's rule
    Host,
    /// The same, and a name covers its subdomains
    Domain,
    /// The whole key in lower case
    Lower,
}

impl KeyFileArgs {
    /// These options as they are typed.
    pub fn words(&self) -> Vec<String> {
        let column = |column: &Column| match column {
            Column::Name(name) => name.clone(),
            Column::Number(number) => number.to_string(),
        };
        let values = [
            ("--column", self.column.as_ref().map(column)),
            (
                "--separator",
                self.separator.map(|Separator(byte)| {
                    if byte == b'\t' {
                        "tab".into()
                    } else {
                        char::from(byte).into()
                    }
                }),
            ),
            (
                "--format",
                self.format
                    .map(|format| Format::NAMES[format as usize].into()),
            ),
        ];
        let words = values
            .into_iter()
            .filter_map(|(name, value)| Some([name.into(), value?]));
        words
            .flatten()
            .chain(self.lenient.then(|| "--lenient".into()))
            .collect()
    }

    /// The reader's options for keys that are to be stored or measured.
    pub fn to_store(&self, key: Option<KeyPart>) -> Result<Options, UsageError> {
        if key.is_some() && self.format == Some(Format::Raw) {
            return Err(UsageError(
                "--format raw takes lines byte for byte, so it cannot go with --key; use --format list".into(),
            ));
        }
        self.options(match key {
            None => Purpose::Store,
            Some(KeyPart::Host) => Purpose::StoreAs(KeyForm::WebHost),
            Some(KeyPart::Domain) => Purpose::StoreAs(KeyForm::Domain),
            Some(KeyPart::Lower) => Purpose::StoreAs(KeyForm::Lower),
        })
    }

    /// The reader's options. A filter of raw keys takes raw lines.
    pub fn options(&self, purpose: Purpose) -> Result<Options, UsageError> {
        let usage = |message: &str| Err(UsageError(message.into()));
        let is_table = self.column.is_some() || self.separator.is_some();
        let mut format = self.format;
        if let Purpose::StoreAs(KeyForm::Raw) | Purpose::Query(KeyForm::Raw) = purpose
            && (*format.get_or_insert(Format::Raw) != Format::Raw || is_table)
        {
            return usage(
                "this filter's keys were taken byte for byte, so it reads raw lines; leave out \
                 --format, --column and --separator, or build it again without --format raw",
            );
        }
        if self.column.is_some()
            && matches!(format, Some(Format::List | Format::Raw | Format::Hosts))
        {
            return usage("--column needs --format csv, tsv or jsonl, or no --format");
        }
        if self.separator.is_some() && !matches!(format, None | Some(Format::Csv | Format::Tsv)) {
            return usage("--separator needs --format csv or tsv, or no --format");
        }
        Ok(Options {
            format,
            column: self.column.clone(),
            separator: self.separator,
            lenient: self.lenient,
            purpose,
        })
    }
}

/// The key files that were named, or else standard input. One that is missing is an error now,
/// before the others are read.
pub fn named(paths: &[PathBuf]) -> anyhow::Result<Vec<&Path>> {
    if paths.is_empty() {
        return Ok(vec![Path::new("-")]);
    }
    for path in paths.iter().filter(|path| !is_stdin(path)) {
        path.metadata().with_context(|| cannot_read(path))?;
    }
    Ok(paths.iter().map(PathBuf::as_path).collect())
}

/// Opens a key file; `-` is standard input.
pub fn open(path: &Path, options: &Options) -> anyhow::Result<KeyReader> {
    if is_stdin(path) && io::stdin().is_terminal() {
        exit::note("Reading keys from the terminal, one to a line; Ctrl-D ends.");
    }
    KeyReader::open(path, options).with_context(|| cannot_read(path))
}

/// Every key of the file, repeats included. Notes how it was read.
pub fn read_all(path: &Path, options: &Options) -> anyhow::Result<(KeyList, Summary)> {
    let (keys, summary) = open(path, options)?
        .read_all()
        .with_context(|| cannot_read(path))?;
    exit::note(&summary);
    Ok((keys, summary))
}

/// Gives `visit` each batch of keys that `reader` finds in `path`, then notes how it was read.
pub fn stream(
    path: &Path,
    reader: KeyReader,
    visit: impl FnMut(&mut Batch) -> anyhow::Result<()>,
) -> anyhow::Result<Summary> {
    let summary = reader
        .for_each_batch(visit)?
        .with_context(|| cannot_read(path))?;
    exit::note(&summary);
    Ok(summary)
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn cannot_read(path: &Path) -> String {
    if is_stdin(path) {
        "cannot read keys from standard input".into()
    } else {
        format!("cannot read keys from {}", path.display())
    }
}
