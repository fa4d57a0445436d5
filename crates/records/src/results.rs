//! `results.json`: one run of `bench` or `pick`.

use crate::{FillCurve, MemoryLimit, Replay, Row, Scenario, SizeCurve, Status};
use serde::{Deserialize, Serialize};

/// The version of `results.json` that this release writes.
pub const FORMAT: u64 = 2;

/// Everything that one run measured. A report is drawn from this alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// The file's version.
    pub format: u64,
    /// Where it ran.
    pub machine: Machine,
    /// What it ran.
    pub workload: Workload,
    /// The needs that the rows were planned and timed for, if the run had any.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub scenario: Option<Scenario>,
    /// A row per contender, tuning, key count, target and thread count.
    pub rows: Vec<Row>,
    /// The memory system's limit at each key count and target.
    #[serde(default)]
    pub limits: Vec<MemoryLimit>,
    /// Planned sizes between and around the measured ones.
    #[serde(default)]
    pub size_curves: Vec<SizeCurve>,
    /// Filling and overfilling, for contenders that insert.
    #[serde(default)]
    pub fill_curves: Vec<FillCurve>,
    /// The scenario's replay, if the run had one.
    #[serde(default)]
    pub replay: Option<Replay>,
}

/// The machine of a run. A fact that could not be read is `None`, and is shown as unknown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    /// The processor's name.
    pub cpu: Option<String>,
    /// Threads that can run at once.
    pub cores: Option<u64>,
    /// Main memory.
    pub memory_bytes: Option<u64>,
    /// One core's second-level cache.
    pub l2_bytes: Option<u64>,
    /// The third-level cache.
    pub l3_bytes: Option<u64>,
    /// The operating system.
    pub os: String,
    /// The processor's architecture.
    pub arch: String,
    /// The vector instructions that our filters chose.
    pub simd: String,
    /// Whether the binary was a release build. Times from any other mean little.
    pub optimized: bool,
    /// Whether every contender's large tables had huge pages, or none.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub huge_pages: Option<bool>,
    /// The compiler that built the binary.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub compiler: Option<String>,
}

/// What a run measured on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Workload {
    /// The name of the user's key file; `None` for seeded URLs.
    pub input: Option<String>,
    /// The seed of the URLs, the probes and the hash.
    pub seed: u64,
    /// The hash that every contender was given.
    pub hash: String,
    /// Sampling of a false-positive rate stops at this many probes.
    pub max_probes: u64,
    /// The command that repeats the run.
    pub command: String,
    /// The version of filterlab.
    pub version: String,
    /// How long the run took.
    pub seconds: f64,
    /// The day that it ended, in UTC.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub date: Option<String>,
}

/// Why a `results.json` was refused.
#[derive(Debug, thiserror::Error)]
pub enum ResultsError {
    /// A later release wrote it.
    #[error(
        "it has format {0}, and this filterlab reads formats up to {FORMAT}; upgrade filterlab"
    )]
    Newer(u64),
    /// It is cut, edited or some other file.
    #[error("it is damaged or not a results.json ({0}); run `filterlab bench` to write a new one")]
    Damaged(String),
}

impl From<serde_json::Error> for ResultsError {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl Results {
    /// A run on this machine with nothing measured yet.
    pub fn new(machine: Machine) -> Self {
        Self {
            format: FORMAT,
            machine,
            workload: Workload::default(),
            scenario: None,
            rows: Vec::new(),
            limits: Vec::new(),
            size_curves: Vec::new(),
            fill_curves: Vec::new(),
            replay: None,
        }
    }

    /// Reads and checks the contents of a `results.json`.
    pub fn from_json(json: &[u8]) -> Result<Self, ResultsError> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u64,
        }
        match serde_json::from_slice::<Versioned>(json)?.format {
            1..=FORMAT => {}
            0 => return Err(ResultsError::Damaged("there is no format 0".into())),
            newer => return Err(ResultsError::Newer(newer)),
        }
        let results: Self = serde_json::from_slice(json)?;
        match results.first_flaw() {
            Some(flaw) => Err(ResultsError::Damaged(flaw)),
            None => Ok(results),
        }
    }

    /// The contents of a `results.json`.
    pub fn to_json(&self) -> String {
        // A line for each record: with a line for each round, a file would have half a million.
        let json = serde_json::to_string(self).expect("records have only text for keys");
        json.replace(r#"{"filter":"#, "\n{\"filter\":") + "\n"
    }

    fn first_flaw(&self) -> Option<String> {
        let in_rows = self.rows.iter().enumerate().find_map(|(index, row)| {
            Some(format!(
                "row {}, {:?}, {}",
                index + 1,
                row.profile.name,
                row.flaw()?
            ))
        });
        let mut replayed = self.replay.iter().flat_map(|replay| &replay.rows);
        let in_scenario = || Some(self.scenario.as_ref()?.check().err()?.to_string());
        in_rows.or_else(in_scenario).or_else(|| {
            let row = replayed.find(|row| row.status == Status::Ok && row.replayed.is_none())?;
            Some(format!(
                "the replay of {:?} lacks a figure",
                row.profile.name
            ))
        })
    }
}
