//! The last step of `build-page`: it reads the packed WebAssembly and prints the page.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    let wasm = io::read_to_string(io::stdin())?;
    io::stdout().write_all(filterlab_lab::standalone_page(&wasm).as_bytes())
}
