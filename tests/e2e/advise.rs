//! `size` and `pick`.

use crate::filterlab;
use serde_json::Value;

pub fn json(arguments: &str) -> Value {
    let output = filterlab()
        .args(arguments.split(' '))
        .arg("--json")
        .assert()
        .success();
    serde_json::from_slice(&output.get_output().stdout).unwrap()
}

#[test]
fn size_answers_for_a_trillion_keys() {
    let sizes = json("size --keys 1e12 --fpr 1%");
    let bloom = sizes["rows"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["filter"] == "bloom")
        .unwrap();
    assert_eq!(bloom["bytes"].as_u64().unwrap() / 1_000_000_000, 1199);
    assert!(bloom["expected_fpr"].as_f64().unwrap() <= 0.01);
}

#[test]
fn the_choice_is_built_by_its_build_line_within_the_needs() {
    let folder = tempfile::tempdir().unwrap();
    let keys: String = (0..20_000)
        .map(|n| format!("https://example.com/{n}\n"))
        .collect();
    std::fs::write(folder.path().join("keys.txt"), keys).unwrap();
    for needs in ["--static", "--deletes"] {
        let advice = json(&format!(
            "pick --keys 20k --memory 30kB {needs} --filters ribbon,fuse,cuckoo,bloom"
        ));
        let line = advice["build_line"].as_str().unwrap();
        filterlab()
            .current_dir(&folder)
            .args(line.split(' ').skip(1))
            .assert()
            .success();
        let info = filterlab()
            .current_dir(&folder)
            .args(["info", "keys.filter", "--json"])
            .assert()
            .success();
        let info: Value = serde_json::from_slice(&info.get_output().stdout).unwrap();
        assert_eq!(
            [&info["filter"], &info["expected_fpr"]],
            [
                &advice["choice"]["filter"],
                &advice["choice"]["expected_fpr"]
            ]
        );
        assert!(info["bytes"].as_u64().unwrap() <= 30_000);
    }
}

#[test]
fn a_printed_scenario_can_be_changed_and_its_flags_overridden() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let printed = filterlab()
        .args(["scenario", "cache-guard"])
        .assert()
        .success()
        .get_output()
        .stdout
        .clone();
    std::fs::write(
        &file,
        String::from_utf8(printed)
            .unwrap()
            .replace("\"250k\"", "\"9k\""),
    )
    .unwrap();
    let output = filterlab()
        .args("pick --explain --optimize memory --fpr 1% --scenario".split(' '))
        .arg(file.path())
        .assert()
        .success();
    let text = String::from_utf8_lossy(&output.get_output().stdout).into_owned();
    for part in [
        "9,000 keys",
        "is the smallest",
        "cannot remove keys",
        "Remove only keys that were inserted",
        "With --fpr 10%",
    ] {
        assert!(
            Vec::from_iter(text.split_whitespace())
                .join(" ")
                .contains(part),
            "{part}:\n{text}"
        );
    }
}

/// What a command prints in a folder.
fn stdout(folder: &tempfile::TempDir, line: &str) -> String {
    let done = filterlab()
        .current_dir(folder)
        .args(shell_words::split(line).unwrap())
        .assert()
        .success();
    String::from_utf8(done.get_output().stdout.clone()).unwrap()
}

#[test]
fn a_trace_gives_the_false_positives_of_the_filter_that_its_build_line_makes() {
    let folder = tempfile::tempdir().unwrap();
    let keys: String = (0..5000)
        .map(|n| format!("{n};https://site{n}.test/a\n"))
        .collect();
    std::fs::write(
        folder.path().join("my keys.csv"),
        format!("id;page\n{keys}"),
    )
    .unwrap();
    let queries = (0..20_000).map(|n| {
        format!(
            "https://www.site{}.test/\n",
            if n % 2 == 0 { 9999 } else { n / 2 }
        )
    });
    std::fs::write(folder.path().join("trace.txt"), String::from_iter(queries)).unwrap();
    let options = "--input 'my keys.csv' --column page --key domain --seed 7 --queries trace.txt --static --fpr 20% --filters fuse";
    let advice: Value =
        serde_json::from_str(&stdout(&folder, &format!("pick {options} --json"))).unwrap();
    let trace = &advice["trace"];
    assert_eq!(
        (trace["queries"].as_u64(), trace["hit_rate"].as_f64()),
        (Some(20_000), Some(0.25))
    );
    assert!(advice["summary"].to_string().contains("--except"));
    stdout(
        &folder,
        advice["build_line"]
            .as_str()
            .unwrap()
            .trim_start_matches("filterlab "),
    );
    let matches = stdout(&folder, "query keys.filter trace.txt")
        .lines()
        .count() as u64;
    assert!(
        matches > 5000 && matches == 5000 + trace["false_positives"].as_u64().unwrap(),
        "{matches}, {trace}"
    );
}

#[test]
fn the_answer_fits_a_screen_and_its_report_names_the_same_winner() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("trace.txt"), "hot\n".repeat(50)).unwrap();
    for needs in [
        "--grows --deletes --current hash-set",
        "--memory 64KiB --miss-cost 1ms --deletes --queries trace.txt --current qfilter:20kB",
    ] {
        let text = stdout(&folder, &format!("pick --keys 30k {needs} --out report"));
        assert!(
            text.lines().count() <= 25 && text.lines().all(|line| line.chars().count() <= 100),
            "{text}"
        );
        let winner = text
            .lines()
            .skip_while(|line| !line.starts_with("filter "))
            .nth(1)
            .unwrap()
            .split("  ")
            .next()
            .unwrap();
        let page = std::fs::read_to_string(folder.path().join("report/index.html")).unwrap();
        assert!(page.contains(&format!(">Use {winner}<")), "{winner}");
        assert_eq!(text.contains("KiB"), needs.contains("KiB"), "{text}");
    }
}

#[test]
fn when_nothing_fits_it_exits_1_with_the_lower_bound() {
    let output = filterlab()
        .args("pick --keys 50M --memory 1MB --fpr 1% --json".split(' '))
        .assert()
        .code(1);
    let advice: Value = serde_json::from_slice(&output.get_output().stdout).unwrap();
    assert!(advice["choice"].is_null());
    assert!(String::from_utf8_lossy(&output.get_output().stderr).contains("41.5 MB"));
}
