//! The report as a whole, on invented runs. Set `FILTERLAB_GALLERY` to a folder to keep the
//! reports of `every_shape_of_run_is_drawn_cleanly` and look at them.

mod agreement;
mod made_up;

use filterlab_records::{Nanos, Operation, Rate, Results, Row, Scenario, Status, Timing};
use filterlab_report::{charts, terminal, write};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

const MARKUP: &str = "<script>x</script>&|*_[a](b)`\u{1b}[2J\n# \"名前\"";

fn files(results: &Results) -> BTreeMap<String, String> {
    let dir = tempfile::tempdir().unwrap();
    write(results, dir.path()).unwrap();
    let entries = fs::read_dir(dir.path()).unwrap().map(Result::unwrap);
    entries
        .map(|entry| {
            (
                entry.file_name().into_string().unwrap(),
                fs::read_to_string(entry.path()).unwrap(),
            )
        })
        .collect()
}

fn finding(results: &Results, file: &str) -> String {
    charts(results)
        .into_iter()
        .find(|chart| chart.file == file)
        .unwrap()
        .figure
        .finding()
        .into()
}

/// With a line for each field.
fn pretty(results: &Results) -> String {
    serde_json::to_string_pretty(results).unwrap()
}

fn quick() -> Results {
    made_up::run(17, &[(100_000, 0.01)])
}

fn row<'a>(results: &'a mut Results, name: &str) -> &'a mut Row {
    results
        .rows
        .iter_mut()
        .find(|row| row.profile.name == name)
        .unwrap()
}

fn set_time(results: &mut Results, name: &str, operation: Operation, ns: f64) {
    row(results, name)
        .measured
        .as_mut()
        .unwrap()
        .ns
        .insert(operation, made_up::timing(ns));
}

fn all_skipped() -> Results {
    let mut results = Results {
        size_curves: vec![],
        fill_curves: vec![],
        ..quick()
    };
    for row in &mut results.rows {
        (row.status, row.reason, row.measured) =
            (Status::Skipped, Some("over the budget".into()), None);
    }
    results
}

/// The whole run with every text of the user's made long and full of markup.
fn with_markup() -> Results {
    let quoted = format!("{MARKUP}{}", " long".repeat(30))
        .replace('"', "\\\"")
        .replace('\n', "\\n")
        .replace('\u{1b}', "\\u001b");
    let mut json = pretty(&made_up::whole());
    for text in [
        "bloom",
        "split-block",
        "cuckoo",
        "crate-sbbf",
        "sbbf",
        "crawler",
        "Test CPU",
        "it cannot insert",
        "filterlab bench",
    ] {
        json = json.replace(&format!("\"{text}\",\n"), &format!("\"{text}{quoted}\",\n"));
        json = json.replace(
            &format!("\"family\": \"{text}{quoted}"),
            &format!("\"family\": \"{text}"),
        );
    }
    let mut results = Results::from_json(json.as_bytes()).unwrap();
    results.workload.input = Some(MARKUP.into());
    results
}

#[test]
fn every_shape_of_run_is_drawn_cleanly() {
    let shapes = [
        ("whole", made_up::whole()),
        ("quick", quick()),
        ("one-contender", made_up::run(1, &[(100_000, 0.01)])),
        ("no-keys", made_up::run(17, &[(0, 0.01)])),
        ("tiny", made_up::run(17, &[(1, 0.01), (0, 0.01), (2, 0.01)])),
        (
            "strict",
            made_up::run(17, &[(1000, 1e-9), (100_000_000, 1e-9)]),
        ),
        ("loose", made_up::run(17, &[(1000, 0.5), (1000, 1e-9)])),
        ("skipped", all_skipped()),
        ("empty", made_up::run(0, &[])),
        (
            "scenario",
            Results {
                replay: made_up::whole().replay,
                ..made_up::run(0, &[])
            },
        ),
        ("markup", with_markup()),
    ];
    let mut flaws = Vec::new();
    for (shape, results) in shapes {
        if let Some(gallery) = std::env::var_os("FILTERLAB_GALLERY") {
            write(&results, &Path::new(&gallery).join(shape)).unwrap();
        }
        for chart in charts(&results) {
            flaws.extend(
                chart
                    .figure
                    .collisions()
                    .iter()
                    .map(|text| format!("{shape}/{}: {text}", chart.file)),
            );
        }
        for (file, text) in files(&results)
            .into_iter()
            .chain([("terminal".into(), terminal(&results))])
        {
            let mut words = text.split(|c: char| !c.is_alphanumeric());
            flaws.extend(
                words
                    .find(|word| ["NaN", "inf"].contains(word))
                    .map(|word| format!("{shape}/{file}: {word}")),
            );
        }
    }
    assert!(flaws.is_empty(), "{flaws:#?}");
}

