//! Codex gets a brief from its `SessionStart` hook, after a compaction only: nothing names the thread that /new left.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::layout::home_of;
use crate::carry::hook_file::{self, START, SessionEvent};
use crate::host::entries;
use crate::{Carry, CarryEvent, Host, ListedHook, Readiness, Syntax, Trigger};

pub(super) const HOOKS_FILE: &str = "hooks.json";
const DEFAULT_TIMEOUT_SECONDS: u32 = 600;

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
        let file = host.settings(&account.join(HOOKS_FILE), Syntax::Json);
        let Some(hook) = ListedHook::find(&file, START, |path| host.is_this_program(path)) else {
            return Readiness::NotSetUp;
        };
        let config = host.settings(&account.join("config.toml"), Syntax::Toml);
        if let Some((key, _)) = entries(&file).find(|(key, _)| !["hooks", "description"].contains(&key.as_str())) {
            let cause = format!("Codex ignores its {HOOKS_FILE}, because of the key `{key}`");
            return Readiness::blocked(cause, "Take that key out.");
        }
        if config["features"]["hooks"] == false {
            let fix = "Take `hooks = false` out of [features] in its config.toml.";
            return Readiness::blocked("Codex has all hooks turned off", fix);
        }
        match (Readiness::of_program(host, &hook.program), trust_record(&config, &hook)) {
            (Readiness::Ready, None) => Readiness::blocked(
                "Codex does not trust our hook yet",
                "Start `codex`, and trust the hook when it says that hooks need review.",
            ),
            (Readiness::Ready, Some(record)) if record["enabled"] == false => {
                Readiness::blocked("our hook is turned off in Codex", "Turn it on under /hooks in Codex.")
            }
            (readiness, _) => readiness,
        }
    }
}

/// Codex trusts a hook in one position and with one content.
fn trust_record<'a>(config: &'a Value, hook: &ListedHook<'_>) -> Option<&'a Value> {
    let (group, number) = hook.position;
    // The key begins with the file's folder, which Codex may spell otherwise than we do.
    let (key_end, hash) = (format!("{HOOKS_FILE}:session_start:{group}:{number}"), content_hash(hook));
    let mut records = entries(&config["hooks"]["state"]);
    records.find(|(key, record)| key.ends_with(&key_end) && record["trusted_hash"] == hash).map(|(_, record)| record)
}

/// Of the hook with its defaults filled in, as compact JSON with sorted keys.
fn content_hash(hook: &ListedHook<'_>) -> String {
    let mut handler = json!({ "async": false, "timeout": DEFAULT_TIMEOUT_SECONDS });
    for (key, value) in entries(hook.handler) {
        handler[key] = value.clone();
    }
    let mut content = json!({ "event_name": "session_start", "hooks": [handler] });
    if !hook.matcher.is_null() {
        content["matcher"] = hook.matcher.clone();
    }
    content.sort_all_objects();
    let digits: String = Sha256::digest(content.to_string()).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{digits}")
}
