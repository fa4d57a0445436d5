//! Many keys in one allocation.

/// A list of keys, stored end to end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyList {
    bytes: Vec<u8>,
    /// Key `i` is `bytes[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<usize>,
}

impl Default for KeyList {
    fn default() -> Self {
        Self {
            bytes: Vec::new(),
            bounds: vec![0],
        }
    }
}

impl KeyList {
    /// How many keys there are.
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The length of all keys together.
    pub fn total_bytes(&self) -> usize {
        self.bytes.len()
    }

    /// The key at `index`, which must be below [`len`](Self::len).
    #[inline]
    pub fn get(&self, index: usize) -> &[u8] {
        &self.bytes[self.bounds[index]..self.bounds[index + 1]]
    }

    /// The keys in order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> + Clone {
        self.bounds
            .windows(2)
            .map(|key| &self.bytes[key[0]..key[1]])
    }

    /// Adds a key.
    #[inline]
    pub fn push(&mut self, key: &[u8]) {
        self.push_with(|bytes| bytes.extend_from_slice(key));
    }

    /// Adds the key that `append` appends to the buffer that it is given.
    #[inline]
    pub fn push_with(&mut self, append: impl FnOnce(&mut Vec<u8>)) {
        append(&mut self.bytes);
        self.bounds.push(self.bytes.len());
    }

    /// Removes every key and keeps the memory.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.bounds.truncate(1);
    }
}

impl<K: AsRef<[u8]>> FromIterator<K> for KeyList {
    fn from_iter<I: IntoIterator<Item = K>>(keys: I) -> Self {
        let mut list = Self::default();
        keys.into_iter().for_each(|key| list.push(key.as_ref()));
        list
    }
}
