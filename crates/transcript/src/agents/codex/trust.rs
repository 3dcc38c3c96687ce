//! Codex runs a hook only once the user has trusted it.

use std::path::Path;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::host::entries;
use crate::{Host, ListedHook, Readiness, Syntax};

pub(super) const HOOKS_FILE: &str = "hooks.json";
const DEFAULT_TIMEOUT_SECONDS: u32 = 600;

/// Of our hook for `event` that has `flag`.
pub(super) fn readiness(host: &dyn Host, account: &Path, event: &str, flag: &str) -> Readiness {
    let file = host.settings(&account.join(HOOKS_FILE), Syntax::Json);
    let Some(hook) = ListedHook::find(&file, event, flag, host) else {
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
    match (Readiness::of_program(host, &hook.program), trust_record(&config, &hook, event)) {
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

/// Codex trusts a hook in one position and with one content.
fn trust_record<'a>(config: &'a Value, hook: &ListedHook<'_>, event: &str) -> Option<&'a Value> {
    let ((group, number), event) = (hook.position, snake_case(event));
    // The key begins with the file's folder, which Codex may spell otherwise than we do.
    let (key_end, hash) = (format!("{HOOKS_FILE}:{event}:{group}:{number}"), content_hash(hook, &event));
    let mut records = entries(&config["hooks"]["state"]);
    records.find(|(key, record)| key.ends_with(&key_end) && record["trusted_hash"] == hash).map(|(_, record)| record)
}

/// Of the hook with its defaults filled in, as compact JSON with sorted keys.
fn content_hash(hook: &ListedHook<'_>, event: &str) -> String {
    let mut handler = json!({ "async": false, "timeout": DEFAULT_TIMEOUT_SECONDS });
    for (key, value) in entries(hook.handler) {
        handler[key] = value.clone();
    }
    let mut content = json!({ "event_name": event, "hooks": [handler] });
    if !hook.matcher.is_null() {
        content["matcher"] = hook.matcher.clone();
    }
    content.sort_all_objects();
    let digits: String = Sha256::digest(content.to_string()).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{digits}")
}

fn snake_case(event: &str) -> String {
    let spelt =
        event.chars().flat_map(|letter| letter.is_uppercase().then_some('_').into_iter().chain(letter.to_lowercase()));
    spelt.skip(1).collect()
}
