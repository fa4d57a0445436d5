//! Line ends, encodings, compression and files that are not text.

use crate::*;
use filterlab_workload::keyfile::MAX_LINE;
use std::io::Write;

const KEYS: [&str; 3] = ["https://example.com/a,b", "#tag", "bücher.example"];

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

#[test]
fn every_way_of_saving_gives_the_same_keys() {
    for end in ["\n", "\r\n", "\r\r\n", "\r"] {
        for text in [KEYS.join(end), KEYS.join(end) + end] {
            let marked = format!("\u{feff}{text}");
            for bytes in [
                text.into_bytes(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                marked.into_bytes(),
            ] {
                for bytes in [gzip(&bytes), zstd(&bytes), bytes] {
                    assert_eq!(keys("keys", &bytes), KEYS);
                    assert_eq!(read("keys", bytes, auto()).unwrap().1.skipped_lines, 0);
                }
            }
        }
    }
}

#[test]
fn joined_files_give_the_keys_of_all() {
    for pack in [gzip, zstd, <[u8]>::to_vec] {
        let joined = ["\u{feff}a\r\n", "\u{feff}b\n"].map(|text| pack(text.as_bytes()));
        assert_eq!(keys("keys", joined.concat()), ["a", "b"]);
    }
}

#[test]
fn a_cut_archive_is_refused() {
    for packed in [gzip, zstd].map(|pack| pack(KEYS.join("\n").as_bytes())) {
        for length in 4..packed.len() {
            let input = Cursor::new(packed[..length].to_vec());
            let outcome = KeyReader::new(input, "keys", &auto()).and_then(KeyReader::read_all);
            assert!(
                matches!(outcome, Err(Error::Damaged(..))),
                "{length}: {outcome:?}"
            );
        }
    }
}

#[test]
fn bytes_that_are_not_utf8_are_kept() {
    let (keys, _) = read("keys", b"caf\xe9 \n\xff\xa0\n", auto()).unwrap();
    assert_eq!(keys, [&b"caf\xe9"[..], b"\xff\xa0"]);
}

#[test]
fn binary_files_are_refused_with_a_remedy() {
    assert_refused(
        "keys.csv",
        b"PK\x03\x04\x14\0",
        auto(),
        &["spreadsheet", "CSV"],
    );
    assert_refused("keys", b"\xfd7zXZ\0", auto(), &["xz", "unpack"]);
    assert_refused(
        "keys",
        b"a\0b\0\n\0",
        auto(),
        &["line 1", "UTF-16", "--format raw"],
    );
    assert_refused("keys", gzip(b"\x7fELF\0"), auto(), &["binary"]);
}

#[test]
fn a_line_over_a_mebibyte_is_refused_with_its_number() {
    let longest = "x".repeat(MAX_LINE);
    for end in ["\n", "\r\n", "\r\r\n", "\r"] {
        assert!(keys("keys", format!("a{end}{longest}{end}")) == ["a", &longest]);
        assert_refused(
            "keys",
            format!("a{end}{end}b{end}{longest}x{end}"),
            auto(),
            &["line 4 ", "1 MiB"],
        );
    }
    let endless = KeyReader::new(std::io::repeat(b'x'), "keys", &auto());
    assert!(matches!(endless, Err(Error::LongLine(1))));
}

#[test]
fn utf16_that_ends_inside_a_character_is_refused() {
    let whole: Vec<u8> = "\u{feff}a\nb😀"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(keys("keys", &whole), ["a", "b😀"]);
    for cut in [1, 2, 3, 5] {
        assert_refused(
            "keys",
            &whole[..whole.len() - cut],
            auto(),
            &["UTF-16", "line 2"],
        );
    }
}

#[test]
fn zeros_after_a_gzip_member_are_padding() {
    let padded = [gzip(b"a\n"), vec![0; 40_000], gzip(b"b\n"), vec![0; 512]];
    assert_eq!(keys("keys", padded.concat()), ["a", "b"]);
    let trailed = [gzip(b"a\n"), b"\0\0a second file".to_vec()].concat();
    assert_refused("keys", trailed, auto(), &["damaged"]);
}

#[test]
fn a_zstd_window_over_the_limit_is_named() {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.window_log(28).unwrap();
    encoder.write_all(b"a\n").unwrap();
    encoder.flush().unwrap();
    assert_refused(
        "keys",
        encoder.finish().unwrap(),
        auto(),
        &["window", "--long"],
    );
}

#[test]
fn a_filter_file_is_no_key_file() {
    use filterlab_filters::prelude::*;
    let file = FilterFile::new(Xor::from_keys(["a"], 0.01).unwrap());
    assert_refused(
        "keys",
        file.to_bytes(),
        format(Format::List),
        &["a filter file"],
    );
}
