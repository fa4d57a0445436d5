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
//! | [`WideBlock`] | insert, merge | The same in less space, most of all at low rates |
//! | [`ScalableBloom`] | insert, grow | Sets of unknown size |
//! | [`CountingBloom`] | insert, remove, merge | Removal that never refuses an insert |
//! | [`Cuckoo`] | insert, remove | Fast lookups with removal |
//! | [`WindowedCuckoo`] | insert, remove | Removal in less space than a Bloom filter |
//! | [`Breadcrumb`] | insert, remove | Steady inserts and removals |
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
//! saves and loads any filter, and [`FilterView`] asks one where its bytes lie. [`Shared`] lets
//! threads insert into one filter at once.
//!
//! With `default-features = false` it is `no_std`, and needs only `alloc`.

#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod any;
mod block;
mod bloom;
mod breadcrumb;
mod cpu;
mod cuckoo;
mod demand;
mod error;
mod file;
mod hash;
mod key;
mod key_form;
mod kind;
mod lanes;
mod packed;
mod parallel;
mod pipeline;
mod plan;
mod ribbon;
mod seen;
mod shards;
#[cfg(target_has_atomic = "64")]
mod shared;
mod sort;
mod stash;
mod storage;
mod traits;
mod xor;

pub use any::AnyFilter;
pub use block::{BlockFilter, BlockShape, SplitBlock, SplitBlockShape, WideBlock};
pub use bloom::{Bloom, BloomShape, CountingBloom, CountingShape, ScalableBloom, ScalableShape};
pub use breadcrumb::{Breadcrumb, BreadcrumbShape};
pub use cuckoo::{Buckets, Cuckoo, CuckooFilter, CuckooShape, WindowedCuckoo, Windows};
pub use demand::{Demand, Tuning};
pub use error::{Error, Full};
#[cfg(feature = "files")]
pub use file::FileLock;
pub use file::{FileError, FilterFile, FilterView, Load, Save};
pub use hash::{KeyHash, Seed};
pub use key::Key;
pub use key_form::KeyForm;
pub use kind::{Change, Kind, Named};
pub use plan::{Plan, Shape, least};
pub use ribbon::{Ribbon, RibbonShape};
pub use seen::SeenSet;
pub use shards::count_distinct;
#[cfg(target_has_atomic = "64")]
pub use shared::{Shareable, Shared, SharedBloom, SharedSplitBlock, SharedWideBlock};
pub use storage::{Borrowed, Owned, Storage};
pub use traits::{Build, Contains, Filter, Insert, KeyCount, Merge, Remove};
pub use xor::{Blocks, Fuse, Segments, Xor, XorFilter, XorShape};

/// The filters, their traits and what it takes to make one.
pub mod prelude {
    pub use crate::{
        Bloom, Breadcrumb, Build, Contains, CountingBloom, Cuckoo, Demand, Error, Filter,
        FilterFile, FilterView, Fuse, Insert, Load, Merge, Remove, Ribbon, Save, ScalableBloom,
        Seed, SeenSet, SplitBlock, Tuning, WideBlock, WindowedCuckoo, Xor,
    };
    #[cfg(target_has_atomic = "64")]
    pub use crate::{SharedBloom, SharedSplitBlock, SharedWideBlock};
}
