//! The lines of a blocklist: names and URLs, hosts lines, wildcards, and the rules of Adblock,
//! dnsmasq, unbound and response policy zones (RPZ).

mod recognise;
mod syntax;

pub use recognise::{Content, content_of, is_plainly_rule, may_have_rules};
pub use syntax::{Rule, names, read, read_hosts};
