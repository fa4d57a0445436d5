//! How keys were normalised before they were hashed.

/// How keys were normalised before they were hashed. A filter file records it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KeyForm {
    /// Byte for byte.
    #[default]
    Raw,
    /// Without the Unicode white space around them.
    Trimmed,
    /// URLs and domains alike, reduced to their lower-case host.
    Host,
}
