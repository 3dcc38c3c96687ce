//! Codex gets a brief from its `SessionStart` hook, after a compaction only: nothing names the thread that /new left.

use std::path::{Path, PathBuf};

use super::layout::home_of;
use super::trust;
use crate::carry::hook_file::{self, START, SessionEvent};
use crate::{Carry, CarryEvent, Host, Readiness, Trigger};

pub(super) struct CodexCarry;

impl Carry for CodexCarry {
    fn command(&self) -> &'static str {
        "/compact"
    }

    fn triggers(&self) -> &'static [Trigger] {
        &[Trigger { event: START, matcher: Some("compact|resume") }]
    }

    fn read(&self, input: &str, _: &dyn Host) -> Option<CarryEvent> {
        let event = SessionEvent::read(input)?;
        let log = event.transcript_path.clone();
        match (event.hook_event_name.as_str(), event.cause()) {
            (START, "compact") => Some(CarryEvent::Continued { log, is_compacted: true }),
            (START, "resume") => Some(CarryEvent::Continued { log, is_compacted: false }),
            _ => None,
        }
    }

    fn answer(&self, brief: &str, notice: &str) -> String {
        hook_file::answer(brief, notice)
    }

    fn account(&self, host: &dyn Host, log: &Path) -> PathBuf {
        home_of(host, log)
    }

    fn readiness(&self, host: &dyn Host, account: &Path, _: Option<&str>) -> Readiness {
        trust::readiness(host, account, START, "--carry")
    }
}
