//! The seeded URLs, as text and as hashes.

use filterlab_filters::{Bloom, Filter, KeyHash, Seed};
use filterlab_workload::{KeySource, Urls};
use rayon::prelude::*;
use std::ops::Range;

/// Keys that one thread takes at a time: their hashes stay in its cache.
const CHUNK: u64 = 8192;

/// The members and the absent keys of one seed.
pub struct Corpus {
    urls: Urls,
    pub seed: Seed,
}

/// [`KeySource::member`] or [`KeySource::absent`].
type Sequence = fn(&Urls, u64, &mut Vec<u8>);

impl Corpus {
    /// Absent keys from here on are never probes, so a user may insert one without making a
    /// member pass for a false positive.
    pub const SPARE: u64 = Urls::LIMIT / 2;

    pub fn new(seed: u64) -> Self {
        Self {
            urls: Urls::new(seed),
            seed: Seed(seed),
        }
    }

    pub fn member(&self, index: u64) -> String {
        self.text(Urls::member, index)
    }

    pub fn absent(&self, index: u64) -> String {
        self.text(Urls::absent, index)
    }

    pub fn member_hashes(&self, indices: Range<u64>) -> Vec<KeyHash> {
        self.all_hashes(Urls::member, indices)
    }

    pub fn absent_hashes(&self, indices: Range<u64>) -> Vec<KeyHash> {
        self.all_hashes(Urls::absent, indices)
    }

    /// How many of these absent keys the filter accepts. Each thread holds one chunk at a time.
    pub fn false_positives(
        &self,
        filter: &Bloom,
        indices: Range<u64>,
        progress: impl Fn(u64) + Sync,
    ) -> u64 {
        let count = |chunk: Range<u64>| {
            progress(chunk.end - chunk.start);
            accepted(filter, &self.hashes(Urls::absent, chunk))
        };
        chunks(indices).map(count).sum()
    }

    fn text(&self, sequence: Sequence, index: u64) -> String {
        let mut url = Vec::new();
        sequence(&self.urls, index, &mut url);
        String::from_utf8_lossy(&url).into_owned()
    }

    fn all_hashes(&self, sequence: Sequence, indices: Range<u64>) -> Vec<KeyHash> {
        let hashed = chunks(indices).map(|chunk| self.hashes(sequence, chunk));
        hashed.collect::<Vec<_>>().concat()
    }

    fn hashes(&self, sequence: Sequence, indices: Range<u64>) -> Vec<KeyHash> {
        let mut url = Vec::new();
        let hash = |index| {
            url.clear();
            sequence(&self.urls, index, &mut url);
            self.seed.hash(&url)
        };
        indices.map(hash).collect()
    }
}

fn chunks(Range { start, end }: Range<u64>) -> impl ParallelIterator<Item = Range<u64>> {
    let chunk = move |number: u64| start + number * CHUNK..end.min(start + (number + 1) * CHUNK);
    (0..(end - start).div_ceil(CHUNK))
        .into_par_iter()
        .map(chunk)
}

/// The filter's answer to each hash.
pub fn answers(filter: &Bloom, hashes: &[KeyHash]) -> Vec<bool> {
    let mut answers = vec![false; hashes.len()];
    filter.contains_hashes(hashes, &mut answers);
    answers
}

/// How many of the hashes the filter accepts.
pub fn accepted(filter: &Bloom, hashes: &[KeyHash]) -> u64 {
    answers(filter, hashes).into_iter().map(u64::from).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_cover_a_range_once_and_in_order() {
        let corpus = Corpus::new(3);
        let indices = 5..2 * CHUNK + 77;
        let one_by_one = indices.clone().map(|at| Seed(3).hash(corpus.absent(at)));
        assert!(corpus.absent_hashes(indices).into_iter().eq(one_by_one));
    }
}
