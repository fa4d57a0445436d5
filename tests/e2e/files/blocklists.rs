use super::Folder;
use filterlab_filters::FilterFile;

fn names(pattern: &str, count: u32) -> String {
    (0..count)
        .map(|n| pattern.replace('N', &n.to_string()) + "\n")
        .collect()
}

fn stderr(folder: &Folder, line: &str, stdin: &str) -> String {
    let outcome = folder.command(line, stdin).assert().success();
    String::from_utf8_lossy(&outcome.get_output().stderr).into()
}

#[test]
fn the_longest_listed_or_excepted_name_decides() {
    let folder = Folder::new();
    folder.write(
        "list",
        "! x\n||ads.test^\n||eu.ok.ads.test^\n||both.test^\n||zip^\n@@||ok.ads.test^\n",
    );
    folder.write("allowed", "BOTH.test\nother.test\n");
    let said = stderr(
        &folder,
        "build list --except allowed --fpr 1e-9 --out f",
        "",
    );
    assert!(said.contains("read with --key domain"), "{said}");
    assert!(
        said.contains("3, with 1 listed and 1 under a listed domain"),
        "{said}"
    );
    let matching =
        "ads.test\nhttp://%61ds.test/\nhttps://a.b.ads.test:8443/x\nx.eu.ok.ads.test\nsetup.zip\n";
    let others = "ok.ads.test\nwww.ok.ads.test\nboth.test\nbadads.test\nads.test.evil.test\ntest\n";
    assert_eq!(
        folder.run("query f", &[others, matching].concat()),
        matching
    );
    assert_eq!(folder.info("f")["exceptions"], 3);
}

#[test]
fn one_blocklist_among_the_files_implies_the_form_of_all() {
    let folder = Folder::new();
    folder.write("plain", "A.test\n");
    folder.write("hosts", "0.0.0.0 b.test\n");
    folder.write("late", names("0.0.0.0 nN.test", 25_000) + "*.c.test\n");
    folder.run("build plain hosts --fpr 1e-9 --out f", "");
    assert_eq!(
        folder.run("query f --count", "http://a.test/\nb.test\nwww.b.test\n"),
        "2\n"
    );
    folder.run("build late --fpr 1e-9 --out f", "");
    assert_eq!(folder.run("query f --count", "www.c.test\n"), "1\n");
    folder.refuses("build late --keys 30k --out f", "", 1, &["--key domain"]);
    folder.refuses("build - hosts --out f", "a.test", 1, &["--key host"]);
    folder.refuses("build plain - --out f", "||a.test^", 1, &["--key host"]);
}

#[test]
fn the_stated_rate_holds_for_names_of_five_labels() {
    let folder = Folder::new();
    folder.run("build --key domain --out f", &names("adsN.test", 20_000));
    let rate = folder.info("f")["expected_fpr"].as_f64().unwrap();
    assert!((0.009..=0.01).contains(&rate), "{rate}");
    let matches = folder.run("query f --count", &names("a.b.c.siteN.test", 100_000));
    let (matches, expected): (f64, f64) = (matches.trim().parse().unwrap(), 100_000.0 * rate);
    assert!(
        (matches - expected).abs() < 4.5 * expected.sqrt(),
        "{matches}"
    );
    // Each of these would be a false positive one time in 400, and block all the names under it.
    let file = FilterFile::from_bytes(&folder.read("f")).unwrap();
    let mut tops = (0..).map(|n| format!("top{n}"));
    let unlucky = tops.find(|top| file.contains(top)).unwrap();
    assert!(
        (0..100)
            .filter(|n| file.contains(format!("site{n}.{unlucky}")))
            .count()
            < 10
    );
}

#[test]
fn many_exceptions_take_little_space_and_never_match() {
    let folder = Folder::new();
    folder.write("list", names("adsN.test", 1_000_000));
    folder.write(
        "allowed",
        names("a.b.c.siteN.test", 50_000) + &names("adsN.test", 50_000),
    );
    for key in ["host", "domain"] {
        folder.run(
            &format!("build list --key {key} --keys 1M --filter ribbon --out plain"),
            "",
        );
        folder.run(
            &format!("build list --key {key} --keys 1M --filter ribbon --except allowed --out f"),
            "",
        );
        assert!(folder.read("f").len() * 100 <= folder.read("plain").len() * 102);
        assert_eq!(folder.run("query f allowed --count", ""), "0\n");
        assert_eq!(folder.run("query f list --count", ""), "950000\n");
    }
}

#[test]
fn a_merge_keeps_the_exceptions_or_asks_for_them() {
    let folder = Folder::new();
    folder.write("allowed", "b\n");
    folder.run(
        "build --keys 100 --fpr 1e-9 --except allowed --out 1",
        "a\n",
    );
    folder.run("build --keys 100 --fpr 1e-9 --out 2", "b\nc\n");
    folder.refuses("merge 1 2 --out f", "", 1, &["--except"]);
    folder.run("merge 1 2 --except allowed --out f", "");
    assert_eq!(folder.run("query f", "a\nb\nc\n"), "a\nc\n");
}

#[test]
fn the_library_answers_as_query_does_in_every_form() {
    let folder = Folder::new();
    folder.write("allowed", names("wN.site7.test", 50));
    let queries = [
        "siteN.test",
        "SiteN.test",
        "wN.site7.test",
        "https://www.siteN.test/",
    ]
    .map(|key| names(key, 2000))
    .concat();
    for options in [
        "--format raw",
        "--format list",
        "--key lower",
        "--key host",
        "--key domain",
    ] {
        folder.run(
            &format!("build {options} --except allowed --fpr 20% --out f"),
            &names("siteN.test", 1000),
        );
        let file = FilterFile::from_bytes(&folder.read("f")).unwrap();
        let found: Vec<&str> = queries.lines().filter(|key| file.contains(key)).collect();
        assert!(
            found.len() >= 1000 && folder.run("query f", &queries).lines().eq(found),
            "{options}"
        );
    }
}
