//! The `filterlab` binary.

fn main() -> std::process::ExitCode {
    filterlab::run()
}
