//! A breadcrumb filter's remainder width, quotients and buckets, their model and its inverse.

use super::bucket::Bucket;
use crate::file::{FileError, Reader, Writer};
use crate::plan::table_target;
use crate::{Demand, Error, Shape, least};
use core::fmt;
use core::ops::RangeInclusive;

/// Front buckets for each back bucket.
pub(super) const FAN_IN: u64 = 8;
/// What a quotient takes in a back bucket.
pub(super) const QUOTIENT_BITS: u32 = 6;
const WIDTHS: RangeInclusive<u32> = 7..=32;
const QUOTIENTS: RangeInclusive<u32> = 16..=64;
const MAX_BACKS: u64 = 1 << 48;

/// A breadcrumb filter's remainder width, quotients in a front bucket, and number of back buckets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BreadcrumbShape {
    pub(super) width: u32,
    pub(super) quotients: u32,
    pub(super) backs: u64,
}

impl BreadcrumbShape {
    pub(super) fn smallest(demand: Demand) -> Result<Self, Error> {
        let (keys, target) = (demand.keys().max(1) as f64, table_target(demand)?);
        // A small table's load varies too much to be filled as far as a large one's.
        let with_spare = keys + 2.0 * libm::sqrt(keys);
        // A front bucket's keys are within a factor of a few of its quotients, so few widths can win.
        let ideal = (-libm::log2(target) as u32).clamp(*WIDTHS.start(), *WIDTHS.end());
        let shapes = WIDTHS
            .filter(|width| width.abs_diff(ideal) <= 2)
            .flat_map(|width| {
                QUOTIENTS.map(move |quotients| {
                    let one = Self {
                        width,
                        quotients,
                        backs: 1,
                    };
                    let to_fit = with_spare / (FAN_IN as f64 * one.most_load());
                    let to_meet = keys / (-libm::log1p(-target) * one.classes());
                    Self {
                        backs: libm::ceil(to_fit.max(to_meet)) as u64,
                        ..one
                    }
                })
            });
        let fewest = shapes.min_by(|a, b| {
            a.backs
                .cmp(&b.backs)
                .then(b.classes().total_cmp(&a.classes()))
        });
        let enough = |shape: Self| {
            Some(Self {
                backs: least(shape.backs..=MAX_BACKS, |backs| {
                    Self { backs, ..shape }.meets(demand)
                })?,
                ..shape
            })
        };
        fewest.and_then(enough).ok_or(demand.unreachable())
    }

    pub(super) fn front(self) -> Bucket {
        Bucket::new(self.quotients, self.width)
    }

    /// Its groups are the sixteen front buckets that can pass entries to it.
    pub(super) fn back(self) -> Bucket {
        Bucket::new(2 * FAN_IN as u32, self.width + QUOTIENT_BITS)
    }

    /// The most keys for each front bucket, on average. Back buckets are then about 40% full,
    /// and in simulations of steady churn the stash is all but never used.
    fn most_load(self) -> f64 {
        let capacity = self.front().capacity;
        f64::from(capacity) - if capacity < 20 { 3.0 } else { 2.5 }
    }

    /// Keys that differ in bucket, quotient or remainder are told apart.
    fn classes(self) -> f64 {
        (FAN_IN * self.backs) as f64 * f64::from(self.quotients) * (1_u64 << self.width) as f64
    }

    /// The front buckets, and then the back ones.
    pub(super) fn table_bytes(self) -> u64 {
        64 * (FAN_IN + 1) * self.backs
    }

    /// Room for the rare entries that find both their back buckets full.
    pub(super) fn stash(self) -> u64 {
        8 + self.backs.min(32) + (self.backs >> 12)
    }

    pub(super) fn write(self, out: &mut Writer) {
        out.numbers([self.width.into(), self.quotients.into(), self.backs]);
    }

    pub(super) fn read<T>(input: &mut Reader<T>) -> Result<Self, FileError> {
        let mut small = |what, range: RangeInclusive<u32>| {
            input.number(what, (*range.start()).into()..=(*range.end()).into())
        };
        let (width, quotients) = (
            small("remainder width", WIDTHS)? as u32,
            small("number of quotients", QUOTIENTS)? as u32,
        );
        Ok(Self {
            width,
            quotients,
            backs: input.number("table size", 1..=MAX_BACKS)?,
        })
    }
}

impl Shape for BreadcrumbShape {
    fn bytes(&self, _: u64) -> u64 {
        self.table_bytes() + crate::stash::bytes_for(self.stash())
    }

    fn table_fpr(&self, keys: u64) -> f64 {
        -libm::expm1(keys as f64 * libm::log1p(-1.0 / self.classes()))
    }
}

impl fmt::Display for BreadcrumbShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}-bit remainders, {} buckets of {}",
            self.width,
            FAN_IN * self.backs,
            self.front().capacity
        )
    }
}
