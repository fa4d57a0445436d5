//! What filterlab is asked and what it measures, as versioned records; the quantities that people
//! type; and the one comparison of two times.
//!
//! Rates are fractions and times are nanoseconds per operation.

mod comparison;
mod curves;
mod notation;
mod plan;
mod profile;
mod proportion;
mod quantity;
mod replay;
mod results;
mod row;
mod scenario;
mod space;
mod timing;

pub use comparison::{Comparison, Outcome, TIE};
pub use curves::{FillCurve, FillPoint, MemoryLimit, SizeCurve, SizePoint};
pub use notation::{Notation, number};
pub use plan::{Plan, SMALLEST};
pub use profile::{Capabilities, Family, Origin, Overfill, Profile};
pub use proportion::{Interval, Proportion, TOLERATED_SIGMAS};
pub use quantity::{ByteSize, Count, Nanos, QuantityError, Rate};
pub use replay::{Checkpoint, Replay, ReplayRow, Replayed, TraceCounts};
pub use results::{FORMAT, Machine, Results, ResultsError, Workload};
pub use row::{DeleteCheck, Measured, Outlook, Row, Status};
pub use scenario::{Changes, InvalidScenario, Optimize, Scenario, Upkeep};
pub use space::{bits_per_key, lower_bound_bits};
pub use timing::{Operation, Timing};

/// Fields that format 1 lacks are left out at their default, so its files are saved as they were.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
