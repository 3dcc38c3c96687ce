//! The ids met so far in one log.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};

use crate::Place;

/// A hash that is the same in every run, so that it can be stored.
pub fn hash(bytes: impl AsRef<[u8]>) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes.as_ref())
}

/// A provider's ids are long and random. Gateways and local servers count theirs up, or always give the same.
pub fn is_unique_id(id: &str) -> bool {
    id.len() >= 20
}

/// Id hashes in the order of their first sight. The list only grows, so saving it costs only what is new.
#[derive(Clone, Debug, Default)]
pub struct Seen {
    list: Vec<u64>,
    set: HashSet<u64, BuildHasherDefault<AsItIs>>,
}

/// The keys are hashes already.
#[derive(Default)]
struct AsItIs(u64);

impl Hasher for AsItIs {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = hash(bytes);
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

impl Seen {
    /// Returns whether `key` is new.
    pub(crate) fn insert(&mut self, key: u64) -> bool {
        let is_new = self.set.insert(key);
        if is_new {
            self.list.push(key);
        }
        is_new
    }

    pub fn contains(&self, key: u64) -> bool {
        self.set.contains(&key)
    }

    /// The place of the record that brought `key`. Searching from the end is quick, since parents are mostly near.
    pub(crate) fn place_of(&self, key: u64) -> Option<Place> {
        let index = self.contains(key).then(|| self.list.iter().rposition(|&known| known == key))??;
        Some(index as Place + 1)
    }

    pub(crate) fn last_place(&self) -> Place {
        self.list.len() as Place
    }

    pub fn as_slice(&self) -> &[u64] {
        &self.list
    }
}

impl From<Vec<u64>> for Seen {
    fn from(list: Vec<u64>) -> Self {
        Self { set: list.iter().copied().collect(), list }
    }
}
