//! Streams a key file's keys in batches.

use super::decode::Text;
use super::layout::Layout;
use super::lines::{Blocks, Splitter};
use super::opening::Opening;
use super::text::content;
use super::{Batch, Error, Format, Options, Reason, Summary, parse};
use crate::{KeyList, blocklist};
use filterlab_filters::KeyForm;
use std::io::{self, Read};
use std::{fs::File, path::Path, sync::mpsc, thread};

/// How many batches may wait between the reading thread and the one that uses them.
const QUEUE: usize = 6;

/// Reads one key file, in bounded memory.
pub struct KeyReader {
    blocks: Blocks,
    layout: Layout,
    lenient: bool,
    summary: Summary,
}

impl KeyReader {
    /// Opens the file at `path`; `-` is standard input.
    pub fn open(path: &Path, options: &Options) -> Result<Self, Error> {
        if path == Path::new("-") {
            return Self::new(io::stdin(), "standard input", options);
        }
        Self::new(File::open(path)?, &path.to_string_lossy(), options)
    }

    /// Reads as much of `input` as settles its layout. The ending of `name` may declare a format.
    pub fn new(
        input: impl Read + Send + 'static,
        name: &str,
        options: &Options,
    ) -> Result<Self, Error> {
        let raw = options.format == Some(Format::Raw);
        let mut opening = Opening::new(Blocks::new(Text::new(Box::new(input), raw)?, raw));
        let (layout, form) = Layout::settle(name, options, &mut opening)?;
        let (blocks, column) = (opening.rewind(), layout.column());
        let (packing, encoding) = (blocks.text.compression, blocks.text.encoding);
        let details = [Some(layout.name()), packing, encoding, column.as_deref()];
        let details = Vec::from_iter(details.into_iter().flatten()).join(", ");
        let mut summary = Summary::default();
        (summary.source, summary.form) = (format!("{name}: {details}"), form);
        Ok(Self {
            blocks,
            layout,
            lenient: options.lenient,
            summary,
        })
    }

    /// The key form: the one that was asked for, or that a blocklist implies.
    pub fn form(&self) -> KeyForm {
        self.summary.form
    }

    /// Every key, in its key form.
    pub fn read_all(self) -> Result<(KeyList, Summary), Error> {
        let mut keys = KeyList::default();
        let Ok(summary) = self.for_each_batch(|batch| {
            batch.for_each_key(|key| keys.push(key));
            Ok::<(), std::convert::Infallible>(())
        });
        Ok((keys, summary?))
    }

    /// Calls `visit` with each batch as soon as it has arrived, while another thread reads ahead.
    /// The outer error is the visitor's, and the inner one the file's.
    pub fn for_each_batch<E>(
        self,
        mut visit: impl FnMut(&mut Batch) -> Result<(), E>,
    ) -> Result<Result<Summary, Error>, E> {
        let ((send_full, full), (send_used, used)) = (mpsc::sync_channel(QUEUE), mpsc::channel());
        // Not scoped: a visitor that fails must not wait for a pipe's next line.
        let reading = match thread::Builder::new().spawn(move || self.read(&used, &send_full)) {
            Ok(reading) => reading,
            Err(cause) => return Ok(Err(cause.into())),
        };
        let mut hostless = 0;
        for mut batch in full {
            visit(&mut batch)?;
            hostless += std::mem::take(&mut batch.hostless);
            let _ = send_used.send(batch);
        }
        let outcome = reading.join();
        let summary = outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Ok(
            summary.and_then(|summary| match 2 * hostless > summary.keys {
                true => Err(Error::NoHosts),
                false => Ok(Summary {
                    hostless,
                    ..summary
                }),
            }),
        )
    }

    /// The keys before a faulty line are sent before its error is returned.
    fn read(
        mut self,
        used: &mpsc::Receiver<Batch>,
        full: &mpsc::SyncSender<Batch>,
    ) -> Result<Summary, Error> {
        let (mut splitter, mut keyed) = (Splitter::new(self.blocks.raw), 0);
        loop {
            let mut batch = used.try_recv().unwrap_or_default();
            let length = self.blocks.read(&mut batch.block, splitter.count() + 1)?;
            if length == 0 {
                self.summary.skipped_lines = splitter.count() - keyed;
                return self.finish(keyed);
            }
            let outcome = self.parse(&mut splitter, &mut batch, length);
            if self.summary.keys == 0 {
                let first = batch.as_written().next();
                self.summary.first_key = first.map(|key| self.summary.form.apply(key).into());
            }
            self.summary.keys += batch.found.spans.len() as u64;
            batch.form = self.summary.form;
            if full.send(batch).is_err() {
                return Ok(self.summary);
            }
            keyed += outcome?;
        }
    }

    /// Finds the keys in the start of the batch's block, and returns how many lines gave one.
    fn parse(
        &mut self,
        splitter: &mut Splitter,
        batch: &mut Batch,
        length: usize,
    ) -> Result<u64, Error> {
        let Batch { block, found, .. } = batch;
        let (text, mut keyed) = (&block[..length], 0);
        found.spans.clear();
        found.copies.clear();
        if matches!(self.layout, Layout::List)
            || matches!(self.layout, Layout::Names) && !blocklist::may_have_rules(text)
        {
            splitter.split(text, |_, line| {
                content(line)
                    .into_iter()
                    .for_each(|key| found.push(block, key));
                Ok(())
            })?;
            return Ok(found.spans.len() as u64);
        }
        splitter.split(text, |number, line| {
            let (before, emit) = (found.spans.len(), |key: &[u8]| found.push(block, key));
            match parse::line(&mut self.layout, &mut self.summary, number, line, emit) {
                Ok(()) => keyed += u64::from(found.spans.len() > before),
                Err(error) if self.lenient && error.is_one_row() => {
                    self.summary.count(Reason::Malformed, number)
                }
                Err(error) => return Err(error),
            }
            Ok(())
        })?;
        Ok(keyed)
    }

    /// Judges the input as a whole, of which `keyed` lines gave a key.
    fn finish(self, keyed: u64) -> Result<Summary, Error> {
        let fields = match &self.layout {
            Layout::Table(table) => table.rows.finish().map(|()| "")?,
            Layout::Jsonl(_, fields) => fields,
            _ => "",
        };
        match self.summary.counted[Reason::Empty as usize] {
            (empty, line) if empty > keyed && !self.lenient => {
                let column = self.layout.column().unwrap_or_else(|| "them".into());
                Err(Error::MostlyEmpty(column, line, fields.into()))
            }
            _ => Ok(self.summary),
        }
    }
}
