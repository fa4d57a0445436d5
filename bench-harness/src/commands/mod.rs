//! A thin file per subcommand.

pub mod build;
pub mod info;
pub mod lab;
pub mod merge;
pub mod query;
pub mod report;
