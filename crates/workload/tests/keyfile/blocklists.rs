//! Hosts files, Adblock, dnsmasq, unbound and RPZ rules, and wildcards.

use crate::*;

fn hosts() -> Options {
    purpose(Purpose::StoreAs(KeyForm::WebHost))
}

fn implied(text: &str) -> KeyForm {
    let reader = KeyReader::new(Cursor::new(text.to_owned()), "list.txt", &auto());
    reader.unwrap().form()
}

#[test]
fn every_syntax_gives_its_names_and_implies_its_form() {
    use KeyForm::{Domain, WebHost};
    for (text, form) in [
        (
            "#banner\n127.0.0.1 localhost localhost.localdomain\n255.255.255.255\tbroadcasthost\nfe80::1%lo0 localhost\n\
          ff02::1 ip6-allnodes\n0.0.0.0 0.0.0.0\n0.0.0.0 a.test\tB.test#why\n#0.0.0.0 off.test",
            WebHost,
        ),
        ("a.test # a note\nb.test ;note\n#old.test", WebHost),
        (
            "[Adblock Plus 2.0]\n! Title: x\n||a.test^\n||b.test^$important,third-party\nc.test##.banner\n||c.test/ads/*\n\
          ||c.test^$domain=d.test\n||ads*.c.test^\n||ads.\n##.advert",
            Domain,
        ),
        ("||a.test\n|https://b.test^|", Domain),
        ("*.a.test\n.b.test", Domain),
        (
            "address=/a.test/0.0.0.0\nserver=/b.test/192.0.2.53\naddress=/#/",
            Domain,
        ),
        ("local=/a.test/.b.test/ # both", Domain),
        ("address=/a.test/#\naddress=/b.test/ # see a/b", Domain),
        (
            "server:\n  local-zone: \"a.test.\" always_null\n  local-data: \"b.test A 0.0.0.0\"",
            Domain,
        ),
        (
            "$TTL 60\n@ IN SOA ns.test. me.test. (\n  1 ; serial\n  1h\n  60 )\n  IN NS localhost.\n; x\n\
          a.test CNAME .\nb.test. 300 IN A 0.0.0.0\n32.1.2.0.192.rpz-ip CNAME .",
            WebHost,
        ),
        ("a.test CNAME .\n*.b.test CNAME .", Domain),
    ] {
        assert_eq!(keys("list.txt", text), ["a.test", "b.test"], "{text}");
        assert_eq!(keys_with("list.txt", text, hosts()), ["a.test", "b.test"]);
        assert_eq!(implied(text), form, "{text}");
        assert!(
            !summary("list.txt", text, auto()).contains("no host"),
            "{text}"
        );
    }
    assert_eq!(implied("a.test\nb.test"), KeyForm::Trimmed);
}

#[test]
fn a_line_is_read_whatever_its_neighbours() {
    let text = "plain.test\n0.0.0.0 a.test\n||b.test^\n\"https://c.test/q?a=1,2\"\nhttp://%64.test/#x # note\n\
                bücher.test\n10.0.0.1 printer\n/only/a/path";
    let names = [
        "plain.test",
        "a.test",
        "b.test",
        "c.test",
        "d.test",
        "xn--bcher-kva.test",
        "printer",
        "/only/a/path",
    ];
    assert_eq!(keys_with("list", text, hosts()), names);
    assert!(summary("list", text, hosts()).contains("1 key with no host kept whole"));
}

#[test]
fn exceptions_and_rules_without_a_whole_domain_are_counted() {
    let text = "||a.test^\n@@||ok.a.test^\n@@||x.test^$script\nb.test##.ad\nOK.b.test CNAME rpz-passthru.\n\
                server=/ok.c.test/#\nlocal-zone: \"ok.d.test.\" always_transparent";
    let (keys, summary) = read("list", text, auto()).unwrap();
    assert_eq!(keys, [b"a.test"]);
    assert!(
        summary
            .exceptions
            .iter()
            .eq([b"ok.a.test", b"ok.b.test", b"ok.c.test", b"ok.d.test"])
    );
    let counts = "6 lines skipped, 2 rules naming no whole domain, 4 rules making an exception";
    assert!(summary.to_string().contains(counts), "{summary}");
}

#[test]
fn keys_that_mostly_have_no_host_are_refused() {
    assert_refused("list", "/a\ntwo words\na.test", hosts(), &["no host"]);
    assert_refused("list.csv", "url\n/a\n/b", hosts(), &["no host"]);
}

#[test]
fn a_rule_is_never_stored_as_a_whole_line_in_silence() {
    let names = |count: usize| {
        (0..count)
            .map(|n| format!("n{n}.test\n"))
            .collect::<String>()
    };
    assert_eq!(implied(&(names(5000) + "a.test # note")), KeyForm::WebHost);
    for rule in [
        "a.test # note",
        "||a.test^",
        "0.0.0.0 a.test",
        "*.a.test",
        "address=/a.test/",
    ] {
        assert_refused(
            "list",
            names(25_000) + rule,
            auto(),
            &["line 25001", "--key host"],
        );
    }
    let lower = purpose(Purpose::StoreAs(KeyForm::Lower));
    assert_refused("list", "||a.test^", lower, &["blocklist", "--key domain"]);
    assert_eq!(
        keys_with("list", "||a.test^", format(Format::List)),
        ["||a.test^"]
    );
}

#[test]
fn a_filter_of_hosts_as_spelled_is_asked_as_it_was_built() {
    let options = purpose(Purpose::Query(KeyForm::Host));
    let keys = keys_with(
        "list",
        "0.0.0.0 a.test\n*.b.test\nhttp://%65.test/",
        options,
    );
    assert_eq!(keys, ["a.test", "*.b.test", "%65.test"]);
}
