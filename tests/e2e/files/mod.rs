//! The commands on filter files.

mod add;
mod blocklists;
mod build;
mod merge;
#[cfg(unix)]
mod print_new;
mod query;
mod writing;

use assert_cmd::Command;
use std::ops::Range;

/// A scratch folder that commands run in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    fn command(&self, line: &str, stdin: &str) -> Command {
        let mut command = crate::filterlab();
        command
            .current_dir(&self.0)
            .args(line.split(' '))
            .write_stdin(stdin);
        command
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    fn run(&self, line: &str, stdin: &str) -> String {
        let outcome = self.command(line, stdin).assert().success();
        String::from_utf8(outcome.get_output().stdout.clone()).unwrap()
    }

    /// The standard error of a command that must end with `status` and say each of `words`.
    #[track_caller]
    fn refuses(&self, line: &str, stdin: &str, status: i32, words: &[&str]) -> String {
        let outcome = self.command(line, stdin).assert().code(status).stdout("");
        let message = String::from_utf8_lossy(&outcome.get_output().stderr).into_owned();
        for word in words {
            assert!(message.contains(word), "{line}: no {word:?} in: {message}");
        }
        message
    }

    fn info(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("info {name} --json"), "")).unwrap()
    }
}

fn urls(numbers: Range<u32>) -> String {
    numbers
        .map(|number| format!("https://example.com/{number}\n"))
        .collect()
}
