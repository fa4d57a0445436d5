//! Writes a filter file and says what is in it.

use super::input::is_stdin;
use crate::commands::info::{keys_in_words, one_in};
use crate::exit::{self, UsageError};
use anyhow::{Context, bail, ensure};
use filterlab_filters::{Filter, FilterFile};
use filterlab_records::{ByteSize, Rate};
use std::io::{self, Write};
use std::path::Path;

/// Refuses, before any work is done, an `out` that has no folder or is one of the `key_files`.
pub fn check(out: &Path, key_files: &[&Path]) -> anyhow::Result<()> {
    let name = out.display();
    if is_stdin(out) {
        bail!(UsageError(
            "--out needs a file's name; a filter is not written to standard output".into()
        ));
    }
    if let Ok(existing) = out.canonicalize() {
        // Where the system has this name, it leads to the file behind `<`.
        let sources = key_files.iter().map(|&path| {
            if is_stdin(path) {
                Path::new("/dev/stdin")
            } else {
                path
            }
        });
        if sources
            .flat_map(Path::canonicalize)
            .any(|source| source == existing)
        {
            bail!(UsageError(format!(
                "--out {name} is one of the key files, which would be lost; give another name"
            )));
        }
        ensure!(
            existing.is_file(),
            "cannot write {name}: it is not a regular file; give the name of one"
        );
    }
    if let Some(folder) = out.parent().filter(|folder| *folder != Path::new("")) {
        ensure!(
            folder.is_dir(),
            "cannot write {name}: there is no folder {}; make it first",
            folder.display()
        );
    }
    Ok(())
}

/// Replaces `out` with `file`, or leaves it whole.
pub fn save(file: &FilterFile, out: &Path) -> anyhow::Result<()> {
    let (filter, name) = (file.filter(), out.display());
    let size = ByteSize(filter.bytes());
    file.save(out).with_context(|| {
        format!("cannot write {name}, which needs a writable folder with {size} free")
    })?;

    let (rate, target) = (file.expected_fpr(), filter.demand().target());
    if rate > 1.05 * target {
        exit::note(format_args!(
            "The filter is a little fuller than planned: its rate is {}, not {}. A larger --keys lowers it.",
            Rate(rate),
            Rate(target)
        ));
    }
    let mut stdout = io::stdout().lock();
    writeln!(
        stdout,
        "Wrote {name}: {} filter, {}, {size}.",
        filter.kind(),
        keys_in_words(file.keys())
    )?;
    match one_in(rate) {
        Some(odds) => writeln!(
            stdout,
            "Every one of them will match, and so will {odds} other keys ({}).",
            Rate(rate)
        )?,
        None => writeln!(stdout, "No key will match.")?,
    }
    Ok(())
}
