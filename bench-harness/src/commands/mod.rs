//! A thin file per subcommand.

pub mod add;
pub mod bench;
pub mod build;
pub mod completions;
pub mod info;
pub mod lab;
pub mod merge;
pub mod pick;
pub mod query;
pub mod remove;
pub mod report;
pub mod scenario;
pub mod size;
pub mod urls;
