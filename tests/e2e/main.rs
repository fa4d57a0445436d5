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

/// Sends a signal by its name.
#[cfg(unix)]
fn signal(child: &std::process::Child, name: &str) {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!("kill -{name} {}", child.id())]);
    assert!(shell.status().unwrap().success());
}
