//! Lists, raw lines and JSON Lines.

use crate::*;

#[test]
fn a_list_is_trimmed_and_otherwise_untouched() {
    let text =
        "# note\n#\n\n \u{a0}HTTP://A.com/%7e b\u{202f}\t\n  # indented\n#tag\n\"quoted\"\nx # y\n";
    assert_eq!(
        keys("keys", text),
        ["HTTP://A.com/%7e b", "#tag", "\"quoted\"", "x # y"]
    );
    assert_eq!(
        read("keys", text, auto()).unwrap().1.to_string(),
        "keys: list, 4 keys, 4 lines skipped, first key \"HTTP://A.com/%7e b\""
    );
    assert!(keys("keys.csv", "").is_empty());
}

#[test]
fn lists_that_resemble_other_formats_stay_lists() {
    for text in [
        "https://a.com/map/52.5,13.4\nhttps://a.com/map/48.1,11.6",
        "https://a.com/x;id=1\nhttps://a.com/y;id=2",
        "https://a.com/?u=1,https://b.com/\nhttps://c.com/\nhttps://d.com/",
        "Smith,John\nDoe,Jane",
        "cat,dog\nguest,host\nup,down",
        "domain\na.com\nb.com",
        "one\ntwo\n3,a.com",
        "1,a.com\nb.com\nc.com",
        "10.0.0.1\n10.0.0.2",
        "https://a.test/Paris, Texas\nhttps://a.test/Rome, Italy",
        "user:1\nuser:2",
        "*.log\n*.tmp\na.txt",
        "<a@b.test>\n<c@d.test>",
        "{3F2504E0-4F89}\n[::1]",
    ] {
        assert_eq!(keys("keys.txt", text), Vec::from_iter(text.lines()));
    }
}

#[test]
fn raw_lines_are_taken_byte_for_byte() {
    let options = format(Format::Raw);
    let (keys, _) = read("keys.csv", b"\xef\xbb\xbf a \r\n\n# b\0\rc", options).unwrap();
    assert_eq!(keys, [&b"\xef\xbb\xbf a \r"[..], b"", b"# b\0\rc"]);
}

#[test]
fn a_list_that_is_plainly_something_else_is_refused_unless_it_is_declared_or_queried() {
    let digest = "86F7E437FAA5A7FCE15D1DDCB9EAEAEA377667B8";
    for (text, remedy) in [
        ("1,a.com\n2,b.org", "--format csv"),
        ("Top sites\nrank;domain\n1;a.com\n2;b.org", "--format csv"),
        ("alice,a.com\nbob,b.org", "--column"),
        ("192.0.2.7\t1\n192.0.2.9\t4", "--column"),
        (
            "https://a.com/,https://b.org/\nhttps://a.com/x,https://b.org/y",
            "--column",
        ),
        ("10.0.0.1 GET\n10.0.0.2 PUT", "--separator ' '"),
        ("7 a.com\n3 b.org", "--separator ' '"),
        ("ada|36\nbob|41", "--separator '|'"),
        (&format!("{digest}:1\n{digest}:27"), "--separator ':'"),
        (
            &format!("{digest}  a.dll\n{digest}  b.exe"),
            "--separator ' '",
        ),
        ("\"a.com\"\n\"b.org\"", "--format csv"),
        ("{\"url\":\"a\"}\n{\"url\":\"b\"}", "--format jsonl"),
        ("[\n\"a.com\"\n]", "jq"),
        ("<?xml version=\"1.0\"?>\n<urlset>", "XML"),
        ("<!DOCTYPE html>\nNot found", "HTML"),
    ] {
        assert_refused("keys.txt", text, auto(), &[remedy, "--format list"]);
        for options in [
            format(Format::List),
            purpose(Purpose::Query(KeyForm::Trimmed)),
        ] {
            assert_eq!(
                keys_with("keys.txt", text, options),
                Vec::from_iter(text.lines())
            );
        }
    }
}

#[test]
fn keys_can_be_put_in_lower_case() {
    let options = purpose(Purpose::StoreAs(KeyForm::Lower));
    assert_eq!(
        keys_with("keys", "86F7\nÄda@A.com\n", options),
        ["86f7", "äda@a.com"]
    );
}

#[test]
fn json_lines_give_the_field_of_urls() {
    let text = "{\"id\":1,\"url\":\"https:\\/\\/a.com/\\u00e9\"}\n\n{\"id\":2}\n{\"url\":null}\n{\"url\":\" b.com \",\"id\":3}";
    assert_eq!(keys("keys.jsonl", text), ["https://a.com/é", "b.com"]);
    assert!(summary("keys.jsonl", text, auto()).contains("2 rows with an empty cell"));
    assert_eq!(keys_with("keys", text, column("id")), ["1", "2", "3"]);
    assert_eq!(keys_with("keys", text, column("1")), ["1", "2", "3"]);
    assert_eq!(keys("keys.json", "{\"n\":1,\"link\":\"a.com\"}"), ["a.com"]);
    assert_eq!(keys("keys.jsonl", "\"a\"\n7\n1.50"), ["a", "7", "1.50"]);
}

#[test]
fn only_the_field_of_that_very_name_is_judged() {
    let text =
        b"{\"id\":\"a\",\"ID\":\"b\"}\n{\"ID\":[],\"t\":1e999,\"x\":\"\xe9\\ud800\",\"id\":\"c\"}";
    assert_eq!(keys_with("keys", text, column("id")), ["a", "c"]);
    let nested = "{\"a\":{\"b\":{\"c\":\"x\"}}}\n{\"a.b\":{\"c\":\"y\"},\"ab\":1}\n{\"a.b.c\":\"z\"}\n{\"a\":7}";
    assert_eq!(keys_with("keys", nested, column("a.b.c")), ["x", "y", "z"]);
}

#[test]
fn a_field_that_most_lines_lack_is_refused_with_the_first_of_them() {
    let text = "{\"url\":\"a\"}\n{\"link\":\"b\"}\n{\"link\":\"c\"}";
    assert_refused("keys.jsonl", text, auto(), &["line 2", "--lenient"]);
    assert_refused("keys", text, column("URL"), &["line 1", "1: \"url\""]);
    assert_eq!(keys_with("keys.jsonl", text, lenient(auto())), ["a"]);
}

#[test]
fn faulty_json_is_refused_with_its_line() {
    for (line, cause) in [
        ("{\"url\":", "JSON"),
        (r#"{"url":"a\nb"}"#, "line break"),
        (r#"{"url":[]}"#, "string"),
    ] {
        let text = format!("{{\"url\":\"a\"}}\n{line}");
        assert_refused("keys.jsonl", &text, auto(), &["line 2 ", cause]);
        assert!(
            summary("keys.jsonl", &text, lenient(auto()))
                .contains("1 key, 1 line skipped, 1 row malformed")
        );
    }
    assert_refused(
        "keys.jsonl",
        r#"{"a":"x","b":"y"}"#,
        auto(),
        &["--column", "1: \"a\"", "2: \"b\""],
    );
    assert_refused(
        "keys.json",
        "[\n  \"a.com\"\n]",
        auto(),
        &["JSON document", "jq"],
    );
}
