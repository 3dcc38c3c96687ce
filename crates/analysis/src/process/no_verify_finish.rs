//! `no-verify-finish`: code was edited, and nothing was ever verified.

use serde::{Deserialize, Serialize};
use transcript::Address;

use super::rule::{Rule, Work};
use super::unverified::Unverified;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct NoVerifyFinish(Unverified);

impl Rule for NoVerifyFinish {
    const WEIGHT: u32 = 10;

    fn observe(&mut self, work: Work<'_>, at: Address) -> Option<String> {
        self.0.observe(work, at);
        None
    }

    fn at_end(&self) -> Option<(Address, String)> {
        let (at, file) = self.0.edit.as_ref()?;
        (!self.0.was_ever_verified).then(|| (*at, format!("{file} was edited, and no test, build or lint ever ran")))
    }
}
