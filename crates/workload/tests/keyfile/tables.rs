//! CSV and TSV.

use crate::*;

#[test]
fn tables_give_their_column_of_hosts_however_they_are_declared() {
    for table in [
        "1|a.com\n2|b.org",
        "a.com|1\nb.org|2",
        "rank|Domain \n1|a.com\n\n|\n2|b.org\n|",
        "Top sites, 2026\n\nhostname|rank|note\na.com|1|x\nb.org|2|y",
        "Top sites|\n|\ndomain|rank\na.com|1\nb.org|2",
        "Domain\nrank|domain\n1|a.com\n2|b.org",
        "####\n# feed\n# id|url|note\n# more\n0|a.com|x\n1|b.org|y",
        "#|url\n1|a.com\n2|b.org",
        "note|url\nok|a.com\n# 1 seller|b.org",
        "# note\n#1|a.com\n2|b.org\n3|",
        "url|\na.com|\nb.org|||",
        "sep=|\n# exported\nurl|mirror\na.com|x.net\nb.org|y.net",
        "Top sites\n1|a.com\n2|b.org",
        "a.com|1 200|2026-01-02\nb.org|-3.5E+4|2026-01-03",
    ] {
        for separator in [",", ";", "\t"] {
            let text = table.replace('|', separator);
            for (name, options) in [
                ("keys.csv", auto()),
                ("keys.tsv.gz", auto()),
                ("keys.txt", format(Format::Csv)),
            ] {
                assert_eq!(
                    keys_with(name, &text, options),
                    ["a.com", "b.org"],
                    "{name}: {text}"
                );
            }
        }
    }
}

#[test]
fn a_known_heading_on_the_first_line_declares_a_table() {
    for text in [
        "rank,domain\n1,a.com",
        "# note\nURL;n\na.com;1",
        "n\thost\n1\ta.com",
    ] {
        assert_eq!(keys("keys", text), ["a.com"]);
    }
    assert!(keys("keys", "rank,domain\n").is_empty());
}

#[test]
fn quotes_are_read_in_csv_and_are_text_in_tsv() {
    for text in [
        "\"note\",\"url\"\n\"two\n\n# \"\"lines\"\"\",\"a.com\"\n\"Best\" of,b.org",
        "rank, host\n1, \"a.com\"\n2,\"b.org\" ",
        "\"url\"\n\"a.com\"\n\"b.org\"",
        "n\turl\n\"x\ty\"\t\"a.com\"\n2\tb.org",
    ] {
        assert_eq!(keys("keys.csv", text), ["a.com", "b.org"], "{text}");
    }
    let text = "title\turl\n\"Odd start\ta.com\nplain\t\"b\"\nsingle 12\"\tc.net";
    assert_eq!(keys("keys.tsv", text), ["a.com", "\"b\"", "c.net"]);
    assert_eq!(
        keys("keys.tsv", "\"n\"\t\"url\"\n\"1\"\t\"a.com\""),
        ["a.com"]
    );
}

#[test]
fn any_character_can_separate() {
    let split = |separator: &str| Options {
        separator: separator.parse().ok(),
        ..column("1")
    };
    assert_eq!(
        keys_with("keys", "86F7:1\nE9D7:27", split(":")),
        ["86F7", "E9D7"]
    );
    let log = "192.0.2.7 - \"GET / HTTP/1.1\" 200\n192.0.2.9 - \"GET /a HTTP/1.1\" 404";
    assert_eq!(
        keys_with("keys", log, split("space")),
        ["192.0.2.7", "192.0.2.9"]
    );
    assert_refused("keys", log, column("1"), &["--separator ' '"]);
    assert_refused(
        "keys.csv",
        "https://a.com/x;1,5",
        column("1"),
        &["--separator"],
    );
    assert_eq!(keys("keys.csv", "a.com;1,5"), ["a.com"]);
}

#[test]
fn a_row_of_the_wrong_width_stops_the_reading_or_is_counted() {
    for (text, line) in [
        (
            "title,url\nok,a.com\nHello, world,b.org",
            "line 3 has 3 cells",
        ),
        ("1,a.com\n192.0.2.1", "line 2 has 1 cell"),
    ] {
        assert_refused("keys.csv", text, auto(), &[line, "--lenient"]);
        assert!(summary("keys.csv", text, lenient(auto())).contains("1 row malformed"));
        assert_eq!(keys_with("keys.csv", text, lenient(auto())), ["a.com"]);
    }
    let sparse = "n,url\n1,a.com\n2,\n3,";
    assert_refused("keys.csv", sparse, auto(), &["more than half", "line 3"]);
    assert_eq!(keys_with("keys.csv", sparse, lenient(auto())), ["a.com"]);
}

