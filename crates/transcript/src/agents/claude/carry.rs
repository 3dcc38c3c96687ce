//! Claude Code gets a brief from its `SessionStart` hook, after a compaction and after /clear.

use std::path::{Path, PathBuf};

use super::layout::account_folder;
use super::settings::layers;
use crate::carry::hook_file::{self, START, SessionEvent};
use crate::{Carry, CarryEvent, Host, ListedHook, Previous, Readiness, Syntax, Trigger};

const END: &str = "SessionEnd";
/// Each of these settings keeps the user's hooks from running.
const SWITCHES: [&str; 2] = ["disableAllHooks", "allowManagedHooksOnly"];
/// The first release that sets `CLAUDE_PID`.
const FIRST_WITH_PID: [u32; 3] = [2, 1, 213];

pub(super) struct ClaudeCarry;

impl Carry for ClaudeCarry {
    fn command(&self) -> &'static str {
        "/clear"
    }

    fn triggers(&self) -> &'static [Trigger] {
        &[Trigger { event: START, matcher: None }, Trigger { event: END, matcher: Some("clear") }]
    }

    /// Nothing but the client's process id ties the two events of a /clear together.
    fn read(&self, input: &str, host: &dyn Host) -> Option<CarryEvent> {
        let (event, client) = (SessionEvent::read(input)?, host.var("CLAUDE_PID"));
        let log = event.transcript_path.clone();
        Some(match (event.hook_event_name.as_str(), event.cause()) {
            (START, "compact") => CarryEvent::Compacted { log },
            (START, "clear") => CarryEvent::Fresh { log: Some(log), previous: Previous::LeftBy(client?) },
            (START, _) => CarryEvent::Opened { client: client? },
            (END, "clear") => CarryEvent::Leaving { client: client?, log },
            _ => return None,
        })
    }

    fn answer(&self, brief: &str, notice: &str) -> String {
        hook_file::answer(brief, notice)
    }

    fn account(&self, host: &dyn Host, log: &Path) -> PathBuf {
        account_folder(host, log)
    }

    fn readiness(&self, host: &dyn Host, account: &Path, start_folder: Option<&str>) -> Readiness {
        let settings = host.settings(&account.join("settings.json"), Syntax::Json);
        let find = |event| ListedHook::find(&settings, event, "--carry", host);
        let Some(hook) = find(END).and(find(START)) else {
            return Readiness::NotSetUp;
        };
        let files: Vec<_> = layers(host, account, start_folder).collect();
        for switch in SWITCHES {
            let strongest =
                files.iter().find_map(|file| Some((file, host.settings(file, Syntax::Json)[switch].as_bool()?)));
            if let Some((file, true)) = strongest {
                return Readiness::blocked(format!("{} sets {switch}", file.display()), "Take that setting out.");
            }
        }
        Readiness::of_program(host, &hook.program)
    }

    fn reaches(&self, _: &dyn Host, _: &Path, client_version: Option<[u32; 3]>) -> bool {
        client_version.is_none_or(|version| version >= FIRST_WITH_PID)
    }
}
