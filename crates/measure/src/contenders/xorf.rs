//! `xorf`'s xor and binary fuse filters, which come in 8, 16 and 32 bits.

use super::{HASH_RECIPE, sorted_distinct};
use crate::{Contender, Key, Keys, Subject, crate_profile};
use filterlab_filters::{Blocks, Demand, Error, Graph, Plan, Seed, Segments, Shape};
use filterlab_records::Family;
use std::fmt;
use xorf::{BinaryFuse8, BinaryFuse16, BinaryFuse32, Filter, Xor8, Xor16, Xor32};

pub fn xor() -> Contender {
    Contender::new::<Xorf<Xor8, Xor16, Xor32>>(crate_profile(
        "crate-xorf-xor",
        Family::Xor,
        "xorf",
        "0.13.0",
    ))
}

pub fn fuse() -> Contender {
    let profile = crate_profile("crate-xorf-fuse", Family::Fuse, "xorf", "0.13.0");
    Contender::new::<Xorf<BinaryFuse8, BinaryFuse16, BinaryFuse32>>(profile)
}

/// Tells the two families apart by their narrowest filter.
trait Narrowest {
    type Graph: Graph;
    const NAME: &str;
    const CONSTRUCTOR: &str;
}

impl Narrowest for Xor8 {
    type Graph = Blocks;
    const NAME: &str = "Xor";
    const CONSTRUCTOR: &str = "from(&hashes)";
}

impl Narrowest for BinaryFuse8 {
    type Graph = Segments;
    const NAME: &str = "BinaryFuse";
    const CONSTRUCTOR: &str = "try_from(&hashes)?";
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Table {
    width: u64,
    slots: u64,
}

impl Shape for Table {
    fn bytes(&self, _: u64) -> u64 {
        self.slots * self.width / 8
    }

    /// Even with no keys.
    fn table_fpr(&self, _: u64) -> f64 {
        0.5_f64.powi(self.width as i32)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-bit fingerprints, {} slots", self.width, self.slots)
    }
}

enum Xorf<A, B, C> {
    Of8(A),
    Of16(B),
    Of32(C),
}

trait Solved: Filter<u64> + for<'a> TryFrom<&'a [u64]> + Send + Sync + 'static {}
impl<F: Filter<u64> + for<'a> TryFrom<&'a [u64]> + Send + Sync + 'static> Solved for F {}

impl<A: Solved + Narrowest, B: Solved, C: Solved> Subject for Xorf<A, B, C> {
    type Shape = Table;

    fn plan(demand: Demand, _: f64) -> Result<Plan<Table>, Error> {
        let (keys, slots) = (demand.keys(), A::Graph::slots(demand.keys()));
        // It casts sizes to 32 bits unchecked.
        let fits = |table: &Table| slots <= u32::MAX.into() && table.meets(demand);
        let table = [8, 16, 32]
            .map(|width| Table { width, slots })
            .into_iter()
            .find(fits);
        Ok(Plan::new(demand, table.ok_or(demand.unreachable())?)?
            .built_with(8 * keys + A::Graph::solver_bytes(keys), 1))
    }

    fn build(plan: &Plan<Table>, _: Seed, keys: Keys) -> Result<Self, String> {
        // One repeated hash would hang it.
        let hashes = &sorted_distinct(keys.numbers().iter().copied())[..];
        let solved = match plan.shape.width {
            8 => A::try_from(hashes).ok().map(Self::Of8),
            16 => B::try_from(hashes).ok().map(Self::Of16),
            _ => C::try_from(hashes).ok().map(Self::Of32),
        };
        solved.ok_or("it found no solution".into())
    }

    fn bytes(&self) -> u64 {
        match self {
            Self::Of8(filter) => filter.len() as u64,
            Self::Of16(filter) => 2 * filter.len() as u64,
            Self::Of32(filter) => 4 * filter.len() as u64,
        }
    }

    #[inline]
    fn contains(&self, key: Key) -> bool {
        match self {
            Self::Of8(filter) => filter.contains(&key.hash.0),
            Self::Of16(filter) => filter.contains(&key.hash.0),
            Self::Of32(filter) => filter.contains(&key.hash.0),
        }
    }

    fn recipe(plan: &Plan<Table>) -> Option<String> {
        Some(format!(
            "{HASH_RECIPE}\nlet mut hashes: Vec<u64> = keys.iter().map(|key| hash(key)).collect();\n\
             hashes.sort_unstable();\nhashes.dedup(); // A repeat would hang or fail the build.\n\
             let filter = xorf::{}{}::{};\nlet maybe = xorf::Filter::contains(&filter, &hash(keys[0]));",
            A::NAME,
            plan.shape.width,
            A::CONSTRUCTOR
        ))
    }
}
