//! The one reader of key files: lists, blocklists, tables and JSON Lines, as people save them.
//!
//! Bytes are decompressed and decoded (`decode`), then cut into lines (`lines`). The options, the
//! file's name and its first lines (`opening`) settle a `layout` once. After that, a line's keys
//! depend on that line alone. Content can stop a command (`inspect`), but never changes a reading,
//! except that a blocklist implies a key form.
//!
//! ```
//! use filterlab_workload::keyfile::{KeyReader, Options};
//!
//! let text = &b"rank,domain\r\n1,example.com\r\n2,example.org\r\n"[..];
//! let (keys, summary) = KeyReader::new(text, "top.csv", &Options::default())?.read_all()?;
//! assert_eq!(keys.iter().collect::<Vec<_>>(), [b"example.com", b"example.org"]);
//! assert_eq!(summary.skipped_lines, 1);
//! # Ok::<(), filterlab_workload::keyfile::Error>(())
//! ```

mod batch;
mod columns;
mod decode;
mod error;
mod header;
mod inspect;
mod jsonl;
mod layout;
mod lines;
mod opening;
mod options;
mod parse;
mod reader;
mod rows;
mod summary;
pub(crate) mod text;

pub use batch::Batch;
pub use error::Error;
pub use options::{Column, Format, OptionError, Options, Purpose, Separator};
pub use reader::KeyReader;
use summary::Reason;
pub use summary::Summary;

/// The longest line, or row of a table, in bytes.
pub const MAX_LINE: usize = 1 << 20;
