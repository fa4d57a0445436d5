//! Filter files: one versioned, little-endian format for every filter.

mod changes;
#[cfg(feature = "files")]
mod disk;
mod exceptions;
mod header;
mod load;
mod matching;
mod reader;
mod save;
#[cfg(feature = "serde")]
mod serde;
mod writer;

#[cfg(feature = "files")]
pub use disk::FileLock;
pub use load::Load;
pub(crate) use reader::{Reader, Stored};
#[cfg(target_has_atomic = "64")]
pub(crate) use save::Contents;
pub use save::Save;
pub(crate) use writer::{Body, Writer};

use crate::{AnyFilter, Borrowed, Error, Filter, KeyCount, KeyForm, Owned, Storage};
use exceptions::Exceptions;
use header::VERSION;

/// Why a filter file could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The system could not read it.
    #[cfg(feature = "std")]
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// It is some other kind of file.
    #[error("it is not a filter file; make one with `filterlab build`")]
    Foreign,
    /// A later release wrote it.
    #[error("it has format {0}, and this release reads formats up to {VERSION}; upgrade filterlab")]
    Newer(u32),
    /// It ends early.
    #[error("it is cut short, at {found} bytes of at least {expected}; copy or build it again")]
    Cut {
        /// The bytes that it should have.
        expected: u64,
        /// The bytes that it has.
        found: u64,
    },
    /// The named part of it is wrong.
    #[error("it is damaged (its {0} is wrong); copy or build it again")]
    Damaged(&'static str),
    /// Its keys are hosts or domains, and the library was built without the `url` feature.
    #[error("its keys follow the URL rules; turn on the `url` feature of filterlab-filters")]
    NeedsUrlRules,
    /// A filter alone would not give the file's answers.
    #[error(
        "it normalises its keys or has exceptions; read it as a FilterFile, which applies those"
    )]
    NeedsKeyForm,
    /// It is another kind of filter, or there is no memory for it.
    #[error(transparent)]
    Filter(#[from] Error),
}

/// A filter with what a file records about its keys.
#[derive(Clone, Debug)]
pub struct FilterFile<T: Storage = Owned> {
    filter: AnyFilter<T>,
    /// None, if the filter's own count stands.
    keys: Option<KeyCount>,
    key_form: KeyForm,
    exceptions: Exceptions<T>,
}

/// A filter file where it lies, such as in a memory map or a block of another file. It allocates
/// nothing and copies nothing, and its bytes can have any alignment.
///
/// ```
/// # use filterlab_filters::{Borrowed, prelude::*};
/// let bytes = SplitBlock::from_keys(["a"], 0.01)?.to_bytes();
/// let view = FilterView::open(&bytes)?;
/// assert!(view.contains("a"));
///
/// // As its own type, it saves each lookup a call.
/// let filter: SplitBlock<Borrowed> = view.into_filter().try_into()?;
/// assert!(filter.contains("a"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub type FilterView<'a> = FilterFile<Borrowed<'a>>;

impl<T: Storage> FilterFile<T> {
    /// A file of keys taken byte for byte, with the filter's own count of them.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// let file = FilterFile::new(Bloom::from_keys(["a"], 0.01)?);
    /// assert_eq!(file.filter().kind(), Kind::Bloom);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn new(filter: impl Into<AnyFilter<T>>) -> Self {
        Self {
            filter: filter.into(),
            keys: None,
            key_form: KeyForm::Raw,
            exceptions: Exceptions::NONE,
        }
    }

    /// Records how keys were normalised, so that queries can be treated alike.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// let file = FilterFile::new(Bloom::from_keys(["a"], 0.01)?);
    /// assert_eq!(file.with_key_form(KeyForm::Host).key_form(), KeyForm::Host);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn with_key_form(self, key_form: KeyForm) -> Self {
        Self { key_form, ..self }
    }

    /// Records the number of distinct keys, where the caller knows it better than the filter.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// let file = FilterFile::new(Bloom::from_keys(["a"], 0.01)?);
    /// assert_eq!(file.with_exact_keys(1).keys(), KeyCount::Exact(1));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn with_exact_keys(self, keys: u64) -> Self {
        Self {
            keys: Some(KeyCount::Exact(keys)),
            ..self
        }
    }

    /// The filter alone, without the key form and the exceptions of [`contains`](Self::contains).
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// let file = FilterFile::new(Bloom::from_keys(["a"], 0.01)?);
    /// assert!(file.filter().contains("a"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn filter(&self) -> &AnyFilter<T> {
        &self.filter
    }

    /// The filter, to keep or to change.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// let file = FilterFile::new(Bloom::from_keys(["a"], 0.01)?);
    /// assert!(matches!(file.into_filter(), AnyFilter::Bloom(_)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn into_filter(self) -> AnyFilter<T> {
        self.filter
    }

    /// How many distinct keys it holds.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// let file = FilterFile::new(Bloom::from_keys(["a"], 0.01)?);
    /// assert_eq!(file.keys(), KeyCount::Estimated(1));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn keys(&self) -> KeyCount {
        self.keys.unwrap_or_else(|| self.filter.keys())
    }

    /// How keys were normalised.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// let file = FilterFile::new(Bloom::from_keys(["a"], 0.01)?);
    /// assert_eq!(file.key_form(), KeyForm::Raw);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn key_form(&self) -> KeyForm {
        self.key_form
    }

    /// The false-positive rate that the model gives at the recorded key count.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// let file = FilterFile::new(Bloom::from_keys(["a"], 0.01)?);
    /// assert!(file.expected_fpr() <= 0.01);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn expected_fpr(&self) -> f64 {
        let rate = self.filter.fpr_at(self.keys().get());
        let probes = self.key_form.probes()
            + u32::from(self.key_form.covers_subdomains() && self.exceptions.top_level.is_none());
        (0..probes).fold(0.0, |any, _| any + (1.0 - any) * rate)
    }

    /// The rate that it was built for: the filter's target, times the key form's probes.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// assert_eq!(FilterFile::new(Bloom::from_keys(["a"], 0.01).unwrap()).target_fpr(), 0.01);
    /// ```
    pub fn target_fpr(&self) -> f64 {
        self.filter.demand().target() * f64::from(self.key_form.probes())
    }

    /// The format that it is saved in: the oldest that can hold it.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// assert_eq!(FilterFile::new(Bloom::from_keys(["a"], 0.01).unwrap()).format(), 1);
    /// ```
    pub fn format(&self) -> u32 {
        self.with_contents(|contents| contents.format())
    }
}
