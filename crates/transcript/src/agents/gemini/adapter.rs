//! Gemini CLI gets hooks and our MCP server in its `settings.json`.
//!
//! No hook fires after a compaction, so the brief goes with the next tool result or prompt, whichever comes first.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::layout::{account_folder, owner, usual_folder};
use super::settings::files;
use crate::{
    Activity, Adapter, Carry, CarryEvent, ClientSigns, GuardPlace, HookFile, Host, Integration, ListedHook, Readiness,
    StateReport, Syntax, Trigger,
};

const BEFORE_PROMPT: &str = "BeforeAgent";
const AFTER_TOOL: &str = "AfterTool";

pub(super) struct GeminiAdapter;

#[derive(Deserialize)]
struct Input {
    hook_event_name: String,
    transcript_path: PathBuf,
    notification_type: Option<String>,
    #[serde(default)]
    details: Value,
}

impl Input {
    fn read(input: &str) -> Option<Self> {
        serde_json::from_str(input).ok().filter(|input: &Self| input.transcript_path.is_absolute())
    }
}

impl Adapter for GeminiAdapter {
    fn guard(&self) -> GuardPlace {
        GuardPlace::Run
    }

    fn timeout(&self, seconds: u32) -> u32 {
        seconds * 1000
    }

    fn integration(&self, host: &dyn Host) -> Integration {
        let path = usual_folder(host).join("settings.json");
        Integration::HookFile(HookFile {
            path,
            ending: Some(".gemini/settings.json"),
            has_servers: true,
            allows_comments: true,
        })
    }

    fn carry(&self) -> &'static dyn Carry {
        &GeminiAdapter
    }

    fn signs(&self) -> &'static dyn ClientSigns {
        &GeminiAdapter
    }
}

impl Carry for GeminiAdapter {
    fn command(&self) -> &'static str {
        "/compress"
    }

    fn triggers(&self) -> &'static [Trigger] {
        &[Trigger { event: BEFORE_PROMPT, matcher: None }, Trigger { event: AFTER_TOOL, matcher: None }]
    }

    fn read(&self, input: &str, _: &dyn Host) -> Option<CarryEvent> {
        let Input { hook_event_name: event, transcript_path: log, .. } = Input::read(input)?;
        let is_ours = [BEFORE_PROMPT, AFTER_TOOL].contains(&&*event) && owner(&log).is_none();
        is_ours.then_some(CarryEvent::Working { log, has_rivals: event == AFTER_TOOL })
    }

    fn answer(&self, brief: &str, notice: &str) -> String {
        json!({ "systemMessage": notice, "hookSpecificOutput": { "additionalContext": brief } }).to_string()
    }

    fn account(&self, host: &dyn Host, log: &Path) -> PathBuf {
        account_folder(host, log)
    }

    fn readiness(&self, host: &dyn Host, account: &Path, start_folder: Option<&str>) -> Readiness {
        let settings = host.settings(&account.join("settings.json"), Syntax::Json5);
        let find = |event| ListedHook::find(&settings, event, "--carry", host);
        let Some(hook) = find(AFTER_TOOL).and(find(BEFORE_PROMPT)) else { return Readiness::NotSetUp };
        let switch =
            |file: PathBuf| Some((host.settings(&file, Syntax::Json5)["hooksConfig"]["enabled"].as_bool()?, file));
        match files(account, start_folder).find_map(switch) {
            Some((false, file)) => {
                Readiness::blocked(format!("{} turns hooks off", file.display()), "Take hooksConfig.enabled out.")
            }
            _ => Readiness::of_program(host, &hook.program),
        }
    }
}

impl ClientSigns for GeminiAdapter {
    fn triggers(&self) -> &'static [Trigger] {
        &[
            Trigger { event: "SessionStart", matcher: None },
            Trigger { event: "Notification", matcher: None },
            Trigger { event: "SessionEnd", matcher: None },
        ]
    }

    fn read(&self, input: &str, _: &dyn Host) -> Option<StateReport> {
        let input = Input::read(input)?;
        let activity = match (&*input.hook_event_name, input.notification_type.as_deref()) {
            ("SessionStart", _) => None,
            ("Notification", _) if input.details["type"] == "ask_user" => Some(Activity::AwaitsAnswer),
            ("Notification", Some("ToolPermission")) => Some(Activity::AwaitsPermission),
            ("SessionEnd", _) => Some(Activity::Ended),
            _ => return None,
        };
        Some(StateReport { log: input.transcript_path, activity, client_pid: None, shares_terminal: true })
    }
}