#[test]
fn a_chart_without_data_is_left_out() {
    let names = |results: &Results| {
        charts(results)
            .iter()
            .map(|chart| chart.file)
            .collect::<Vec<_>>()
    };
    let missing: Vec<_> = names(&made_up::whole())
        .into_iter()
        .filter(|name| !names(&quick()).contains(name))
        .collect();
    assert_eq!(
        missing,
        [
            "scenario.svg",
            "scenario-course.svg",
            "lookup-by-keys.svg",
            "threads.svg"
        ]
    );
    assert!(names(&all_skipped()).is_empty());
    assert!(files(&all_skipped())["index.html"].contains("over the budget"));
}

#[test]
fn a_target_is_shown_only_where_the_user_has_one() {
    let page = |fpr| {
        let scenario = Scenario {
            fpr,
            miss_cost: Some(Nanos(1e5)),
            ..Scenario::default()
        };
        let mut results = quick();
        (results.scenario, results.fill_curves) = (Some(scenario), Vec::new());
        files(&results).remove("index.html").unwrap()
    };
    let (open, stated) = (page(None), page(Some(Rate(0.5))));
    for words in ["at 50%", "At 50%", "target 50%", "target is 50%", "of 50%"] {
        assert!(stated.contains(words) && !open.contains(words), "{words}");
    }
}

#[test]
fn markup_stays_text() {
    let results = with_markup();
    assert!(!terminal(&results).contains('\u{1b}'));
    for (file, text) in files(&results)
        .into_iter()
        .filter(|(file, _)| file != "results.json")
    {
        // An indented line of Markdown is shown as it is.
        for line in text
            .lines()
            .filter(|line| !(file == "README.md" && line.starts_with("    ")))
        {
            assert!(
                !line.contains("<script>x") && !line.contains('\u{1b}'),
                "{file}: {line}"
            );
            assert!(
                file != "README.md" || !(line.contains("[a](b)") || line.starts_with("# \"")),
                "{line}"
            );
        }
    }
}

/// The terminal's choice for a need.
fn choice(results: &Results, need: &str) -> String {
    let text = terminal(results);
    text.lines()
        .find_map(|line| line.strip_prefix(need))
        .unwrap()
        .trim()
        .into()
}

#[test]
fn within_ten_percent_is_a_tie_and_noise_is_not() {
    let mut results = made_up::run(14, &[(100_000, 0.01)]);
    let need = "single lookups must be fastest";
    set_time(&mut results, "split-block", Operation::Alone, 10.0);
    set_time(&mut results, "crate-sbbf", Operation::Alone, 9.3);
    assert_eq!(choice(&results, need), "crate-sbbf, tied with split-block");
    set_time(&mut results, "crate-sbbf", Operation::Alone, 8.5);
    assert_eq!(choice(&results, need), "crate-sbbf");
    let noisy = Timing::of([5.0, 9.9, 20.0].repeat(5), 1).unwrap();
    row(&mut results, "crate-sbbf")
        .measured
        .as_mut()
        .unwrap()
        .ns
        .insert(Operation::Alone, noisy);
    assert!(choice(&results, need).starts_with("crate-sbbf, too noisy to tell from"));
}

#[test]
fn it_says_when_a_crate_wins() {
    let mut results = quick();
    set_time(&mut results, "crate-cuckoofilter", Operation::Remove, 1.0);
    let readme = &files(&results)["README.md"];
    let line = readme
        .lines()
        .find(|line| line.starts_with("| cuckoo | crate-cuckoofilter"))
        .unwrap();
    assert!(line.ends_with("| Delete |"), "{line}");
    assert!(
        readme.contains("| counting-bloom | crate-qfilter |")
            && !readme.contains("| cuckoo | hash-set |")
    );
}

