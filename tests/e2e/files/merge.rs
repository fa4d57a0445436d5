use super::{Folder, urls};

#[test]
fn overlapping_shards_merge_into_the_filter_of_all_keys() {
    let folder = Folder::new();
    for kind in ["bloom", "split-block", "counting-bloom"] {
        for (name, keys) in [
            ("a", 0..8000),
            ("b", 2000..10_000),
            ("empty", 0..0),
            ("all", 0..10_000),
        ] {
            folder.write(name, "");
            folder.run(
                &format!("build --keys 10k --filter {kind} --out {name}"),
                &urls(keys),
            );
        }
        folder.run("merge a b empty --out a", "");
        assert_eq!(folder.run("query a --count", &urls(0..10_000)), "10000\n");
        // Counters count a key once for each shard that has it.
        assert!(kind == "counting-bloom" || folder.read("a") == folder.read("all"));
    }
}

#[test]
fn a_mismatch_or_an_overfull_result_is_named() {
    let folder = Folder::new();
    folder.run("build --keys 1000 --out a", &urls(0..1000));
    for (options, words) in [
        ("--keys 2000", "capacity (1000 and 2000)"),
        ("--keys 1000 --fpr 2%", "target rate"),
        ("--keys 1000 --seed 9", "seed (0 and 9)"),
        ("--keys 1000 --key host", "key form (trimmed and host)"),
        ("--keys 1000 --filter fuse", "kind (bloom and fuse)"),
        ("--keys 1000", "overfull"),
    ] {
        folder.run(&format!("build --out b {options}"), &urls(1000..1300));
        folder.refuses("merge a b --out c", "", 1, &[words]);
    }
    folder.run("build --filter xor --out b", "key");
    folder.refuses("merge b b --out c", "", 1, &["cannot be merged", "bloom"]);
    assert!(!folder.0.path().join("c").exists());
}
