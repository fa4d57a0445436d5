//! Sizes and picks a membership filter for a workload.
