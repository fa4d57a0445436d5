//! The `filterlab` binary.

use filterlab::measure::{CountingAllocator, Roster};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn main() -> std::process::ExitCode {
    filterlab::run(&Roster::standard())
}
