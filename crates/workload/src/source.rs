//! Where a run's members and absent probes come from.

use crate::KeyList;
use std::collections::HashSet;

/// Two numbered sequences of distinct keys that share none.
pub trait KeySource: Sync {
    /// Appends member number `index` to `out`.
    fn member(&self, index: u64, out: &mut Vec<u8>);

    /// Appends absent key number `index` to `out`.
    fn absent(&self, index: u64, out: &mut Vec<u8>);

    /// The mean length of a member, in bytes.
    fn mean_length(&self) -> f64;
}

/// The user's own keys as a [`KeySource`].
#[derive(Clone, Debug)]
pub struct OwnKeys(KeyList);

impl OwnKeys {
    /// The distinct ones of `keys` in their first order, or `None` if there are none. No key may
    /// hold a line feed; none from a key file does.
    pub fn new(keys: &KeyList) -> Option<Self> {
        let mut seen = HashSet::with_capacity(keys.len());
        let distinct: KeyList = keys.iter().filter(|&key| seen.insert(key)).collect();
        (!distinct.is_empty()).then_some(Self(distinct))
    }

    /// How many distinct keys there are.
    pub fn count(&self) -> u64 {
        self.0.len() as u64
    }

    /// The distinct keys.
    pub fn keys(&self) -> &KeyList {
        &self.0
    }

    /// Key number `index`, starting over at the end, and how often that has started over.
    fn cycled(&self, index: u64) -> (&[u8], u64) {
        (
            self.0.get((index % self.count()) as usize),
            index / self.count(),
        )
    }
}

/// Keys that are not the user's are one of theirs, a line feed and a number. So they have the same
/// prefixes and nearly the same lengths, and cannot be in the file.
impl KeySource for OwnKeys {
    fn member(&self, index: u64, out: &mut Vec<u8>) {
        let (key, lap) = self.cycled(index);
        out.extend_from_slice(key);
        if lap > 0 {
            append_tag(2 * lap, out);
        }
    }

    fn absent(&self, index: u64, out: &mut Vec<u8>) {
        let (key, lap) = self.cycled(index);
        out.extend_from_slice(key);
        append_tag(2 * lap + 1, out);
    }

    fn mean_length(&self) -> f64 {
        self.0.total_bytes() as f64 / self.0.len() as f64
    }
}

fn append_tag(tag: u64, out: &mut Vec<u8>) {
    out.push(b'\n');
    out.extend_from_slice(&tag.to_le_bytes()[..=tag.ilog2() as usize / 8]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_and_absent_keys_are_all_distinct() {
        let own = OwnKeys::new(&["a", "b", "a", "a\u{1}"].into_iter().collect()).unwrap();
        let mut keys = KeyList::default();
        (0..1000).for_each(|index| keys.push_with(|out| own.member(index, out)));
        (0..1000).for_each(|index| keys.push_with(|out| own.absent(index, out)));
        assert_eq!(own.count(), 3);
        assert_eq!([keys.get(0), keys.get(1)], [b"a", b"b"]);
        assert_eq!(keys.iter().collect::<HashSet<_>>().len(), 2000);
    }
}
