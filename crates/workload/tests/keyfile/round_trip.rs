//! Every key that is written to a file is found afterwards, however it is asked for.

use crate::*;
use filterlab_filters::{Bloom, Build, FilterFile};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A file of some keys, and the options that it needs.
#[derive(Debug)]
struct KeyFile {
    name: &'static str,
    text: String,
    options: Options,
}

fn quoted(key: &str) -> String {
    format!("\"{}\"", key.replace('"', "\"\""))
}

/// The keys in one of the layouts that can hold any text.
fn of_keys(layout: usize, keys: &[String]) -> KeyFile {
    let json = |key: &str| serde_json::to_string(key).unwrap();
    let split = Options {
        separator: ":".parse().ok(),
        ..column("2")
    };
    type Row<'a> = &'a dyn Fn(&str) -> String;
    let (name, opening, row, options): (_, _, Row, _) = match layout {
        0 => ("keys.txt", "# note\n", &|key| key.into(), auto()),
        1 => (
            "keys.txt",
            "",
            &|key| format!(" {key}\r\n"),
            format(Format::List),
        ),
        2 => (
            "keys",
            "n,url\n",
            &|key| format!("1,{}", quoted(key)),
            auto(),
        ),
        3 => (
            "keys.csv",
            "Title\n\nkey;note\n",
            &|key| format!("{};\"a\nb\"", quoted(key)),
            column("key"),
        ),
        4 => (
            "keys.csv",
            "# n,key\n",
            &|key| format!("1,{}", quoted(key)),
            column("key"),
        ),
        5 => (
            "keys.tsv",
            "n\tkey\n",
            &|key| format!("\"\t{key}"),
            column("key"),
        ),
        6 => ("keys.log", "", &|key| format!("7:{}", quoted(key)), split),
        7 => ("keys.jsonl", "", &json, auto()),
        _ => (
            "keys",
            "",
            &|key| format!("{{\"A\":1,\"a\":{{\"b\":{}}}}}", json(key)),
            column("a.b"),
        ),
    };
    let text = keys
        .iter()
        .fold(opening.to_owned(), |text, key| text + &row(key) + "\n");
    KeyFile {
        name,
        text,
        options,
    }
}

/// Each name in a syntax of its own.
fn of_names(names: &[(String, usize)]) -> KeyFile {
    let rules = [
        "@",
        "@ # note",
        "0.0.0.0 @",
        "||@^",
        "*.@",
        "address=/@/::",
        "local-zone: \"@.\" refuse",
        "@ CNAME .",
        "https://@/a, b",
    ];
    let line =
        |(name, syntax): &(String, usize)| rules[syntax % rules.len()].replace('@', name) + "\n";
    let options = purpose(Purpose::StoreAs(KeyForm::Domain));
    KeyFile {
        name: "list",
        text: names.iter().map(line).collect(),
        options,
    }
}

/// The keys that a query finds in `text`, which arrives `piece` bytes at a time.
fn found(
    filter: &FilterFile,
    name: &str,
    text: &str,
    options: &Options,
    piece: usize,
) -> Vec<String> {
    let options = Options {
        purpose: Purpose::Query(filter.key_form()),
        ..options.clone()
    };
    let pipe = Trickle(Cursor::new(text.into()), piece);
    let (mut keys, outcome) = as_written(KeyReader::new(pipe, name, &options).unwrap());
    outcome.unwrap();
    keys.retain(|key| filter.contains(key));
    keys
}

fn check(file: &KeyFile, keys: &[String], strangers: &[String], piece: usize) {
    let reader = KeyReader::new(
        Trickle(Cursor::new(file.text.clone().into()), piece),
        file.name,
        &file.options,
    );
    let reader = match reader {
        // Only an undeclared list may be refused for what it looks like.
        Err(Error::NotAList(..)) if file.name == "keys.txt" && file.options == auto() => return,
        reader => reader.unwrap(),
    };
    let form = reader.form();
    let stored = reader.read_all().unwrap().0;
    let filter =
        FilterFile::new(Bloom::from_keys(stored.iter(), 1e-12).unwrap()).with_key_form(form);
    for piece in [piece, usize::MAX] {
        assert_eq!(
            found(&filter, file.name, &file.text, &file.options, piece).len(),
            keys.len(),
            "{file:?}"
        );
        for key in keys {
            assert_eq!(
                found(&filter, "pipe", key, &auto(), piece).len(),
                1,
                "{key:?} alone, {file:?}"
            );
            let mixed = [strangers, std::slice::from_ref(key), strangers]
                .concat()
                .join("\n");
            assert!(
                found(&filter, "pipe", &mixed, &auto(), piece).contains(key),
                "{key:?} in {mixed:?}"
            );
        }
    }
}

/// Text that tempts a reader to guess. It starts and ends with a letter, so it is no comment and
/// needs no trimming, and it is no header, which would declare a table.
const KEY: &str =
    r#"(x|https://a\.test/|1|\{"x":|"x|#x|é)(, |[,;:"|{} #^=]|1|Paris|b\.test){0,5}[a-z}"]"#;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(300) })]

    #[test]
    fn every_key_of_every_layout_is_found(
        layout in 0..9_usize,
        keys in prop::collection::vec(KEY, 1..6),
        strangers in prop::collection::vec(KEY, 0..4),
        piece in 1..40_usize,
    ) {
        check(&of_keys(layout, &keys), &keys, &strangers, piece);
    }

    #[test]
    fn every_name_of_every_blocklist_is_found(
        names in prop::collection::vec(("([a-zA-Zü0-9_-]{1,9}\\.){1,3}test", 0..9_usize), 1..6),
        strangers in prop::collection::vec(KEY, 0..4),
        piece in 1..40_usize,
    ) {
        let keys: Vec<String> = names.iter().map(|(name, _)| name.clone()).collect();
        check(&of_names(&names), &keys, &strangers, piece);
    }
}
