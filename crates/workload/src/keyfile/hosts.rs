//! Hosts files: an address, then its names.

use super::address::{is_address, is_domain, is_name};
use super::sample::Sample;
use bstr::ByteSlice;
use filterlab_filters::KeyForm;
use std::net::IpAddr;

/// The names that systems give to themselves, which no list means to block.
const BOILERPLATE: [&str; 16] = [
    "localhost",
    "localhost.localdomain",
    "localhost4",
    "localhost4.localdomain4",
    "localhost6",
    "localhost6.localdomain6",
    "local",
    "broadcasthost",
    "ip6-localhost",
    "ip6-loopback",
    "ip6-localnet",
    "ip6-mcastprefix",
    "ip6-allnodes",
    "ip6-allrouters",
    "ip6-allhosts",
    "0.0.0.0",
];

/// Gives `emit` every name on the line. A line without an address is a key as it stands.
pub fn parse(line: &[u8], mut emit: impl FnMut(&[u8])) {
    match entry(line) {
        Some((_, names)) => names
            .fields()
            .filter(|name| !is_boilerplate(name))
            .for_each(emit),
        None => match without_comment(line) {
            [] => {}
            key => emit(key),
        },
    }
}

/// Whether the sample is a hosts file, perhaps with bare domains mixed in.
pub fn recognise(sample: &Sample) -> bool {
    let (mut lines, mut fitting, mut telling) = (0, 0, false);
    for (_, line) in sample.content().filter(|(_, line)| line[0] != b'#') {
        lines += 1;
        match entry(line) {
            Some((address, names)) if names.fields().all(is_name) => {
                fitting += 1;
                // A log of `address word` lines has neither.
                telling |= address.is_loopback() && names.fields().any(is_boilerplate)
                    || address.is_unspecified()
                    || names.fields().all(is_domain);
            }
            _ => fitting += usize::from(is_address(line)),
        }
    }
    telling && 2 * fitting > lines
}

/// The address and the names of a line that has both.
fn entry(line: &[u8]) -> Option<(IpAddr, &[u8])> {
    let line = without_comment(line);
    let address = line.fields().next()?;
    let names = KeyForm::trim(&line[address.len()..]);
    let without_zone = address.to_str().ok()?.split('%').next()?;
    Some((without_zone.parse().ok()?, names)).filter(|_| !names.is_empty())
}

fn without_comment(line: &[u8]) -> &[u8] {
    KeyForm::trim(&line[..line.find_byte(b'#').unwrap_or(line.len())])
}

fn is_boilerplate(name: &[u8]) -> bool {
    BOILERPLATE
        .iter()
        .any(|own| name.eq_ignore_ascii_case(own.as_bytes()))
}
