//! Writes a set of files into a folder without harming anything that filterlab did not write.
//!
//! Each SVG, HTML or Markdown file ends in a comment with a checksum of its name and contents.
//! Only a file whose checksum holds is ever replaced or removed, so one that was edited or renamed
//! belongs to the user. A `results.json` has no room for a comment: it is known by its contents,
//! and is replaced but never removed.

use atomic_write_file::AtomicWriteFile;
use filterlab_records::Results;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_64;

/// The name of a run's records within its folder.
pub const RESULTS_FILE: &str = "results.json";
/// The name of the page within its folder.
pub const PAGE_FILE: &str = "index.html";
/// No file of ours is larger, so larger ones need not be read.
const LARGEST: u64 = 64 << 20;
const STAMP: &str = "<!-- Written by filterlab, which replaces this file unless it is edited: ";

/// Why a folder could not be written.
#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    /// A file of the user's is in the way.
    #[error(
        "{0:?} was not written by filterlab, or has been edited since; move it, or choose another folder with --out"
    )]
    NotOurs(PathBuf),
    /// The system refused.
    #[error("cannot write {path:?}: {cause}; fix that, or choose another folder with --out")]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> FolderError {
    move |cause| FolderError::Io {
        path: path.to_owned(),
        cause,
    }
}

