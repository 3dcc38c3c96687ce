//! The ids met so far in one log.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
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
    places: HashMap<u64, Place, BuildHasherDefault<AsItIs>>,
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
        let Entry::Vacant(vacant) = self.places.entry(key) else { return false };
        self.list.push(key);
        vacant.insert(self.list.len() as Place);
        true
    }

    pub fn contains(&self, key: u64) -> bool {
        self.places.contains_key(&key)
    }

    /// The place of the record that brought `key`.
    pub(crate) fn place_of(&self, key: u64) -> Option<Place> {
        self.places.get(&key).copied()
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
        Self { places: list.iter().copied().zip(1..).collect(), list }
    }
}
