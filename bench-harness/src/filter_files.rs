//! Reads and writes filter files, and says what is in them.

use crate::exit::{self, UsageError};
use crate::key_files::is_stdin;
use crate::signals;
use anyhow::{Context, bail, ensure};
use filterlab_filters::{Change, FileError, FileLock, Filter, FilterFile, KeyCount, KeyForm};
use filterlab_records::{ByteSize, Count, Rate};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

/// Reads and checks a filter file.
pub fn load(path: &Path) -> anyhow::Result<FilterFile> {
    FilterFile::load(path).with_context(|| format!("cannot read the filter {}", path.display()))
}

/// Refuses, before any work is done, an `out` that has no folder or holds anything but a filter.
pub fn check(out: &Path) -> anyhow::Result<()> {
    let name = out.display();
    if is_stdin(out) {
        bail!(UsageError(
            "--out needs a file's name; a filter is not written to standard output".into()
        ));
    }
    if out.exists() {
        ensure!(
            out.is_file(),
            "cannot write {name}: it is not a regular file; give the name of one"
        );
        let mut start = Vec::new();
        File::open(out)
            .and_then(|file| file.take(8).read_to_end(&mut start))
            .with_context(|| format!("cannot tell whether {name} is a filter file"))?;
        if !start.is_empty() && matches!(FilterFile::from_bytes(&start), Err(FileError::Foreign)) {
            bail!(UsageError(format!(
                "--out {name} is not a filter file, and may be one of the key files; \
                 give another name, or delete it first"
            )));
        }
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

/// Waits until no other command is changing the file.
pub fn lock(path: &Path) -> anyhow::Result<FileLock> {
    let waiting = || {
        exit::note(format_args!(
            "Waiting for another command to finish with {}.",
            path.display()
        ))
    };
    FileLock::acquire(path, waiting)
        .with_context(|| format!("cannot lock the filter {}", path.display()))
}

/// The file, which must be able to make this change, and its lock.
pub fn load_to_change(path: &Path, change: Change) -> anyhow::Result<(FileLock, FilterFile)> {
    let (lock, file) = (lock(path)?, load(path)?);
    file.filter()
        .kind()
        .check(change)
        .with_context(|| format!("cannot change {}", path.display()))?;
    Ok((lock, file))
}

/// Saves `file` in place of the locked one, or leaves that whole.
pub fn write_now(file: &FilterFile, lock: &mut FileLock) -> anyhow::Result<()> {
    let (name, size) = (
        lock.path().display().to_string(),
        ByteSize(file.filter().bytes()),
    );
    lock.save(file).with_context(|| {
        format!("cannot write {name}, which needs a writable folder with {size} free")
    })
}

/// The same, with a signal put off until it is done.
pub fn write(file: &FilterFile, lock: &mut FileLock) -> anyhow::Result<()> {
    let signal = signals::Caught::new()?;
    let outcome = write_now(file, lock);
    signal.deliver()?;
    outcome
}

/// Writes a new filter over whatever filter was there, and says what is in it.
pub fn replace(file: &FilterFile, lock: &mut FileLock) -> anyhow::Result<()> {
    let (out, name) = (&lock.path().to_owned(), lock.path().display().to_string());
    check(out)?;
    if file.keys().get() == 0 && load(out).is_ok_and(|old| old.keys().get() > 0) {
        bail!(
            "the input has no keys, and would replace {name}, which has some; check the input, or delete {name} first"
        );
    }
    write(file, lock)?;
    Ok(write!(io::stdout(), "{}", summary(file, out))?)
}

/// What was written, in two lines. Notes a rate that is over the target.
pub fn summary(file: &FilterFile, path: &Path) -> String {
    let (filter, rate, target) = (file.filter(), file.expected_fpr(), file.target_fpr());
    if rate > 1.05 * target {
        exit::note(format_args!(
            "The filter is fuller than planned: its rate is {}, not {}. A larger --keys lowers it.",
            Rate(rate),
            Rate(target)
        ));
    }
    let (subdomains, others) = match file.key_form() {
        KeyForm::Domain => (" with its subdomains", "other names of five labels"),
        _ => ("", "other keys"),
    };
    let excepted = if file.stored_exceptions() > 0 {
        ", exceptions aside"
    } else {
        ""
    };
    let matches = one_in(rate).map_or("No key will match.".into(), |odds| {
        format!(
            "Every one of them will match{subdomains}{excepted}, and so will {odds} {others} ({}).",
            Rate(rate)
        )
    });
    format!(
        "Wrote {}: {} filter, {}, {}.\n{matches}\n",
        path.display(),
        filter.kind(),
        keys_in_words(file.keys()),
        ByteSize(filter.bytes())
    )
}

pub fn keys_in_words(keys: KeyCount) -> String {
    let about = if matches!(keys, KeyCount::Estimated(1..)) {
        "about "
    } else {
        ""
    };
    format!(
        "{about}{} distinct {}",
        Count(keys.get()),
        if keys.get() == 1 { "key" } else { "keys" }
    )
}

/// A rate as odds, such as `1 in 128`, unless it is zero.
pub fn one_in(rate: f64) -> Option<String> {
    let odds = rate.recip();
    (rate > 0.0).then(|| match odds {
        ..9.95 => format!("1 in {odds:.1}"),
        ..1e15 => format!("1 in {}", Count(odds.round() as u64)),
        _ => format!("1 in {odds:.1e}"),
    })
}
