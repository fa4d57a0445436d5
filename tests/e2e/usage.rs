//! Help, completions, and bad input to the commands that measure and advise.

use crate::filterlab;

const COMMANDS: [&str; 14] = [
    "bench",
    "report",
    "size",
    "pick",
    "scenario",
    "lab",
    "build",
    "query",
    "add",
    "remove",
    "urls",
    "merge",
    "info",
    "completions",
];

#[test]
fn every_command_has_an_example_in_its_help_and_is_completed() {
    let stdout = |arguments: [&str; 2]| {
        String::from_utf8(
            filterlab()
                .args(arguments)
                .assert()
                .success()
                .get_output()
                .stdout
                .clone(),
        )
        .unwrap()
    };
    let script = stdout(["completions", "bash"]);
    for command in COMMANDS {
        let help = stdout([command, "--help"]);
        assert!(
            help.split("Example")
                .nth(1)
                .is_some_and(|examples| examples.contains(&format!("filterlab {command}")))
        );
        assert!(script.contains(command) && !help.contains('\x1b'));
    }
}

#[test]
fn bad_input_gets_its_status_and_names_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("empty.txt", ""),
        ("newer.toml", "format = 9"),
        ("typo.toml", "kees = 5"),
        ("endless.toml", "keys = 9\nhit_rate = 1"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    for (arguments, status, cause) in [
        ("bench --keys 0", 2, "at least 1"),
        ("bench --keys=-5", 2, "whole number"),
        ("bench --keys 1e30", 2, "1e15"),
        ("bench --keys 1e12", 1, "memory budget"),
        ("bench --fpr NaN", 2, "rate"),
        ("bench --fpr 0", 2, "above 0"),
        ("bench --fpr 0.9", 2, "at most 50%"),
        ("bench --fpr 1e-300 --filters bloom", 1, "no size"),
        ("bench --filters blooom", 2, "choose from"),
        ("bench --threads 0", 2, "1..=256"),
        ("bench --quick --full", 2, "cannot be used"),
        ("bench --keys 5 --input empty.txt", 2, "cannot be used"),
        ("bench --column 2", 2, "--input"),
        ("bench --input empty.txt", 1, "no keys"),
        ("bench --input missing.txt", 1, "missing.txt"),
        ("bench --memory-budget 0", 1, "memory budget"),
        ("bench --quick --out empty.txt", 1, "empty.txt"),
        ("bench --scenario crawlr", 1, "crawler"),
        ("bench --scenario newer.toml", 1, "upgrade"),
        ("bench --scenario endless.toml", 2, "hit_rate"),
        ("bench --scenario crawler --keys 1k,2k", 2, "one --keys"),
        ("size --keys 5", 2, "--fpr"),
        ("size --keys 0 --fpr 1%", 2, "above 0"),
        ("size --keys 5 --fpr 1% --memory 1MB", 2, "cannot be used"),
        ("size --keys 1M --memory 1B", 1, "more memory"),
        ("pick", 2, "--keys"),
        ("pick --keys 0", 2, "at least 1"),
        ("pick --keys 1M --static --deletes", 2, "cannot be used"),
        ("pick --keys 1M --memory 0", 2, "above 0"),
        ("pick --keys 1M --miss-cost 5", 2, "unit"),
        ("pick --keys 1M --miss-cost 0ms", 2, "above 0"),
        (
            "pick --keys 1M --miss-cost 1ms --optimize speed",
            2,
            "cannot be used",
        ),
        ("pick --keys 1M --hit-rate 2", 2, "100%"),
        ("pick --keys 1M --current blooom", 2, "choose from"),
        ("pick --keys 1M --current bloom:lots", 2, "size"),
        ("pick --keys 1M --current bloom:1kB", 2, "allowed"),
        ("pick --keys 1M --queries empty.txt", 1, "no keys"),
        ("pick --keys 1M --changes-per-query 0", 2, "0.001 to 1000"),
        ("pick --keys 1M --changes-per-query NaN", 2, "0.001 to 1000"),
        ("pick --keys 1M --out empty.txt", 1, "empty.txt"),
        ("pick --scenario typo.toml", 1, "kees"),
        ("pick --scenario sstable --deletes", 2, "static"),
    ] {
        let output = filterlab()
            .current_dir(&folder)
            .args(arguments.split(' '))
            .output()
            .unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && message.contains(cause),
            "{arguments}: {}, {message}",
            output.status
        );
    }
    assert!(!folder.path().join("reports/latest/results.json").exists());
}
