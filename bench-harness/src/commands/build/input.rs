//! The options of every command that reads key files.

use crate::exit::{self, UsageError};
use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use filterlab_filters::KeyForm;
use filterlab_workload::KeyList;
use filterlab_workload::keyfile::{Batch, Column, Format, KeyReader, Options};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

// No doc comment: clap would make it the help of the command that flattens this.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct KeyFileArgs {
    /// The column or JSON field that holds the keys: its name, or its number from 1
    #[arg(long, value_name = "NAME|NUMBER")]
    pub column: Option<Column>,

    /// The key file's format; raw takes lines byte for byte [default: told from its content]
    #[arg(long, value_parser = PossibleValuesParser::new(Format::NAMES).try_map(|name| name.parse::<Format>()))]
    pub format: Option<Format>,
}

impl KeyFileArgs {
    /// Every key of the file at `path`, repeats included; `-` is standard input. Notes how it was read.
    pub fn read_all(&self, path: &Path) -> anyhow::Result<KeyList> {
        let reader = open(path, self.options(self.form())?)?;
        let (keys, summary) = reader.read_all().with_context(|| cannot_read(path))?;
        exit::note(summary);
        Ok(keys)
    }

    /// The form of keys that nothing reduces further.
    pub fn form(&self) -> KeyForm {
        match self.format {
            Some(Format::Raw) => KeyForm::Raw,
            _ => KeyForm::Trimmed,
        }
    }

    /// The reader's options, for keys in `form`.
    pub fn options(&self, form: KeyForm) -> Result<Options, UsageError> {
        if self.column.is_some() && self.format.is_some_and(|format| !format.has_columns()) {
            return Err(UsageError(
                "--column needs --format csv, tsv or jsonl, or no --format".into(),
            ));
        }
        Ok(Options {
            format: self.format,
            column: self.column.clone(),
            form,
        })
    }
}

/// The key files that were named, or else standard input. One that is missing is an error now,
/// before the others are read.
pub fn key_files(named: &[PathBuf]) -> anyhow::Result<Vec<&Path>> {
    if named.is_empty() {
        return Ok(vec![Path::new("-")]);
    }
    for path in named.iter().filter(|path| !is_stdin(path)) {
        path.metadata().with_context(|| cannot_read(path))?;
    }
    Ok(named.iter().map(PathBuf::as_path).collect())
}

/// Gives `visit` each batch of keys that `reader` finds in `path`, then notes how it was read.
pub fn stream(
    path: &Path,
    reader: KeyReader,
    visit: impl FnMut(&Batch) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    exit::note(
        reader
            .for_each_batch(visit)?
            .with_context(|| cannot_read(path))?,
    );
    Ok(())
}

/// Opens a key file; `-` is standard input.
pub fn open(path: &Path, options: Options) -> anyhow::Result<KeyReader> {
    if is_stdin(path) && io::stdin().is_terminal() {
        exit::note("Reading keys from the terminal, one to a line; Ctrl-D ends.");
    }
    KeyReader::open(path, options).with_context(|| cannot_read(path))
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
