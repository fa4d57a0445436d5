//! CSV and TSV.

use crate::*;

#[test]
fn tables_give_their_column_of_hosts_whatever_their_name() {
    for table in [
        "1|a.com\n2|b.org",
        "a.com|1\nb.org|2",
        "rank|Domain \n1|a.com\n\n|\n2|b.org\n|",
        "rank|site\n1|a.com\n2|b.org",
        "rank| host| note\n1| \"a.com\"| \"x|y\"\n2| b.org|",
        "Top sites, 2026\n\nhostname|rank\na.com|1\nb.org|2",
        "Top sites|\n|\ndomain|rank\na.com|1\nb.org|2",
        "Domain\nrank|domain\n1|a.com\n2|b.org",
        "Exported|today\nrank|domain\n1|a.com\n2|b.org",
        "sep=|\n# exported\nurl|mirror\na.com|x.net\nb.org|y.net",
        "\"note\"|\"url\"\n\"two\n\n# \"\"lines\"\"\"|\"a.com\"\n\"Best\" of|b.org",
        "Top sites\n1|a.com\n2|b.org",
        "site|visits\na.com|1 200\nb.org|-3.5E+4",
        "domain|a.com\ndomain|b.org",
        "\"url\"\n\"a.com\"\n\"b.org\"",
    ] {
        for separator in [",", ";", "\t"] {
            let text = table.replace('|', separator);
            for name in ["keys.csv", "keys.tsv.gz", "keys.txt"] {
                assert_eq!(keys(name, &text), ["a.com", "b.org"], "{name}: {text}");
            }
        }
    }
}

#[test]
fn a_line_that_may_be_a_header_is_kept() {
    assert_eq!(
        keys("keys.csv", "1,intranet\n2,a.com\n3,b.org"),
        ["intranet", "a.com", "b.org"]
    );
    assert_eq!(keys("keys.csv", "name\nada\n"), ["name", "ada"]);
    assert_eq!(
        keys_with("keys.csv", "x,ada\ny,bob", column("2")),
        ["ada", "bob"]
    );
}

#[test]
fn urls_keep_their_commas() {
    let urls = ["https://a.com/x", "https://a.com/y,z", "https://a.com/1,2"];
    let [x, y, z] = urls;
    assert_eq!(keys("keys.csv", urls.join("\n")), urls);
    assert_eq!(keys("keys.csv", format!("url\n{x}\n{y}\n\"{z}\"")), urls);
    assert_eq!(
        keys("keys.csv", format!("rank,url\n1,{x}\n2,{y}\n3,\"{z}\"")),
        urls
    );
    assert_eq!(keys("keys", format!("{x}\t1,5\n{y}\t2,5\n{z}\t3,5")), urls);
    assert_refused(
        "keys.csv",
        format!("url,n\n{x},1\n{y},2"),
        auto(),
        &["line 3 ", "quotes"],
    );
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
        read("keys", text, auto()).unwrap().1.to_string(),
        "keys: CSV, column 3 \"url\", 2 keys, 2 lines skipped, first key \"a.com\""
    );
    assert_refused("keys", text, column("4"), &["no column 4", "3: \"url\""]);
    assert_refused(
        "keys",
        text,
        column("mail"),
        &["no column \"mail\"", "2: \"Name\""],
    );
}

#[test]
fn several_columns_or_none_are_listed() {
    assert_refused("keys.csv", "1,\n2,", auto(), &["no column"]);
    let two = "https://a.com/?p=1,https://b.org/x\nhttps://a.com/?p=1,https://b.org/y";
    for name in ["keys.csv", "keys"] {
        assert_refused(
            name,
            two,
            auto(),
            &[
                "several",
                "--column",
                "2: starting with \"https://b.org/x\"",
            ],
        );
        assert_refused(
            name,
            "url,host\nx,y",
            auto(),
            &["several", "1: \"url\"", "2: \"host\""],
        );
    }
    assert_refused(
        "keys.csv",
        "id,name\n1,ada",
        auto(),
        &["no column", "--column", "\"name\""],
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
