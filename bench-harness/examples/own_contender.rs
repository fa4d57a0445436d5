//! filterlab with a contender of one's own: a sorted list of 32-bit fingerprints.
//!
//! `cargo run --release --example own_contender -- bench --quick`

use filterlab::filters::{Demand, Error, Plan, Seed, Shape};
use filterlab::measure::{Contender, CountingAllocator, Key, Keys, Roster, Subject, crate_profile};
use filterlab::records::Family;
use std::fmt;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// The parameters, of which this filter has none, and the models.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Fingerprints;

impl Shape for Fingerprints {
    fn bytes(&self, keys: u64) -> u64 {
        4 * keys
    }

    fn table_fpr(&self, keys: u64) -> f64 {
        keys as f64 / f64::from(u32::MAX)
    }
}

impl fmt::Display for Fingerprints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("32-bit fingerprints")
    }
}

struct SortedList(Vec<u32>);

impl Subject for SortedList {
    type Shape = Fingerprints;

    fn plan(demand: Demand, _mean_length: f64) -> Result<Plan<Fingerprints>, Error> {
        Plan::new(demand, Fingerprints)
    }

    fn build(_: &Plan<Fingerprints>, _: Seed, keys: Keys) -> Result<Self, String> {
        let mut list: Vec<u32> = keys.numbers().iter().map(|&hash| hash as u32).collect();
        list.sort_unstable();
        Ok(Self(list))
    }

    fn bytes(&self) -> u64 {
        4 * self.0.capacity() as u64
    }

    #[inline]
    fn contains(&self, key: Key) -> bool {
        self.0.binary_search(&(key.hash.0 as u32)).is_ok()
    }
}

fn contender() -> Contender {
    Contender::new::<SortedList>(crate_profile(
        "sorted-list",
        Family::Other,
        "own_contender",
        "0.1.0",
    ))
}

fn main() -> std::process::ExitCode {
    filterlab::run(&Roster::standard().with(contender()))
}

#[test]
fn it_conforms() {
    filterlab::measure::conformance::check(&contender(), &Default::default()).unwrap();
}
