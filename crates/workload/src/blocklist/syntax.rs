//! What one line says. The byte after its first word tells its syntax.

use crate::keyfile::text::{content, ip_address, is_name, name_length, trimmed};
use bstr::ByteSlice;
use memchr::{memchr, memchr2};

/// The names that systems give to themselves, which no list means to block.
const BOILERPLATE: &str = "localhost localhost.localdomain localhost4 localhost4.localdomain4 \
    localhost6 localhost6.localdomain6 local broadcasthost ip6-localhost ip6-loopback ip6-localnet \
    ip6-mcastprefix ip6-allnodes ip6-allrouters ip6-allhosts 0.0.0.0";

/// The Adblock options that leave a rule one about the whole domain.
const WHOLE_DOMAIN: &str = "important all document doc popup third-party 3p";

/// What a line says. [`names`] splits the variants that may have several names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule<'a> {
    /// A blank line, a comment, a title or a setting.
    Nothing,
    /// A name, a URL or a line of no known syntax, without any comment.
    Other(&'a [u8]),
    /// A rule's name, which covers only itself.
    Host(&'a [u8]),
    Hosts(&'a [u8]),
    /// A name that covers its subdomains.
    Domain(&'a [u8]),
    Domains(&'a [u8]),
    /// Names that must not be blocked.
    Exceptions(&'a [u8]),
    /// A rule about a path, a pattern or a part of a page.
    Partial,
}

/// Each of a rule's names, without the boilerplate.
pub fn names(names: &[u8]) -> impl Iterator<Item = &[u8]> {
    let names = names.split(|byte| b" \t/".contains(byte));
    let names = names.filter(|name| !name.is_empty() && !is_among(name, BOILERPLATE));
    names.map(|name| wildcard(name).unwrap_or(name))
}

/// Reads a line of any blocklist.
#[inline]
pub fn read(line: &[u8]) -> Rule<'_> {
    let text = trimmed(line);
    let (word, rest) = text.split_at(name_length(text));
    match (word, rest) {
        ([], [] | [b'#' | b'!' | b';' | b'$', ..] | [b'[', b'A', b'd', .., b']']) => Rule::Nothing,
        (b"server", b":") => Rule::Nothing,
        ([], [b'|', b'|', name @ .., b'^'] | [b'*', b'.', name @ ..]) if is_name(name) => {
            Rule::Domain(name)
        }
        (_, []) if is_name(word) && !line[0].is_ascii_whitespace() => Rule::Other(word),
        (b"0.0.0.0" | b"127.0.0.1", [b' ' | b'\t', name @ ..]) if is_ordinary(name) => {
            Rule::Host(name)
        }
        (_, b" CNAME .") if is_ordinary(word) && !is_trigger(word) => Rule::Host(word),
        (_, [b':', b'/', b'/', ..]) if !word.is_empty() => Rule::Other(without_comment(text)),
        (b"address" | b"server" | b"local" | b"ipset" | b"nftset", [b'=', b'/', rest @ ..]) => {
            dnsmasq(word, rest)
        }
        (b"local-zone" | b"local-data", [b':', rest @ ..]) => unbound(word, rest),
        _ => {
            let text = without_comment(text);
            let rule =
                hosts_line(text).or_else(|| zone_record(text, line[0].is_ascii_whitespace()));
            rule.or_else(|| adblock(text))
                .unwrap_or_else(|| match text {
                    [b'"', inner @ .., b'"'] if !trimmed(inner).is_empty() => {
                        Rule::Other(trimmed(inner))
                    }
                    _ => wildcard(text).map_or(Rule::Other(text), Rule::Domain),
                })
        }
    }
}

/// Reads a line of a hosts file. Any other line is read as in a list.
pub fn read_hosts(line: &[u8]) -> Rule<'_> {
    match content(line) {
        None | Some([b'#', ..]) => Rule::Nothing,
        Some(text) => hosts_line(text).unwrap_or(Rule::Other(text)),
    }
}

fn is_among(word: &[u8], words: &str) -> bool {
    let mut words = words.as_bytes().split(|&byte| byte == b' ');
    words.any(|one| word.eq_ignore_ascii_case(one))
}

/// Whether `text` is one name, and by its start no boilerplate.
#[inline]
fn is_ordinary(text: &[u8]) -> bool {
    let start = text
        .first_chunk()
        .map(|start: &[u8; 4]| start.map(|byte| byte | 0x20));
    is_name(text) && !matches!(start.as_ref(), Some(b"loca" | b"broa" | b"ip6-" | b"0.0."))
}

/// A URL may hold `#`, `;` and `!`, but not after a space.
#[inline]
fn without_comment(line: &[u8]) -> &[u8] {
    let starts_comment = |&at: &usize| at > 0 && line[at - 1].is_ascii_whitespace();
    let start = memchr::memchr3_iter(b'#', b';', b'!', line).find(starts_comment);
    start.map_or(line, |start| trimmed(&line[..start]))
}

/// Whether an RPZ name stands for something else, such as an answer's address.
#[inline]
fn is_trigger(name: &[u8]) -> bool {
    let last = name.rsplit(|&byte| byte == b'.').next();
    last.is_some_and(|label| label.starts_with(b"rpz-"))
}

fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let end = memchr2(b' ', b'\t', text).unwrap_or(text.len());
    (&text[..end], text[end..].trim_ascii_start())
}

/// The name in `*.name` or `.name`.
fn wildcard(text: &[u8]) -> Option<&[u8]> {
    let name = text.strip_prefix(b"*").unwrap_or(text).strip_prefix(b".");
    name.filter(|name| is_name(name))
}

fn hosts_line(line: &[u8]) -> Option<Rule<'_>> {
    let (address, names) = first_word(line);
    let names = trimmed(&names[..memchr(b'#', names).unwrap_or(names.len())]);
    let rule = if is_ordinary(names) {
        Rule::Host
    } else {
        Rule::Hosts
    };
    (!names.is_empty() && ip_address(address).is_some()).then(|| rule(names))
}

fn adblock(line: &[u8]) -> Option<Rule<'_>> {
    let rule = line.strip_prefix(b"@@").unwrap_or(line);
    let (pattern, options) = rule.split_at(memchr(b'$', rule).unwrap_or(rule.len()));
    let anchors = ["||", "|https://", "|http://", "|", "://"].map(str::as_bytes);
    let anchored = anchors
        .iter()
        .find_map(|anchor| pattern.strip_prefix(*anchor));
    if anchored.is_none() && rule.len() == line.len() && !pattern.ends_with(b"^") {
        let marker = &line[memchr2(b'#', b'/', line)?..];
        return matches!(marker, [b'#', b'#' | b'@' | b'?' | b'$' | b'%', ..])
            .then_some(Rule::Partial);
    }
    let pattern = anchored.unwrap_or(pattern);
    let name = pattern.trim_end_with(|c| "^|/".contains(c));
    let name = wildcard(name).unwrap_or(name);
    let mut options = options.split(|byte| b"$,".contains(byte)).skip(1);
    // `||ads.` is the start of many names.
    let is_whole = is_name(name) && !pattern.ends_with(b".");
    Some(
        match is_whole && options.all(|option| is_among(option, WHOLE_DOMAIN)) {
            true if rule.len() < line.len() => Rule::Exceptions(name),
            true => Rule::Domain(name),
            false => Rule::Partial,
        },
    )
}

