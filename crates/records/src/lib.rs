//! What filterlab measures, as versioned records, and the quantities that people type.
//!
//! Rates are fractions and times are nanoseconds per operation.

mod cost;
mod curves;
mod profile;
mod proportion;
mod quantity;
mod replay;
mod results;
mod row;
mod timing;

pub use cost::{QueryCost, SAVING_PER_BIT, bits_per_key, lower_bound_bits};
pub use curves::{FillCurve, FillPoint, MemoryLimit, SizeCurve, SizePoint};
pub use profile::{Capabilities, Family, Origin, Profile};
pub use proportion::{Interval, Proportion, TOLERATED_SIGMAS};
pub use quantity::{ByteSize, Count, Nanos, QuantityError, Rate};
pub use replay::{Checkpoint, Replay, ReplayRow, Replayed};
pub use results::{FORMAT, Machine, Results, ResultsError, Workload};
pub use row::{DeleteCheck, Measured, Row, Status};
pub use timing::{CLEAR_MARGIN, Operation, Timing};
