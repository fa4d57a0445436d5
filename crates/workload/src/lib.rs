//! The keys that filterlab works on: seeded URLs, key files, scenarios and traces.

mod blocklist;
mod key_list;
pub mod keyfile;
pub mod scenario;
mod source;
mod trace;
mod urls;

pub use key_list::KeyList;
pub use source::{KeySource, OwnKeys};
pub use trace::Trace;
pub use urls::Urls;
