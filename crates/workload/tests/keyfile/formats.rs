//! Lists, raw lines, hosts files and JSON Lines.

use crate::*;
use filterlab_filters::KeyForm;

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
        "url,title",
        "one\ntwo\n3,a.com",
        "1,a.com\nb.com\nc.com",
        "10.0.0.1\n10.0.0.2",
        "10.0.0.1 GET\n10.0.0.2 PUT",
        "{3F2504E0-4F89}\n[::1]",
    ] {
        assert_eq!(keys("keys.txt", text), Vec::from_iter(text.lines()));
    }
}

#[test]
fn raw_lines_are_taken_byte_for_byte() {
    let options = Options {
        form: KeyForm::Raw,
        ..format(Format::Raw)
    };
    let (keys, _) = read("keys.csv", b"\xef\xbb\xbf a \r\n\n# b\0\rc", options).unwrap();
    assert_eq!(keys, [&b"\xef\xbb\xbf a \r"[..], b"", b"# b\0\rc"]);
}

#[test]
fn urls_and_domains_reduce_to_hosts() {
    let options = Options {
        form: KeyForm::Host,
        ..auto()
    };
    assert_eq!(
        keys_with("keys", "https://A.com:8/x\nB.org.\n", options),
        ["a.com", "b.org"]
    );
}

#[test]
fn a_hosts_file_gives_every_name_but_the_boilerplate() {
    let text = "#banner\n".repeat(500)
        + "127.0.0.1 localhost localhost.localdomain\n255.255.255.255\tbroadcasthost\n\
           fe80::1%lo0 localhost\nff02::1 ip6-allnodes\n0.0.0.0 0.0.0.0\n\
           0.0.0.0 a.com\tb.com # why\n#0.0.0.0 off.com\n10.0.0.1 printer#office\nc.com\n";
    for name in ["hosts", "list.txt", "list.csv"] {
        assert_eq!(keys(name, &text), ["a.com", "b.com", "printer", "c.com"]);
    }
}

#[test]
fn json_lines_give_the_field_of_urls() {
    let text = "{\"id\":1,\"URL\":\"https:\\/\\/a.com/\\u00e9\"}\n\n{\"id\":2}\n{\"url\":null}\n{\"url\":\" b.com \",\"id\":3}";
    assert_eq!(keys("keys", text), ["https://a.com/é", "b.com"]);
    assert_eq!(keys_with("keys", text, column("id")), ["1", "2", "3"]);
    assert_eq!(keys_with("keys", text, column("1")), ["1", "2", "3"]);
    assert_eq!(keys("keys", "{\"n\":1,\"link\":\"a.com\"}"), ["a.com"]);
    assert_eq!(keys("keys.jsonl", "\"a\"\n7\n"), ["a", "7"]);
}

#[test]
fn faulty_json_is_refused_with_its_line() {
    let after_one = |line: &str| format!("{{\"url\":\"a\"}}\n{line}");
    assert_refused("keys", after_one("{\"url\":"), auto(), &["line 2 ", "JSON"]);
    assert_refused(
        "keys",
        after_one(r#"{"url":"a\nb"}"#),
        auto(),
        &["line 2 ", "line break"],
    );
    assert_refused(
        "keys",
        after_one(r#"{"url":[]}"#),
        auto(),
        &["line 2 ", "string"],
    );
    assert_refused(
        "keys",
        r#"{"a":"x","b":"y"}"#,
        auto(),
        &["--column", "1: \"a\"", "2: \"b\""],
    );
    assert_refused(
        "keys",
        "[\n  \"a.com\"\n]",
        auto(),
        &["JSON document", "jq"],
    );
}
