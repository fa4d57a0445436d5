//! From a file's bytes to its text: decompression, UTF-16, and the refusal of other file types.

use super::Error;
use encoding_rs_io::DecodeReaderBytes;
use flate2::bufread::GzDecoder;
use std::io::{self, BufRead, BufReader, Cursor, Read};

type Stream = Box<dyn Read + Send>;

#[derive(Clone, Copy)]
enum Signature {
    Gzip,
    Zstd,
    Utf16,
    /// What it is, and what to do about it.
    Foreign(&'static str, &'static str),
}
use Signature::{Foreign, Gzip, Utf16, Zstd};

const AS_CSV: &str = "save the sheet as CSV, or unpack the archive, and read that";
const UNPACK: &str =
    "unpack it, or pipe it through its decompressor; gzip and zstd are read as they are";
const EXPORT: &str = "export the keys as text or CSV and read that";
const NAME_KEYS: &str = "name the key files, or unite filters with `filterlab merge`";
const UTF32: Signature = Foreign("UTF-32 text", "save it as UTF-8");

/// None holds a line end, so waiting for the rest of one never holds back a whole line.
const SIGNATURES: &[(&[u8], Signature)] = &[
    (b"\x1f\x8b\x08", Gzip),
    (b"\x28\xb5\x2f\xfd", Zstd),
    (b"\x50\x2a\x4d\x18", Zstd), // The skippable frame that pzstd starts with.
    (b"\xff\xfe\0\0", UTF32),
    (b"\0\0\xfe\xff", UTF32),
    (b"\xff\xfe", Utf16),
    (b"\xfe\xff", Utf16),
    (b"PK\x03\x04", Foreign("a spreadsheet or a zip", AS_CSV)),
    (b"\xd0\xcf\x11\xe0", Foreign("an Office file", EXPORT)),
    (b"\xfd7zXZ", Foreign("compressed with xz", UNPACK)),
    (b"BZh91AY&SY", Foreign("compressed with bzip2", UNPACK)),
    (b"7z\xbc\xaf", Foreign("a 7-Zip archive", UNPACK)),
    (b"\x89FLAB", Foreign("a filter file", NAME_KEYS)),
    (b"%PDF-", Foreign("a PDF document", EXPORT)),
    (b"{\\rtf1", Foreign("rich text", EXPORT)),
    (b"PAR1\x15", Foreign("a Parquet file", EXPORT)),
    (b"SQLite format 3\0", Foreign("an SQLite database", EXPORT)),
];

/// The text of a key file.
pub struct Text {
    stream: Stream,
    pub compression: Option<&'static str>,
    pub encoding: Option<&'static str>,
}

impl Text {
    /// Decompresses `stream` and, unless it is to be read `raw`, decodes it.
    pub fn new(stream: Stream, raw: bool) -> Result<Self, Error> {
        let mut text = Self {
            stream,
            compression: None,
            encoding: None,
        };
        let mut signature = text.peek()?;
        if let Some(Gzip) = signature {
            let member = GzDecoder::new(BufReader::with_capacity(32 << 10, text.stream));
            (text.stream, text.compression) = (Box::new(Members(Some(member))), Some("gzip"));
            signature = text.peek()?;
        } else if let Some(Zstd) = signature {
            (text.stream, text.compression) =
                (Box::new(zstd::Decoder::new(text.stream)?), Some("zstd"));
            signature = text.peek()?;
        }
        match signature {
            _ if raw => {}
            Some(Foreign(what, remedy)) => return Err(Error::Foreign(what, remedy)),
            Some(Utf16) => {
                text.stream = Box::new(DecodeReaderBytes::new(text.stream));
                text.encoding = Some("UTF-16");
            }
            _ => {}
        }
        Ok(text)
    }

    /// Reads what has arrived, waiting only if nothing has. Gives 0 at the end.
    pub fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        loop {
            return match (self.stream.read(buffer), self.compression) {
                (Err(cause), _) if cause.kind() == io::ErrorKind::Interrupted => continue,
                (Err(cause), Some("zstd")) if cause.to_string().contains("too much memory") => {
                    let what = "compressed with a zstd window of over 128 MiB";
                    Err(Error::Foreign(what, "unpack it with `zstd -dc --long=31`"))
                }
                (Err(cause), Some(compression)) if cause.raw_os_error().is_none() => {
                    Err(Error::Damaged(compression, cause))
                }
                (outcome, _) => Ok(outcome?),
            };
        }
    }

    /// The signature that the stream starts with. It stays in the stream.
    fn peek(&mut self) -> Result<Option<Signature>, Error> {
        let mut head = Vec::new();
        let mut byte = [0];
        let may_grow =
            |head: &[u8], magic: &[u8]| magic.len() > head.len() && magic.starts_with(head);
        while SIGNATURES.iter().any(|(magic, _)| may_grow(&head, magic)) {
            if self.read(&mut byte)? == 0 {
                // A terminal says that it has ended only once.
                self.stream = Box::new(io::empty());
                break;
            }
            head.push(byte[0]);
        }
        let found = SIGNATURES.iter().find(|(magic, _)| head.starts_with(magic));
        let rest = std::mem::replace(&mut self.stream, Box::new(io::empty()));
        self.stream = Box::new(Cursor::new(head).chain(rest));
        Ok(found.map(|&(_, signature)| signature))
    }
}

/// The members of a gzip file. Tapes and block devices pad them with zeros, which gzip ignores.
struct Members(Option<GzDecoder<BufReader<Stream>>>);

impl Read for Members {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let length = member.read(buffer)?;
            if length > 0 {
                return Ok(length);
            }
            let rest = member.get_mut().fill_buf()?;
            match (
                rest.len(),
                rest.iter().take_while(|&&byte| byte == 0).count(),
            ) {
                (0, _) => self.0 = None,
                (_, 0) => {
                    self.0 = self
                        .0
                        .take()
                        .map(|ended| GzDecoder::new(ended.into_inner()))
                }
                (_, zeros) => member.get_mut().consume(zeros),
            }
        }
        Ok(0)
    }
}
