use super::{Folder, urls};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

/// A folder with the filter `f`, so strict that no test meets a false positive.
fn built(options: &str, keys: &str) -> Folder {
    let folder = Folder::new();
    folder.run(format!("build --fpr 1e-9 --out f {options}").trim(), keys);
    folder
}

#[test]
fn keys_are_printed_in_order_or_counted() {
    let folder = built("", "a.com\nb.org\n");
    folder.write("more.csv", "n,url\n1,y.net\n2,a.com\n");
    let queries = " b.org \r\nx.net\n# note\nb.org";
    assert_eq!(
        folder.run("query f - more.csv", queries),
        "b.org\nb.org\na.com\n"
    );
    assert_eq!(
        folder.run("query f - more.csv --absent", queries),
        "x.net\ny.net\n"
    );
    assert_eq!(folder.run("query f - more.csv --count", queries), "3\n");
    assert_eq!(folder.run("query f --absent --count", ""), "0\n");
    let summary = "more.csv: CSV, column 2 \"url\", 2 keys, 1 line skipped, first key \"y.net\"\n";
    folder
        .command("query f more.csv", "")
        .assert()
        .stderr(summary);
}

#[test]
fn queries_are_treated_as_the_keys_were() {
    let hosts = built("--key host", "0.0.0.0 Ads.Example.com\n");
    let queries = "https://ADS.example.com:8080/x\nhttps://example.com/\n";
    assert_eq!(
        hosts.run("query f", queries),
        "https://ADS.example.com:8080/x\n"
    );

    let lines = " a \r\n\n# b\n";
    let raw = built("--format raw", lines);
    assert_eq!(raw.run("query f", &format!("a\n{lines}")), lines);
    raw.refuses("query f --format list", lines, 2, &["byte for byte"]);
}

#[test]
fn a_key_that_looks_like_a_row_is_found_again() {
    let keys = [
        "1,a.com\n",
        "url,title\n",
        "0.0.0.0 b.org\n",
        "{\"a\":1}\n",
        "\"c.net\"\n",
    ];
    let folder = built("--format list", &keys.concat());
    for key in keys {
        assert_eq!(folder.run("query f", key), key);
    }
}

#[test]
fn a_slow_pipe_is_answered_line_by_line_and_a_closed_one_ends_quietly() {
    let folder = built("", &urls(0..3));
    let mut child = Command::new(env!("CARGO_BIN_EXE_filterlab"))
        .args(["query", "f"])
        .current_dir(&folder.0)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (send, done) = mpsc::channel();
    std::thread::spawn(move || {
        let mut answers = BufReader::new(stdout).lines();
        for key in urls(0..3).lines() {
            writeln!(stdin, "{key}").unwrap();
            assert_eq!(answers.next().unwrap().unwrap(), key);
        }
        drop(answers);
        // More than once, since a process that another test is starting may still hold the pipe.
        while stdin.write_all(urls(0..1).as_bytes()).is_ok() {}
        send.send(child.wait_with_output().unwrap())
    });
    let output = done.recv_timeout(Duration::from_secs(300)).unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}

#[test]
fn a_damaged_cut_or_foreign_filter_is_refused() {
    let folder = built("", &urls(0..100));
    let mut bytes = folder.read("f");
    folder.write("cut", &bytes[..bytes.len() - 1]);
    *bytes.last_mut().unwrap() ^= 1;
    folder.write("damaged", bytes);
    folder.write("keys", urls(0..100));
    for (name, cause) in [
        ("cut", "cut short"),
        ("damaged", "checksum"),
        ("keys", "not a filter file"),
        ("gone", "gone"),
    ] {
        for command in ["query", "info", "merge --out g f"] {
            folder.refuses(&format!("{command} {name}"), "", 1, &[cause]);
        }
    }
}
