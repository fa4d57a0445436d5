//! How keys were normalised before they were hashed.

use bstr::ByteSlice;
use std::borrow::Cow;

/// How keys were normalised before they were hashed. A filter file records it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KeyForm {
    /// Byte for byte.
    #[default]
    Raw,
    /// Without the Unicode white space around them.
    Trimmed,
    /// URLs and domains alike, reduced to their lower-case host.
    Host,
}

impl KeyForm {
    /// `key` in this form. Pass a key through it before asking a filter that was built that way.
    ///
    /// ```
    /// use filterlab_filters::KeyForm;
    ///
    /// let key = b" https://me@Ads.Example.com:8080/Pixel?id=1 ";
    /// assert_eq!(&*KeyForm::Raw.apply(key), key);
    /// assert_eq!(&*KeyForm::Trimmed.apply(key), b"https://me@Ads.Example.com:8080/Pixel?id=1");
    /// assert_eq!(&*KeyForm::Host.apply(key), b"ads.example.com");
    /// assert_eq!(&*KeyForm::Host.apply(b"ADS.example.com."), b"ads.example.com");
    /// ```
    #[inline]
    pub fn apply(self, key: &[u8]) -> Cow<'_, [u8]> {
        match self {
            Self::Raw => Cow::Borrowed(key),
            Self::Trimmed => Cow::Borrowed(Self::trim(key)),
            Self::Host => lower_case(host(Self::trim(key))),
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
            _ => key.trim_with(char::is_whitespace),
        }
    }
}

/// The host of a URL or a domain. A key without one, such as a path, stays whole.
fn host(key: &[u8]) -> &[u8] {
    let mut authority = after_scheme(key);
    let (mut start, mut colons) = (0, 0);
    for (at, byte) in authority.iter().enumerate() {
        match byte {
            b'/' | b'?' | b'#' | b'\\' => {
                authority = &authority[..at];
                break;
            }
            b'@' => (start, colons) = (at + 1, 0),
            b':' => colons += 1,
            _ => {}
        }
    }
    let host = match &authority[start..] {
        [b'[', address @ ..] => address.split_once_str("]").map_or(address, |split| split.0),
        // More colons than one are an IPv6 address without brackets.
        host if colons == 1 => without_port(host),
        host => host,
    };
    match host.strip_suffix(b".").unwrap_or(host) {
        [] => key,
        host => host,
    }
}

fn after_scheme(key: &[u8]) -> &[u8] {
    let in_scheme = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    match key.split_at(key.iter().take_while(in_scheme).count()) {
        (_, [b':', b'/', b'/', rest @ ..]) | ([], [b'/', b'/', rest @ ..]) => rest,
        _ => key,
    }
}

fn without_port(host: &[u8]) -> &[u8] {
    match host.rsplit_once_str(":") {
        Some((name, port)) if port.iter().all(u8::is_ascii_digit) => name,
        _ => host,
    }
}

fn lower_case(host: &[u8]) -> Cow<'_, [u8]> {
    let may_change = |byte: &u8| byte.is_ascii_uppercase() | !byte.is_ascii();
    if host.iter().any(may_change) {
        Cow::Owned(host.to_lowercase())
    } else {
        Cow::Borrowed(host)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn urls_and_domains_reduce_to_the_same_host() {
        for (key, host) in [
            ("example.com", "example.com"),
            ("HTTPS://Example.COM./a@b", "example.com"),
            ("example.com:443/?next=http://other.org", "example.com"),
            ("//user:pass@example.com:80#top", "example.com"),
            ("https://example.com\\@other.org", "example.com"),
            ("https://www.example.com?q", "www.example.com"),
            ("http://BÜCHER.example/", "bücher.example"),
            ("http://[2001:DB8::1]:8080/", "2001:db8::1"),
            ("2001:db8::1", "2001:db8::1"),
            ("/only/a/path", "/only/a/path"),
            ("", ""),
        ] {
            assert_eq!(KeyForm::Host.apply(key.as_bytes()).as_bstr(), host, "{key}");
        }
    }

    #[test]
    fn bytes_that_are_not_utf8_are_kept() {
        assert_eq!(KeyForm::trim(b" \xa0caf\xe9\x85 "), b"\xa0caf\xe9\x85");
        assert_eq!(&*KeyForm::Host.apply(b"Caf\xe9.fr/x"), b"caf\xe9.fr");
    }
}
