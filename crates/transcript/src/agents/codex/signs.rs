//! Codex runs its sessions and its hooks in a server that all its terminals share, so no process stands for one session.

use std::path::Path;

use super::layout::home_of;
use super::trust;
use crate::carry::hook_file::SessionEvent;
use crate::{Activity, ClientSigns, Host, Readiness, Sighting, StateReport, Trigger};

const EVENT: &str = "PermissionRequest";
/// The earliest release of which we know that each open thread has a lock.
const FIRST_WITH_LOCKS: [u32; 3] = [0, 177, 0];

pub(super) struct CodexSigns;

impl ClientSigns for CodexSigns {
    fn triggers(&self) -> &'static [Trigger] {
        &[Trigger { event: EVENT, matcher: None }]
    }

    fn read(&self, input: &str, _: &dyn Host) -> Option<StateReport> {
        let log = SessionEvent::read(input).filter(|event| event.hook_event_name == EVENT)?.transcript_path;
        Some(StateReport { log, activity: Some(Activity::AwaitsPermission), client_pid: None, shares_terminal: false })
    }

    fn readiness(&self, host: &dyn Host, account: &Path) -> Readiness {
        trust::readiness(host, account, EVENT, "--state")
    }

    fn look(&self, host: &dyn Host, log: &Path, id: &str, client_version: Option<[u32; 3]>) -> Sighting {
        let locks = host.files_in(&home_of(host, log).join("thread-writer-locks"));
        // The folder has one more lock, which stays.
        let is_unlisted = client_version >= Some(FIRST_WITH_LOCKS)
            && !locks.is_empty()
            && locks.iter().all(|lock| lock.file_stem().is_none_or(|name| name != id));
        Sighting { is_unlisted, ..Sighting::default() }
    }
}
