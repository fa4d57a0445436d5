//! Long inputs, slow pipes and queries.

use crate::*;
use filterlab_workload::keyfile::Batch;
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
fn answered(lines: &[&'static str], options: Options, known: &'static [&str]) -> Vec<String> {
    let pipe = lines
        .iter()
        .rev()
        .fold(Box::new(Stalled) as Box<dyn Read + Send>, |rest, line| {
            Box::new(line.as_bytes().chain(rest))
        });
    let mut reader = KeyReader::new(pipe, "pipe", options)
        .unwrap()
        .for_queries(|key| known.iter().any(|known| known.as_bytes() == key));
    let (mut keys, mut batch) = (Vec::new(), Batch::default());
    loop {
        match reader.next_batch(&mut batch) {
            Ok(true) => keys.extend(
                batch
                    .keys()
                    .map(|key| String::from_utf8(key.into()).unwrap()),
            ),
            Err(Error::Io(_)) => return keys,
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn a_slow_pipe_is_answered_line_by_line() {
    for lines in [
        &["a.com\n"][..],
        &["a.com\r"],
        &["# note\n", "a.", "com\r", "\n"],
        &["1,a.com\n"],
        &["rank,domain\n", "1,a.com\n"],
        &["0.0.0.0 a.com\n"],
        &["{\"url\":\"a.com\"}\n"],
    ] {
        assert_eq!(answered(lines, auto(), &[]), ["a.com"], "{lines:?}");
    }
    assert_eq!(answered(&["P\n"], auto(), &[]), ["P"]);
    assert_eq!(
        answered(&["Title\n", "n,site\n", "1,x\n"], column("site"), &[]),
        ["x"]
    );
}

#[test]
fn a_query_that_looks_like_a_row_loses_no_key() {
    for key in [
        &["1,a.com"],
        &["url,title"],
        &["0.0.0.0 a.com"],
        &["{\"a\":1,\"b\":2}"],
    ] {
        assert_eq!(answered(&[key[0], "\n"], auto(), key), key);
    }
    assert_eq!(
        answered(&["1,a.com\n", "word\n"], auto(), &[]),
        ["a.com", "word"]
    );
    assert_eq!(
        answered(&["guest,host\n", "word\n"], auto(), &[]),
        ["guest,host", "word"]
    );
}

#[test]
fn batches_keep_their_order_and_precede_an_error() {
    let urls: Vec<String> = (0..50_000)
        .map(|n| format!("https://example.com/{n}"))
        .collect();
    let text = format!("url,n\r\n{},1\r\n\"open", urls.join(",1\r\n"));
    let mut read = Vec::new();
    let outcome = KeyReader::new(Cursor::new(text), "keys", auto())
        .unwrap()
        .for_each_batch(|batch| {
            batch
                .as_written()
                .try_for_each(|key| String::from_utf8(key.into()).map(|key| read.push(key)))
        });
    assert!(matches!(
        outcome,
        Ok(Err(Error::OpenQuote { line: 50_002 }))
    ));
    assert!(read == urls);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(500) })]

    #[test]
    fn any_text_gives_trimmed_keys_or_an_error(
        text in r#"(url|a\.com|https://b\.org/|0\.0\.0\.0|[,;\t"\r\n\n #1{}:]){0,30}"#,
        name in "keys(\\.csv|\\.jsonl|)",
    ) {
        for key in read(&name, text, auto()).map_or(Vec::new(), |(keys, _)| keys) {
            prop_assert!(!key.is_empty() && !key.contains(&b'\n') && key.trim_ascii() == key);
        }
    }
}
