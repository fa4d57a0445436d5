//! Whether a list is plainly a blocklist.

use super::{Rule, names, read};
use crate::keyfile::text::{ip_address, is_domain, is_number, trimmed};
use bstr::ByteSlice;
use filterlab_filters::KeyForm;
use memchr::memchr3;

/// What a list holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Keys,
    /// Bare names, which a blocklist's rules may yet follow.
    Names,
    /// A blocklist, with the form that it implies.
    Rules(KeyForm),
}

/// A blocklist has a rule, and most of its lines are rules or names.
pub fn content_of<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Content {
    let (mut all, mut fitting, mut form) = (0, 0, None);
    for line in lines {
        if trimmed(line).starts_with(b"[Adblock") {
            return Content::Rules(KeyForm::Domain);
        }
        let (rule, is_rule) = (read(line), is_plainly_rule(line));
        let is_name = matches!(rule, Rule::Other(key) if is_host(key));
        all += usize::from(rule != Rule::Nothing);
        fitting += usize::from(is_rule || is_name || rule == Rule::Partial);
        form = match rule {
            Rule::Domain(_) | Rule::Domains(_) if is_rule => Some(KeyForm::Domain),
            _ => form.or(is_rule.then_some(KeyForm::WebHost)),
        };
    }
    match 2 * fitting > all {
        true => form.map_or(Content::Names, Content::Rules),
        false => Content::Keys,
    }
}

fn is_host(text: &[u8]) -> bool {
    is_domain(text) || ip_address(text).is_some()
}

/// Whether the line names a host, and would not give it as a line of a plain list.
pub fn is_plainly_rule(line: &[u8]) -> bool {
    let text = trimmed(line);
    let address = || text.fields().next().and_then(ip_address);
    let is_sink = || address().is_some_and(|ip| ip.is_unspecified() || ip.is_loopback());
    match read(line) {
        Rule::Other(name) => name.len() < text.len() && text[0] != b'"' && is_host(name),
        // Neither a log of `address word` lines nor a list of `*.log` patterns is a blocklist.
        Rule::Host(all) | Rule::Hosts(all) => {
            names(all).all(is_domain) || is_sink() && !is_number(all)
        }
        Rule::Domain(name) => is_domain(name) || !matches!(text[0], b'*' | b'.'),
        Rule::Domains(_) | Rule::Exceptions(_) => true,
        Rule::Nothing | Rule::Partial => false,
    }
}

/// Whether any line of `text` could be a rule, judged at the speed of a byte search.
pub fn may_have_rules(text: &[u8]) -> bool {
    memchr3(b' ', b'\t', b'=', text).is_some() || memchr3(b'|', b'*', b'^', text).is_some()
}
