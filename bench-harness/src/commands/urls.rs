//! `filterlab urls`.

use crate::exit::UsageError;
use filterlab_filters::Seed;
use filterlab_records::Count;
use filterlab_workload::{KeySource, Urls};
use std::io::{self, Write};

/// Print the seeded URLs that `bench` and `pick` measure on, to try the other commands with
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  filterlab urls 1M > urls.txt
  filterlab urls 1M --absent > others.txt")]
pub struct Args {
    /// How many to print; a longer list begins with a shorter one
    count: Count,

    /// Print URLs that are in no list without this option
    #[arg(long)]
    absent: bool,

    /// Another seed gives other URLs
    #[arg(long, value_name = "S", default_value_t = Seed::default().0)]
    seed: u64,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    anyhow::ensure!(
        args.count.0 <= Urls::LIMIT,
        UsageError(format!(
            "there are {} URLs; ask for fewer",
            Count(Urls::LIMIT)
        ))
    );
    let (urls, mut stdout, mut lines) = (Urls::new(args.seed), io::stdout().lock(), Vec::new());
    let append = if args.absent {
        Urls::absent
    } else {
        Urls::member
    };
    for number in 0..args.count.0 {
        append(&urls, number, &mut lines);
        lines.push(b'\n');
        if lines.len() >= 1 << 16 {
            stdout.write_all(&lines)?;
            lines.clear();
        }
    }
    Ok(stdout.write_all(&lines)?)
}
