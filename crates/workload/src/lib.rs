//! The keys that filterlab works on: seeded URLs, key files and scenarios.

mod blocklist;
mod key_list;
pub mod keyfile;
pub mod scenario;
mod source;
mod urls;

pub use key_list::KeyList;
pub use source::{KeySource, OwnKeys};
pub use urls::Urls;
