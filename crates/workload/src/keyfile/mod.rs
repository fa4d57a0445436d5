//! Key files, as people keep them.