#[test]
fn a_failed_row_never_wins() {
    let mut results = quick();
    assert_eq!(choice(&results, "the set is built once"), "ribbon");
    let ribbon = row(&mut results, "ribbon");
    (ribbon.status, ribbon.reason) = (Status::Failed, Some("it lost 3 keys".into()));
    assert!(
        !choice(&results, "the set is built once").contains("ribbon")
            && terminal(&results).contains("it lost 3 keys")
    );
}

#[test]
fn the_winner_map_names_its_ties_and_crowns_nobody_where_the_rate_decides() {
    let mut results = quick();
    let measured = row(&mut results, "counting-bloom")
        .measured
        .as_mut()
        .unwrap();
    (measured.expected_fpr, measured.false_positives) = (1e-4, 100);
    let svg = &files(&results)["winners.svg"];
    assert!(
        svg.contains("= ") && svg.contains("needs a lower rate") && !svg.contains("counting-bloom"),
        "{svg}"
    );
}

#[test]
fn the_front_holds_only_what_pays_for_its_space() {
    let text = finding(&quick(), "pareto.svg");
    assert!(
        text.ends_with("ribbon, then fuse, then split-block or crate-sbbf."),
        "{text}"
    );
}

#[test]
fn no_false_positive_seen_is_a_bound() {
    let text = terminal(&made_up::run(17, &[(1000, 1e-9)]));
    assert_eq!(text.matches("< 3.84e-6").count(), 16, "{text}");
    assert!(!text.contains(" 0%"));
}

#[test]
fn the_headline_is_the_count_nearest_to_100k_at_the_main_target() {
    let results = made_up::run(
        17,
        &[
            (1000, 0.01),
            (100_000, 0.001),
            (300_000, 0.01),
            (9_000_000, 0.01),
        ],
    );
    assert_eq!(
        charts(&results)[0].figure.title(),
        "The classic filters, on 300,000 keys at 1%"
    );
    assert!(finding(&results, "lookup.svg").starts_with("These are the leaders at 9M keys"));
}

#[test]
fn unknown_facts_and_a_debug_build_are_stated() {
    let mut results = quick();
    assert!(!terminal(&results).contains("optimized"));
    results.machine = Default::default();
    let readme = &files(&results)["README.md"];
    assert!(readme.contains("Processor: unknown") && readme.contains("not an optimized build"));
}

#[test]
fn the_terminal_fits_44_lines_of_120_columns() {
    for results in [
        made_up::whole(),
        made_up::run(17, &[(1000, 1e-4), (100_000_000, 1e-9)]),
    ] {
        assert!(terminal(&results).lines().count() <= 44);
        for line in terminal(&results).lines() {
            assert!(line.chars().count() <= 120, "{line}");
        }
    }
}

#[test]
fn no_figure_that_loads_can_break_the_drawing() {
    let mut results = made_up::whole();
    results.rows.retain(|row| row.profile.classic);
    results.size_curves.truncate(5);
    let json = pretty(&results);
    let (whole, real) = (
        ["0", "1", "18446744073709551615"],
        ["0.0", "-1.0", "1e308", "5e-324"],
    );
    let mut rng = fastrand::Rng::with_seed(7);
    let mut drawn = 0;
    for _ in 0..150 {
        // One field takes an odd value in about half of its places.
        let figures = json
            .lines()
            .filter_map(|line| line.split_once(": "))
            .filter(|(_, value)| value.starts_with(|c: char| c.is_ascii_digit()));
        let fields: BTreeMap<&str, &str> = figures.collect();
        let (field, value) = rng.choice(fields).unwrap();
        let odd = rng
            .choice(if value.contains(['.', 'e']) {
                &real[..]
            } else {
                &whole[..]
            })
            .unwrap();
        let lines = json.lines().map(|line| match line.split_once(": ") {
            Some((name, old)) if name == field && rng.bool() => {
                format!("{name}: {odd}{}", if old.ends_with(',') { "," } else { "" })
            }
            _ => line.to_owned(),
        });
        if let Ok(results) = Results::from_json(lines.collect::<String>().as_bytes()) {
            assert!(!terminal(&results).is_empty());
            assert!(
                charts(&results)
                    .iter()
                    .all(|chart| chart.figure.svg().len() < 2_000_000),
                "{field} {odd}"
            );
            drawn += 1;
        }
    }
    assert!(drawn > 75, "only {drawn} loaded");
}
