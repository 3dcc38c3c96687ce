//! gptme notes its process in each conversation's lock, and leaves a mark beside that when it exits.

use std::path::Path;

use crate::signs::plugin;
use crate::{Activity, ClientSigns, Host, Process, Sighting, StateReport};

pub(super) struct GptmeSigns;

impl ClientSigns for GptmeSigns {
    fn read(&self, input: &str, _: &dyn Host) -> Option<StateReport> {
        plugin::read(input)
    }

    /// The lock is only read. Trying to take it could keep gptme from starting.
    fn look(&self, host: &dyn Host, log: &Path, _: &str, _: Option<[u32; 3]>) -> Sighting {
        let exited = host.modified(&log.with_file_name("prompt-queue-closed"));
        if exited.is_some() && exited >= host.modified(log) {
            return Sighting { activity: Some(Activity::Ended), ..Sighting::default() };
        }
        let pid = host.text(&log.with_file_name(".lock")).trim().parse().ok();
        Sighting { client: pid.map(|pid| Process { pid, ..Process::default() }), ..Sighting::default() }
    }
}
