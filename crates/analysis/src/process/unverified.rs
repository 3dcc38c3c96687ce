//! Follows code that was edited and not checked afterwards, for the two detectors that report it.

use serde::{Deserialize, Serialize};
use transcript::Address;

use super::rule::Work;

const CODE_EXTENSIONS: &str = "rs go py js jsx mjs cjs ts tsx vue svelte java kt scala c h cc cpp hpp cs swift m rb php ex exs erl hs ml \
    zig dart lua clj";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Unverified {
    pub(super) was_ever_verified: bool,
    /// The entry and the file of the last edit of code since the last verify step.
    pub(super) edit: Option<(Address, String)>,
}

impl Unverified {
    pub(super) fn observe(&mut self, work: Work<'_>, at: Address) {
        match work {
            Work::Edit { file } if is_code(file) => self.edit = Some((at, file.to_owned())),
            Work::CheckStarted => *self = Self { was_ever_verified: true, edit: None },
            _ => {}
        }
    }
}

/// A scratch script is not the project's code.
fn is_code(file: &str) -> bool {
    let extension = file.rsplit_once('.').map(|(_, extension)| extension).unwrap_or_default();
    !file.starts_with("/tmp/") && CODE_EXTENSIONS.split_ascii_whitespace().any(|known| known == extension)
}
