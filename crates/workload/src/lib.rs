//! The keys that filterlab works on: seeded URLs, key files, scenarios and traces.

#[cfg(feature = "files")]
mod blocklist;
mod key_list;
#[cfg(feature = "files")]
pub mod keyfile;
#[cfg(feature = "files")]
pub mod scenario;
mod source;
#[cfg(feature = "files")]
mod trace;
mod urls;

pub use key_list::KeyList;
pub use source::{KeySource, OwnKeys};
#[cfg(feature = "files")]
pub use trace::Trace;
pub use urls::Urls;
