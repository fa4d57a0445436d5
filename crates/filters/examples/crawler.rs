//! A crawler's seen-set, which grows with the crawl.

use filterlab_filters::prelude::*;
use std::collections::VecDeque;

/// Stands in for a fetch: every page of this site links to two others and to its first.
fn links_on(page: u32) -> [u32; 3] {
    [(2 * page + 1) % 50_000, (2 * page + 2) % 50_000, 0]
}

fn main() -> Result<(), Error> {
    // At most one new URL in 100,000 is taken for a seen one and skipped.
    let mut seen = SeenSet::new(ScalableBloom::new(1000, 1e-5)?);
    let (mut frontier, mut fetched) = (VecDeque::from([0]), 0);
    while let Some(page) = frontier.pop_front() {
        if seen.first_sight(format!("https://example.com/{page}"))? {
            fetched += 1;
            frontier.extend(links_on(page));
        }
    }
    println!(
        "fetched {fetched} pages, remembered in {} bytes",
        seen.filter().bytes()
    );
    Ok(())
}
