//! Scenarios: the built-in ones, their TOML files, and their streams of operations.

mod stream;

pub use stream::{Action, KeyNumber, Step, Stream};

use filterlab_records::Scenario;
use serde::Deserialize;
use std::io::Read;
use std::path::Path;

/// The version of scenario files that this release reads.
const FORMAT: u64 = 1;
const MAX_FILE_BYTES: u64 = 1 << 20;

/// The scenarios that come with filterlab: name and file.
pub const BUILT_IN: [(&str, &str); 6] = [
    ("crawler", include_str!("../../scenarios/crawler.toml")),
    ("blocklist", include_str!("../../scenarios/blocklist.toml")),
    ("sstable", include_str!("../../scenarios/sstable.toml")),
    (
        "cache-guard",
        include_str!("../../scenarios/cache-guard.toml"),
    ),
    (
        "light-wallet",
        include_str!("../../scenarios/light-wallet.toml"),
    ),
    ("log-index", include_str!("../../scenarios/log-index.toml")),
];

/// Why a scenario was refused.
#[derive(Debug, thiserror::Error)]
pub enum ScenarioError {
    /// It is neither a built-in name nor a readable file.
    #[error("{0}; give a TOML file in UTF-8, or one of {names}", names = BUILT_IN.map(|(name, _)| name).join(", "))]
    Unreadable(std::io::Error),
    /// It is not TOML, or has a wrong field.
    #[error("{0}`filterlab scenario crawler` prints a file to start from")]
    Malformed(#[from] toml::de::Error),
    /// A later release wrote it.
    #[error("it has format {0}, and this filterlab reads format {FORMAT}; upgrade filterlab")]
    Newer(u64),
}

/// The built-in scenario of this name, or else the file at this path.
pub fn load(name_or_path: &Path) -> Result<Scenario, ScenarioError> {
    if let Some((_, text)) = BUILT_IN
        .iter()
        .find(|(name, _)| name_or_path == Path::new(name))
    {
        return parse(text);
    }
    let mut text = String::new();
    let read = |file: std::fs::File| {
        encoding_rs_io::DecodeReaderBytes::new(file.take(MAX_FILE_BYTES)).read_to_string(&mut text)
    };
    std::fs::File::open(name_or_path)
        .and_then(read)
        .map_err(ScenarioError::Unreadable)?;
    parse(&text)
}

/// Reads the text of a scenario file. Call [`Scenario::check`] once any flags are applied.
pub fn parse(text: &str) -> Result<Scenario, ScenarioError> {
    #[derive(Deserialize)]
    struct Versioned {
        format: Option<u64>,
    }
    match toml::from_str::<Versioned>(text)?.format {
        Some(newer) if newer > FORMAT => Err(ScenarioError::Newer(newer)),
        _ => Ok(toml::from_str(text)?),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use filterlab_records::{ByteSize, Changes, Count, Nanos, Optimize, Rate, Upkeep};

    #[test]
    fn built_in_scenarios_are_valid_and_named_for_themselves() {
        for (name, _) in BUILT_IN {
            let scenario = load(Path::new(name)).unwrap();
            scenario.check().unwrap();
            assert_eq!(scenario.name, name);
        }
    }

    /// Files like this one must open in every later release.
    #[test]
    fn every_field_of_format_1_is_read() {
        let text = "\u{feff}format = 1\r\nname = 'n'\ndescription = 'd'\nkeys = '1.5k'\nfilters = 2\nscan = true\n\
            changes = 'static'\nfpr = 0.02\nmemory = '1KiB'\noptimize = 'speed'\nbatch = true\nhit_rate = '5%'\n\
            miss_cost = '1ms'\nqueries = 1e3\nturnover = 2\n[upkeep]\nqueries_per_build = 9\nbyte_cost = '3ns'\n\
            count_build = false\nchanges_per_query = 0.5";
        let upkeep = Upkeep {
            queries_per_build: Some(Count(9)),
            byte_cost: Nanos(3.0),
            count_build: false,
            changes_per_query: Some(0.5),
        };
        let expected = Scenario {
            format: 1,
            name: "n".into(),
            description: "d".into(),
            keys: Count(1500),
            filters: Count(2),
            scan: true,
            changes: Changes::Static,
            fpr: Some(Rate(0.02)),
            memory: Some(ByteSize(1024)),
            optimize: Some(Optimize::Speed),
            batch: true,
            hashed: false,
            threads: 1,
            hit_rate: Rate(0.05),
            miss_cost: Some(Nanos(1e6)),
            queries: Count(1000),
            turnover: 2.0,
            upkeep,
        };
        assert_eq!(parse(text).unwrap(), expected);
    }

    #[test]
    fn bad_files_are_refused_with_the_cause() {
        for (text, cause) in [
            ("format = 2\nnovelty = 1", "upgrade"),
            ("keyz = 5", "keyz"),
            ("keys = -5", "whole number"),
            ("keys = 5\nmiss_cost = 3", "with its unit"),
            ("keys = 5\nturnover = nan", "turnover"),
            ("keys = 5\nfilters = 2", "static"),
            ("", "at least 1"),
        ] {
            let error = parse(text).map_or_else(
                |error| error.to_string(),
                |read| read.check().unwrap_err().to_string(),
            );
            assert!(error.contains(cause), "{error}");
        }
    }
}
