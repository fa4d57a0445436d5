//! Streams a key file's keys in batches.

use super::decode::Text;
use super::detect::Detector;
use super::lines::Lines;
use super::parser::Parser;
use super::{Batch, Error, Format, Options, Summary};
use crate::KeyList;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc;
use std::thread;

/// How many batches may wait between the reading thread and the one that uses them.
const QUEUE: usize = 6;

/// Reads one key file, in bounded memory.
pub struct KeyReader {
    name: String,
    lines: Lines,
    parser: Parser,
    /// Whether more input may be a long time coming.
    may_stall: bool,
    /// Whether to give out keys before the sample is full.
    eager: bool,
    keys: u64,
    first_key: Option<Vec<u8>>,
    /// An error that waits until the keys before it are given out.
    failure: Option<Error>,
}

impl KeyReader {
    /// Opens the file at `path`; `-` is standard input.
    pub fn open(path: &Path, options: Options) -> Result<Self, Error> {
        if path == Path::new("-") {
            return Self::new(io::stdin(), "standard input", options);
        }
        let file = File::open(path)?;
        let may_stall = !file.metadata()?.is_file();
        let reader = Self::new(file, &path.to_string_lossy(), options)?;
        Ok(Self {
            may_stall,
            ..reader
        })
    }

    /// Reads `input`. The ending of its `name` is a hint at the format.
    pub fn new(
        input: impl Read + Send + 'static,
        name: &str,
        options: Options,
    ) -> Result<Self, Error> {
        let raw = options.format == Some(Format::Raw);
        Ok(Self {
            name: name.to_owned(),
            lines: Lines::new(Text::new(Box::new(input), raw)?, raw),
            parser: Parser::new(Detector::new(name, options)),
            may_stall: true,
            eager: false,
            keys: 0,
            first_key: None,
            failure: None,
        })
    }

    /// Reads queries to a filter. Each line of a pipe is given out as it arrives, in the format
    /// that the lines so far suggest. Lines that all pass `may_contain` as they stand are a list,
    /// whatever they look like, so a key such as `1,example.com` is found again.
    pub fn for_queries(mut self, may_contain: impl Fn(&[u8]) -> bool + Send + 'static) -> Self {
        self.eager = self.may_stall;
        self.parser.detector.is_known = Some(Box::new(may_contain));
        self
    }

    /// Replaces the keys of `batch` with the next ones. Gives `false` at the end.
    pub fn next_batch(&mut self, batch: &mut Batch) -> Result<bool, Error> {
        batch.found.clear();
        batch.form = self.parser.detector.options.form;
        while batch.is_empty() {
            if let Some(error) = self.failure.take() {
                return Err(error);
            }
            match self.read_block(batch) {
                Ok(false) if batch.is_empty() => return Ok(false),
                outcome => self.failure = outcome.err(),
            }
        }
        if self.keys == 0 {
            self.first_key = batch.keys().next().map(Vec::from);
        }
        self.keys += batch.len() as u64;
        Ok(true)
    }

    /// Adds the keys of one block to `batch`. Gives `false` at the end.
    fn read_block(&mut self, batch: &mut Batch) -> Result<bool, Error> {
        let length = self.lines.read_block(&mut batch.block)?;
        let Batch { block, found, .. } = batch;
        let (block, parser) = (&block[..], &mut self.parser);
        let mut emit = |key: &[u8]| found.push(block, key);
        self.lines.split(&block[..length], |number, line| {
            parser.push(number, line, &mut emit)
        })?;
        if length == 0 {
            parser.finish(&mut emit)?;
        } else if self.eager {
            parser.catch_up(&mut emit)?;
        }
        Ok(length > 0)
    }

    /// How the input has been read so far.
    pub fn summary(&self) -> Summary {
        let (format, column) = self.parser.layout.describe();
        Summary {
            name: self.name.clone(),
            compression: self.lines.text.compression,
            utf16: self.lines.text.utf16,
            format,
            column,
            keys: self.keys,
            skipped_lines: self.lines.count() - self.parser.lines_with_keys,
            first_key: self.first_key.clone(),
        }
    }

    /// Every key, in the form that was asked for.
    pub fn read_all(mut self) -> Result<(KeyList, Summary), Error> {
        let (mut keys, mut batch) = (KeyList::default(), Batch::default());
        while self.next_batch(&mut batch)? {
            batch.keys().for_each(|key| keys.push(&key));
        }
        Ok((keys, self.summary()))
    }

    /// Calls `visit` with each batch, while another thread reads ahead. The outer error is the
    /// visitor's, and the inner one the file's.
    pub fn for_each_batch<E>(
        mut self,
        mut visit: impl FnMut(&Batch) -> Result<(), E>,
    ) -> Result<Result<Summary, Error>, E> {
        let (send_full, full) = mpsc::sync_channel(QUEUE);
        let (send_used, used) = mpsc::channel();
        // Not scoped: a visitor that fails must not wait for a pipe's next line.
        let reading = thread::Builder::new().spawn(move || {
            loop {
                let mut batch = used.try_recv().unwrap_or_default();
                if !self.next_batch(&mut batch)? || send_full.send(batch).is_err() {
                    return Ok(self.summary());
                }
            }
        });
        let reading = match reading {
            Ok(reading) => reading,
            Err(cause) => return Ok(Err(cause.into())),
        };
        for batch in full {
            visit(&batch)?;
            let _ = send_used.send(batch);
        }
        Ok(reading
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}
