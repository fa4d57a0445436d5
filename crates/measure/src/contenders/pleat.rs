//! `pleat`'s two ribbon filters. Each width is a type of its own.

use super::{HASH_RECIPE, rival};
use crate::{Contender, Key, Keys, Subject};
use filterlab_filters::{Demand, Error, Plan, Seed, Shape};
use filterlab_records::Family;
use pleat::filter::{Ribbon, StdRibbon};
use std::fmt;

macro_rules! of_every_width {
    ($filter:ident, $name:literal, $about:literal) => {
        of_every_width!($filter, $name, $about, 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32)
    };
    ($filter:ident, $name:literal, $about:literal, $($width:literal)*) => {{
        let mut profile = rival($name, Family::Ribbon, ("pleat", "0.1.0"), $about);
        profile.capabilities.batch = true;
        Contender::new::<$filter<1>>(profile)$(.or::<$filter<$width>>())*
    }};
}

pub fn homogeneous() -> Contender {
    of_every_width!(
        Ribbon,
        "crate-pleat",
        "A homogeneous ribbon filter, which is quick to build."
    )
}

pub fn standard() -> Contender {
    of_every_width!(
        StdRibbon,
        "crate-pleat-std",
        "A standard ribbon filter: the smaller of pleat's two."
    )
}

/// A filter's width and slots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Columns {
    width: u64,
    slots: u64,
    is_homogeneous: bool,
}

impl Columns {
    /// A homogeneous filter's band has 64 slots, and a standard one's 128.
    fn plan(demand: Demand, width: usize, band: u64) -> Result<Plan<Self>, Error> {
        let overhead = 1.0 + (4.0 + width as f64 * 0.25) / band as f64;
        let slots = ((overhead * demand.keys() as f64) as u64)
            .next_multiple_of(band)
            .max(2 * band);
        let shape = Self {
            width: width as u64,
            slots,
            is_homogeneous: band == 64,
        };
        let row_bytes = if shape.is_homogeneous { 8 } else { 20 };
        Ok(Plan::new(demand, shape)?.built_with(row_bytes * slots + 8 * demand.keys() + 4096, 1))
    }
}

impl Shape for Columns {
    fn bytes(&self, _: u64) -> u64 {
        self.slots * self.width / 8
    }

    /// The crate states 2^-r. Crowded parts of a homogeneous table add to that: the second term is
    /// fitted to the mean of 200 tables of 200,000 keys at widths from 2 to 18.
    fn table_fpr(&self, _: u64) -> f64 {
        let stated = 0.5_f64.powi(self.width as i32);
        stated
            + if self.is_homogeneous {
                0.003 * stated.sqrt()
            } else {
                0.0
            }
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-bit results, {} slots", self.width, self.slots)
    }
}

macro_rules! drive {
    ($filter:ident, $band:literal, $finish:expr, $ending:literal) => {
        impl<const R: usize> Subject for $filter<R> {
            type Shape = Columns;

            fn plan(demand: Demand, _: f64) -> Result<Plan<Columns>, Error> {
                Columns::plan(demand, R, $band)
            }

            /// Its parallel build is slower than this one on two cores.
            fn build(_: &Plan<Columns>, _: Seed, keys: Keys) -> Result<Self, String> {
                $finish(Self::from_keys_pleated(keys.numbers()))
            }

            fn bytes(&self) -> u64 {
                self.size_bytes() as u64
            }

            #[inline]
            fn contains(&self, key: Key) -> bool {
                self.contains(key.hash.0)
            }

            fn contains_batch(&self, keys: Keys, answers: &mut [bool]) {
                self.contains_batch(keys.numbers(), answers);
            }

            fn recipe(_: &Plan<Columns>) -> Option<String> {
                Some(recipe(stringify!($filter), R, $ending))
            }
        }
    };
}
drive!(Ribbon, 64, Ok, "");
drive!(
    StdRibbon,
    128,
    |built: Result<Self, _>| built.map_err(|error: pleat::filter::BuildError| error.to_string()),
    "?"
);

fn recipe(filter: &str, width: usize, ending: &str) -> String {
    format!(
        "{HASH_RECIPE}\nlet hashes: Vec<u64> = keys.iter().map(|key| hash(key)).collect();\n\
         let filter = pleat::filter::{filter}::<{width}>::from_keys_pleated(&hashes){ending};\n\
         let maybe = filter.contains(hash(keys[0]));"
    )
}
