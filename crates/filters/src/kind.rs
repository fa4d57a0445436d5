//! The filters by name, for a choice made at run time.

use crate::{AnyFilter, Build, Demand, Error, KeyHash, Plan, Seed, Tuning};
use std::fmt;
use std::str::FromStr;

/// Calls `$macro` with the one list of filters: type, name, and number in a filter file.
macro_rules! with_every_filter {
    ($macro:ident) => {
        $macro! {
            Bloom "bloom" 1,
            CountingBloom "counting-bloom" 2,
            SplitBlock "split-block" 3,
            ScalableBloom "scalable-bloom" 4,
            Cuckoo "cuckoo" 5,
            WindowedCuckoo "windowed-cuckoo" 6,
            Xor "xor" 7,
            Fuse "fuse" 8,
            Ribbon "ribbon" 9
        }
    };
}
pub(crate) use with_every_filter;

/// A filter that is one of the [`Kind`]s.
///
/// ```
/// # use filterlab_filters::{Named, Ribbon};
/// assert_eq!(Ribbon::KIND.name(), "ribbon");
/// ```
pub trait Named: Build + 'static {
    /// Which one.
    const KIND: Kind;
}

macro_rules! define_kind {
    ($($filter:ident $name:literal $code:literal),*) => {
        /// One of the filters.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $(#[doc = concat!("[`", stringify!($filter), "`](crate::", stringify!($filter), ").")] $filter = $code,)*
        }

        $(impl Named for crate::$filter {
            const KIND: Kind = Kind::$filter;
        })*

        impl Kind {
            /// Every filter.
            pub const ALL: [Self; [$($code),*].len()] = [$(Self::$filter),*];

            /// Its name on the command line.
            ///
            /// ```
            /// # use filterlab_filters::{prelude::*, *};
            /// assert_eq!(Kind::SplitBlock.name().parse(), Ok(Kind::SplitBlock));
            /// # Ok::<(), Error>(())
            /// ```
            pub const fn name(self) -> &'static str {
                match self { $(Self::$filter => $name,)* }
            }

            /// See [`Build::TUNINGS`].
            ///
            /// ```
            /// # use filterlab_filters::{prelude::*, *};
            /// assert!(Kind::Fuse.tunings().contains(&Tuning::Aligned));
            /// # Ok::<(), Error>(())
            /// ```
            pub fn tunings(self) -> &'static [Tuning] {
                match self { $(Self::$filter => crate::$filter::TUNINGS,)* }
            }

            /// See [`Build::plan`]. The parameters come in words.
            ///
            /// ```
            /// # use filterlab_filters::{prelude::*, *};
            /// assert_eq!(Kind::Bloom.plan(Demand::new(1000, 0.01)?)?.shape, "k = 7, 9600 bits");
            /// # Ok::<(), Error>(())
            /// ```
            pub fn plan(self, demand: Demand) -> Result<Plan<String>, Error> {
                match self { $(Self::$filter => crate::$filter::plan(demand).map(Plan::described),)* }
            }

            /// See [`Build::build`]. With no hashes it gives an empty filter.
            ///
            /// ```
            /// # use filterlab_filters::{prelude::*, *};
            /// assert!(Kind::Fuse.build(Demand::new(1, 0.01)?, Seed(0), &[Seed(0).hash("a")])?.contains("a"));
            /// # Ok::<(), Error>(())
            /// ```
            pub fn build(self, demand: Demand, seed: Seed, hashes: &[KeyHash]) -> Result<AnyFilter, Error> {
                match self {
                    $(Self::$filter => {
                        crate::$filter::build(&crate::$filter::plan(demand)?, seed, hashes).map(AnyFilter::$filter)
                    })*
                }
            }
        }
    };
}
with_every_filter!(define_kind);

impl Kind {
    pub(crate) fn names() -> String {
        Self::ALL.map(Self::name).join(", ")
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL
            .into_iter()
            .find(|kind| kind.name() == name)
            .ok_or_else(|| Error::UnknownKind(name.into()))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
