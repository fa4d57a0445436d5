//! From the bytes of a file to a filter of its own, or to a view of them.

use super::exceptions::Exceptions;
use super::header::{HEADER_BYTES, Header};
use super::reader::{Copying, Input, Lending};
use super::{FileError, FilterFile, FilterView, Reader};
use crate::{AnyFilter, Error, KeyForm, Storage};
#[cfg(feature = "std")]
use std::io::{self, Read};

impl<T: Storage> FilterFile<T> {
    fn read(header: Header, input: &mut dyn Input<T>, is_checked: bool) -> Result<Self, FileError> {
        let mut input = Reader::new(input, header.length, is_checked);
        let filter = AnyFilter::read(header.kind, &mut input, header.demand, header.seed)?;
        let exceptions = if header.version > 1 {
            Exceptions::read(&mut input)?
        } else {
            Exceptions::NONE
        };
        input.finish()?;
        Ok(Self {
            filter,
            keys: Some(header.keys),
            key_form: header.key_form,
            exceptions,
        })
    }
}

impl<'a> FilterView<'a> {
    /// A view of the contents of a file, which it reads once to check them.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let bytes = Ribbon::from_keys(["a"], 0.01)?.to_bytes();
    /// assert!(FilterView::open(&bytes)?.contains("a"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open(bytes: &'a [u8]) -> Result<Self, FileError> {
        Self::lend(bytes, true)
    }

    /// The same in constant time, for bytes that were checked some other way. It checks the
    /// parameters, but not the checksum. Damaged bytes give wrong answers, and nothing worse.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let bytes = Ribbon::from_keys(["a"], 0.01)?.to_bytes();
    /// assert!(FilterView::open_without_checksum(&bytes)?.contains("a"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open_without_checksum(bytes: &'a [u8]) -> Result<Self, FileError> {
        Self::lend(bytes, false)
    }

    fn lend(file: &'a [u8], is_checked: bool) -> Result<Self, FileError> {
        let header = Header::read(file, Some(file.len() as u64))?;
        Self::read(
            header,
            &mut Lending {
                file,
                position: HEADER_BYTES,
                is_checked,
            },
            is_checked,
        )
    }
}

impl FilterFile {
    /// Reads and checks the contents of a file.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let bytes = Xor::from_keys(["a"], 0.01).unwrap().to_bytes();
    /// assert!(FilterFile::from_bytes(&bytes).is_ok());
    /// assert!(FilterFile::from_bytes(&bytes[..100]).is_err());
    /// ```
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let header = Header::read(bytes, Some(bytes.len() as u64))?;
        let mut rest = Lending {
            file: bytes,
            position: HEADER_BYTES,
            is_checked: false,
        };
        Self::read(
            header,
            &mut Copying::after(&bytes[..HEADER_BYTES], |part| rest.fill(part)),
            true,
        )
    }

    /// Reads and checks one file, and leaves what follows it unread.
    #[cfg(feature = "std")]
    pub fn read_from(input: impl Read) -> Result<Self, FileError> {
        Self::read_stream(input, None)
    }

    /// Reads and checks a file. It allocates no more than the file's size.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("blocked.filter");
    /// Ribbon::from_keys(["a"], 0.01)?.save(&path)?;
    /// assert!(FilterFile::load(&path)?.contains("a"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[cfg(feature = "files")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, FileError> {
        let (file, length) = super::disk::open(path.as_ref())?;
        Self::read_stream(io::BufReader::new(file), Some(length))
    }

    #[cfg(feature = "std")]
    fn read_stream(mut input: impl Read, found: Option<u64>) -> Result<Self, FileError> {
        let mut start = alloc::vec::Vec::new();
        input
            .by_ref()
            .take(HEADER_BYTES as u64)
            .read_to_end(&mut start)?;
        let header = Header::read(&start, found)?;
        let (mut rest, expected) = (
            input.take(header.length - HEADER_BYTES as u64),
            header.length,
        );
        let read = |part: &mut [u8]| match rest.read_exact(part) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(FileError::Cut {
                expected,
                found: expected - rest.limit(),
            }),
            outcome => Ok(outcome?),
        };
        Self::read(header, &mut Copying::after(&start, read), true)
    }
}

/// Reads a filter file as one kind of filter.
///
/// A filter alone takes keys byte for byte and has no exceptions, so a file that needs more is
/// refused. That is so for most from `filterlab build`: read those as a [`FilterFile`].
///
/// ```
/// # use filterlab_filters::prelude::*;
/// let bytes = Cuckoo::from_keys(["a"], 0.01)?.to_bytes();
/// assert!(Cuckoo::from_bytes(&bytes)?.remove("a") && Bloom::from_bytes(&bytes).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Load: TryFrom<AnyFilter, Error = Error> {
    /// See [`FilterFile::from_bytes`].
    fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        alone(FilterFile::from_bytes(bytes)?)
    }

    /// See [`FilterFile::read_from`].
    #[cfg(feature = "std")]
    fn read_from(input: impl Read) -> Result<Self, FileError> {
        alone(FilterFile::read_from(input)?)
    }

    /// See [`FilterFile::load`].
    #[cfg(feature = "files")]
    fn load(path: impl AsRef<std::path::Path>) -> Result<Self, FileError> {
        alone(FilterFile::load(path)?)
    }
}

impl<F: TryFrom<AnyFilter, Error = Error>> Load for F {}

fn alone<F: Load>(file: FilterFile) -> Result<F, FileError> {
    if file.key_form != KeyForm::Raw || !file.exceptions.is_empty() {
        return Err(FileError::NeedsKeyForm);
    }
    Ok(file.filter.try_into()?)
}
