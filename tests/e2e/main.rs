//! End-to-end tests of the `filterlab` binary.

mod advise;
mod bench;
mod files;
mod lab;
mod manual;
mod report;
mod usage;

/// The binary, stopped if it hangs.
fn filterlab() -> assert_cmd::Command {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_filterlab"));
    command.timeout(std::time::Duration::from_secs(300));
    command
}
