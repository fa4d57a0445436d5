//! A host as it is spelled. Stored filters depend on these rules, so they never change.

/// The host of a URL or a domain. A key without one, such as a path, stays whole.
pub(super) fn of(key: &[u8]) -> &[u8] {
    let mut authority = after_scheme(key).unwrap_or(key);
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
        [b'[', address @ ..] => address.split(|&byte| byte == b']').next().unwrap_or(&[]),
        // More colons than one are an IPv6 address without brackets.
        host if colons == 1 => without_port(host),
        host => host,
    };
    match host.strip_suffix(b".").unwrap_or(host) {
        [] => key,
        host => host,
    }
}

/// What follows `scheme://` or `//`.
pub(super) fn after_scheme(key: &[u8]) -> Option<&[u8]> {
    let in_scheme = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    match key.split_at(key.iter().take_while(in_scheme).count()) {
        (_, [b':', b'/', b'/', rest @ ..]) | ([], [b'/', b'/', rest @ ..]) => Some(rest),
        _ => None,
    }
}

fn without_port(host: &[u8]) -> &[u8] {
    match host.iter().rposition(|byte| !byte.is_ascii_digit()) {
        Some(colon) if host[colon] == b':' => &host[..colon],
        _ => host,
    }
}

#[cfg(test)]
mod tests {
    use crate::KeyForm;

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
            ("http://%65vil.test/", "%65vil.test"),
            ("http://[2001:DB8::1]:8080/", "2001:db8::1"),
            ("2001:db8::1", "2001:db8::1"),
            ("/only/a/path", "/only/a/path"),
            ("", ""),
        ] {
            assert_eq!(
                KeyForm::Host.apply(key.as_bytes()),
                host.as_bytes(),
                "{key}"
            );
        }
    }
}
