//! `filterlab report`.

use anyhow::{Context, ensure};
use filterlab_records::{ByteSize, Results};
use filterlab_report::{PAGE_FILE, RESULTS_FILE};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// Far more than any run writes.
const LARGEST: u64 = 256_000_000;

/// Redraw the charts, page and tables of a run from its results.json
#[derive(clap::Args)]
#[command(after_help = "Examples:
  filterlab report reports/latest/results.json
  filterlab report from-the-server.json --out reports/server")]
pub struct Args {
    /// The file that `filterlab bench` wrote
    #[arg(value_name = "RESULTS.json")]
    results: PathBuf,
    /// Where to write the report, in place of any earlier one [default: the file's own folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let results = read(&args.results).with_context(|| format!("cannot read {:?}", args.results))?;
    let beside = args
        .results
        .parent()
        .filter(|dir| !dir.as_os_str().is_empty());
    let dir = args.out.as_deref().or(beside).unwrap_or(Path::new("."));
    let resident = dir.join(RESULTS_FILE);
    if resident.is_file() && read(&resident).is_ok_and(|resident| resident == results) {
        filterlab_report::redraw(&results, dir)?;
    } else {
        ensure!(
            args.out.is_some() || !resident.exists(),
            "{resident:?} holds another run, which this report would replace; choose a folder with --out"
        );
        filterlab_report::write(&results, dir)?;
    }
    write!(io::stdout(), "{}", filterlab_report::terminal(&results))?;
    Ok(writeln!(
        io::stdout(),
        "Report: {}",
        dir.join(PAGE_FILE).display()
    )?)
}

fn read(path: &Path) -> anyhow::Result<Results> {
    const REMEDY: &str = "name the results.json that `filterlab bench` wrote";
    let mut json = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LARGEST + 1).read_to_end(&mut json))
        .map_err(|cause| anyhow::anyhow!("{cause}; {REMEDY}"))?;
    ensure!(
        json.len() as u64 <= LARGEST,
        "it is larger than {}; {REMEDY}",
        ByteSize(LARGEST)
    );
    // Some editors put a byte order mark first.
    Ok(Results::from_json(
        json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&json),
    )?)
}
