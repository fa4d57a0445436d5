use super::{Folder, urls};
use filterlab_filters::{Demand, Kind};

#[test]
fn the_default_is_the_smallest_filter_that_meets_one_percent() {
    let folder = Folder::new();
    let said = folder.run("build --out f", &urls(0..20_000).repeat(2));
    let info = folder.info("f");
    let demand = Demand::new(20_000, 0.01).unwrap();
    let smallest = Kind::ALL
        .into_iter()
        .min_by_key(|kind| kind.plan(demand).unwrap().bytes);
    assert_eq!(info["filter"], smallest.unwrap().name());
    assert_eq!(info["keys"], 20_000);
    assert_eq!(info["file_bytes"], folder.read("f").len());

    let rate = info["expected_fpr"].as_f64().unwrap();
    assert!(rate <= 0.01);
    assert!(
        said.contains(&format!("1 in {:.0} other keys", 1.0 / rate)),
        "{said}"
    );
    assert!(said.contains("One in a million would take"), "{said}");
    assert!(folder.run("info f", "").contains("20,000 distinct keys"));

    let matches: f64 = folder
        .run("query f --count", &urls(20_000..120_000))
        .trim()
        .parse()
        .unwrap();
    let expected = 100_000.0 * rate;
    assert!(
        (matches - expected).abs() < 4.5 * expected.sqrt(),
        "{matches}"
    );
}

#[test]
fn every_filter_finds_its_keys_and_ignores_order_repeats_and_threads() {
    let folder = Folder::new();
    let keys = urls(0..140_000);
    folder.write("keys", &keys);
    folder.write(
        "mixed",
        keys.lines()
            .rev()
            .flat_map(|key| [key, "\r\n"])
            .collect::<String>()
            + &urls(0..9000),
    );
    for kind in Kind::ALL {
        for capacity in ["", " --keys 150k"] {
            for (input, threads) in [("keys", "1"), ("mixed", "3")] {
                let line =
                    format!("build {input} --out {input}.f --filter {kind} --seed 7{capacity}");
                folder
                    .command(&line, "")
                    .env("RAYON_NUM_THREADS", threads)
                    .assert()
                    .success();
            }
            assert!(
                folder.read("keys.f") == folder.read("mixed.f"),
                "{kind}{capacity}"
            );
            assert!(
                folder.run("query keys.f keys", "") == keys,
                "{kind}{capacity}"
            );
        }
    }
}

#[test]
fn repeats_that_pile_up_are_dropped_without_loss() {
    let folder = Folder::new();
    let keys: String = (0..100_000).map(|number| format!("{number}\n")).collect();
    folder.run("build --out once", &keys);
    folder.run("build --out often", &keys.repeat(25));
    assert!(folder.read("once") == folder.read("often"));
}

#[test]
fn a_bloom_filter_built_in_parts_is_the_same() {
    let folder = Folder::new();
    let keys: String = (0..1_100_000).map(|number| format!("{number}\n")).collect();
    for threads in ["1", "3"] {
        let mut build = folder.command(&format!("build --filter bloom --out {threads}"), &keys);
        build.env("RAYON_NUM_THREADS", threads).assert().success();
    }
    assert!(folder.read("1") == folder.read("3"));
    assert_eq!(folder.run("query 3 --absent", &keys), "");
}

#[test]
fn too_many_keys_are_an_error_that_counts_them() {
    let folder = Folder::new();
    folder.run("build --keys 1000 --out f", &urls(0..1000).repeat(3));
    assert_eq!(folder.info("f")["filter"], "bloom");
    let before = folder.read("f");
    for count in [1200, 50_000] {
        let message = folder.refuses(
            "build --keys 1000 --out f",
            &urls(0..count),
            1,
            &["--keys 1,000"],
        );
        let said = message
            .split("about ")
            .nth(1)
            .unwrap()
            .split(' ')
            .next()
            .unwrap();
        let said: f64 = said.replace(',', "").parse().unwrap();
        assert!((said / f64::from(count) - 1.0).abs() < 0.075, "{message}");
    }
    folder.refuses(
        "build --keys 1000 --filter cuckoo --out f",
        &urls(0..1001),
        1,
        &["1,001 distinct"],
    );
    assert!(folder.read("f") == before);
    folder.run(
        "build --keys 1000 --filter scalable-bloom --out f",
        &urls(0..5000),
    );
    assert!(folder.info("f")["expected_fpr"].as_f64().unwrap() <= 0.01);
}

#[test]
fn a_tuning_reaches_the_filter() {
    let folder = Folder::new();
    folder.run(
        "build --filter fuse --tuning aligned --out f",
        &urls(0..1000),
    );
    assert_eq!(folder.info("f")["tuning"], "aligned");
}

#[test]
fn bad_input_is_named_and_leaves_every_file_whole() {
    let folder = Folder::new();
    folder.write("keys", "a\n");
    folder.write("sheet.xlsx", "PK\x03\x04");
    folder.run("build keys --out f", "");
    let before = folder.read("f");
    for (options, status, words) in [
        ("--fpr 0", 2, "above 0"),
        ("--fpr 1", 2, "at most 0.5"),
        ("--fpr NaN", 2, "1e-4"),
        ("--fpr -1%", 2, "1e-4"),
        ("--fpr 1e-30", 1, "raise the rate"),
        ("--keys 0", 2, "at least 1"),
        ("--keys -5", 2, "100k"),
        ("--keys 1e15", 1, "keys"),
        ("--filter hash-set", 2, "ribbon"),
        ("--keys 5 --tuning roomy", 2, "cuckoo"),
        ("--column 0", 2, "from 1"),
        ("--column 1 --format list", 2, "--column needs"),
        ("--format raw --key host", 2, "--format list"),
        ("keys missing", 1, "missing"),
        ("keys sheet.xlsx", 1, "spreadsheet"),
        (".", 1, "cannot read keys"),
        ("-", 1, "no keys"),
    ] {
        folder.refuses(&format!("build --out f {options}"), "", status, &[words]);
    }
    folder.refuses("build keys --out ./keys", "", 2, &["one of the key files"]);
    folder.refuses("build keys --out nowhere/f", "", 1, &["no folder"]);
    folder.refuses("build keys --out .", "", 1, &["not a regular file"]);
    assert!(folder.read("f") == before && folder.read("keys") == b"a\n");
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 3);
}
