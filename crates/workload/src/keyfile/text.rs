//! What a line or a cell is: a comment, a number, an address.

use bstr::ByteSlice;
use fearless_simd::{Level, dispatch, prelude::*, u8x16};
use filterlab_filters::KeyForm;
use std::net::IpAddr;

/// The line trimmed. Files joined by `cat` have byte-order marks on lines other than the first.
#[inline]
pub fn trimmed(line: &[u8]) -> &[u8] {
    KeyForm::trim(without_mark(line))
}

#[inline]
pub fn without_mark(mut line: &[u8]) -> &[u8] {
    while let [0xef, 0xbb, 0xbf, rest @ ..] = line {
        line = rest;
    }
    line
}

/// The line trimmed, unless it is blank or a list's comment. `#tag` is not one.
#[inline]
pub fn content(line: &[u8]) -> Option<&[u8]> {
    match trimmed(line) {
        [] | [b'#'] => None,
        [b'#', text @ ..] if KeyForm::trim(text).len() < text.len() => None,
        line => Some(line),
    }
}

/// How many of the first bytes can stand in a host's name.
#[inline]
pub fn name_length(text: &[u8]) -> usize {
    dispatch!(Level::baseline(), simd => name_length_with(simd, text))
}

#[inline(always)]
fn name_length_with(simd: impl Simd, text: &[u8]) -> usize {
    let Some(last) = text.len().checked_sub(16) else {
        let fits = |b: &&u8| b.is_ascii_alphanumeric() | matches!(b, b'-' | b'_' | b'.' | 0x80..);
        return text.iter().take_while(fits).count();
    };
    let mut at = 0;
    loop {
        let bytes = u8x16::from_slice(simd, &text[at..at + 16]);
        let word = ((bytes | 0x20) - b'a').simd_le(25) | (bytes - b'0').simd_le(9);
        let other = (bytes - b'-').simd_le(1) | bytes.simd_eq(b'_') | bytes.simd_ge(0x80);
        let length = (word | other).to_bitmask().trailing_ones() as usize;
        if length < 16 || at == last {
            return at + length;
        }
        at = last.min(at + 16);
    }
}

#[inline]
pub fn is_name(text: &[u8]) -> bool {
    text.first().is_some_and(|&b| b != b'.') && name_length(text) == text.len()
}

/// Whether `text` is a name that ends in something like a top-level domain.
pub fn is_domain(text: &[u8]) -> bool {
    let name = text.strip_suffix(b".").unwrap_or(text);
    let is_top_level = |label: &[u8]| {
        label.starts_with(b"xn--") || label.len() > 1 && label.chars().all(char::is_alphabetic)
    };
    is_name(name)
        && name
            .rsplit_once_str(".")
            .is_some_and(|(_, last)| is_top_level(last))
}

/// The IP address that `text` is, without any zone.
pub fn ip_address(text: &[u8]) -> Option<IpAddr> {
    text.to_str().ok()?.split('%').next()?.parse().ok()
}

/// Whether `text` is a URL, a domain or an IP address.
pub fn is_address(text: &[u8]) -> bool {
    let (scheme, rest) = text.split_once_str("://").unwrap_or((b"", text));
    let host = rest
        .split(|byte| b"/:?#".contains(byte))
        .next()
        .unwrap_or(rest);
    let is_host = is_domain(host) || is_name(scheme) && is_name(host);
    is_host && (scheme.is_empty() || is_name(scheme)) || ip_address(text).is_some()
}

/// Whether `text` is a number, a date or a time, in any notation.
pub fn is_number(text: &[u8]) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() && !b"eETZ".contains(byte);
    text.iter().any(u8::is_ascii_digit) && !text.iter().any(is_letter) && ip_address(text).is_none()
}

/// A user's text for a message: short, in quotes, and with nothing that a terminal would act on.
pub fn quote(text: &[u8]) -> String {
    match text.char_indices().nth(100) {
        Some((cut, ..)) => format!("{:?}...", text[..cut].as_bstr()),
        None => format!("{:?}", text.as_bstr()),
    }
}
