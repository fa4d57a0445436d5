//! End-to-end tests: bench.
