//! Space in bits per key.

/// The least space that any filter can take at this false-positive rate, in bits per key.
pub fn lower_bound_bits(fpr: f64) -> f64 {
    -fpr.log2()
}

/// Space in bits per key. An empty set counts as one key.
pub fn bits_per_key(bytes: u64, keys: u64) -> f64 {
    bytes as f64 * 8.0 / keys.max(1) as f64
}
