//! Bloom filter experiments, measured beside theory.
