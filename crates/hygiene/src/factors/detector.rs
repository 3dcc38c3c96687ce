//! What the file of a factor has to provide, and what it is shown.

use serde::Serialize;
use serde::de::DeserializeOwned;
use transcript::{Address, Event, Profile, Touch};

use crate::areas::Areas;
use crate::series::Turns;
use crate::threshold::{Threshold, Thresholds};

/// One factor's rule and words. The type's name is the factor's id: `TaskSprawl` is `task-sprawl`.
///
/// A value is what the detector has gathered in the current epoch, and each epoch begins with the default. It is
/// stored with the session, so its size must be bounded. Only `detail` and `advice` may be slow.
pub(crate) trait Detector: Clone + Default + Serialize + DeserializeOwned {
    /// The points that the factor takes off the score, unless `[weights]` says otherwise.
    const WEIGHT: u8;
    /// Whether the factor marks a messy session, not merely a long one.
    const IS_DRIFT: bool;
    /// Whether it is about work in several areas. The log does not tell whether that is one task or many.
    const IS_ABOUT_AREAS: bool = false;
    /// The keys that this file adds to `[thresholds]`.
    const THRESHOLDS: &[Threshold];

    /// `epoch` ends with the turn that begins.
    fn begin_turn(&mut self, _epoch: &Epoch<'_>) {}

    /// The current turn reads or edits a file. `shown_path` is relative to the project, if the file lies in it.
    fn touch(&mut self, _touch: &Touch, _shown_path: &str, _call: Address) {}

    /// Any event of the main conversation but a reply. Some agents log a turn's calls before that turn begins.
    fn observe(&mut self, _event: &Event<'_>) {}

    fn fires(&self, epoch: &Epoch<'_>) -> bool;

    /// What was found, in numbers. It is asked only while the factor fires.
    fn detail(&self, epoch: &Epoch<'_>) -> String;

    /// The entry that `detail` is about, unless that is the one at which the factor began to fire.
    fn address(&self) -> Option<Address> {
        None
    }

    /// What to do about it, in the words of the session's own agent.
    fn advice(agent: &Profile) -> String;
}

/// What every detector may know of the current epoch without gathering it.
pub(crate) struct Epoch<'a> {
    pub(crate) turns: Turns<'a>,
    /// The limit at the newest turn.
    pub(crate) limit: u64,
    pub(crate) areas: &'a Areas,
    pub(crate) thresholds: &'a Thresholds,
}

impl Epoch<'_> {
    /// The newest turn's size as a share of the limit.
    pub(crate) fn fill(&self) -> f64 {
        self.turns.last_tokens() as f64 / self.limit.max(1) as f64
    }
}
