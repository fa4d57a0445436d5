//! `add` and `remove`.

use super::{Folder, urls};

#[test]
fn every_filter_that_can_takes_keys_in_its_own_key_form() {
    let folder = Folder::new();
    for kind in filterlab_filters::Kind::ALL {
        folder.run(
            &format!("build --filter {kind} --keys 100 --fpr 1e-6 --key lower --out f"),
            "One\n",
        );
        if !kind.can(filterlab_filters::Change::Insert) {
            folder.refuses("add f", "two\n", 1, &["bloom", "cuckoo", "breadcrumb"]);
            continue;
        }
        folder.run("add f", &"TWO\n".repeat(100));
        assert_eq!(folder.run("query f", "one\ntwo\nthree\n"), "one\ntwo\n");
        if kind.can(filterlab_filters::Change::Remove) {
            folder.run("remove f", "Two\ntwo\n");
            assert_eq!(folder.run("query f", "one\ntwo\n"), "one\n");
            folder.refuses("add f --print-new", "x\n", 1, &["lose keys", "split-block"]);
            assert!(
                folder
                    .run("remove f", "ONE\n")
                    .contains("No key will match")
            );
        } else {
            folder.refuses("remove f", "two\n", 1, &["cannot remove", "breadcrumb"]);
        }
    }
}

#[test]
fn a_filter_that_fills_up_stays_as_it_was_and_says_how_to_rebuild() {
    let folder = Folder::new();
    for kind in [
        "cuckoo",
        "breadcrumb",
        "counting-bloom",
        "bloom",
        "wide-block",
    ] {
        folder.run(
            &format!("build --filter {kind} --keys 1000 --out f"),
            &urls(0..500),
        );
        let before = folder.read("f");
        folder.refuses(
            "add f",
            &urls(500..3000),
            1,
            &["is as it was", &format!("filterlab build --filter {kind}")],
        );
        assert!(folder.read("f") == before);
        folder.run("add f", &urls(500..1000));
    }
    folder.run("add f --overfill", &urls(1000..3000));
    assert_eq!(folder.run("query f --count", &urls(0..3000)), "3000\n");
    folder.run(
        "build --filter scalable-bloom --keys 100 --out f",
        &urls(0..50),
    );
    folder.run("add f", &urls(50..9000));
    assert_eq!(folder.run("query f --count", &urls(0..9000)), "9000\n");
}

#[test]
fn removing_keys_that_were_never_added_is_refused() {
    let folder = Folder::new();
    folder.run("build --filter cuckoo --fpr 5% --out f", &urls(0..1000));
    folder.refuses(
        "remove f",
        &urls(900..5000),
        1,
        &["not in the filter", "--ignore-missing"],
    );
    assert_eq!(folder.run("query f --count", &urls(0..1000)), "1000\n");
    folder.run("remove f --ignore-missing", &urls(900..5000));
}

#[test]
fn a_blocklist_gains_domains_and_keeps_its_exceptions() {
    let folder = Folder::new();
    folder.write("ok.txt", "ok.ads.test\nok.new.test\n");
    folder.run(
        "build --key domain --keys 100 --fpr 1e-6 --except ok.txt --out f",
        "ads.test\n",
    );
    folder.refuses("add f", "new.test\n", 1, &["--except"]);
    folder.run(
        "add f --except ok.txt",
        "||new.test^\n||zip^\n@@||fine.new.test^\n",
    );
    let names = "a.new.test\nok.new.test\nok.ads.test\nfine.new.test\nsetup.zip\n";
    assert_eq!(folder.run("query f", names), "a.new.test\nsetup.zip\n");
}

#[test]
#[cfg(unix)]
fn commands_on_one_file_take_turns() {
    let folder = Folder::new();
    folder.run("build --keys 2M --out f", "");
    std::thread::scope(|threads| {
        for part in 0..8 {
            let folder = &folder;
            threads.spawn(move || {
                folder.run(
                    ["add f", "add f --print-new"][part as usize % 2],
                    &urls(part * 5000..(part + 1) * 5000),
                )
            });
        }
    });
    assert_eq!(folder.run("query f --count", &urls(0..40_000)), "40000\n");
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn running_out_of_memory_is_an_error_and_not_an_abort() {
    let folder = Folder::new();
    folder.write("keys", folder.run("urls 2M", ""));
    for (kilobytes, filter) in [
        (45_000, "fuse"),
        (60_000, "xor"),
        (75_000, "fuse"),
        (60_000, "ribbon"),
        (60_000, "cuckoo"),
    ] {
        let script =
            format!("ulimit -v {kilobytes}; exec \"$0\" build keys --filter {filter} --out f");
        let mut shell = std::process::Command::new("sh");
        let output = shell
            .current_dir(&folder.0)
            .args(["-c", &script, env!("CARGO_BIN_EXE_filterlab")])
            .output()
            .unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.success()
                || output.status.code() == Some(1) && message.contains("error: "),
            "{message}"
        );
    }
}
