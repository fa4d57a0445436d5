//! Filter files: one versioned, little-endian format for every filter.

mod codec;
mod exceptions;
mod matching;

pub(crate) use codec::{Reader, Stored, Writer};

use crate::{AnyFilter, Demand, Filter, KeyCount, KeyForm, Kind, Seed, Tuning};
use atomic_write_file::AtomicWriteFile;
use exceptions::Exceptions;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

/// The high bit and the line ending show when a transfer has treated the file as text.
const MAGIC: [u8; 8] = *b"\x89FLAB\r\n\x1a";
const VERSION: u32 = 2;
const HEADER_BYTES: u64 = 56;

/// A code in the file is an index into one of these.
const KEY_FORMS: [KeyForm; 6] = [
    KeyForm::Raw,
    KeyForm::Trimmed,
    KeyForm::Host,
    KeyForm::WebHost,
    KeyForm::Domain,
    KeyForm::Lower,
];
const TUNINGS: [Tuning; 3] = [Tuning::Smallest, Tuning::Aligned, Tuning::Roomy];

/// Why a filter file could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The system could not read it.
    #[error(transparent)]
    Io(#[from] io::Error),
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
}

/// A filter with what a file records about its keys.
#[derive(Clone, Debug)]
pub struct FilterFile {
    filter: AnyFilter,
    keys: KeyCount,
    key_form: KeyForm,
    exceptions: Exceptions,
}

