//! Membership filters: small sets that answer "certainly absent" or "possibly present".
//!
//! ```
//! use filterlab_filters::prelude::*;
//!
//! let blocked = Fuse::from_keys(["ads.example", "tracker.example"], 0.001)?;
//! assert!(blocked.contains("ads.example"));
//!
//! let mut cached = Cuckoo::new(100_000, 0.01)?;
//! cached.insert("user:42")?;
//! assert!(cached.remove("user:42"));
//! # Ok::<(), Error>(())
//! ```
//!
//! | Filter | Changes | Good at |
//! |---|---|---|
//! | [`Bloom`] | insert, merge | The plain choice; never refuses a key |
//! | [`SplitBlock`] | insert, merge | Speed: one cache line a lookup; Parquet's layout |
//! | [`ScalableBloom`] | insert, grow | Sets of unknown size |
//! | [`CountingBloom`] | insert, remove, merge | Removal that never refuses an insert |
//! | [`Cuckoo`] | insert, remove | Fast lookups with removal |
//! | [`WindowedCuckoo`] | insert, remove | Removal in less space than a Bloom filter |
//! | [`Xor`], [`Fuse`] | none | Small and fast |
//! | [`Ribbon`] | none | The smallest |
//!
//! Every filter is a [`Filter`] and is made through [`Build`]. What it can change is in
//! [`Insert`], [`Remove`] and [`Merge`], so what it cannot do fails to compile:
//!
//! ```compile_fail,E0599
//! # use filterlab_filters::prelude::*;
//! Bloom::new(1000, 0.01).unwrap().remove("key");
//! ```
//!
//! Batch calls are the fast path, most of all once a table outgrows the cache. [`FilterFile`]
//! saves and loads any filter.

mod any;
mod bloom;
mod cpu;
mod cuckoo;
mod demand;
mod error;
mod file;
mod hash;
mod key_form;
mod kind;
mod packed;
mod pipeline;
mod plan;
mod ribbon;
mod seen;
mod shards;
mod split_block;
mod table;
mod traits;
mod xor;

pub use any::AnyFilter;
pub use bloom::{Bloom, BloomShape, CountingBloom, CountingShape, ScalableBloom, ScalableShape};
pub use cpu::simd_name;
pub use cuckoo::{Buckets, Cuckoo, CuckooFilter, CuckooShape, WindowedCuckoo, Windows};
pub use demand::{Demand, Tuning};
pub use error::{Error, Full};
pub use file::{FileError, FilterFile};
pub use hash::{KeyHash, Seed};
pub use key_form::KeyForm;
pub use kind::{Kind, Named};
pub use plan::{Plan, Shape, least};
pub use ribbon::{Ribbon, RibbonShape};
pub use seen::SeenSet;
pub use shards::{count_distinct, distinct};
pub use split_block::{SplitBlock, SplitBlockShape};
pub use traits::{Build, Filter, Insert, KeyCount, Merge, Remove};
pub use xor::{Blocks, Fuse, Graph, Segments, Xor, XorFilter, XorShape};

#[doc(hidden)]
pub use pipeline::BareReads;

/// The filters, their traits and what it takes to make one.
pub mod prelude {
    pub use crate::{
        Bloom, Build, CountingBloom, Cuckoo, Demand, Error, Filter, FilterFile, Fuse, Insert,
        Merge, Remove, Ribbon, ScalableBloom, Seed, SeenSet, SplitBlock, Tuning, WindowedCuckoo,
        Xor,
    };
}
