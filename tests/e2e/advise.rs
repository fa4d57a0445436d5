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
        let advice = json(&format!("pick --keys 20k --memory 30kB {needs}"));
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
        .args(["pick", "--optimize", "memory", "--fpr", "1%", "--scenario"])
        .arg(file.path())
        .assert()
        .success();
    let text = String::from_utf8_lossy(&output.get_output().stdout).into_owned();
    for part in [
        "9,000 keys",
        "is the smallest",
        "cannot remove keys",
        "Remove only keys that were inserted",
        "Without deletes",
    ] {
        assert!(text.contains(part), "{part}:\n{text}");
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
