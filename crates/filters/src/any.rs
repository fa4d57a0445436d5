//! Any one of the filters, as a file or a command line gives it.

use crate::error::ensure_same;
use crate::file::{Body, FileError, Reader, Stored, Writer};
use crate::kind::with_every_filter;
use crate::traits::{Hashing, inherent_contains};
use crate::{
    Change, Demand, Error, Filter, Full, Insert, Key, KeyCount, KeyHash, Kind, Merge, Owned,
    Remove, Seed, Storage,
};
use alloc::string::String;

/// `$work` if the filter can do it, where otherwise it would not compile.
macro_rules! if_able {
    (true, $work:expr) => {
        Some($work)
    };
    (false, $work:expr) => {
        None
    };
}

macro_rules! define_any {
    ($($filter:ident $name:literal $code:literal [$inserts:tt $removes:tt $merges:tt $grows:tt]),*) => {
        /// A filter whose kind is known only at run time. A change that its kind cannot make is an
        /// error. Match on it, or use `try_into`, to get the filter itself.
        ///
        /// ```
        /// # use filterlab_filters::{AnyFilter, Kind, prelude::*};
        /// let mut any = AnyFilter::from(Cuckoo::from_keys(["a", "b"], 0.01)?);
        /// assert!(any.remove("a")? && any.kind() == Kind::Cuckoo);
        /// assert!(Cuckoo::try_from(any)?.contains("b"));
        /// # Ok::<(), Error>(())
        /// ```
        #[derive(Clone, Debug)]
        #[allow(clippy::large_enum_variant, reason = "a view allocates nothing")]
        pub enum AnyFilter<T: Storage = Owned> {
            $(#[doc = concat!("`", $name, "`.")] $filter(crate::$filter<T>),)*
        }

        $(
            impl<T: Storage> From<crate::$filter<T>> for AnyFilter<T> {
                fn from(filter: crate::$filter<T>) -> Self {
                    Self::$filter(filter)
                }
            }

            impl<T: Storage> TryFrom<AnyFilter<T>> for crate::$filter<T> {
                type Error = Error;

                fn try_from(any: AnyFilter<T>) -> Result<Self, Error> {
                    match any {
                        AnyFilter::$filter(filter) => Ok(filter),
                        other => Err(Error::WrongKind { wanted: Kind::$filter, found: other.kind() }),
                    }
                }
            }

            impl<T: Storage> crate::$filter<T> {
                inherent_contains!();
            }
        )*

        impl<T: Storage> AnyFilter<T> {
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
            fn inner(&self) -> &dyn Body {
                match self { $(Self::$filter(filter) => filter,)* }
            }

            pub(crate) fn read(kind: Kind, input: &mut Reader<T>, demand: Demand, seed: Seed) -> Result<Self, FileError> {
                match kind { $(Kind::$filter => Stored::read(input, demand, seed).map(Self::$filter),)* }
            }
        }

        #[allow(unused_variables, reason = "a kind that cannot do it has no use for the filter")]
        impl AnyFilter {
            fn try_insert(&mut self, hashes: &[KeyHash]) -> Option<Result<(), Full>> {
                match self {
                    $(Self::$filter(filter) => if_able!($inserts, match *hashes {
                        [hash] => filter.insert_hash(hash),
                        _ => filter.insert_hashes(hashes),
                    }),)*
                }
            }

            fn try_remove(&mut self, hashes: &[KeyHash]) -> Option<usize> {
                match self {
                    $(Self::$filter(filter) => if_able!($removes, match *hashes {
                        [hash] => filter.remove_hash(hash).into(),
                        _ => filter.remove_hashes(hashes),
                    }),)*
                }
            }

            fn try_clear(&mut self) -> Option<()> {
                match self { $(Self::$filter(filter) => if_able!($inserts, filter.clear()),)* }
            }

            fn try_merge(&mut self, other: &Self) -> Option<Result<(), Error>> {
                match (self, other) {
                    $((Self::$filter(ours), Self::$filter(theirs)) => if_able!($merges, ours.merge(theirs)),)*
                    _ => None,
                }
            }
        }
    };
}
with_every_filter!(define_any);

impl<T: Storage> AnyFilter<T> {
    inherent_contains!();
}

impl AnyFilter {
    fn cannot(&self, change: Change) -> Error {
        Error::Unsupported {
            kind: self.kind(),
            change,
        }
    }

    /// See [`Insert::insert_hashes`].
    ///
    /// ```
    /// # use filterlab_filters::{AnyFilter, prelude::*};
    /// let hashes = [Seed(0).hash("a")];
    /// assert!(AnyFilter::from(Bloom::new(10, 0.01)?).insert_hashes(&hashes).is_ok());
    /// assert!(AnyFilter::from(Xor::from_keys(["b"], 0.01)?).insert_hashes(&hashes).is_err());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn insert_hashes(&mut self, hashes: &[KeyHash]) -> Result<(), Error> {
        Ok(self
            .try_insert(hashes)
            .ok_or_else(|| self.cannot(Change::Insert))??)
    }

    /// See [`Insert::insert`].
    pub fn insert<Form>(&mut self, key: impl Key<Form>) -> Result<(), Error> {
        self.insert_hashes(&[self.seed().hash(key)])
    }

    /// See [`Insert::insert_batch`].
    pub fn insert_batch<Form>(
        &mut self,
        keys: impl IntoIterator<Item: Key<Form>>,
    ) -> Result<(), Error> {
        self.kind().check(Change::Insert)?;
        Ok(Hashing::new(self.seed(), keys)
            .insert(|hashes| self.try_insert(hashes).unwrap_or(Ok(())))?)
    }

    /// See [`Remove::remove_hashes`].
    pub fn remove_hashes(&mut self, hashes: &[KeyHash]) -> Result<usize, Error> {
        self.try_remove(hashes)
            .ok_or_else(|| self.cannot(Change::Remove))
    }

    /// See [`Remove::remove`].
    pub fn remove<Form>(&mut self, key: impl Key<Form>) -> Result<bool, Error> {
        Ok(self.remove_hashes(&[self.seed().hash(key)])? == 1)
    }

    /// See [`Remove::remove_batch`].
    pub fn remove_batch<Form>(
        &mut self,
        keys: impl IntoIterator<Item: Key<Form>>,
    ) -> Result<usize, Error> {
        self.kind().check(Change::Remove)?;
        Ok(Hashing::new(self.seed(), keys).count(|hashes| self.try_remove(hashes).unwrap_or(0)))
    }

    /// See [`Insert::clear`].
    pub fn clear(&mut self) -> Result<(), Error> {
        self.try_clear().ok_or_else(|| self.cannot(Change::Insert))
    }
}

/// Filters of two kinds, or of a kind that does not merge, give an error.
impl Merge for AnyFilter {
    fn merge(&mut self, other: &Self) -> Result<(), Error> {
        ensure_same("kind", self.kind(), other.kind())?;
        self.try_merge(other)
            .ok_or_else(|| self.cannot(Change::Merge))?
    }
}

impl<T: Storage> Body for AnyFilter<T> {
    fn write(&self, out: &mut Writer) {
        self.inner().write(out);
    }
}

impl<T: Storage> Filter for AnyFilter<T> {
    #[inline]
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