/// Checks that [`write`] could put files of these names in `dir`. It leaves nothing behind.
pub fn check(
    dir: &Path,
    names: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<(), FolderError> {
    let absolute = std::path::absolute(dir).map_err(at(dir))?;
    let nearest = absolute
        .ancestors()
        .find(|path| path.symlink_metadata().is_ok());
    let probe = nearest.unwrap_or(&absolute).join("filterlab-probe");
    AtomicWriteFile::open(probe)
        .and_then(AtomicWriteFile::discard)
        .map_err(at(dir))?;
    for name in names {
        let path = dir.join(name.as_ref());
        if path.symlink_metadata().is_ok() && !is_stamped(&path) && !is_results(&path) {
            return Err(FolderError::NotOurs(path));
        }
    }
    Ok(())
}

/// Makes `files`, pairs of a name and its SVG, HTML or Markdown, the only output in `dir`.
///
/// All are on the disk before the first replaces its forerunner, so a full disk changes nothing,
/// and an interruption leaves every file whole.
pub fn write(dir: &Path, files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Result<(), FolderError> {
    let names = || files.iter().map(|(name, _)| name.as_ref());
    check(dir, names())?;
    fs::create_dir_all(dir).map_err(at(dir))?;
    let mut staged = Vec::new();
    for (name, contents) in files {
        let path = dir.join(name.as_ref());
        let file = stage(&path, name.as_ref(), contents.as_ref()).map_err(at(&path))?;
        staged.push((file, path));
    }
    for (file, path) in staged {
        file.commit().map_err(at(&path))?;
    }
    for entry in fs::read_dir(dir).map_err(at(dir))? {
        let path = entry.map_err(at(dir))?.path();
        if !names().any(|name| path.ends_with(name)) && is_stamped(&path) {
            fs::remove_file(&path).map_err(at(&path))?;
        }
    }
    Ok(())
}

fn stage(path: &Path, name: &str, contents: &str) -> io::Result<AtomicWriteFile> {
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(contents.as_bytes())?;
    if name != RESULTS_FILE {
        writeln!(file, "{}", stamp(name, contents))?;
    }
    file.sync_all()?;
    Ok(file)
}

fn stamp(name: &str, contents: &str) -> String {
    // Git may change line ends on checkout, which is no edit.
    let text = format!("{name}\n{contents}").replace('\r', "");
    format!("{STAMP}{:016x} -->", xxh3_64(text.as_bytes()))
}

/// The text of a regular file, unless it is too large to be ours.
fn read(path: &Path) -> Option<String> {
    let metadata = path.symlink_metadata().ok()?;
    (metadata.is_file() && metadata.len() <= LARGEST).then(|| fs::read_to_string(path).ok())?
}

fn is_stamped(path: &Path) -> bool {
    let holds = || {
        let name = path.file_name()?.to_str()?;
        ["svg", "html", "md"]
            .contains(&path.extension()?.to_str()?)
            .then_some(())?;
        let text = read(path)?;
        let (contents, last) = text.split_at(text.rfind(STAMP)?);
        Some(last.trim_end() == stamp(name, contents))
    };
    holds() == Some(true)
}

/// A damaged one counts if it begins like ours, so that a new run can replace it.
fn is_results(path: &Path) -> bool {
    let is_ours = |text: String| {
        let start: String = text
            .chars()
            .filter(|c| !c.is_whitespace())
            .take(22)
            .collect();
        (1..=filterlab_records::FORMAT)
            .any(|format| start == format!(r#"{{"format":{format},"machine":"#))
            || Results::from_json(text.as_bytes()).is_ok()
    };
    path.ends_with(RESULTS_FILE) && read(path).is_some_and(is_ours)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listing(dir: &Path) -> Vec<String> {
        let entries = fs::read_dir(dir).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    #[test]
    fn removes_its_own_stale_files_and_no_others() {
        let dir = tempfile::tempdir().unwrap();
        let dir = dir.path();
        write(
            dir,
            &[("a.svg", "a\n"), ("b.svg", "b\n"), ("edited.svg", "c\n")],
        )
        .unwrap();
        fs::copy(dir.join("a.svg"), dir.join("copy.svg")).unwrap();
        let edited = fs::read_to_string(dir.join("edited.svg"))
            .unwrap()
            .replacen('c', "d", 1);
        fs::write(dir.join("edited.svg"), edited).unwrap();
        fs::write(dir.join("mine.svg"), "mine").unwrap();
        write(dir, &[("b.svg", "new\n")]).unwrap();
        assert_eq!(
            listing(dir),
            ["b.svg", "copy.svg", "edited.svg", "mine.svg"]
        );
        assert!(
            fs::read_to_string(dir.join("b.svg"))
                .unwrap()
                .starts_with("new\n")
        );
    }

    #[test]
    fn a_file_of_the_users_stops_the_whole_write() {
        for name in ["README.md", RESULTS_FILE] {
            let dir = tempfile::tempdir().unwrap();
            fs::write(dir.path().join(name), "{}").unwrap();
            let error = write(dir.path(), &[("a.svg", "a"), (name, "b")]).unwrap_err();
            assert!(error.to_string().contains(name), "{error}");
            assert_eq!(listing(dir.path()), [name]);
            assert_eq!(fs::read_to_string(dir.path().join(name)).unwrap(), "{}");
        }
    }

    #[test]
    fn a_failed_write_leaves_earlier_output_whole() {
        let dir = tempfile::tempdir().unwrap();
        write(dir.path(), &[("a.svg", "old\n"), ("b.svg", "old\n")]).unwrap();
        write(dir.path(), &[("a.svg", "new\n"), ("no/such.svg", "new\n")]).unwrap_err();
        assert_eq!(listing(dir.path()), ["a.svg", "b.svg"]);
        assert!(
            fs::read_to_string(dir.path().join("a.svg"))
                .unwrap()
                .starts_with("old\n")
        );
    }

    #[test]
    fn changed_line_ends_are_no_edit() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("README.md");
        write(dir.path(), &[("README.md", "a\nb\n")]).unwrap();
        fs::write(
            &path,
            fs::read_to_string(&path).unwrap().replace('\n', "\r\n"),
        )
        .unwrap();
        check(dir.path(), ["README.md"]).unwrap();
    }

    #[test]
    fn a_check_creates_nothing_and_refuses_a_file_as_folder() {
        let dir = tempfile::tempdir().unwrap();
        check(&dir.path().join("new/deep"), ["a.svg"]).unwrap();
        assert!(listing(dir.path()).is_empty());
        fs::write(dir.path().join("file"), "").unwrap();
        check(&dir.path().join("file"), ["a.svg"]).unwrap_err();
        check(&dir.path().join("file/under"), ["a.svg"]).unwrap_err();
    }
}
