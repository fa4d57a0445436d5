//! A blocklist and its client. The server ships a filter of domains. The client asks it where it
//! lies before every request, and calls the server only to confirm a match.
//!
//! `cargo run --release -p filterlab-filters --example blocklist`
//!
//! The client could as well be given a file from `filterlab build --key domain`.

use filterlab_filters::{KeyForm, prelude::*};
use std::cell::Cell;
use std::collections::HashSet;
use std::error::Error;

const FORM: KeyForm = KeyForm::Domain;
/// Of the requests that are not blocked, at most this share costs a call to the server.
const RATE: f64 = 1e-3;

struct Server {
    listed: HashSet<Vec<u8>>,
    calls: Cell<u64>,
}

impl Server {
    fn publish(&self, allowed: &[&str]) -> Result<Vec<u8>, Box<dyn Error>> {
        // A name is looked up with each domain above it, and those share the rate.
        let filter = Ribbon::from_keys(&self.listed, RATE / f64::from(FORM.probes()))?;
        let mut file = FilterFile::new(filter).with_key_form(FORM);
        file.declare_top_level(self.listed.iter().filter(|name| !name.contains(&b'.')));
        file.except_matching(allowed);
        Ok(file.to_bytes())
    }

    fn confirms(&self, url: &str) -> bool {
        self.calls.set(self.calls.get() + 1);
        FORM.covering(&FORM.apply(url.as_bytes()))
            .any(|name| self.listed.contains(name))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let listed = (0..100_000).map(|n| {
        FORM.apply(format!("ads{n}.example").as_bytes())
            .into_owned()
    });
    let server = Server {
        listed: listed.collect(),
        calls: Cell::new(0),
    };
    let download = server.publish(&["status.ads7.example"])?;
    println!("100,000 domains come in {} bytes.", download.len());

    let blocklist = FilterView::open(&download)?;
    let is_blocked = |url: &str| blocklist.contains(url) && server.confirms(url);
    for (url, expected) in [
        ("https://EU.ads7.example/pixel.gif", true),
        ("http://%61ds7.example/", true),
        ("https://status.ads7.example/", false),
        ("https://news.example/", false),
    ] {
        assert_eq!(is_blocked(url), expected);
        println!("{url} is {}.", if expected { "blocked" } else { "allowed" });
    }

    server.calls.set(0);
    assert!(!(0..100_000).any(|n| is_blocked(&format!("https://www.site{n}.example/"))));
    println!(
        "100,000 harmless requests cost {} calls to the server.",
        server.calls.get()
    );
    assert!(server.calls.get() < 150);
    Ok(())
}

#[test]
fn it_blocks_what_is_listed() {
    main().unwrap();
}
