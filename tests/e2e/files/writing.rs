//! What `--out` may replace, and what a stopped command leaves behind.

use super::{Folder, urls};

#[test]
fn only_a_filter_or_an_empty_file_is_replaced() {
    let folder = Folder::new();
    folder.write("a.txt", "a\n");
    folder.write("b.txt", "b\n");
    folder.write("f", "");
    folder.run("build b.txt --keys 9 --out f", "");
    for command in ["build --out a.txt b.txt", "merge f --out a.txt"] {
        folder.refuses(command, "", 2, &["not a filter file"]);
    }
    assert_eq!(folder.read("a.txt"), b"a\n");
}

#[test]
fn an_empty_input_never_replaces_a_filter_that_holds_keys() {
    let folder = Folder::new();
    folder.run("build --keys 9 --out empty", "");
    folder.run("build --keys 9 --out empty", "# nothing\n");
    folder.run("build --keys 9 --out f", "a\n");
    for command in [
        "build --keys 9 --out f",
        "build --keys 9 --filter xor --out f",
        "merge empty --out f",
    ] {
        folder.refuses(command, "", 1, &["no keys"]);
    }
    assert_eq!(folder.run("query f", "a\n"), "a\n");
}

#[cfg(unix)]
mod unix {
    use super::*;
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::{Command, Stdio};

    #[test]
    fn a_dangling_link_gets_its_target_written() {
        let folder = Folder::new();
        let path = |name: &str| folder.0.path().join(name);
        std::fs::create_dir(path("links")).unwrap();
        symlink("../target", path("links/f")).unwrap();
        symlink("loop", path("loop")).unwrap();
        folder.write("plain", "");
        folder.run("build --out links/f", "a\n");
        let mode = |name| path(name).metadata().unwrap().permissions().mode();
        assert!(path("links/f").is_symlink() && mode("target") == mode("plain"));
        folder.refuses("build --out loop", "a\n", 1, &["loop"]);
    }

    #[test]
    fn a_write_that_fails_half_way_leaves_the_old_file_and_no_other() {
        let folder = Folder::new();
        folder.write("keys", urls(0..100));
        folder.run("build keys --out f", "");
        let before = folder.read("f");
        let script = "trap '' XFSZ; ulimit -f 100; exec \"$0\" build keys --keys 1M --out f";
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_filterlab")]);
        let output = shell.current_dir(&folder.0).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1) && message.contains("too large"),
            "{message}"
        );
        assert!(folder.read("f") == before && folder.0.path().read_dir().unwrap().count() == 2);
    }

    #[test]
    fn sigterm_at_any_moment_leaves_a_whole_filter_and_no_other_file() {
        let folder = Folder::new();
        folder.write("keys", "a\n");
        folder.run("build keys --out f", "");
        for wait in (0..300).step_by(25) {
            let mut build = Command::new(env!("CARGO_BIN_EXE_filterlab"));
            build.args("build keys --keys 40M --filter split-block --out f".split(' '));
            let mut child = build
                .current_dir(&folder.0)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            std::thread::sleep(std::time::Duration::from_millis(wait));
            crate::signal(&child, "TERM");
            child.wait().unwrap();
            assert_eq!(folder.0.path().read_dir().unwrap().count(), 2);
            assert_eq!(folder.run("query f keys", ""), "a\n");
        }
    }
}
