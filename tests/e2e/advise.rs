//! End-to-end tests: advise.
