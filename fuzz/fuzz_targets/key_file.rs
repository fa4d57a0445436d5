//! Any bytes give keys or an error, and the same ones however they arrive.
//!
//! The first three bytes choose the options, the file's name and the size of a read.

#![no_main]

use filterlab_filters::KeyForm;
use filterlab_workload::KeyList;
use filterlab_workload::keyfile::{Batch, Error, Format, KeyReader, MAX_LINE, Options};
use std::io::{self, Cursor, Read};

/// A few compressed bytes can stand for gigabytes.
const MAX_KEYS: usize = 100_000;

struct Trickle(Cursor<Vec<u8>>, usize);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.1);
        self.0.read(&mut buffer[..length])
    }
}

fn options(choice: usize) -> Options {
    let format = Format::NAMES
        .get(choice % 8)
        .and_then(|name| name.parse().ok());
    let column = ["1", "2", "url"]
        .get(choice / 8 % 8)
        .and_then(|text| text.parse().ok());
    let form = match (choice / 64, format) {
        (0, _) => KeyForm::Host,
        (_, Some(Format::Raw)) => KeyForm::Raw,
        _ => KeyForm::Trimmed,
    };
    Options {
        format,
        column,
        form,
    }
}

/// The keys, or `None` if there are too many.
fn checked_keys(mut reader: KeyReader, options: &Options) -> Result<Option<KeyList>, Error> {
    let (mut keys, mut batch) = (KeyList::default(), Batch::default());
    while reader.next_batch(&mut batch)? {
        for key in batch.as_written() {
            assert!(!key.contains(&b'\n') && key.len() <= MAX_LINE);
            if options.format != Some(Format::Raw) {
                assert!(!key.is_empty() && KeyForm::trim(key) == key);
            }
        }
        batch.keys().for_each(|key| keys.push(&key));
        if keys.len() > MAX_KEYS || keys.total_bytes() > 16 * MAX_LINE {
            return Ok(None);
        }
    }
    let summary = reader.summary();
    assert_eq!(summary.keys, keys.len() as u64);
    assert!(!summary.to_string().contains(['\n', '\x1b']));
    Ok(Some(keys))
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [choice, name, piece, text @ ..] = data else {
        return;
    };
    let options = options(usize::from(*choice));
    let name = ["keys", "keys.csv", "keys.jsonl"][usize::from(*name) % 3];
    let open = |piece| {
        KeyReader::new(
            Trickle(Cursor::new(text.to_vec()), piece),
            name,
            options.clone(),
        )
    };
    let read = |reader: Result<KeyReader, Error>| checked_keys(reader?, &options);
    let piece = usize::from(*piece) + 1;

    match (read(open(usize::MAX)), read(open(piece))) {
        (Ok(None), _) | (_, Ok(None)) => {}
        (whole, pieces) => assert_eq!(whole.ok(), pieces.ok()),
    }
    // A query guesses again after every read.
    let piece = piece.max(text.len() / 8);
    let _ = read(open(piece).map(|reader| reader.for_queries(|key| key.len() % 2 == 0)));
});
