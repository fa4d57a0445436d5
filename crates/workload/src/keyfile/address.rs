//! Whether text looks like a URL or a host. This only guides the choice of format and column.

use bstr::ByteSlice;
use filterlab_filters::KeyForm;

/// Whether `text` starts with a scheme.
pub fn is_url(text: &[u8]) -> bool {
    text.split_once_str("://").is_some_and(|(scheme, _)| {
        scheme.first().is_some_and(u8::is_ascii_alphabetic)
            && scheme.iter().all(u8::is_ascii_alphanumeric)
    })
}

/// Whether `text` is a URL, with or without its scheme, or a domain.
pub fn is_address(text: &[u8]) -> bool {
    let host = KeyForm::Host.apply(text);
    if is_url(text) {
        host.split_str(":").all(is_name)
    } else {
        let before_path = text.split_str("/").next().unwrap_or(text);
        !before_path.contains(&b'@') && is_domain(&host)
    }
}

/// Whether `text` has only the characters of a host's name.
pub fn is_name(text: &[u8]) -> bool {
    text.chars()
        .all(|c| c.is_alphanumeric() || "-_.*\u{fffd}".contains(c))
}

/// Whether `text` is a name that ends in something like a top-level domain.
pub fn is_domain(text: &[u8]) -> bool {
    let is_top_level = |label: &[u8]| {
        label.starts_with(b"xn--") || label.len() > 1 && label.chars().all(char::is_alphabetic)
    };
    is_name(text)
        && text
            .rsplit_once_str(".")
            .is_some_and(|(_, last)| is_top_level(last))
}
