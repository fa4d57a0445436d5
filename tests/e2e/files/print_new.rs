//! `add --print-new`, with real pipes and signals.

use super::{Folder, urls};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

struct Running(Child, BufReader<ChildStdout>);

impl Running {
    fn new(folder: &Folder, line: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_filterlab"));
        command.current_dir(&folder.0).args(line.split(' '));
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        Self(child, stdout)
    }

    /// The next line that it prints after these, with its input still open.
    fn answer(&mut self, lines: &str) -> String {
        self.0
            .stdin
            .as_ref()
            .unwrap()
            .write_all(lines.as_bytes())
            .unwrap();
        let mut line = String::new();
        self.1.read_line(&mut line).unwrap();
        line
    }
}

fn with_filter(keys: &str) -> Folder {
    let folder = Folder::new();
    folder.run(&format!("build --keys {keys} --fpr 1e-9 --out f"), "old\n");
    folder
}

#[test]
fn each_new_key_is_printed_once_and_in_order() {
    let folder = with_filter("100k");
    let input = ["old\n", &urls(0..30_000), &urls(0..40_000), "z\nz\n"].concat();
    assert!(folder.run("add f --print-new", &input) == urls(0..40_000) + "z\n");
    assert_eq!(folder.run("add f --print-new", &input), "");
}

#[test]
fn a_slow_pipe_is_answered_line_by_line_and_a_signal_saves() {
    for signal in ["INT", "TERM"] {
        let folder = with_filter("1000");
        let mut running = Running::new(&folder, "add f --print-new");
        assert_eq!(
            [running.answer("a\n"), running.answer("a\nold\nb\n")],
            ["a\n", "b\n"]
        );
        let _open = running.0.stdin.take();
        crate::signal(&running.0, signal);
        assert!(!running.0.wait().unwrap().success());
        assert_eq!(folder.run("query f", "a\nb\nc\n"), "a\nb\n");
    }
}

#[test]
fn it_saves_at_intervals_and_keeps_its_turn_meanwhile() {
    let folder = with_filter("1000");
    let mut running = Running::new(&folder, "add f --print-new --save-every 10ms");
    running.answer("a\n");
    assert!((0..5000).any(|_| folder.run("query f", "a\n") == "a\n"));

    let (mut second, mut note) = (Running::new(&folder, "add f"), String::new());
    second.0.stdin.take().unwrap().write_all(b"b\n").unwrap();
    BufReader::new(second.0.stderr.as_mut().unwrap())
        .read_line(&mut note)
        .unwrap();
    assert!(note.starts_with("Waiting"), "{note}");
    running.answer("c\n");
    assert!(running.0.wait().unwrap().success() && second.0.wait().unwrap().success());
    assert_eq!(folder.run("query f", "a\nb\nc\n"), "a\nb\nc\n");
}

#[test]
fn a_key_that_was_not_written_out_is_not_saved() {
    let folder = with_filter("1M");
    folder.write("keys", urls(0..200_000));
    // Nobody reads, so it stalls with its pipe full.
    let (mut running, mut printed) = (
        Running::new(&folder, "add f keys --print-new"),
        String::new(),
    );
    running.1.read_line(&mut printed).unwrap();
    crate::signal(&running.0, "TERM");
    running.0.wait().unwrap();
    running.1.read_to_string(&mut printed).unwrap();
    let saved = folder.run("query f keys", "");
    assert!(!saved.is_empty() && printed.starts_with(&saved) && printed.len() < 1_000_000);

    // A reader that leaves is the same.
    let Running(mut child, stdout) = Running::new(&folder, "add f keys --print-new");
    drop(stdout);
    child.wait().unwrap();
    assert!(folder.run("query f keys", "").len() < saved.len() + 100_000);
}

#[test]
fn a_filter_that_fills_up_keeps_what_was_printed() {
    let folder = with_filter("1000");
    let outcome = folder
        .command("add f --print-new", &urls(0..3000))
        .assert()
        .code(1);
    let [printed, message] = [&outcome.get_output().stdout, &outcome.get_output().stderr]
        .map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    assert!(
        (999..1100).contains(&printed.lines().count())
            && message.contains("filterlab build")
            && message.contains("--overfill")
    );
    assert!(folder.run("query f", &urls(0..3000)) == printed);
    assert!(
        folder.run("add f --print-new --overfill", &urls(0..1200))
            == urls(printed.lines().count() as u32..1200)
    );
}
