//! Which records of a log the conversation still consists of, after the user has gone back or changed branch.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// Beyond this many, the oldest are forgotten, and what they abandoned counts again.
const MAX_FORKS: usize = 4096;

/// Where a record is in its log. Later records have higher places, and 0 is before the first.
pub type Place = u32;

/// Kept only at [`crate::Depth::Everything`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lineage {
    place: Place,
    last_prompt: Place,
    forks: Vec<Fork>,
}

/// A record that does not go on from the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Fork {
    at: Place,
    from: Place,
}

impl Lineage {
    /// The place of the record that is being read.
    pub fn place(&self) -> Place {
        self.place
    }

    /// The way from the last record back to the first.
    pub fn branch(&self) -> Branch {
        let (mut stretches, mut end) = (Vec::new(), Place::MAX);
        for fork in self.forks.iter().rev() {
            if fork.at <= end {
                stretches.push(fork.at..=end);
                end = fork.from;
            }
        }
        stretches.push(0..=end);
        Branch { stretches }
    }

    pub(crate) fn move_to(&mut self, place: Place) {
        self.place = place;
    }

    pub(crate) fn note_prompt(&mut self) {
        self.last_prompt = self.place;
    }

    /// Whether going on from `place` would leave a prompt behind.
    pub(crate) fn has_prompt_after(&self, place: Place) -> bool {
        place < self.last_prompt
    }

    /// The current record goes on `from` an earlier place.
    pub(crate) fn fork(&mut self, from: Place) {
        if self.forks.len() == MAX_FORKS {
            self.forks.remove(0);
        }
        self.forks.push(Fork { at: self.place, from });
    }
}

pub struct Branch {
    /// The latest first.
    stretches: Vec<RangeInclusive<Place>>,
}

impl Branch {
    pub fn contains(&self, place: Place) -> bool {
        let later = self.stretches.partition_point(|stretch| *stretch.start() > place);
        self.stretches[later].contains(&place)
    }
}

/// The start of a conversation, where that lies in another log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prefix {
    /// What the agent calls that log.
    pub log: String,
    /// How much of it this conversation begins with.
    pub bytes: u64,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn live(forks: &[(Place, Place)]) -> Vec<Place> {
        let forks = forks.iter().map(|&(at, from)| Fork { at, from }).collect();
        let branch = Lineage { forks, ..Lineage::default() }.branch();
        (1..=9).filter(|&place| branch.contains(place)).collect()
    }

    #[test]
    fn going_back_abandons_a_stretch_and_returning_to_it_abandons_the_other() {
        assert_eq!(live(&[(5, 2)]), [1, 2, 5, 6, 7, 8, 9]);
        assert_eq!(live(&[(5, 2), (8, 4)]), [1, 2, 3, 4, 8, 9]);
        assert_eq!(live(&[(5, 2), (8, 6)]), [1, 2, 5, 6, 8, 9]);
        assert_eq!(live(&[(7, 0)]), [7, 8, 9]);
    }
}
