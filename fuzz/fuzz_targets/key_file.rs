//! Any bytes give keys or an error, and the same ones however they arrive.
//!
//! The first three bytes choose the options, the file's name and the size of a read.

#![no_main]

use filterlab_filters::KeyForm;
use filterlab_workload::KeyList;
use filterlab_workload::keyfile::{Error, Format, KeyReader, MAX_LINE, Options, Purpose};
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
    let purpose = match choice / 64 {
        0 => Purpose::StoreAs(KeyForm::Domain),
        1 => Purpose::Query(KeyForm::Trimmed),
        _ => Purpose::Store,
    };
    Options {
        format,
        column,
        purpose,
        ..Options::default()
    }
}

/// The keys, or `None` if there are too many.
fn checked_keys(reader: KeyReader, options: &Options) -> Result<Option<KeyList>, Error> {
    let mut keys = KeyList::default();
    let outcome = reader.for_each_batch(|batch| {
        for key in batch.as_written() {
            assert!(!key.contains(&b'\n') && key.len() <= MAX_LINE);
            assert!(options.format == Some(Format::Raw) || !key.is_empty());
        }
        batch.for_each_key(|key| keys.push(key));
        let is_enough = keys.len() > MAX_KEYS || keys.total_bytes() > 16 * MAX_LINE;
        if is_enough { Err(()) } else { Ok(()) }
    });
    let Some(summary) = outcome.ok().transpose()? else {
        return Ok(None);
    };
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
    let open = |piece| KeyReader::new(Trickle(Cursor::new(text.to_vec()), piece), name, &options);
    let read = |reader: Result<KeyReader, Error>| checked_keys(reader?, &options);
    let piece = usize::from(*piece) + 1;

    match (read(open(usize::MAX)), read(open(piece))) {
        (Ok(None), _) | (_, Ok(None)) => {}
        (whole, pieces) => assert_eq!(whole.ok(), pieces.ok()),
    }
});
