//! Serde for filters and files, as the bytes of a file.

use super::{FileError, FilterFile, Load, Save};
use crate::kind::with_every_filter;
use alloc::vec::Vec;
use core::fmt;
use serde_core::de::{Error, SeqAccess, Visitor};
use serde_core::{Deserialize, Deserializer, Serialize, Serializer};

struct FromBytes<F>(fn(&[u8]) -> Result<F, FileError>);

impl<'de, F> Visitor<'de> for FromBytes<F> {
    type Value = F;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the bytes of a filter file")
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<F, E> {
        self.0(bytes).map_err(E::custom)
    }

    /// Formats of text have no bytes of their own.
    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<F, A::Error> {
        let bytes = core::iter::from_fn(|| items.next_element().transpose());
        self.visit_bytes(&bytes.collect::<Result<Vec<u8>, _>>()?)
    }
}

macro_rules! as_file {
    ($($filter:ident $name:literal $code:literal $can:tt),*) => {
        as_file!(FilterFile $(, crate::$filter)*);
    };
    ($($own:ty),*) => {$(
        impl Serialize for $own {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_bytes(&self.to_bytes())
            }
        }

        impl<'de> Deserialize<'de> for $own {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_byte_buf(FromBytes(Self::from_bytes))
            }
        }
    )*};
}
with_every_filter!(as_file);
