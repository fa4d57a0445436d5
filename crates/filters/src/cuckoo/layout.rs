//! The two ways to arrange a cuckoo filter's slots.

use crate::hash::reduce_in;
use core::fmt::Debug;

/// A group of slots where a key may be, and what stands for the key there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub group: u64,
    /// The fingerprint, never 0, above the layout's tag bits.
    pub print: u64,
}

/// How slots form groups, and how a key's two groups lead to each other.
pub trait Layout: Copy + Debug + PartialEq + Send + Sync + 'static {
    const GROUP_NAME: &str;
    /// Slots in a group.
    const LANES: u32;
    /// Slots from the start of one group to the start of the next.
    const STRIDE: u64;
    /// Bits of a slot below the fingerprint.
    const TAG_BITS: u32;
    /// The tag bit that marks an entry in its group's second slot, if one is needed.
    const LANE_TAG: u64;
    /// How full the table can safely get.
    const MAX_LOAD: f64;
    /// How many slots' worth of entries can match a probe.
    const COMPARED: f64;
    /// The most keys, as a share, that do not fit their first group at full load.
    const OVERFLOW: f64;

    /// The key's other place, from the fingerprint alone.
    fn other<const IN_LANES: bool>(place: Place, groups: u64) -> Place;
}

/// A number below `groups` for each fingerprint. It must not be linear in the fingerprint, or the
/// table would fall into a lattice that fills badly.
#[inline(always)]
fn offset<const IN_LANES: bool>(fingerprint: u64, groups: u64) -> u64 {
    let spread = fingerprint.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    reduce_in::<IN_LANES>(
        (spread ^ (spread >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93),
        groups,
    )
}

/// `a − b` modulo `groups`, for `a < groups` and `b <= groups`.
#[inline(always)]
fn minus(a: u64, b: u64, groups: u64) -> u64 {
    let difference = a.wrapping_sub(b);
    difference.min(difference.wrapping_add(groups))
}

/// Separate buckets of four slots (Fan, Andersen, Kaminsky and Mitzenmacher, 2014).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buckets;

impl Layout for Buckets {
    const GROUP_NAME: &str = "buckets of 4";
    const LANES: u32 = 4;
    const STRIDE: u64 = 4;
    const TAG_BITS: u32 = 0;
    const LANE_TAG: u64 = 0;
    const MAX_LOAD: f64 = 0.95;
    const COMPARED: f64 = 8.0;
    const OVERFLOW: f64 = 0.18;

    /// Subtracting from the offset undoes itself in a table of any size, where the usual XOR needs
    /// a power of two.
    #[inline(always)]
    fn other<const IN_LANES: bool>(place: Place, groups: u64) -> Place {
        Place {
            group: minus(offset::<IN_LANES>(place.print, groups), place.group, groups),
            ..place
        }
    }
}

/// Overlapping windows of two slots (Zentgraf, Schmitz and Rahmann, arXiv 2505.05847). An entry's
/// tags say which of its key's windows it is in and where, so only one in four can match a probe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Windows;

impl Layout for Windows {
    const GROUP_NAME: &str = "windows of 2";
    const LANES: u32 = 2;
    const STRIDE: u64 = 1;
    const TAG_BITS: u32 = 2;
    const LANE_TAG: u64 = 1;
    const MAX_LOAD: f64 = 0.945;
    const COMPARED: f64 = 1.0;
    const OVERFLOW: f64 = 0.2;

    #[inline(always)]
    fn other<const IN_LANES: bool>(place: Place, groups: u64) -> Place {
        const SECOND_WINDOW: u64 = 2;
        let offset = offset::<IN_LANES>(place.print & !SECOND_WINDOW, groups);
        let back = core::hint::select_unpredictable(
            place.print & SECOND_WINDOW == 0,
            groups - offset,
            offset,
        );
        Place {
            group: minus(place.group, back, groups),
            print: place.print ^ SECOND_WINDOW,
        }
    }
}
