//! The roster of filters that filterlab compares, and their measurement.
