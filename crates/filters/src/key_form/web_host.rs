//! A host by the WHATWG URL Standard, which is how browsers read one.
//!
//! The `url` crate decides. Nearly every key is a plain ASCII name, alone or in a simple URL, and
//! is recognised here at a twentieth of the cost.

use super::literal_host::after_scheme;
use alloc::borrow::Cow;
use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::net::{Ipv4Addr, Ipv6Addr};
use url::Url;

/// The schemes after which the standard takes any number of slashes, of either kind.
const SPECIAL: [&str; 5] = ["http", "https", "ws", "wss", "ftp"];

/// Whether a byte can stand in a name that the standard leaves as it is.
const PLAIN: [bool; 256] = {
    let (mut plain, mut byte) = ([false; 256], 0);
    while byte < plain.len() {
        plain[byte] = matches!(byte as u8, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.');
        byte += 1;
    }
    plain
};

/// The host of a trimmed key, without a final dot or an IPv6 address's brackets.
#[inline]
pub(super) fn of(key: &[u8]) -> Option<Cow<'_, [u8]>> {
    match plain(key) {
        Some(host) => Some(Cow::Borrowed(host)),
        None => unusual(key).map(Cow::Owned),
    }
}

/// Whether a key in this form is a name, and neither an address nor a key that had no host.
#[inline]
pub(super) fn is_domain(key: &[u8]) -> bool {
    let last = last_label(key);
    is_plain(last) && !last.iter().all(u8::is_ascii_digit) && !key.iter().any(|b| b" /".contains(b))
}

#[inline]
fn is_plain(text: &[u8]) -> bool {
    text.iter().all(|&byte| PLAIN[usize::from(byte)])
}

#[inline]
fn last_label(name: &[u8]) -> &[u8] {
    name.rsplit(|&byte| byte == b'.').next().unwrap_or(name)
}

#[inline]
fn plain(key: &[u8]) -> Option<&[u8]> {
    let url = key.strip_prefix(b"https://");
    let rest = url.or_else(|| key.strip_prefix(b"http://")).unwrap_or(key);
    let end = rest.iter().position(|&byte| !PLAIN[usize::from(byte)]);
    let (name, mut after) = rest.split_at(end.unwrap_or(rest.len()));
    if let [b':', port @ ..] = after {
        let digits = port.iter().take_while(|byte| byte.is_ascii_digit()).count();
        after = port.get(digits..).filter(|_| (1..=4).contains(&digits))?;
    }
    let name = name.strip_suffix(b".").unwrap_or(name);
    let last = last_label(name);
    // A last label that starts with a digit may be a number, in one of many notations.
    let is_canonical = last.first()?.is_ascii_lowercase()
        || str::from_utf8(name).is_ok_and(|name| name.parse::<Ipv4Addr>().is_ok());
    let ends = matches!(after, [] | [b'/' | b'?' | b'#', ..]);
    (is_canonical && ends && last.len() < name.len() && name[0] != b'.').then_some(name)
}

#[cold]
fn unusual(key: &[u8]) -> Option<Vec<u8>> {
    match plain(&key.to_ascii_lowercase()) {
        Some(host) => Some(host.to_vec()),
        None => by_the_standard(key),
    }
}

fn by_the_standard(key: &[u8]) -> Option<Vec<u8>> {
    let text = String::from_utf8_lossy(key);
    let is_special = |scheme: &str| SPECIAL.iter().any(|one| scheme.eq_ignore_ascii_case(one));
    let in_url = match text.split_once(':') {
        Some((scheme, rest)) if is_special(scheme) => Some(rest),
        // Any other scheme is read as HTTP, since the standard would not normalise its host.
        _ => after_scheme(text.as_bytes()).map(|rest| &text[text.len() - rest.len()..]),
    };
    let authority = text.split(['/', '\\', '?', '#']).next().unwrap_or_default();
    let url = match in_url {
        _ if key
            .get(..5)
            .is_some_and(|start| start.eq_ignore_ascii_case(b"file:")) =>
        {
            text.to_string()
        }
        Some(rest) => format!("http://{rest}"),
        None if text.parse::<Ipv6Addr>().is_ok() => format!("http://[{text}]"),
        None if authority.is_empty() || authority.contains(char::is_whitespace) => return None,
        None => format!("http://{text}"),
    };
    let url = Url::parse(&url).ok()?;
    let host = url.host_str()?;
    if let Some(address) = host.strip_prefix('[') {
        return Some(address.trim_end_matches(']').into());
    }
    let host = host.trim_end_matches('.');
    // The standard allows `1,a.test` as a host. Outside a URL, such text is something else.
    let is_host = in_url.is_some() || is_plain(host.as_bytes()) && !host.starts_with('.');
    (is_host && !host.is_empty()).then(|| host.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_host_that_a_browser_visits() {
        for (key, host) in [
            ("evil.test", Some("evil.test")),
            ("HTTPS://Evil.TEST./a@b", Some("evil.test")),
            ("http://%65vil.test/", Some("evil.test")),
            ("http:\\\\evil.test\\", Some("evil.test")),
            ("https:///evil.test", Some("evil.test")),
            ("http:evil.test", Some("evil.test")),
            ("http://evil。test/", Some("evil.test")),
            ("http://ｅvil.te\tst/", Some("evil.test")),
            ("http://good.test:80@evil.test:65535", Some("evil.test")),
            ("https://evil.test\\@good.test", Some("evil.test")),
            ("tcp://EVIL.test:25", Some("evil.test")),
            ("//evil.test/a b", Some("evil.test")),
            ("me@evil.test", Some("evil.test")),
            ("BÜCHER.test", Some("xn--bcher-kva.test")),
            ("Intranet", Some("intranet")),
            ("http://0xC0.0.2.1/", Some("192.0.2.1")),
            ("http://3221225985/", Some("192.0.2.1")),
            ("http://[2001:DB8:0::1]:8080/", Some("2001:db8::1")),
            ("2001:db8:0:0::1", Some("2001:db8::1")),
            ("/only/a/path", None),
            ("file:///etc/hosts", None),
            ("two words", None),
            ("a.test\t5", None),
            ("1,a.test", None),
            ("", None),
        ] {
            let found = of(key.as_bytes());
            assert_eq!(found.as_deref(), host.map(str::as_bytes), "{key}");
            assert_eq!(found.as_deref().and_then(of), found, "{key} twice");
        }
    }

    #[test]
    fn the_fast_path_agrees_with_the_standard() {
        let parts = [
            "http://", "https://", "http", "a", "test", "B", ".", ".", ".", "-", "_", "0", "1",
            "09", "0x1", "255", "256", "1.2.3", ":", ":80", ":99999", "/", "?", "#", "@", "\\",
            " ", "%41",
        ];
        let (mut random, mut fast) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..400_000 {
            let key: String = (0..random.usize(1..8))
                .map(|_| parts[random.usize(..parts.len())])
                .collect();
            let key = key.trim().as_bytes();
            fast += usize::from(plain(key).is_some());
            assert_eq!(
                of(key).map(Vec::from),
                by_the_standard(key),
                "{}",
                key.escape_ascii()
            );
        }
        assert!(fast > 1000, "{fast}");
    }
}
