//! Criterion benches over the roster.
fn main() {}
