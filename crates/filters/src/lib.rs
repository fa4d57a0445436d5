//! Bloom, cuckoo, xor, binary fuse and ribbon filters behind one trait, with batch calls and a file format.

mod key_form;

pub use key_form::KeyForm;