#[test]
fn a_line_that_may_be_a_header_is_kept() {
    assert_eq!(
        keys("keys.csv", "1,intranet\n2,a.com\n3,b.org"),
        ["intranet", "a.com", "b.org"]
    );
    assert_eq!(keys("keys.csv", "name\nada\n"), ["name", "ada"]);
    assert_eq!(
        keys("keys.csv", "apple\ndomain\nnode.js"),
        ["apple", "domain", "node.js"]
    );
    assert_eq!(keys("keys.csv", "rank,site\n1,a.com"), ["site", "a.com"]);
    assert_eq!(keys("keys.csv", "1,com\n2,net"), ["com", "net"]);
    assert_eq!(
        keys_with("keys.csv", "ada,1\nbob,n/a\njohn.smith,4", column("1")),
        ["ada", "bob", "john.smith"]
    );
    assert_eq!(
        keys_with("keys.csv", "x,ada\ny,bob", column("2")),
        ["ada", "bob"]
    );
}

#[test]
fn a_url_is_never_cut_at_its_comma() {
    let urls = ["https://a.com/x", "https://a.com/y,z"];
    let [x, y] = urls;
    assert_eq!(
        keys("keys.csv", format!("rank,url\n1,{x}\n2,\"{y}\"")),
        urls
    );
    assert_eq!(keys("keys.tsv", format!("{x}\t1,5\n{y}\t2,5")), urls);
    for text in [
        format!("{x}\n{x}\n{y}"),
        format!("url\n{x}\n{y}"),
        format!("url,n\n{x},1\n{y},2"),
    ] {
        assert_refused("keys.csv", text, auto(), &["line 3 ", "quotes"]);
    }
}

#[test]
fn a_column_is_chosen_by_name_or_number() {
    let text = "Staff\nid,Name,url\n1,\"Ada \"\"A\"\" L\",a.com\n2,Bob,b.org\n";
    for wanted in ["name", "2"] {
        assert_eq!(
            keys_with("keys", text, column(wanted)),
            ["Ada \"A\" L", "Bob"]
        );
    }
    assert_eq!(
        read("keys.csv", text, auto()).unwrap().1.to_string(),
        "keys.csv: CSV, column 3 \"url\", 2 keys, 2 lines skipped, first key \"a.com\""
    );
    assert_refused("keys", text, column("4"), &["no column 4", "3: \"url\""]);
    assert_refused(
        "keys",
        text,
        column("mail"),
        &["no column \"mail\"", "2: starting with \"Name\""],
    );
}

#[test]
fn several_columns_or_none_are_listed() {
    assert_refused("keys.csv", "1,\n2,", auto(), &["no column"]);
    let two = "https://a.com/?p=1,https://b.org/x\nhttps://a.com/?p=1,https://b.org/y";
    assert_refused(
        "keys.csv",
        two,
        auto(),
        &[
            "several",
            "--column",
            "2: starting with \"https://b.org/x\"",
        ],
    );
    assert_refused(
        "keys",
        "url,host\nx,y",
        auto(),
        &["several", "1: \"url\"", "2: \"host\""],
    );
    let files = "SHA-1,FileName,FileSize\n86F7E437,alpha.dll,12\nE9D71F5E,beta.exe,40";
    assert_refused(
        "keys.csv",
        files,
        auto(),
        &["several", "--column", "\"SHA-1\""],
    );
}

#[test]
fn broken_quotes_are_refused_with_their_line() {
    assert_refused(
        "keys.csv",
        "n,url\n1,\"a\nb\"",
        auto(),
        &["line 2 ", "line break"],
    );
    assert_refused(
        "keys.csv",
        "url,n\na.com,\"x\nb.org,y",
        auto(),
        &["line 2 ", "not closed"],
    );
    assert_refused(
        "keys.csv",
        "url,n\na.com,\"x\nb.org,\"y\"",
        auto(),
        &["line 2 ", "not closed"],
    );
}
