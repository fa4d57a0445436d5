//! Turns a command's outcome into a message and an exit status.

use std::io::{self, Write};
use std::process::ExitCode;

/// Options that parse one by one but make no sense together. Exits with status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(pub String);

/// 0 done, 1 could not be done, 2 wrong usage.
pub fn status(outcome: anyhow::Result<()>) -> ExitCode {
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    if error.chain().any(is_closed_pipe) {
        return ExitCode::SUCCESS;
    }
    note(format_args!("error: {error:#}"));
    ExitCode::from(if error.is::<UsageError>() { 2 } else { 1 })
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if nobody listens.
pub fn note(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

fn is_closed_pipe(cause: &(dyn std::error::Error + 'static)) -> bool {
    cause
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
