//! Long inputs, slow pipes and queries.

use crate::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A pipe that has nothing more for now. To read from it is to wait.
struct Stalled;

impl Read for Stalled {
    fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
        Err(std::io::ErrorKind::WouldBlock.into())
    }
}

/// The keys that a query gets from `lines`, arriving one by one, before it has to wait.
fn answered(lines: &[&'static str], options: Options) -> Vec<String> {
    let pipe = lines
        .iter()
        .rev()
        .fold(Box::new(Stalled) as Box<dyn Read + Send>, |rest, line| {
            Box::new(line.as_bytes().chain(rest))
        });
    let (keys, outcome) = as_written(KeyReader::new(pipe, "pipe", &options).unwrap());
    assert!(matches!(outcome, Err(Error::Io(_))), "{outcome:?}");
    keys
}

fn query(options: Options) -> Options {
    Options {
        purpose: Purpose::Query(KeyForm::Trimmed),
        ..options
    }
}

#[test]
fn a_slow_pipe_is_answered_line_by_line() {
    for (lines, options) in [
        (&["a.com\n"][..], auto()),
        (&["a.com\r"], auto()),
        (&["# note\n", "a.", "com\r", "\n"], auto()),
        (&["rank,domain\n", "1,a.com\n"], auto()),
        (&["1,a.com\n"], column("2")),
        (&["1,a.com\n"], format(Format::Csv)),
        (&["Title\n", "n,site\n", "1,a.com\n"], column("site")),
        (&["0.0.0.0 a.com\n"], format(Format::Hosts)),
        (&["{\"url\":\"a.com\"}\n"], format(Format::Jsonl)),
        (&["{\"url\":\"a.com\"}\n"], column("url")),
    ] {
        assert_eq!(answered(lines, query(options)), ["a.com"], "{lines:?}");
    }
    assert_eq!(answered(&["P\n"], query(auto())), ["P"]);
    let hosts = purpose(Purpose::Query(KeyForm::Domain));
    assert_eq!(answered(&["||a.com^\n"], hosts), ["a.com"]);
}

#[test]
fn a_query_that_looks_like_a_row_is_a_key() {
    for key in ["1,a.com", "0.0.0.0 a.com", "{\"url\":\"a\"}", "\"a.com\""] {
        assert_eq!(answered(&[key, "\n", key, "\n"], query(auto())), [key, key]);
    }
    assert_eq!(
        answered(&["guest,host\n", "word\n"], query(auto())),
        ["guest,host", "word"]
    );
    assert_eq!(keys_with("pipe", "url,title", query(auto())), ["url,title"]);
}

#[test]
fn batches_keep_their_order_and_precede_an_error() {
    let urls: Vec<String> = (0..50_000)
        .map(|n| format!("https://example.com/{n}"))
        .collect();
    let text = format!("url,n\r\n{},1\r\n\"open", urls.join(",1\r\n"));
    let (read, outcome) = as_written(KeyReader::new(Cursor::new(text), "keys", &auto()).unwrap());
    assert!(matches!(outcome, Err(Error::OpenQuote(50_002))));
    assert!(read == urls);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(500) })]

    #[test]
    fn any_text_gives_trimmed_keys_or_an_error(
        text in r#"(url|a\.com|https://b\.org/|0\.0\.0\.0|\|\||\^|@@| CNAME |address=/|local-zone:|[,;\t"\r\n\n #1{}:*./]){0,30}"#,
        name in "keys(\\.csv|\\.jsonl|)",
    ) {
        for key in read(&name, text, auto()).map_or(Vec::new(), |(keys, _)| keys) {
            prop_assert!(!key.is_empty() && !key.contains(&b'\n') && key.trim_ascii() == key);
        }
    }
}
