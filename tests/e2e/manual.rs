//! The README's commands run as written. Its Rust samples are doctests of the `filterlab` crate.

use crate::filterlab;

#[test]
fn the_readmes_commands_run_in_an_empty_folder() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("urls.txt"),
        "https://example.com/a\nhttps://example.com/b\n",
    )
    .unwrap();
    std::fs::write(
        folder.path().join("new.txt"),
        "https://example.com/b\nhttps://example.com/c\n",
    )
    .unwrap();
    let lines = include_str!("../../README.md")
        .lines()
        .map(|line| line.split('#').next().unwrap().trim());
    let commands: Vec<&str> = lines
        .filter_map(|line| line.strip_prefix("filterlab "))
        .filter(|rest| !rest.contains(','))
        .collect();
    assert!(commands.len() >= 6);
    for command in commands {
        filterlab()
            .current_dir(&folder)
            .args(command.split_whitespace())
            .assert()
            .success();
    }
}
