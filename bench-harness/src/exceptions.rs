//! `--except`: the keys that must never match.

use crate::exit::UsageError;
use crate::key_files::{self, is_stdin};
use anyhow::{bail, ensure};
use filterlab_filters::{FilterFile, KeyForm};
use filterlab_records::Count;
use filterlab_workload::KeyList;
use filterlab_workload::keyfile::{Format, Options, Purpose};
use std::path::{Path, PathBuf};

// No doc comment: clap would make it the help of the command that flattens this.
#[derive(clap::Args)]
pub struct ExceptArgs {
    /// A file of keys that never match, even if they are listed; may be given several times
    #[arg(long, value_name = "FILE")]
    except: Vec<PathBuf>,
}

impl ExceptArgs {
    pub fn is_given(&self) -> bool {
        !self.except.is_empty()
    }

    /// Refuses a missing file, or a second use of standard input, before any work is done.
    pub fn check(&self, key_files: &[&Path]) -> anyhow::Result<()> {
        if self.is_given() {
            let all = key_files::named(&self.except)?
                .into_iter()
                .chain(key_files.iter().copied());
            if all.filter(|path| is_stdin(path)).count() > 1 {
                bail!(UsageError(
                    "standard input cannot hold both the keys and --except; name a file for one"
                        .into()
                ));
            }
        }
        Ok(())
    }

    /// Refuses to add keys to a file whose exceptions are not all stored in it, without them.
    pub fn check_for(&self, file: &FilterFile) -> anyhow::Result<()> {
        ensure!(
            file.omitted_exceptions() == 0 || self.is_given(),
            "the filter was built with --except, and {} of those keys could come to match as it \
             gains keys; pass the same --except again",
            Count(file.omitted_exceptions())
        );
        Ok(())
    }

    /// The keys, in `form`. A file that is named as a table or as JSON is read with the key files'
    /// `options`; of those, a list takes only `--format list` and `raw`.
    pub fn read(&self, options: &Options, form: KeyForm) -> anyhow::Result<KeyList> {
        let (mut all, format) = (KeyList::default(), options.format);
        for path in &self.except {
            let is_list = Format::of_file(&path.to_string_lossy()).is_none();
            let mut options = if is_list {
                Options::default()
            } else {
                options.clone()
            };
            options.purpose = Purpose::StoreAs(form);
            options.format = match form {
                KeyForm::Raw => Some(Format::Raw),
                _ => format.filter(|&format| is_list && format == Format::List),
            };
            let (keys, summary) = key_files::read_all(path, &options)?;
            keys.iter()
                .chain(summary.exceptions.iter())
                .for_each(|key| all.push(key));
        }
        Ok(all)
    }
}