/// `address=/name/name/target`, after its first slash.
fn dnsmasq<'a>(word: &[u8], rest: &'a [u8]) -> Rule<'a> {
    let (name, after) = rest.split_at(name_length(rest));
    let target = after.get(1..).unwrap_or_default();
    let is_one = is_name(name) && target.iter().all(|byte| !b"/#".contains(byte));
    match rest {
        _ if is_one => Rule::Domain(name),
        _ => match without_comment(rest).rsplit_once_str("/") {
            None | Some((b"" | b"#", _)) => Rule::Partial,
            Some((names, b"#")) if word == b"server" => Rule::Exceptions(names),
            Some((names, _)) => Rule::Domains(names),
        },
    }
}

/// `local-zone: "name" action` or `local-data: "name record"`, after the colon.
fn unbound<'a>(word: &[u8], rest: &'a [u8]) -> Rule<'a> {
    let rest = rest.trim_ascii_start();
    let rest = &rest[usize::from(matches!(rest, [b'"' | b'\'', ..]))..];
    match rest.split_at(name_length(rest)) {
        ([] | [b'.', ..], _) => Rule::Partial,
        (name, _) if word == b"local-data" => Rule::Host(name),
        (name, action) if action.len() > 18 && action.contains_str("always_transparent") => {
            Rule::Exceptions(name)
        }
        (name, _) => Rule::Domain(name),
    }
}

/// `name [ttl] [IN] type data`, and the numbers of a zone's opening record.
fn zone_record(text: &[u8], is_indented: bool) -> Option<Rule<'_>> {
    let is_time = |word: &[u8]| {
        matches!(word, [b'0'..=b'9' | b'(' | b')', ..])
            && word
                .iter()
                .all(|byte| b"0123456789smhdwSMHDW()".contains(byte))
    };
    let (owner, mut rest) = first_word(text);
    if text == b")" || is_indented && (is_time(owner) || is_among(owner, "IN NS SOA")) {
        return Some(Rule::Nothing);
    }
    let (kind, data) = loop {
        match first_word(rest) {
            (word, after) if is_time(word) || word.eq_ignore_ascii_case(b"IN") => rest = after,
            (_, []) => return None,
            record => break record,
        }
    };
    if !(is_among(kind, "CNAME") || is_among(kind, "A AAAA") && ip_address(data).is_some()) {
        return is_among(kind, "SOA NS").then_some(Rule::Nothing);
    }
    Some(match wildcard(owner).unwrap_or(owner) {
        name if !is_name(name) || is_trigger(name) => Rule::Partial,
        name if data == b"rpz-passthru." => Rule::Exceptions(name),
        name if name.len() < owner.len() => Rule::Domain(name),
        name => Rule::Host(name),
    })
}
