//! What can be a key.

/// Bytes, or an integer, which stands for its little-endian bytes. `Form` is inferred.
///
/// An integer's type is part of the key: `7_u32` and `7_u64` differ, and a bare `7` is an `i32`.
/// `usize` is no key, since its width depends on the machine.
///
/// ```
/// # use filterlab_filters::prelude::*;
/// let filter = Xor::from_keys([7_u64, 8], 1e-6)?;
/// assert!(filter.contains(7_u64) && filter.contains(8_u64.to_le_bytes()));
/// # Ok::<(), Error>(())
/// ```
pub trait Key<Form> {
    /// The bytes that are hashed.
    fn key_bytes(&self) -> impl AsRef<[u8]>;
}

/// The form of a key that is bytes.
pub enum Bytes {}

/// The form of a key that is an integer.
pub enum Integer {}

impl<K: AsRef<[u8]>> Key<Bytes> for K {
    #[inline(always)]
    fn key_bytes(&self) -> impl AsRef<[u8]> {
        self.as_ref()
    }
}

macro_rules! integers_are_keys {
    ($($integer:ty)*) => {$(
        impl Key<Integer> for $integer {
            #[inline(always)]
            fn key_bytes(&self) -> impl AsRef<[u8]> {
                self.to_le_bytes()
            }
        }

        impl Key<Integer> for &$integer {
            #[inline(always)]
            fn key_bytes(&self) -> impl AsRef<[u8]> {
                self.to_le_bytes()
            }
        }
    )*};
}
integers_are_keys!(u8 u16 u32 u64 u128 i8 i16 i32 i64 i128);
