//! `add --print-new`: a key is looked up, then written out, and only then inserted. So whenever the
//! file is saved, it holds no key that its reader was not given.

use super::{Args, rebuild};
use crate::{exit, fill, filter_files, key_files, signals};
use anyhow::{Context, bail};
use filterlab_filters::{Change, FileLock, Filter, FilterFile, KeyHash};
use filterlab_records::Count;
use filterlab_workload::KeyList;
use filterlab_workload::keyfile::{Batch, Purpose};
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Keys written at a time. If a write fails, no more than these are printed again by the next run.
const WRITTEN_AT_ONCE: usize = 1024;
/// How soon a signal is noticed.
const TICK: Duration = Duration::from_millis(20);
/// How long a signal waits for a write whose reader has stalled.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct State {
    pub file: FilterFile,
    pub lock: FileLock,
    /// The keys of `--except`.
    pub excepted: Option<KeyList>,
    pub is_saved: bool,
}

impl State {
    fn save(&mut self) -> anyhow::Result<()> {
        if !self.is_saved {
            self.excepted
                .iter()
                .for_each(|keys| _ = self.file.except_matching(keys.iter()));
            filter_files::write_now(&self.file, &mut self.lock)?;
            self.is_saved = true;
        }
        Ok(())
    }
}

/// What the thread that prints shares with the one that saves.
struct Shared {
    state: Mutex<State>,
    /// Held from the start of a write until its keys are in the filter.
    writing: Mutex<()>,
    is_ending: AtomicBool,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn run(args: &Args, paths: &[&Path], state: State) -> anyhow::Result<()> {
    let why = "a key that is skipped as a false positive would later be removed in another's place";
    state
        .file
        .filter()
        .kind()
        .check(Change::InsertIfNew)
        .with_context(|| format!("--print-new would lose keys here: {why}"))?;
    let room = if args.overfill {
        u64::MAX
    } else {
        fill::most_keys(&state.file).saturating_sub(state.file.keys().get())
    };
    let form = state.file.key_form();
    let shared = Shared {
        state: Mutex::new(state),
        writing: Mutex::new(()),
        is_ending: AtomicBool::new(false),
    };
    let (signal, is_done) = (signals::Caught::new()?, AtomicBool::new(false));
    let mut printer = Printer {
        shared: &shared,
        room,
        printed: 0,
        hashes: Vec::new(),
        met: HashTable::new(),
        lines: Vec::new(),
    };
    let outcome = std::thread::scope(|threads| {
        let every = Duration::from_secs_f64(args.save_every.0 / 1e9);
        let saver = threads.spawn({
            let (shared, signal, is_done) = (&shared, &signal, &is_done);
            move || shared.keep_saved(every, signal, is_done)
        });
        let outcome = paths.iter().try_for_each(|path| {
            // A pipe is taken as it comes: checking that it is no table would mean waiting for more.
            let purpose = if path.is_file() {
                Purpose::StoreAs(form)
            } else {
                Purpose::Query(form)
            };
            let reader = key_files::open(path, &args.input.options(purpose)?)?;
            key_files::stream(path, reader, |batch| printer.print(batch)).map(drop)
        });
        is_done.store(true, SeqCst);
        saver.thread().unpark();
        outcome
    });
    locked(&shared.state).save()?;
    exit::note(format_args!(
        "New keys: {}, all remembered in {}.",
        Count(printer.printed),
        args.filter.display()
    ));
    signal.deliver()?;
    outcome
}

impl Shared {
    /// Saves at intervals until the input `is_done`. On a signal it saves and ends the process.
    fn keep_saved(&self, every: Duration, signal: &signals::Caught, is_done: &AtomicBool) {
        let mut last = Instant::now();
        while !is_done.load(SeqCst) {
            std::thread::park_timeout(TICK);
            let outcome = if signal.has_come() {
                self.is_ending.store(true, SeqCst);
                let start = Instant::now();
                while self.writing.try_lock().is_err() && start.elapsed() < PATIENCE {
                    std::thread::sleep(TICK / 10);
                }
                let mut state = locked(&self.state);
                state.save().and_then(|()| Ok(signal.deliver()?))
            } else if last.elapsed() >= every {
                let saved = locked(&self.state).save();
                last = Instant::now();
                saved
            } else {
                continue;
            };
            // The other thread may be waiting for its input, and cannot be asked to end.
            if let Err(error) = outcome {
                exit::note(format_args!("error: {error:#}"));
                std::process::exit(1);
            }
        }
    }
}

struct Printer<'a> {
    shared: &'a Shared,
    /// How many keys it may print in all.
    room: u64,
    printed: u64,
    hashes: Vec<KeyHash>,
    /// The new keys of the batch so far.
    met: HashTable<KeyHash>,
    lines: Vec<u8>,
}

impl Printer<'_> {
    fn print(&mut self, batch: &Batch) -> anyhow::Result<()> {
        let mut new = self.new_keys(batch);
        let fits = new.len() as u64 <= self.room - self.printed;
        new.truncate((self.room - self.printed).try_into().unwrap_or(usize::MAX));
        for keys in new.chunks(WRITTEN_AT_ONCE) {
            self.lines.clear();
            for key in keys {
                self.lines.extend_from_slice(key);
                self.lines.push(b'\n');
            }
            let writing = locked(&self.shared.writing);
            if self.shared.is_ending.load(SeqCst) {
                drop(writing);
                loop {
                    std::thread::park();
                }
            }
            let mut stdout = io::stdout().lock();
            stdout
                .write_all(&self.lines)
                .and_then(|()| stdout.flush())
                .context("standard output cannot be written")?;
            let mut state = locked(&self.shared.state);
            state.is_saved = false;
            state.file.insert_batch(keys)?;
            self.printed += keys.len() as u64;
        }
        if !fits {
            let file = &locked(&self.shared.state).file;
            let capacity = Count(file.filter().demand().keys());
            bail!(
                "the filter is full: it is made for {capacity} keys. It has every key that was printed, and none after those; {}, or pass --overfill",
                rebuild(file)
            );
        }
        Ok(())
    }

    /// Those that are neither in the filter nor earlier in the batch.
    fn new_keys<'b>(&mut self, batch: &'b Batch) -> Vec<&'b [u8]> {
        let file = &locked(&self.shared.state).file;
        let (form, seed, mut known) = (
            file.key_form(),
            file.filter().seed(),
            vec![false; batch.as_written().len()],
        );
        self.hashes.clear();
        self.hashes
            .extend(batch.as_written().map(|key| seed.hash(form.apply(key))));
        file.filter().contains_hashes(&self.hashes, &mut known);
        self.met.clear();
        let is_first = |hash: KeyHash| match self.met.entry(hash.0, |&met| met == hash, |met| met.0)
        {
            Entry::Occupied(_) => false,
            Entry::Vacant(place) => {
                place.insert(hash);
                true
            }
        };
        let (mut is_first, all) = (is_first, batch.as_written().zip(&self.hashes).zip(known));
        all.filter(|&((_, &hash), known)| !known && is_first(hash))
            .map(|((key, _), _)| key)
            .collect()
    }
}
