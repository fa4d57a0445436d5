//! A blocklist: built once, shipped as bytes, and asked before every request.

use filterlab_filters::{KeyForm, prelude::*};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let hosts = (0..100_000).map(|n| format!("ads{n}.example"));
    let shipped = FilterFile::new(Ribbon::from_keys(hosts, 1e-4)?)
        .with_key_form(KeyForm::Host)
        .to_bytes();
    println!("100,000 hosts in {} bytes", shipped.len());

    let blocklist = FilterFile::from_bytes(&shipped)?;
    for url in ["https://ADS7.example/pixel.gif", "https://news.example/"] {
        let host = blocklist.key_form().apply(url.as_bytes());
        match blocklist.filter().contains(host) {
            true => println!("{url} may be listed: confirm it against the full list"),
            false => println!("{url} is certainly not listed"),
        }
    }
    Ok(())
}
