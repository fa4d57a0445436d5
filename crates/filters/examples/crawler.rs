//! A crawler whose eight threads share one filter of the links that they have seen. Each run
//! fetches some pages, saves the filter and its queue, and the next run goes on from there.
//!
//! `cargo run --release -p filterlab-filters --example crawler -- FOLDER`

use filterlab_filters::{FileLock, prelude::*};
use std::error::Error;
use std::fs;
use std::path::Path;
use std::sync::Mutex;

const THREADS: usize = 8;
const PAGES: u64 = 50_000;
const PAGES_A_RUN: usize = 20_000;

/// Stands in for the network: a page of this site links to four others.
fn fetch(url: &str) -> Vec<String> {
    let page: u64 = url
        .rsplit('/')
        .next()
        .and_then(|page| page.parse().ok())
        .unwrap_or(0);
    let links = [2 * page + 1, 2 * page + 2, page / 2, page * page];
    links
        .map(|link| format!("https://example.com/{}", link % PAGES))
        .into()
}

/// One run. Returns the pages that it fetched.
fn crawl(folder: &Path) -> Result<Vec<String>, Box<dyn Error>> {
    let (seen_path, queue_path) = (folder.join("seen.filter"), folder.join("queue.txt"));
    let mut lock = FileLock::acquire(&seen_path, || eprintln!("Waiting for another run."))?;
    let (seen, mut queue): (SharedSplitBlock, Vec<String>) = if seen_path.exists() {
        (
            Load::load(&seen_path)?,
            fs::read_to_string(&queue_path)?
                .lines()
                .map(Into::into)
                .collect(),
        )
    } else {
        // At most one new link in a million is taken for a seen one, and skipped.
        let (seen, start) = (SharedSplitBlock::new(PAGES, 1e-6)?, "https://example.com/0");
        seen.insert(start);
        (seen, vec![start.into()])
    };

    let mut fetched = Vec::new();
    while !queue.is_empty() && fetched.len() < PAGES_A_RUN {
        let due = Vec::from_iter(queue.drain(..queue.len().min(PAGES_A_RUN - fetched.len())));
        let found = Mutex::new(&mut queue);
        std::thread::scope(|threads| {
            for urls in due.chunks(due.len().div_ceil(THREADS)) {
                threads.spawn(|| {
                    let links = urls.iter().flat_map(|url| fetch(url));
                    let new = Vec::from_iter(links.filter(|link| seen.first_sight(link)));
                    found.lock().expect("no thread panics").extend(new);
                });
            }
        });
        fetched.extend(due);
    }
    // The queue goes first: after a crash between the two, links are met again and none is lost.
    fs::write(&queue_path, queue.join("\n"))?;
    lock.save(&seen)?;
    Ok(fetched)
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os()
        .nth(1)
        .map_or(std::env::temp_dir().join("filterlab-crawl"), Into::into);
    fs::create_dir_all(&folder)?;
    let count = crawl(&folder)?.len();
    println!(
        "Fetched {count} pages. The crawl is saved in {}.",
        folder.display()
    );
    Ok(())
}

#[test]
fn runs_resume_until_every_page_is_fetched() {
    let folder = tempfile::tempdir().unwrap();
    let runs = [(); 4].map(|()| crawl(folder.path()).unwrap());
    assert_eq!(
        [runs[0].len(), runs[1].len(), runs[3].len()],
        [PAGES_A_RUN, PAGES_A_RUN, 0]
    );
    assert_eq!(
        std::collections::HashSet::<String>::from_iter(runs.concat()).len() as u64,
        PAGES
    );
}
