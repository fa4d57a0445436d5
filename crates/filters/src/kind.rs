//! The filters by name, for a choice made at run time.

use crate::{AnyFilter, Build, Demand, Error, KeyHash, Plan, Seed, Tuning};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

/// Calls `$macro` with the one list of filters. Each has its type, its name, its number in a filter
/// file, and whether it inserts, removes, merges and grows.
macro_rules! with_every_filter {
    ($macro:ident) => {
        $macro! {
            Bloom "bloom" 1 [true false true false],
            CountingBloom "counting-bloom" 2 [true true true false],
            SplitBlock "split-block" 3 [true false true false],
            ScalableBloom "scalable-bloom" 4 [true false false true],
            Cuckoo "cuckoo" 5 [true true false false],
            WindowedCuckoo "windowed-cuckoo" 6 [true true false false],
            Xor "xor" 7 [false false false false],
            Fuse "fuse" 8 [false false false false],
            Ribbon "ribbon" 9 [false false false false],
            WideBlock "wide-block" 10 [true false true false],
            Breadcrumb "breadcrumb" 11 [true true false false]
        }
    };
}
pub(crate) use with_every_filter;

/// Something that only some filters can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// Take keys after it is built.
    Insert,
    /// Forget keys.
    Remove,
    /// Unite with another.
    Merge,
    /// Stay within its target past its capacity.
    Grow,
    /// Insert only the keys that it does not match yet. A filter that removes cannot: a key that
    /// was skipped as a false positive would later be removed in another's place.
    InsertIfNew,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Insert => "take keys once it is built",
            Self::Remove => "remove keys",
            Self::Merge => "be merged",
            Self::Grow => "grow",
            Self::InsertIfNew => "remember only the keys that are new",
        })
    }
}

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
    ($($filter:ident $name:literal $code:literal [$inserts:tt $removes:tt $merges:tt $grows:tt]),*) => {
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

            /// Whether it can do that.
            ///
            /// ```
            /// # use filterlab_filters::{Change, Kind};
            /// assert!(Kind::Cuckoo.can(Change::Remove) && !Kind::Fuse.can(Change::Insert));
            /// ```
            pub const fn can(self, change: Change) -> bool {
                let [insert, remove, merge, grow] = match self { $(Self::$filter => [$inserts, $removes, $merges, $grows],)* };
                match change {
                    Change::Insert => insert,
                    Change::Remove => remove,
                    Change::Merge => merge,
                    Change::Grow => grow,
                    Change::InsertIfNew => insert && !remove,
                }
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
    /// An error that names the filters that can do it, unless this one can.
    ///
    /// ```
    /// # use filterlab_filters::{Change, Kind};
    /// assert!(Kind::Fuse.check(Change::Remove).unwrap_err().to_string().contains("cuckoo"));
    /// ```
    pub fn check(self, change: Change) -> Result<(), Error> {
        self.can(change)
            .then_some(())
            .ok_or(Error::Unsupported { kind: self, change })
    }

    /// `a, b or c`.
    pub(crate) fn names(keep: impl Fn(Self) -> bool) -> String {
        let mut names = Vec::from_iter(
            Self::ALL
                .into_iter()
                .filter(|&kind| keep(kind))
                .map(Self::name),
        );
        let last = names.pop().unwrap_or_default();
        if names.is_empty() {
            last.into()
        } else {
            names.join(", ") + " or " + last
        }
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
