//! Any one of the filters, as a file or a command line gives it.

use crate::error::ensure_same;
use crate::file::{FileError, Reader, Stored, Writer};
use crate::kind::with_every_filter;
use crate::{Demand, Error, Filter, Insert, KeyCount, KeyHash, Kind, Merge, Seed};

macro_rules! define_any {
    ($($filter:ident $name:literal $code:literal),*) => {
        /// A filter whose kind is known only at run time. Match on it to get the filter itself.
        ///
        /// ```
        /// # use filterlab_filters::{AnyFilter, Kind, prelude::*};
        /// let any = AnyFilter::from(Cuckoo::from_keys(["a"], 0.01)?);
        /// assert!(any.contains("a") && any.kind() == Kind::Cuckoo);
        /// let AnyFilter::Cuckoo(mut cuckoo) = any else { unreachable!() };
        /// assert!(cuckoo.remove("a"));
        /// # Ok::<(), Error>(())
        /// ```
        #[derive(Clone, Debug)]
        pub enum AnyFilter {
            $(#[doc = concat!("`", $name, "`.")] $filter(crate::$filter),)*
        }

        $(impl From<crate::$filter> for AnyFilter {
            fn from(filter: crate::$filter) -> Self {
                Self::$filter(filter)
            }
        })*

        impl AnyFilter {
            /// Which filter it is.
            ///
            /// ```
            /// # use filterlab_filters::{prelude::*, *};
            /// assert_eq!(AnyFilter::from(Bloom::new(10, 0.01)?).kind(), Kind::Bloom);
            /// # Ok::<(), Error>(())
            /// ```
            pub fn kind(&self) -> Kind {
                match self { $(Self::$filter(_) => Kind::$filter,)* }
            }

            #[inline]
            fn inner(&self) -> &dyn Filter {
                match self { $(Self::$filter(filter) => filter,)* }
            }

            pub(crate) fn write(&self, out: &mut Writer) {
                match self { $(Self::$filter(filter) => filter.write(out),)* }
            }

            pub(crate) fn read(kind: Kind, input: &mut Reader, demand: Demand, seed: Seed) -> Result<Self, FileError> {
                match kind { $(Kind::$filter => Stored::read(input, demand, seed).map(Self::$filter),)* }
            }
        }
    };
}
with_every_filter!(define_any);

impl AnyFilter {
    /// See [`Insert::insert_hashes`]. A filter that takes no inserts gives an error.
    ///
    /// ```
    /// # use filterlab_filters::{AnyFilter, prelude::*};
    /// let hashes = [Seed(0).hash("a")];
    /// assert!(AnyFilter::from(Bloom::new(10, 0.01)?).insert_hashes(&hashes).is_ok());
    /// assert!(AnyFilter::from(Xor::from_keys(["b"], 0.01)?).insert_hashes(&hashes).is_err());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn insert_hashes(&mut self, hashes: &[KeyHash]) -> Result<(), Error> {
        Ok(match self {
            Self::Bloom(filter) => filter.insert_hashes(hashes),
            Self::CountingBloom(filter) => filter.insert_hashes(hashes),
            Self::SplitBlock(filter) => filter.insert_hashes(hashes),
            Self::ScalableBloom(filter) => filter.insert_hashes(hashes),
            Self::Cuckoo(filter) => filter.insert_hashes(hashes),
            Self::WindowedCuckoo(filter) => filter.insert_hashes(hashes),
            Self::Xor(_) | Self::Fuse(_) | Self::Ribbon(_) => {
                return Err(self.cannot("take inserts"));
            }
        }?)
    }

    fn cannot(&self, action: &'static str) -> Error {
        Error::Unsupported {
            kind: self.kind().name(),
            action,
        }
    }
}

/// Filters of two kinds, or of a kind that does not merge, give an error.
impl Merge for AnyFilter {
    fn merge(&mut self, other: &Self) -> Result<(), Error> {
        ensure_same("kind", self.kind(), other.kind())?;
        match (self, other) {
            (Self::Bloom(ours), Self::Bloom(theirs)) => ours.merge(theirs),
            (Self::CountingBloom(ours), Self::CountingBloom(theirs)) => ours.merge(theirs),
            (Self::SplitBlock(ours), Self::SplitBlock(theirs)) => ours.merge(theirs),
            _ => Err(other.cannot("be merged")),
        }
    }
}

impl Filter for AnyFilter {
    fn seed(&self) -> Seed {
        self.inner().seed()
    }

    fn demand(&self) -> Demand {
        self.inner().demand()
    }

    fn parameters(&self) -> String {
        self.inner().parameters()
    }

    fn bytes(&self) -> u64 {
        self.inner().bytes()
    }

    fn keys(&self) -> KeyCount {
        self.inner().keys()
    }

    fn fpr_at(&self, keys: u64) -> f64 {
        self.inner().fpr_at(keys)
    }

    #[inline]
    fn contains_hash(&self, hash: KeyHash) -> bool {
        self.inner().contains_hash(hash)
    }

    fn contains_hashes(&self, hashes: &[KeyHash], answers: &mut [bool]) {
        self.inner().contains_hashes(hashes, answers);
    }
}
