//! The guard's dealings with the world: it saves originals, keeps the ledger and gives saved output back.

use std::io;

use guard::{Excerpt, Output, arrival};
use jiff::Timestamp;
use settings::{GuardSettings, SelectorName, Settings};
use store::guard_ledger::{GuardLedger, LedgerEntry};
use store::outputs::{OutputId, Outputs};
use transcript::BYTES_PER_TOKEN;

use crate::jev::Jev;

const COMMAND_WIDTH: usize = 200;

/// Where an output comes from, for its row in the ledger.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin<'a> {
    pub(crate) id: OutputId,
    /// What `savings` lists it under.
    pub(crate) source: &'a str,
    pub(crate) command: &'a str,
    pub(crate) session: Option<&'a str>,
    pub(crate) is_outside_agent: bool,
}

pub struct OutputGuard {
    pub(crate) outputs: Outputs,
    pub(crate) ledger: GuardLedger,
    pub(crate) settings: GuardSettings,
}

impl OutputGuard {
    pub fn new(settings: &Settings) -> Self {
        let data = &settings.folders.data;
        Self {
            outputs: Outputs::in_folder(data),
            ledger: GuardLedger::in_folder(data),
            settings: settings.guard.clone(),
        }
    }

    /// The remote selector for one pass, if the user has chosen it.
    pub(crate) fn remote(&self) -> Option<Jev> {
        (self.settings.selector == SelectorName::Jev).then(|| Jev::new(&self.settings))
    }

    /// What stays of an output as it arrives. `None` means that it stays whole.
    pub(crate) fn keep(&self, output: &Output<'_>) -> Option<Excerpt> {
        let local = arrival::keep(output.call, output.text)?;
        self.remote().filter(|_| Jev::takes(output.text)).map_or(Some(local), |jev| jev.keep(output))
    }

    /// Writes the row of a saved output, of which the model gets `shown` bytes and would have got `received`.
    /// After an error the original must be used whole. A later row with the same id replaces this one.
    pub(crate) fn record(&self, shown: u64, received: u64, origin: &Origin<'_>) -> io::Result<()> {
        let (original_tokens, kept_tokens) = (received / BYTES_PER_TOKEN, shown / BYTES_PER_TOKEN);
        self.ledger.add(&LedgerEntry {
            ts: Timestamp::now(),
            source: origin.source.to_owned(),
            original_tokens,
            kept_tokens,
            saved_tokens: original_tokens.saturating_sub(kept_tokens),
            command_info: transcript::one_line(origin.command, COMMAND_WIDTH),
            saved_path: self.outputs.path(origin.id).to_string_lossy().into_owned(),
            id: origin.id,
            session: origin.session.map(Into::into),
            outside_agent: origin.is_outside_agent,
        })
    }

    /// Deletes old outputs and shrinks the ledger, if either is due.
    pub(crate) fn tidy(&self) {
        self.outputs.expire(self.settings.keep_days);
        if let Err(error) = self.ledger.shrink() {
            tracing::info!("the ledger stays as large as it is: {error}");
        }
    }
}
