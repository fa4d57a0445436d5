//! The README's commands run as typed. Its Rust samples are doctests of the `filterlab` crate.

use std::path::Path;

#[cfg(unix)]
#[test]
fn the_readmes_commands_run_in_an_empty_folder() {
    let folder = tempfile::tempdir().unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_filterlab")).parent().unwrap();
    let blocks = include_str!("../../README.md").split("```sh\n").skip(1);
    let lines = blocks.flat_map(|block| block.lines().take_while(|&line| line != "```"));
    let commands = Vec::from_iter(lines.filter(|line| !line.starts_with("cargo ")));
    assert!(commands.len() >= 10);
    for command in commands {
        let mut shell = assert_cmd::Command::new("/bin/sh");
        shell.current_dir(&folder).env("PATH", binaries);
        shell.args(["-c", command]).assert().success();
    }
}
