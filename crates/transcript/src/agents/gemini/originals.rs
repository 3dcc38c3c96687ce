//! After a compaction the user can rewind only to copies of the prompts. Each stands for its original.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::record::Record;
use crate::{Place, hash};

const MAX_KEPT: usize = 128;

/// The places of the latest prompts, by the hash of a text or of a copy's id.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Originals(VecDeque<(u64, Place)>);

fn text_of(message: &Record<'_>) -> Option<u64> {
    Some(hash(&*message.parts().first()?.text.string()?))
}

impl Originals {
    pub(super) fn of(&self, key: u64) -> Option<Place> {
        self.0.iter().find(|&&(known, _)| known == key).map(|&(_, place)| place)
    }

    pub(super) fn note_prompt(&mut self, message: &Record<'_>, place: Place) {
        self.add(text_of(message).map(|text| (text, place)));
    }

    pub(super) fn note_copy(&mut self, message: &Record<'_>, key: u64) {
        self.add(text_of(message).and_then(|text| self.of(text)).map(|place| (key, place)));
    }

    fn add(&mut self, entry: Option<(u64, Place)>) {
        entry.into_iter().for_each(|entry| self.0.push_front(entry));
        self.0.truncate(MAX_KEPT);
    }
}
