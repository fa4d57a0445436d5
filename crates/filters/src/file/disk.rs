//! Opening, replacing and locking files.

use super::Save;
use alloc::borrow::ToOwned;
use atomic_write_file::AtomicWriteFile;
use std::fs::{File, TryLockError};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

fn not_a_file() -> io::Error {
    io::Error::other("it is not a regular file; give the name of one")
}

/// The file and its length. Opening a pipe would wait for a writer, so it is looked at first.
pub(super) fn open(path: &Path) -> io::Result<(File, u64)> {
    if !path.metadata()?.is_file() {
        return Err(not_a_file());
    }
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    Ok((file, length))
}

/// A new file that replaces the one at `path` when it is committed, and otherwise leaves no trace.
pub(super) fn write_beside(
    path: &Path,
    filter: &(impl Save + ?Sized),
) -> io::Result<AtomicWriteFile> {
    // Renaming over a link or a device would replace it, not write to it.
    let path = follow_links(path)?;
    if path.exists() && !path.is_file() {
        return Err(not_a_file());
    }
    let mut out = BufWriter::new(AtomicWriteFile::open(path)?);
    filter.write_to(&mut out)?;
    Ok(out.into_inner()?)
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        match path.read_link() {
            Ok(target) => path = path.parent().unwrap_or(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other(
        "its symbolic links form a loop; give another name",
    ))
}

/// A turn at changing a filter file, such as `filterlab add` takes. Readers need none, since a file
/// is only ever replaced whole. It ends when it is dropped, or with its process. Only Unix has it:
/// elsewhere it keeps nobody out.
///
/// ```
/// # use filterlab_filters::{FileLock, prelude::*};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("seen.filter");
/// # Bloom::new(1000, 0.01)?.save(&path)?;
/// let mut lock = FileLock::acquire(&path, || eprintln!("waiting for another program"))?;
/// let mut file = FilterFile::load(&path)?;
/// file.insert("a")?;
/// lock.save(&file)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct FileLock {
    path: PathBuf,
    /// The file itself is locked, so none is left beside it.
    _held: Option<File>,
}

impl FileLock {
    /// Waits for its turn. `waiting` is called first, if it must wait. The file need not exist.
    pub fn acquire(path: impl AsRef<Path>, waiting: impl FnOnce()) -> io::Result<Self> {
        let (path, mut waiting, mut held) = (path.as_ref().to_owned(), Some(waiting), None);
        // The last holder may have put a new file in the place of the one that was waited for.
        while cfg!(unix) && path.is_file() && !held.as_ref().is_some_and(|file| is_at(file, &path))
        {
            let file = held.insert(File::open(&path)?);
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => {
                    waiting.take().into_iter().for_each(|waiting| waiting())
                }
                other => other?,
            }
            file.lock()?;
        }
        Ok(Self { path, _held: held })
    }

    /// The file's name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// [`Save::save`], without giving up the turn.
    pub fn save(&mut self, filter: &impl Save) -> io::Result<()> {
        let new = write_beside(&self.path, filter)?;
        let held = cfg!(unix).then(|| new.as_file().try_clone()).transpose()?;
        held.iter().try_for_each(File::lock)?;
        new.commit().map(|()| self._held = held)
    }
}

#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let [own, named] =
        [file.metadata(), path.metadata()].map(|one| one.ok().map(|one| (one.dev(), one.ino())));
    own == named
}

#[cfg(not(unix))]
fn is_at(_: &File, _: &Path) -> bool {
    true
}
