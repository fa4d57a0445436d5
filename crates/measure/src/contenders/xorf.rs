//! `xorf`'s xor and binary fuse filters, which come in 8, 16 and 32 bits.

use super::{HASH_RECIPE, rival, sorted_distinct};
use crate::{Contender, Key, Keys, Subject};
use filterlab_filters::{Demand, Error, Plan, Seed, Shape};
use filterlab_records::Family;
use std::fmt;
use std::marker::PhantomData;
use xorf::{BinaryFuse8, BinaryFuse16, BinaryFuse32, Filter, Xor8, Xor16, Xor32};

const PACKAGE: (&str, &str) = ("xorf", "0.13.0");

pub fn xor() -> Contender {
    let profile = rival(
        "crate-xorf-xor",
        Family::Xor,
        PACKAGE,
        "The xor filter, with slots of 8, 16 or 32 bits.",
    );
    Contender::new::<Xorf<Xor8, Blocks, 8>>(profile)
        .or::<Xorf<Xor16, Blocks, 16>>()
        .or::<Xorf<Xor32, Blocks, 32>>()
}

pub fn fuse() -> Contender {
    let profile = rival(
        "crate-xorf-fuse",
        Family::Fuse,
        PACKAGE,
        "The binary fuse filter, with slots of 8, 16 or 32 bits.",
    );
    Contender::new::<Xorf<BinaryFuse8, Segments, 8>>(profile)
        .or::<Xorf<BinaryFuse16, Segments, 16>>()
        .or::<Xorf<BinaryFuse32, Segments, 32>>()
}

/// The crate's private rules for a table's size, and for the memory that it works in.
trait Graph: Send + Sync + 'static {
    fn slots(keys: u64) -> u64;
    fn solver_bytes(keys: u64) -> u64;
}

struct Blocks;
struct Segments;

impl Graph for Blocks {
    fn slots(keys: u64) -> u64 {
        ((1.23 * keys as f64) as u64 + 32) / 3 * 3
    }

    fn solver_bytes(keys: u64) -> u64 {
        96 * Self::slots(keys) + 16 * keys
    }
}

impl Segments {
    fn segment(keys: u64) -> u64 {
        if keys == 0 {
            4
        } else {
            1 << (((keys as f64).ln() / 3.33_f64.ln() + 2.25) as u32).min(18)
        }
    }
}

impl Graph for Segments {
    fn slots(keys: u64) -> u64 {
        let factor = (0.875 + 0.25 * 1e6_f64.ln() / (keys as f64).ln()).max(1.125);
        let wanted = if keys > 1 {
            (keys as f64 * factor).round() as u64
        } else {
            0
        };
        wanted.div_ceil(Self::segment(keys)).max(3) * Self::segment(keys)
    }

    fn solver_bytes(keys: u64) -> u64 {
        13 * Self::slots(keys) + 9 * keys + 32 * (Self::slots(keys) / Self::segment(keys)) + 64
    }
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

struct Xorf<F, G, const WIDTH: u64>(F, PhantomData<G>);

trait Solved: Filter<u64> + for<'a> TryFrom<&'a [u64]> + Send + Sync + 'static {}
impl<F: Filter<u64> + for<'a> TryFrom<&'a [u64]> + Send + Sync + 'static> Solved for F {}

impl<F: Solved, G: Graph, const WIDTH: u64> Subject for Xorf<F, G, WIDTH> {
    type Shape = Table;

    fn plan(demand: Demand, _: f64) -> Result<Plan<Table>, Error> {
        let (keys, slots) = (demand.keys(), G::slots(demand.keys()));
        // It casts sizes to 32 bits unchecked.
        u32::try_from(slots).map_err(|_| demand.unreachable())?;
        Ok(Plan::new(
            demand,
            Table {
                width: WIDTH,
                slots,
            },
        )?
        .built_with(8 * keys + G::solver_bytes(keys), 1))
    }

    fn build(_: &Plan<Table>, _: Seed, keys: Keys) -> Result<Self, String> {
        // One repeated hash would hang it.
        let hashes = sorted_distinct(keys.numbers().iter().copied());
        let solved = F::try_from(&hashes);
        Ok(Self(
            solved.map_err(|_| "it found no solution")?,
            PhantomData,
        ))
    }

    fn bytes(&self) -> u64 {
        self.0.len() as u64 * WIDTH / 8
    }

    #[inline]
    fn contains(&self, key: Key) -> bool {
        self.0.contains(&key.hash.0)
    }

    fn recipe(_: &Plan<Table>) -> Option<String> {
        Some(format!(
            "{HASH_RECIPE}\nlet mut hashes: Vec<u64> = keys.iter().map(|key| hash(key)).collect();\n\
             hashes.sort_unstable();\nhashes.dedup(); // A repeat would hang or fail the build.\n\
             let filter = xorf::{}::try_from(&hashes)?;\nlet maybe = xorf::Filter::contains(&filter, &hash(keys[0]));",
            std::any::type_name::<F>().rsplit("::").next()?
        ))
    }
}
