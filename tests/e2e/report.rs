//! `filterlab report`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// A real run in format 1, with its curves thinned and the fill curves of a second run, so that it
/// has every kind of record. Every later release must open it: never regenerate it.
const FORMAT_1: &str = include_str!("report/format-1.json");

/// A folder that holds `json` as its results.json.
fn folder_with(json: &str) -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("results.json"), json).unwrap();
    dir
}

fn report(dir: &Path, args: &[&str]) -> assert_cmd::assert::Assert {
    crate::filterlab()
        .current_dir(dir)
        .arg("report")
        .args(args)
        .assert()
}

fn refusal(dir: &Path, args: &[&str]) -> String {
    let before = files(dir);
    let refused = report(dir, args).code(1).stdout("");
    assert_eq!(files(dir), before);
    String::from_utf8_lossy(&refused.get_output().stderr).into_owned()
}

fn files(dir: &Path) -> BTreeMap<String, String> {
    let entries = fs::read_dir(dir).unwrap().map(Result::unwrap);
    let file = |entry: fs::DirEntry| {
        Some((
            entry.file_name().into_string().ok()?,
            fs::read_to_string(entry.path()).ok()?,
        ))
    };
    entries.filter_map(file).collect()
}

/// The fixture, changed.
fn edited(change: impl Fn(&mut serde_json::Value)) -> String {
    let mut results = serde_json::from_str(FORMAT_1).unwrap();
    change(&mut results);
    results.to_string()
}

#[test]
fn a_format_1_run_is_drawn_beside_its_file() {
    let dir = folder_with(FORMAT_1);
    let done = report(dir.path(), &["results.json"]).success();
    let text = String::from_utf8_lossy(&done.get_output().stdout);
    assert!(
        text.contains("counting-bloom") && text.contains("Choose this when"),
        "{text}"
    );
    let files = files(dir.path());
    assert_eq!(files["results.json"], FORMAT_1);
    let charts: Vec<_> = files.keys().filter(|name| name.ends_with(".svg")).collect();
    assert!(charts.len() >= 13, "{charts:?}");
    assert!(
        charts
            .iter()
            .all(|name| files["README.md"].contains(&format!("]({name})")))
    );
    let page = &files["index.html"];
    assert_eq!(page.matches("<figure").count(), charts.len());
    assert!(!page.contains("src=") && !page.contains("href=\"http"));
}

#[test]
fn a_redraw_gives_the_same_bytes() {
    let dir = folder_with(&format!("\u{feff}{}", FORMAT_1.replace('\n', "\r\n")));
    report(dir.path(), &["results.json", "--out", "a/new"]).success();
    report(dir.path(), &["a/new/results.json", "--out", "b"]).success();
    report(dir.path(), &["b/results.json"]).success();
    assert!(files(&dir.path().join("a/new")) == files(&dir.path().join("b")));
}

#[test]
fn charts_of_an_earlier_run_go_and_the_users_files_stay() {
    let dir = folder_with(FORMAT_1);
    let out = dir.path().join("out");
    report(dir.path(), &["results.json", "--out", "out"]).success();
    fs::copy(out.join("fill-fpr.svg"), out.join("kept.svg")).unwrap();
    fs::write(
        dir.path().join("less.json"),
        edited(|results| results["fill_curves"] = serde_json::json!([])),
    )
    .unwrap();
    report(dir.path(), &["less.json", "--out", "out"]).success();
    assert!(!out.join("fill-fpr.svg").exists() && out.join("kept.svg").exists());
}

#[test]
fn the_users_own_pages_are_never_replaced() {
    for name in ["README.md", "index.html", "overview.svg"] {
        let dir = folder_with(FORMAT_1);
        fs::write(dir.path().join(name), "mine").unwrap();
        let message = refusal(dir.path(), &["results.json"]);
        assert!(
            message.contains(name) && message.contains("--out"),
            "{message}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_through_a_file_changes_nothing() {
    let dir = folder_with(FORMAT_1);
    report(dir.path(), &["results.json"]).success();
    let other = edited(|results| results["machine"]["cpu"] = "Another".into());
    fs::write(dir.path().join("results.json"), other).unwrap();
    let before = files(dir.path());
    // The limit is 50 to 100 kB, by the shell: over the first charts, and under the page.
    let script = "trap '' XFSZ; ulimit -f 100; exec \"$0\" report results.json";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_filterlab")]);
    let output = shell.current_dir(&dir).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("too large"));
    assert!(output.status.code() == Some(1) && files(dir.path()) == before);
    report(dir.path(), &["results.json"]).success();
    assert!(files(dir.path()) != before);
}

#[test]
fn another_runs_results_are_not_replaced_unasked() {
    let dir = folder_with(FORMAT_1);
    fs::write(
        dir.path().join("other.json"),
        edited(|results| results["workload"]["seed"] = 99.into()),
    )
    .unwrap();
    assert!(refusal(dir.path(), &["other.json"]).contains("another run"));
}

#[test]
fn a_bad_file_is_refused_with_the_cause() {
    let newer = edited(|results| results["format"] = 99.into());
    let mistyped = edited(|results| results["rows"][0]["bytes"] = "many".into());
    for (json, cause) in [
        ("", "damaged"),
        (&FORMAT_1[..500], "damaged"),
        ("[1]", "damaged"),
        (&mistyped, "row 1"),
        (&newer, "upgrade"),
    ] {
        let message = refusal(folder_with(json).path(), &["results.json"]);
        assert!(
            message.contains(cause) && message.contains("results.json"),
            "{message}"
        );
    }
    for path in ["missing.json", "."] {
        assert!(refusal(folder_with("").path(), &[path]).contains("filterlab bench"));
    }
}
