//! The hashes of the keys that a filter is built from, or changed by.

use crate::key_files;
use anyhow::Context;
use cardinality_estimator::CardinalityEstimator;
use filterlab_filters::{KeyForm, KeyHash, Seed};
use filterlab_records::Count;
use filterlab_workload::KeyList;
use filterlab_workload::keyfile::{KeyReader, Options, Purpose};
use rayon::slice::ParallelSliceMut;
use std::path::Path;

/// So few hashes are worth neither a sort for their repeats nor a second thread.
pub const FEW: usize = 1 << 20;

/// Sorts hashes and drops their repeats.
pub fn distinct(hashes: &mut Vec<KeyHash>) {
    hashes.par_sort_unstable();
    hashes.dedup();
}

/// Key files, how to read and hash them, and what they hold besides keys.
pub struct Keys<'a> {
    /// With the readers that had to be opened to settle the form, and cannot be opened again.
    files: Vec<(&'a Path, Option<KeyReader>)>,
    options: Options,
    pub seed: Seed,
    /// The form that was asked for, or that the files imply.
    pub form: KeyForm,
    /// Whether a blocklist implied the form.
    pub is_implied: bool,
    /// The names that the files' own rules exempt.
    pub exceptions: KeyList,
    /// The hosts of one label.
    pub top_level: KeyList,
}

impl<'a> Keys<'a> {
    /// One blocklist among the files implies the key form of all.
    pub fn open(paths: &[&'a Path], options: Options, seed: Seed) -> anyhow::Result<Self> {
        let (mut files, mut form) = (Vec::new(), None);
        for &path in paths {
            let is_first = files.is_empty();
            let reader = (is_first || path.is_file())
                .then(|| key_files::open(path, &options))
                .transpose()?;
            let own = reader.as_ref().map(KeyReader::form);
            if matches!(
                (form, own),
                (None | Some(KeyForm::Trimmed), Some(_)) | (_, Some(KeyForm::Domain))
            ) {
                form = own;
            }
            files.push((path, reader.filter(|_| !path.is_file() || paths.len() == 1)));
        }
        let form = form.unwrap_or_default();
        if let Some((path, Some(first))) = files.first() {
            let is_host = |form| matches!(form, KeyForm::WebHost | KeyForm::Domain);
            anyhow::ensure!(
                is_host(first.form()) == is_host(form),
                "a later file is a blocklist and {} is not; pass --key host or --key domain for all of them",
                path.display()
            );
        }
        Ok(Self {
            is_implied: options.purpose == Purpose::Store
                && matches!(form, KeyForm::WebHost | KeyForm::Domain),
            options: Options {
                purpose: Purpose::StoreAs(form),
                ..options
            },
            files,
            seed,
            form,
            exceptions: KeyList::default(),
            top_level: KeyList::default(),
        })
    }

    /// Gives `take` the hash of every key, some at a time. A rule that covers subdomains turns an
    /// implied host form into the domain form, whose hashes are the same.
    pub fn for_each(
        &mut self,
        mut take: impl FnMut(&[KeyHash]) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut hashes = Vec::new();
        for (path, reader) in std::mem::take(&mut self.files) {
            let reader = reader.map_or_else(|| key_files::open(path, &self.options), Ok)?;
            let summary = key_files::stream(path, reader, |batch| {
                hashes.clear();
                if self.is_implied || self.form == KeyForm::Domain {
                    batch.for_each_key(|name| {
                        hashes.push(self.seed.hash(name));
                        if !name.iter().rev().any(|byte| b". /".contains(byte)) {
                            self.top_level.push(name);
                        }
                    });
                } else {
                    batch.for_each_key(|key| hashes.push(self.seed.hash(key)));
                }
                take(&hashes)
            })?;
            summary
                .exceptions
                .iter()
                .for_each(|name| self.exceptions.push(name));
            if self.is_implied && summary.covers_subdomains() {
                self.form = KeyForm::Domain;
            }
        }
        Ok(())
    }

    /// The hash of every key. Repeats are dropped whenever they pile up, so memory follows the
    /// number of distinct keys.
    pub fn collect(&mut self) -> anyhow::Result<Vec<KeyHash>> {
        // Later there may be no memory left for their stacks, and rayon would panic.
        if let Err(cause) = rayon::ThreadPoolBuilder::new().build_global()
            && std::error::Error::source(&cause).is_some()
        {
            anyhow::bail!(
                "cannot start a thread ({cause}); allow the command more memory or processes"
            );
        }
        let (mut all, mut tally) = (Vec::new(), Tally::for_at_least(FEW as u64));
        let mut next_look = FEW;
        self.for_each(|hashes| {
            all.try_reserve(hashes.len()).ok().with_context(|| {
                let count = Count(all.len() as u64);
                format!("memory ran out after {count} keys; with --keys N, a bloom filter needs only its own")
            })?;
            all.extend_from_slice(hashes);
            tally.add(hashes);
            if all.len() >= next_look {
                if all.len() as u64 > tally.estimate() / 4 * 5 {
                    distinct(&mut all);
                }
                next_look = all.len() + FEW.max(all.len() / 8);
            }
            Ok(())
        })?;
        all.shrink_to_fit();
        Ok(all)
    }
}

/// An approximate count of distinct hashes: a HyperLogLog of a sample of them.
///
/// The estimator keeps a running sum in an `f32`, which drifts once it has seen many millions.
pub struct Tally {
    sample: CardinalityEstimator<u64>,
    /// One hash in two to the power of this is in the sample.
    shift: u32,
}

impl Tally {
    /// A tally that is within a few percent from `keys` up.
    pub fn for_at_least(keys: u64) -> Self {
        Self {
            sample: CardinalityEstimator::new(),
            shift: (keys >> 14).max(1).ilog2(),
        }
    }

    pub fn add(&mut self, hashes: &[KeyHash]) {
        let sampled = hashes
            .iter()
            .filter(|hash| hash.0.trailing_zeros() >= self.shift);
        sampled.for_each(|hash| self.sample.insert(&hash.0));
    }

    pub fn estimate(&self) -> u64 {
        (self.sample.estimate() as u64) << self.shift
    }
}
