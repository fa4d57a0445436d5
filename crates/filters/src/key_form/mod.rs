//! How keys were normalised before they were hashed.

mod literal_host;
#[cfg(feature = "url")]
mod web_host;

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::fmt;

/// How keys were normalised before they were hashed. A filter file records it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyForm {
    /// Byte for byte.
    #[default]
    Raw,
    /// Without the Unicode white space around them.
    Trimmed,
    /// The lower-case host as it is spelled, so `%65vil.test` is not `evil.test`. Filters of
    /// format 1 have this form; for new ones, use [`WebHost`](Self::WebHost).
    Host,
    /// The host that a browser would visit, by the WHATWG URL rules: `--key host`.
    #[cfg(feature = "url")]
    WebHost,
    /// As [`WebHost`](Self::WebHost), and a name covers its subdomains: `--key domain`.
    #[cfg(feature = "url")]
    Domain,
    /// Trimmed and in lower case: `--key lower`.
    Lower,
}

impl KeyForm {
    /// `key` in this form. A key that has no host is only trimmed.
    ///
    /// To ask a filter file, call [`FilterFile::contains`](crate::FilterFile::contains), which
    /// also applies its exceptions and looks up parent domains.
    ///
    /// ```
    /// use filterlab_filters::KeyForm;
    ///
    /// let key = b" https://me@Ads.Example.com:8080/Pixel ";
    /// assert_eq!(&*KeyForm::Raw.apply(key), key);
    /// assert_eq!(&*KeyForm::Trimmed.apply(key), b"https://me@Ads.Example.com:8080/Pixel");
    /// assert_eq!(&*KeyForm::Lower.apply(key), b"https://me@ads.example.com:8080/pixel");
    /// assert_eq!(&*KeyForm::WebHost.apply(key), b"ads.example.com");
    /// ```
    #[inline]
    pub fn apply(self, key: &[u8]) -> Cow<'_, [u8]> {
        match self {
            Self::Raw => Cow::Borrowed(key),
            Self::Trimmed => Cow::Borrowed(Self::trim(key)),
            Self::Host => lower_case(literal_host::of(Self::trim(key))),
            #[cfg(feature = "url")]
            Self::WebHost | Self::Domain => {
                Self::host(key).unwrap_or_else(|| Cow::Borrowed(Self::trim(key)))
            }
            Self::Lower => lower_case(Self::trim(key)),
        }
    }

    /// `key` in the form [`Trimmed`](Self::Trimmed), which never needs a copy.
    ///
    /// ```
    /// use filterlab_filters::KeyForm;
    ///
    /// assert_eq!(KeyForm::trim("\u{a0}a b\r\n".as_bytes()), b"a b");
    /// ```
    #[inline]
    pub fn trim(key: &[u8]) -> &[u8] {
        match key {
            [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => key,
            _ => trim_unicode(key),
        }
    }

    /// The host of a URL or a name by the WHATWG URL rules, if it has one.
    ///
    /// ```
    /// use filterlab_filters::KeyForm;
    ///
    /// assert_eq!(&*KeyForm::host(b"http://%65vil.test/").unwrap(), b"evil.test");
    /// assert_eq!(KeyForm::host(b"/only/a/path"), None);
    /// ```
    #[cfg(feature = "url")]
    #[inline]
    pub fn host(key: &[u8]) -> Option<Cow<'_, [u8]>> {
        web_host::of(Self::trim(key))
    }

    /// The keys that cover `key`, which is in this form already: itself and, under
    /// [`Domain`](Self::Domain), each domain above it.
    ///
    /// ```
    /// use filterlab_filters::KeyForm;
    ///
    /// assert!(KeyForm::Domain.covering(b"a.b.test").eq([&b"a.b.test"[..], b"b.test", b"test"]));
    /// assert_eq!(KeyForm::Domain.covering(b"192.0.2.1").count(), 1);
    /// ```
    #[inline]
    pub fn covering(self, key: &[u8]) -> impl Iterator<Item = &[u8]> {
        let has_parents = self.covers_subdomains();
        #[cfg(feature = "url")]
        let has_parents = has_parents && web_host::is_domain(key);
        core::iter::successors(Some(key), move |name| {
            let dot = has_parents.then(|| name.iter().position(|&byte| byte == b'.'))??;
            Some(&name[dot + 1..])
        })
    }

    /// How many times a lookup can meet a false positive. Build the filter for the wanted rate
    /// divided by this. Under [`Domain`](Self::Domain) it allows for names of five labels.
    ///
    /// ```
    /// use filterlab_filters::KeyForm;
    ///
    /// assert_eq!([KeyForm::WebHost.probes(), KeyForm::Domain.probes()], [1, 4]);
    /// ```
    pub fn probes(self) -> u32 {
        if self.covers_subdomains() { 4 } else { 1 }
    }

    #[inline]
    pub(crate) fn covers_subdomains(self) -> bool {
        match self {
            #[cfg(feature = "url")]
            Self::Domain => true,
            _ => false,
        }
    }

    /// Its name in `filterlab info`.
    ///
    /// ```
    /// assert_eq!(filterlab_filters::KeyForm::WebHost.name(), "host");
    /// ```
    pub fn name(self) -> &'static str {
        match self {
            Self::Raw => "raw",
            Self::Trimmed => "trimmed",
            Self::Host => "host",
            #[cfg(feature = "url")]
            Self::WebHost => "host",
            #[cfg(feature = "url")]
            Self::Domain => "domain",
            Self::Lower => "lower",
        }
    }
}

impl fmt::Display for KeyForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Host => f.pad("host as spelled"),
            _ => f.pad(self.name()),
        }
    }
}

/// Bytes that are not UTF-8 are not white space.
fn trim_unicode(key: &[u8]) -> &[u8] {
    let spaces = |text: &str, trim: fn(&str) -> &str| text.len() - trim(text).len();
    let first = key.utf8_chunks().next();
    let key = &key[first.map_or(0, |chunk| spaces(chunk.valid(), str::trim_start))..];
    let last = key.utf8_chunks().last();
    let last = last.filter(|chunk| chunk.invalid().is_empty());
    &key[..key.len() - last.map_or(0, |chunk| spaces(chunk.valid(), str::trim_end))]
}

/// Letter by letter, so that a letter's case does not depend on its neighbours.
#[inline]
fn lower_case(key: &[u8]) -> Cow<'_, [u8]> {
    if key.is_ascii() {
        // Folded, since a loop with an early exit is not vectorised.
        let has_capitals = key
            .iter()
            .fold(false, |any, b| any | b.is_ascii_uppercase());
        return match has_capitals {
            true => Cow::Owned(key.to_ascii_lowercase()),
            false => Cow::Borrowed(key),
        };
    }
    let mut lower = Vec::with_capacity(key.len());
    for chunk in key.utf8_chunks() {
        for letter in chunk.valid().chars().flat_map(char::to_lowercase) {
            lower.extend(letter.encode_utf8(&mut [0; 4]).bytes());
        }
        lower.extend(chunk.invalid());
    }
    Cow::Owned(lower)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_that_are_not_utf8_are_kept() {
        assert_eq!(KeyForm::trim(b" \xa0caf\xe9\x85 "), b"\xa0caf\xe9\x85");
        assert_eq!(KeyForm::trim(b" a \xe9"), b"a \xe9");
        assert_eq!(&*KeyForm::Host.apply(b"Caf\xe9.fr/x"), b"caf\xe9.fr");
        assert_eq!(&*KeyForm::Lower.apply(b" \xc3\x9cB\xe9"), b"\xc3\xbcb\xe9");
    }
}
