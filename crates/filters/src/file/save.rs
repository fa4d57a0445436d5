//! From a filter, by reference, to the bytes of its file.

use super::exceptions::Exceptions;
use super::header::{Header, oldest_format};
use super::writer::Sink;
use super::{Body, FilterFile, Writer};
use crate::kind::with_every_filter;
use crate::{AnyFilter, Borrowed, KeyCount, KeyForm, Kind, Storage};
use alloc::vec::Vec;
#[cfg(feature = "std")]
use std::io;

/// All that goes into a file.
pub struct Contents<'a> {
    kind: Kind,
    filter: &'a dyn Body,
    /// None, if the filter's own count stands.
    keys: Option<KeyCount>,
    key_form: KeyForm,
    exceptions: Exceptions<Borrowed<'a>>,
}

impl<'a> Contents<'a> {
    fn of(kind: Kind, filter: &'a dyn Body) -> Self {
        Self {
            kind,
            filter,
            keys: None,
            key_form: KeyForm::Raw,
            exceptions: Exceptions::NONE,
        }
    }

    pub(super) fn format(&self) -> u32 {
        oldest_format(self.kind, self.key_form).max(if self.exceptions.is_empty() { 1 } else { 2 })
    }

    fn length(&self) -> u64 {
        self.write(None, 0, KeyCount::Exact(0))
    }

    fn write_to(&self, out: Sink) {
        self.write(
            Some(out),
            self.length(),
            self.keys.unwrap_or_else(|| self.filter.keys()),
        );
    }

    fn write(&self, out: Option<Sink>, length: u64, keys: KeyCount) -> u64 {
        let Self {
            kind,
            filter,
            key_form,
            ..
        } = *self;
        let (mut out, version) = (Writer::new(out), self.format());
        Header {
            version,
            kind,
            key_form,
            length,
            seed: filter.seed(),
            demand: filter.demand(),
            keys,
        }
        .write(&mut out);
        filter.write(&mut out);
        if version > 1 {
            self.exceptions.write(&mut out);
        }
        out.finish()
    }
}

/// Writes a filter file, without moving or copying the filter.
///
/// ```
/// # use filterlab_filters::prelude::*;
/// let (mut filter, mut bytes) = (Bloom::new(1000, 0.01)?, Vec::new());
/// filter.insert("a")?;
/// filter.write_to(&mut bytes)?;
/// assert!(Bloom::read_from(&bytes[..])?.contains("a") && filter.contains("a"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Save {
    #[doc(hidden)]
    fn with_contents<R>(&self, work: impl FnOnce(&Contents) -> R) -> R;

    /// The size of the file.
    fn file_bytes(&self) -> u64 {
        self.with_contents(|contents| contents.length())
    }

    /// The contents of the file.
    fn to_bytes(&self) -> Vec<u8> {
        self.with_contents(|contents| {
            let mut bytes = Vec::with_capacity(contents.length() as usize);
            contents.write_to(&mut |part| bytes.extend_from_slice(part));
            bytes
        })
    }

    /// Writes the contents of the file, in a few small pieces and a large one for each table.
    #[cfg(feature = "std")]
    fn write_to(&self, mut out: impl io::Write) -> io::Result<()> {
        let mut outcome = Ok(());
        self.with_contents(|contents| {
            contents.write_to(&mut |part| {
                if outcome.is_ok() {
                    outcome = out.write_all(part);
                }
            });
        });
        outcome
    }

    /// Writes the file atomically: after a failure or a kill, the old one is whole.
    #[cfg(feature = "files")]
    fn save(&self, path: impl AsRef<std::path::Path>) -> io::Result<()> {
        super::disk::write_beside(path.as_ref(), self)?.commit()
    }
}

macro_rules! filters_save {
    ($($filter:ident $name:literal $code:literal $can:tt),*) => {$(
        impl<T: Storage> Save for crate::$filter<T> {
            fn with_contents<R>(&self, work: impl FnOnce(&Contents) -> R) -> R {
                work(&Contents::of(Kind::$filter, self))
            }
        }
    )*};
}
with_every_filter!(filters_save);

impl<T: Storage> Save for AnyFilter<T> {
    fn with_contents<R>(&self, work: impl FnOnce(&Contents) -> R) -> R {
        work(&Contents::of(self.kind(), self))
    }
}

impl<T: Storage> Save for FilterFile<T> {
    fn with_contents<R>(&self, work: impl FnOnce(&Contents) -> R) -> R {
        let Self {
            filter,
            keys,
            key_form,
            exceptions,
        } = self;
        work(&Contents {
            keys: *keys,
            key_form: *key_form,
            exceptions: exceptions.borrowed(),
            ..Contents::of(filter.kind(), filter)
        })
    }
}

/// The calls of [`Save`], which here need no import.
impl<T: Storage> FilterFile<T> {
    /// See [`Save::file_bytes`].
    pub fn file_bytes(&self) -> u64 {
        Save::file_bytes(self)
    }

    /// See [`Save::to_bytes`].
    pub fn to_bytes(&self) -> Vec<u8> {
        Save::to_bytes(self)
    }

    /// See [`Save::save`].
    #[cfg(feature = "files")]
    pub fn save(&self, path: impl AsRef<std::path::Path>) -> io::Result<()> {
        Save::save(self, path)
    }
}
