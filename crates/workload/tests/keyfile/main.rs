//! The key-file reader, judged by the keys that it gives.

mod blocklists;
mod encodings;
mod formats;
mod round_trip;
mod streams;
mod tables;

use filterlab_filters::KeyForm;
use filterlab_workload::keyfile::{Error, Format, KeyReader, Options, Purpose, Summary};
use std::io::{Cursor, Read};

/// Gives its bytes a few at a time, as a pipe may.
struct Trickle(Cursor<Vec<u8>>, usize);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = buffer.len().min(self.1);
        self.0.read(&mut buffer[..length])
    }
}

/// Reads `bytes` at once and in pieces, which must give the same.
fn read(
    name: &str,
    bytes: impl AsRef<[u8]>,
    options: Options,
) -> Result<(Vec<Vec<u8>>, Summary), Error> {
    let [whole, pieces] = [usize::MAX, 1 + bytes.as_ref().len() / 1000].map(|piece| {
        let input = Trickle(Cursor::new(bytes.as_ref().to_vec()), piece);
        let (keys, summary) = KeyReader::new(input, name, &options)?.read_all()?;
        Ok::<_, Error>((keys.iter().map(Vec::from).collect(), summary))
    });
    assert_eq!(
        whole.as_ref().map_err(Error::to_string),
        pieces.as_ref().map_err(Error::to_string)
    );
    whole
}

#[track_caller]
fn keys_with(name: &str, bytes: impl AsRef<[u8]>, options: Options) -> Vec<String> {
    let (keys, _) = read(name, bytes, options).unwrap();
    keys.into_iter()
        .map(|key| String::from_utf8(key).unwrap())
        .collect()
}

#[track_caller]
fn keys(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    keys_with(name, bytes, Options::default())
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, options: Options, words: &[&str]) {
    let message = read(name, bytes, options).unwrap_err().to_string();
    for word in words {
        assert!(message.contains(word), "no {word:?} in: {message}");
    }
}

/// The keys as a query gets them, up to any error.
fn as_written(reader: KeyReader) -> (Vec<String>, Result<Summary, Error>) {
    let mut keys = Vec::new();
    let outcome = reader.for_each_batch(|batch| {
        let mut written = batch.as_written();
        written.try_for_each(|key| String::from_utf8(key.into()).map(|key| keys.push(key)))
    });
    (keys, outcome.unwrap())
}

fn auto() -> Options {
    Options::default()
}

fn column(column: &str) -> Options {
    Options {
        column: Some(column.parse().unwrap()),
        ..auto()
    }
}

fn purpose(purpose: Purpose) -> Options {
    Options { purpose, ..auto() }
}

fn lenient(options: Options) -> Options {
    Options {
        lenient: true,
        ..options
    }
}

#[track_caller]
fn summary(name: &str, text: &str, options: Options) -> String {
    read(name, text, options).unwrap().1.to_string()
}

fn format(format: Format) -> Options {
    Options {
        format: Some(format),
        ..auto()
    }
}
