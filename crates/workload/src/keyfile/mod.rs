//! The one reader of key files: lists, tables, JSON Lines and hosts files, as people save them.
//!
//! Bytes are decompressed and decoded (`decode`), then cut into lines (`lines`). The first lines
//! (`sample`) decide the layout (`detect`), which finds the keys in every line (`layout`).
//!
//! ```
//! use filterlab_workload::keyfile::{KeyReader, Options};
//!
//! let text = &b"rank,domain\r\n1,example.com\r\n2,example.org\r\n"[..];
//! let (keys, summary) = KeyReader::new(text, "top.csv", Options::default())?.read_all()?;
//! assert_eq!(keys.iter().collect::<Vec<_>>(), [b"example.com", b"example.org"]);
//! assert_eq!(summary.skipped_lines, 1);
//! # Ok::<(), filterlab_workload::keyfile::Error>(())
//! ```

mod address;
mod batch;
mod cells;
mod columns;
mod decode;
mod detect;
mod error;
mod grid;
mod hosts;
mod jsonl;
mod layout;
mod lines;
mod options;
mod parser;
mod reader;
mod sample;
mod summary;
mod table;

pub use batch::Batch;
pub use error::Error;
pub use options::{Column, Format, OptionError, Options};
pub use reader::KeyReader;
pub use summary::Summary;

/// The longest line, or row of a table, in bytes.
pub const MAX_LINE: usize = 1 << 20;
