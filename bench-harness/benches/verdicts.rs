//! Tests the comparison of times against noise: `cargo bench --bench verdicts`.
//!
//! It makes five default runs, two of them beside a process that hammers memory, with some
//! contenders entered twice. A pair's true gap is the middle of its five measured ones.

use filterlab::measure::{CountingAllocator, Roster};
use filterlab::records::{Comparison, Operation, Outcome, Results};
use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

const TWINS: [&str; 2] = ["bloom", "crate-xorf-fuse"];
const HAMMERED: [bool; 5] = [false, true, false, true, false];

/// The key count, the target, the operation and the two labels.
type Pair = (u64, String, Operation, String, String);

fn roster() -> Result<Roster, Box<dyn Error>> {
    let mut roster = Roster::standard();
    for name in TWINS {
        let twin = roster.find(name)?.renamed(&format!("{name}-twin"));
        roster = roster.with(twin);
    }
    Ok(roster)
}

/// Writes all over half a gigabyte until it is killed.
fn hammer() -> ! {
    let (mut table, mut random) = (vec![1_u64; 1 << 26], fastrand::Rng::with_seed(0));
    loop {
        std::hint::black_box(&mut table)[random.usize(..1 << 26)] += 1;
    }
}

fn run(dir: &Path, is_hammered: bool) -> Result<Results, Box<dyn Error>> {
    let own = std::env::current_exe()?;
    let hammer = is_hammered
        .then(|| Command::new(&own).arg("hammer").spawn())
        .transpose()?;
    let status = Command::new(&own)
        .arg("bench")
        .arg("--out")
        .arg(dir)
        .stdout(Stdio::null())
        .status();
    if let Some(mut hammer) = hammer {
        hammer.kill()?;
        hammer.wait()?;
    }
    status?.success().then_some(()).ok_or("the run failed")?;
    Ok(Results::from_json(&std::fs::read(
        dir.join("results.json"),
    )?)?)
}

fn compare_all(results: &Results, pairs: &mut BTreeMap<Pair, Vec<Comparison>>) {
    for (at, first) in results.rows.iter().enumerate() {
        let alike = results.rows[..at]
            .iter()
            .filter(|row| (row.keys, row.target_fpr) == (first.keys, first.target_fpr));
        for second in alike {
            for (&operation, time) in first.ok().iter().flat_map(|measured| &measured.ns) {
                let pair = (
                    first.keys,
                    first.target_fpr.to_string(),
                    operation,
                    first.label(),
                    second.label(),
                );
                if let Some(other) = second.time(operation) {
                    pairs.entry(pair).or_default().push(time.compare(other));
                }
            }
        }
    }
}

/// Prints how many of `all` break a rule, and the first few. Tells whether that share is within `most`.
fn tally(what: &str, most: f64, all: &[(&Pair, bool)]) -> bool {
    let broken = Vec::from_iter(all.iter().filter(|(_, is_broken)| *is_broken));
    println!("{what}: {} of {}", broken.len(), all.len());
    broken
        .iter()
        .step_by(broken.len() / 8 + 1)
        .for_each(|(pair, _)| println!("    {pair:?}"));
    broken.len() as f64 <= most * all.len() as f64
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    match std::env::args().nth(1).as_deref() {
        Some("bench") => return Ok(filterlab::run(&roster()?)),
        Some("hammer") => hammer(),
        _ => {}
    }
    let mut pairs = BTreeMap::new();
    for (number, is_hammered) in HAMMERED.into_iter().enumerate() {
        let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("verdicts-{number}"));
        let results = run(&dir, is_hammered)?;
        println!("{} took {:.0} s", dir.display(), results.workload.seconds);
        compare_all(&results, &mut pairs);
    }
    let gap = |runs: &[Comparison]| {
        let mut ratios = Vec::from_iter(runs.iter().map(|run| run.ratio));
        ratios.sort_by(f64::total_cmp);
        ratios[ratios.len() / 2].ln().abs().exp()
    };
    let verdicts = |keep: &dyn Fn(&Pair, &[Comparison]) -> bool, broken: &[Outcome]| {
        let kept = pairs.iter().filter(|(pair, runs)| keep(pair, runs));
        Vec::from_iter(kept.flat_map(|(pair, runs)| {
            runs.iter()
                .map(move |run| (pair, broken.contains(&run.outcome())))
        }))
    };
    let has = |runs: &[Comparison], outcome| runs.iter().any(|run| run.outcome() == outcome);
    let reversed = pairs.iter().map(|(pair, runs)| {
        (
            pair,
            has(runs, Outcome::Faster) && has(runs, Outcome::Slower),
        )
    });
    let are_twins = |pair: &Pair, _: &[Comparison]| pair.3.strip_suffix("-twin") == Some(&pair.4);
    let held = [
        tally(
            "Twins that are apart",
            0.0,
            &verdicts(&are_twins, &[Outcome::Faster, Outcome::Slower]),
        ),
        tally(
            "Gaps over 1.2x that are a tie",
            0.0,
            &verdicts(&|_, runs| gap(runs) > 1.2, &[Outcome::Tie]),
        ),
        tally(
            "Gaps over 1.3x that are undecided",
            0.02,
            &verdicts(&|_, runs| gap(runs) > 1.3, &[Outcome::TooNoisy]),
        ),
        tally(
            "Pairs whose verdict reverses",
            0.0,
            &Vec::from_iter(reversed),
        ),
    ];
    Ok(if held == [true; 4] {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
