//! The start of a filter file.

use super::{FileError, Writer};
use crate::{Demand, KeyCount, KeyForm, Kind, Seed, Tuning};

/// The high bit and the line ending show when a transfer has treated the file as text.
const MAGIC: [u8; 8] = *b"\x89FLAB\r\n\x1a";
pub(super) const VERSION: u32 = 2;
pub(super) const HEADER_BYTES: usize = 56;
/// Tables start on a cache line, so that a mapped file is as quick as one that was loaded.
pub(super) const TABLE_ALIGNMENT: u64 = 64;

/// A key form's code is its place here. Two need the `url` feature.
const KEY_FORMS: [Option<KeyForm>; 6] = {
    #[cfg(feature = "url")]
    let [web_host, domain] = [Some(KeyForm::WebHost), Some(KeyForm::Domain)];
    #[cfg(not(feature = "url"))]
    let [web_host, domain] = [None, None];
    [
        Some(KeyForm::Raw),
        Some(KeyForm::Trimmed),
        Some(KeyForm::Host),
        web_host,
        domain,
        Some(KeyForm::Lower),
    ]
};

pub(super) fn padding(position: u64, alignment: u64) -> usize {
    (position.wrapping_neg() % alignment) as usize
}

/// The oldest format that has this kind and key form.
pub(super) fn oldest_format(kind: Kind, key_form: KeyForm) -> u32 {
    if kind as u8 <= Kind::Ribbon as u8 && KEY_FORMS[..3].contains(&Some(key_form)) {
        1
    } else {
        2
    }
}

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub version: u32,
    pub kind: Kind,
    pub key_form: KeyForm,
    pub length: u64,
    pub seed: Seed,
    pub demand: Demand,
    pub keys: KeyCount,
}

impl Header {
    pub fn write(self, out: &mut Writer) {
        let key_form = KEY_FORMS
            .iter()
            .take_while(|&&form| form != Some(self.key_form))
            .count();
        let is_exact = matches!(self.keys, KeyCount::Exact(_));
        out.bytes(&MAGIC);
        out.bytes(&self.version.to_le_bytes());
        out.bytes(&[
            self.kind as u8,
            key_form as u8,
            self.demand.tuning() as u8,
            is_exact.into(),
        ]);
        out.numbers([
            self.length,
            self.seed.0,
            self.demand.keys(),
            self.demand.target().to_bits(),
            self.keys.get(),
        ]);
    }

    /// The header that `start` begins with. The file has `found` bytes, if that is known.
    pub fn read(start: &[u8], found: Option<u64>) -> Result<Self, FileError> {
        if start.is_empty() || !MAGIC.starts_with(&start[..start.len().min(8)]) {
            return Err(FileError::Foreign);
        }
        let Some(
            &[
                _,
                [a, b, c, d, kind, key_form, tuning, is_exact],
                length,
                seed,
                capacity,
                target,
                keys,
            ],
        ) = start.as_chunks().0.first_chunk()
        else {
            return Err(FileError::Cut {
                expected: HEADER_BYTES as u64,
                found: start.len() as u64,
            });
        };
        let [length, seed, capacity, target, keys] =
            [length, seed, capacity, target, keys].map(u64::from_le_bytes);
        let version = match u32::from_le_bytes([a, b, c, d]) {
            0 => return Err(FileError::Damaged("format version")),
            known @ ..=VERSION => known,
            newer => return Err(FileError::Newer(newer)),
        };
        match found {
            Some(found) if found < length => {
                return Err(FileError::Cut {
                    expected: length,
                    found,
                });
            }
            _ if length < found.unwrap_or(HEADER_BYTES as u64) => {
                return Err(FileError::Damaged("length"));
            }
            _ => {}
        }
        let demand = Demand::new(capacity, f64::from_bits(target))
            .map_err(|_| FileError::Damaged("capacity or target"))?;
        Ok(Self {
            version,
            kind: Kind::ALL
                .into_iter()
                .find(|&known| known as u8 == kind)
                .ok_or(FileError::Damaged("kind of filter"))?,
            key_form: KEY_FORMS
                .get(usize::from(key_form))
                .ok_or(FileError::Damaged("key form"))?
                .ok_or(FileError::NeedsUrlRules)?,
            length,
            seed: Seed(seed),
            demand: demand.tuned(
                *Tuning::ALL
                    .get(usize::from(tuning))
                    .ok_or(FileError::Damaged("tuning"))?,
            ),
            keys: if is_exact == 1 {
                KeyCount::Exact(keys)
            } else {
                KeyCount::Estimated(keys)
            },
        })
    }
}
