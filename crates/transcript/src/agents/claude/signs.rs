//! Claude Code keeps a file for each client that runs. Its hooks say less, but also in releases that keep none.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::layout::account_folder;
use super::tools::activity_during;
use crate::{Activity, ClientSigns, Host, Process, Sighting, StateReport, Syntax, Trigger};

/// The earliest release of which we know that every client has its file.
const FIRST_WITH_FILES: [u32; 3] = [2, 1, 213];

pub(super) struct ClaudeSigns;

#[derive(Deserialize)]
struct Input {
    hook_event_name: String,
    transcript_path: PathBuf,
    #[serde(default)]
    tool_name: String,
    source: Option<String>,
}

impl ClientSigns for ClaudeSigns {
    fn triggers(&self) -> &'static [Trigger] {
        &[
            Trigger { event: "SessionStart", matcher: Some("startup|resume|clear") },
            Trigger { event: "PermissionRequest", matcher: None },
            Trigger { event: "SessionEnd", matcher: None },
        ]
    }

    /// A subagent's input names its parent's log, which is the session that has to be answered.
    fn read(&self, input: &str, host: &dyn Host) -> Option<StateReport> {
        let input: Input = serde_json::from_str(input).ok()?;
        let activity = match &*input.hook_event_name {
            "SessionStart" if input.source.as_deref() != Some("compact") => Activity::AwaitsPrompt,
            "PermissionRequest" if activity_during(&input.tool_name) == Activity::AwaitsAnswer => {
                Activity::AwaitsAnswer
            }
            "PermissionRequest" => Activity::AwaitsPermission,
            "SessionEnd" => Activity::Ended,
            _ => return None,
        };
        let client_pid = host.var("CLAUDE_PID").and_then(|pid| pid.parse().ok());
        Some(StateReport { log: input.transcript_path, activity: Some(activity), client_pid, shares_terminal: true })
    }

    fn look(&self, host: &dyn Host, log: &Path, id: &str, client_version: Option<[u32; 3]>) -> Sighting {
        let folder = account_folder(host, log).join("sessions");
        let files = host.files_in(&folder).into_iter().filter(|file| file.extension().is_some_and(|end| end == "json"));
        let clients: Vec<_> = files.map(|file| host.settings(&file, Syntax::Json)).collect();
        // A client that was killed leaves its file, and the session may have been resumed since.
        let own = clients.iter().filter(|client| client["sessionId"] == id);
        let Some(client) = own.max_by_key(|client| client["startedAt"].as_u64()) else {
            // A file that is just being written could be this session's.
            let is_list_whole = clients.iter().all(|client| client.is_object()) && host.exists(&folder);
            return Sighting {
                is_unlisted: is_list_whole && client_version >= Some(FIRST_WITH_FILES),
                ..Sighting::default()
            };
        };
        Sighting { client: process(client), activity: activity(client), is_unlisted: false }
    }
}

fn process(client: &Value) -> Option<Process> {
    // Such as `linux:MACHINE:pid:[4026531836]`.
    let namespace = client["pidDomain"].as_str().and_then(|domain| Some(domain[domain.find("pid:[")?..].to_owned()));
    let started = client["procStart"].as_str().map(str::to_owned);
    Some(Process { pid: client["pid"].as_u64()?.try_into().ok()?, started, namespace })
}

fn activity(client: &Value) -> Option<Activity> {
    Some(match (client["status"].as_str()?, client["waitingFor"].as_str().unwrap_or_default()) {
        ("busy", _) => Activity::Working,
        ("idle", _) => Activity::AwaitsPrompt,
        ("waiting", cause) if cause.contains("permission") || cause.starts_with("approve") => {
            Activity::AwaitsPermission
        }
        ("waiting", _) => Activity::AwaitsAnswer,
        _ => return None,
    })
}