impl FilterFile {
    /// A file of keys taken byte for byte, with the filter's own count of them.
    ///
    /// ```
    /// # use filterlab_filters::{prelude::*, *};
    /// let file = FilterFile::new(Bloom::from_keys(["a"], 0.01)?);
    /// assert_eq!(file.filter().kind(), Kind::Bloom);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn new(filter: impl Into<AnyFilter>) -> Self {
        let filter = filter.into();
        Self {
            keys: filter.keys(),
            filter,
            key_form: KeyForm::Raw,
            exceptions: Exceptions::default(),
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
            keys: KeyCount::Exact(keys),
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
    pub fn filter(&self) -> &AnyFilter {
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
    pub fn into_filter(self) -> AnyFilter {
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
        self.keys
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
        let rate = self.filter.fpr_at(self.keys.get());
        let probes = self.key_form.probes()
            + u32::from(self.key_form == KeyForm::Domain && self.exceptions.top_level.is_none());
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
        if KEY_FORMS[..3].contains(&self.key_form) && self.exceptions.is_empty() {
            1
        } else {
            2
        }
    }

    /// Writes the file atomically: after a failure or a kill, the old one is whole.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("blocked.filter");
    /// FilterFile::new(Ribbon::from_keys(["a"], 0.01)?).save(&path)?;
    /// assert!(path.exists());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        // Renaming over a link or a device would replace it, not write to it.
        let path = follow_links(path.as_ref())?;
        if path.exists() && !path.is_file() {
            return Err(io::Error::other(
                "it is not a regular file; give the name of one",
            ));
        }
        let mut out = BufWriter::new(AtomicWriteFile::open(path)?);
        self.write(Some(&mut out), self.file_bytes()).1?;
        out.into_inner()?.commit()
    }

    /// Reads and checks a file. It allocates no more than the file's size.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("blocked.filter");
    /// # FilterFile::new(Ribbon::from_keys(["a"], 0.01)?).save(&path)?;
    /// assert!(FilterFile::load(&path)?.filter().contains("a"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let metadata = path.as_ref().metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file; give the name of one").into());
        }
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        Self::read(&mut BufReader::new(file), length)
    }

    /// The size of the file.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let file = FilterFile::new(Xor::from_keys(["a"], 0.01).unwrap());
    /// assert_eq!(file.file_bytes(), file.to_bytes().len() as u64);
    /// ```
    pub fn file_bytes(&self) -> u64 {
        self.write(None, 0).0
    }

    /// The contents of the file.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let bytes = |keys| FilterFile::new(Xor::from_keys(keys, 0.01).unwrap()).to_bytes();
    /// assert_eq!(bytes(["a", "b"]), bytes(["b", "a"]));
    /// ```
    pub fn to_bytes(&self) -> Vec<u8> {
        let length = self.file_bytes();
        let mut bytes = Vec::with_capacity(length as usize);
        self.write(Some(&mut bytes), length)
            .1
            .expect("writing to memory cannot fail");
        bytes
    }

    /// Reads and checks the contents of a file.
    ///
    /// ```
    /// # use filterlab_filters::prelude::*;
    /// let bytes = FilterFile::new(Xor::from_keys(["a"], 0.01).unwrap()).to_bytes();
    /// assert!(FilterFile::from_bytes(&bytes).is_ok());
    /// assert!(FilterFile::from_bytes(&bytes[..100]).is_err());
    /// ```
    pub fn from_bytes(mut bytes: &[u8]) -> Result<Self, FileError> {
        let length = bytes.len() as u64;
        Self::read(&mut bytes, length)
    }

    fn write(&self, out: Option<&mut dyn Write>, length: u64) -> (u64, io::Result<()>) {
        fn code<T: PartialEq, const N: usize>(all: [T; N], value: T) -> u8 {
            all.iter().take_while(|&other| *other != value).count() as u8
        }
        let (mut out, demand) = (Writer::new(out), self.filter.demand());
        out.bytes(&MAGIC);
        out.bytes(&self.format().to_le_bytes());
        out.bytes(&[
            self.filter.kind() as u8,
            code(KEY_FORMS, self.key_form),
            code(TUNINGS, demand.tuning()),
            matches!(self.keys, KeyCount::Exact(_)).into(),
        ]);
        out.numbers([
            length,
            self.filter.seed().0,
            demand.keys(),
            demand.target().to_bits(),
            self.keys.get(),
        ]);
        self.filter.write(&mut out);
        if self.format() > 1 {
            self.exceptions.write(&mut out);
        }
        out.finish()
    }

    fn read(input: &mut dyn Read, found: u64) -> Result<Self, FileError> {
        let mut input = Reader::new(input, found);
        let (version, [kind, key_form, tuning, exact]) = Self::read_start(&mut input, found)?;
        let kind = Kind::ALL
            .into_iter()
            .find(|&known| known as u8 == kind)
            .ok_or(FileError::Damaged("kind of filter"))?;
        let key_form = *KEY_FORMS
            .get(usize::from(key_form))
            .ok_or(FileError::Damaged("key form"))?;
        let tuning = *TUNINGS
            .get(usize::from(tuning))
            .ok_or(FileError::Damaged("tuning"))?;

        let mut number = || input.number("header", 0..=u64::MAX);
        let (seed, capacity, target, keys) = (
            Seed(number()?),
            number()?,
            f64::from_bits(number()?),
            number()?,
        );
        let demand =
            Demand::new(capacity, target).map_err(|_| FileError::Damaged("capacity or target"))?;
        let keys = if exact == 1 {
            KeyCount::Exact(keys)
        } else {
            KeyCount::Estimated(keys)
        };
        let filter = AnyFilter::read(kind, &mut input, demand.tuned(tuning), seed)?;
        let exceptions = match version {
            1 => Exceptions::default(),
            _ => Exceptions::read(&mut input)?,
        };
        input.finish()?;
        Ok(Self {
            filter,
            keys,
            key_form,
            exceptions,
        })
    }

    /// Checks the magic, the version and the length, and returns the version and the four codes.
    fn read_start(input: &mut Reader, found: u64) -> Result<(u32, [u8; 4]), FileError> {
        let mut magic = MAGIC;
        input.bytes(&mut magic[..found.min(8) as usize])?;
        if magic != MAGIC || found == 0 {
            return Err(FileError::Foreign);
        }
        if found < HEADER_BYTES {
            return Err(FileError::Cut {
                expected: HEADER_BYTES,
                found,
            });
        }
        let (mut version, mut codes) = ([0; 4], [0; 4]);
        input.bytes(&mut version)?;
        let version = u32::from_le_bytes(version);
        match version {
            1..=VERSION => input.bytes(&mut codes)?,
            0 => return Err(FileError::Damaged("format version")),
            newer => return Err(FileError::Newer(newer)),
        }
        match input.number("length", found..=u64::MAX)? {
            expected if expected > found => Err(FileError::Cut { expected, found }),
            _ => Ok((version, codes)),
        }
    }
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        match path.read_link() {
            Ok(target) => path = path.parent().unwrap_or(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other(
        "its symbolic links form a loop; give another name",
    ))
}
