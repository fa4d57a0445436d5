//! `filterlab lab`.

use crate::exit::{self, UsageError};
use anyhow::{Context, anyhow, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use filterlab_charts::folder::{self, PAGE_FILE};
use filterlab_lab::{
    Experiment, Limits, PRESETS, Preset, Protocol, Request, Server, Study, Summary,
};
use filterlab_records::{ByteSize, Count, Rate};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, Write};
use std::path::PathBuf;

/// Keys and probes that take long enough for a progress bar.
const LONG_RUN: u64 = 20_000_000;

const EXAMPLES: &str = "\
Examples:
  filterlab lab                               100,000 URLs in 120 KiB with k = 7
  filterlab lab --keys 1M --fpr 0.1%          solve for the memory and k
  filterlab lab --trace https://example.com/  follow one key's bits
  filterlab lab --preset roomy --probes 1e9   measure a rate of 2e-8
  filterlab lab --serve                       explore in a browser";

/// Measure a Bloom filter beside theory, to see what its m, k and n do
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// URLs to insert, n [default: 100k]
    #[arg(long, value_name = "N")]
    keys: Option<Count>,
    /// The table's size, m, in bytes [default: 120KiB]
    #[arg(long, value_name = "SIZE", conflicts_with = "bits")]
    memory: Option<ByteSize>,
    /// The table's size, m, in bits
    #[arg(long, value_name = "M")]
    bits: Option<Count>,
    /// Bits that each key sets, k, from 1 to 64 [default: 7]
    #[arg(long, value_name = "K", value_parser = filterlab_lab::parse_hashes)]
    hashes: Option<u64>,
    /// A target false-positive rate: solves for whichever of m, k and n is not given
    #[arg(long, value_name = "P")]
    fpr: Option<Rate>,
    /// A named setting, which the options above override
    #[arg(long, value_name = "NAME", value_parser = presets())]
    preset: Option<Preset>,
    /// Absent URLs to look up [default: 1M, or 200k with --serve]
    #[arg(long, value_name = "N")]
    probes: Option<Count>,
    /// Show this key's positions, their bits and the filter's answer
    #[arg(long, value_name = "KEY")]
    trace: Option<String>,
    /// Chooses the URLs and seeds the hash
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Also run the self-checks, and write charts and an offline page into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Serve the page, with controls, to this machine's browser
    #[arg(long, conflicts_with_all = ["json", "out"])]
    serve: bool,
    /// The port to serve on; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 8077, requires = "serve")]
    port: u16,
}

fn presets() -> impl TypedValueParser<Value = Preset> {
    let names = PRESETS.map(|preset| PossibleValue::new(preset.name).help(preset.lesson));
    PossibleValuesParser::new(names).try_map(|name| Preset::named(&name))
}

impl Args {
    fn request(&self) -> Request {
        let number = |count: Option<Count>| count.map(|count| count.0);
        Request {
            bits: number(self.bits).or(self.memory.map(|size| 8 * size.0)),
            hashes: self.hashes,
            keys: number(self.keys),
            target: self.fpr.map(|rate| rate.0),
            preset: self.preset.unwrap_or_default(),
        }
    }

    fn protocol(&self) -> Result<Protocol, filterlab_lab::Error> {
        let limits = match (self.serve, &self.out) {
            (true, _) => Limits::INTERACTIVE,
            (_, Some(_)) => Limits::FOLDER,
            _ => Limits::TERMINAL,
        };
        let mut protocol = Protocol::new(self.request().solve(limits)?);
        protocol.probes = limits.probes(self.probes.map(|count| count.0))?;
        protocol.seed = self.seed;
        protocol.trace = self.trace.clone();
        Ok(protocol)
    }

    fn print(&self, summary: &Summary) -> anyhow::Result<()> {
        let text = match self.request().unknown().zip(self.fpr) {
            _ if self.json => serde_json::to_string_pretty(summary)? + "\n",
            Some((unknown, target)) => {
                format!("Solved for {unknown} at a rate of {target} or less.\n{summary}")
            }
            None => summary.to_string(),
        };
        write!(io::stdout(), "{text}").context("cannot write the result to standard output")
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let protocol = args.protocol();
    let protocol = protocol.map_err(|error| UsageError(error.to_string()))?;
    if args.serve {
        return serve(args.port, &protocol);
    }
    let Some(dir) = &args.out else {
        return args.print(&Summary::new(&measure(protocol)?, &[]));
    };
    let names = Study::FIGURE_FILES.into_iter().chain([PAGE_FILE]);
    folder::check(dir, names.clone())?;
    let study = Study::of(measure(protocol)?)?;
    let (svgs, page) = study.figures();
    folder::write(
        dir,
        &Vec::from_iter(names.zip(svgs.into_iter().chain([page]))),
    )?;
    args.print(&Summary::new(study.experiment(), study.checks()))?;
    exit::note(format_args!("Wrote {}", dir.join(PAGE_FILE).display()));
    ensure!(
        study.checks().iter().all(|check| check.passed),
        "a self-check failed; if it fails with another --seed too, please report it"
    );
    Ok(())
}

fn measure(protocol: Protocol) -> anyhow::Result<Experiment> {
    let bar = match protocol.setting.keys() + protocol.probes {
        ..LONG_RUN => ProgressBar::hidden(),
        work => ProgressBar::new(work).with_finish(ProgressFinish::AndClear),
    };
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?;
    bar.set_style(style);
    Ok(Experiment::run(protocol, |done| bar.inc(done))?)
}

fn serve(port: u16, start: &Protocol) -> anyhow::Result<()> {
    let server = Server::bind(port, start).map_err(|cause| {
        anyhow!("cannot listen on port {port}: {cause}; choose another, or any with --port 0")
    })?;
    writeln!(io::stdout(), "{}", server.url())?;
    exit::note("Open that address in a browser. Ctrl-C stops the lab.");
    Ok(server.run()?)
}
