//! End-to-end tests: lab.
