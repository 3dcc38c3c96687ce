//! The config, the agents' settings and side files, and what their hooks are given. The first byte chooses the file.
#![no_main]

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::sync::LazyLock;

use logs::{Log, read_agent_ledger};
use serde_json::json;
use settings::{Checkout, Folders, Settings};
use tempfile::TempDir;
use transcript::{Agent, Depth, Host, Reader};

const FILES: [(Agent, &str); 18] = [
    (Agent::Claude, "config/config.toml"),
    (Agent::Claude, "project/.git"),
    (Agent::Claude, ".claude.json"),
    (Agent::Claude, ".claude/settings.json"),
    (Agent::Claude, "project/.claude/settings.json"),
    (Agent::Codex, ".codex/config.toml"),
    (Agent::Codex, ".codex/hooks.json"),
    (Agent::Codex, ".codex/session_index.jsonl"),
    (Agent::Gptme, ".config/gptme/config.toml"),
    (Agent::Gptme, ".config/gptme/agentgem/agentgem_carry/hooks/brief.py"),
    (Agent::Gptme, "chat/config.toml"),
    (Agent::Gptme, "chat/context-savings.jsonl"),
    (Agent::Gptme, "chat/subagent-meta.json"),
    (Agent::Pi, ".pi/agent/extensions/agentgem.ts"),
    (Agent::Pi, ".pi/agent/models.json"),
    (Agent::Pi, ".pi/agent/settings.json"),
    (Agent::Opencode, ".config/opencode/opencode.json"),
    (Agent::Gemini, ".gemini/settings.json"),
];

static HOME: LazyLock<TempDir> = LazyLock::new(|| {
    let home = tempfile::tempdir().unwrap();
    FILES.iter().for_each(|(_, file)| fs::create_dir_all(home.path().join(file).parent().unwrap()).unwrap());
    home
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [choice, content @ ..] = input else { return };
    let ((agent, file), home) = (FILES[usize::from(*choice) % FILES.len()], HOME.path());
    fs::write(home.join(file), content).unwrap();

    let [config, cache, data] = ["config", "cache", "data"].map(|name| home.join(name));
    let (settings, error) =
        Settings::load_or_defaults(Folders { home: home.into(), config, cache, data, runtime: None });
    assert!(error.is_none_or(|error| error.to_string().contains("config.toml")));
    read_session(agent, &settings, home);
    read_hook_input(agent, &String::from_utf8_lossy(content), &settings.machine());
    fs::remove_file(home.join(file)).unwrap();
});

/// Whatever the files say, a session has a limit that it can be scored against.
fn read_session(agent: Agent, settings: &Settings, home: &Path) {
    let (host, log, project) = (settings.machine(), home.join("chat/conversation.jsonl"), home.join("project"));
    let record = match agent {
        Agent::Claude => json!({ "type": "assistant", "cwd": project, "message": {
            "model": "claude-opus-4-7", "usage": { "input_tokens": 150_000 } } }),
        Agent::Codex => json!({ "type": "turn_context", "payload": { "cwd": project, "model": "gpt-5" } }),
        Agent::Gptme => json!({ "role": "assistant", "content": "Done.", "metadata": {
            "model": "gpt-5", "usage": { "input_tokens": 150_000 } } }),
        Agent::Pi => json!({ "type": "message", "message": {
            "role": "assistant", "provider": "openai", "model": "gpt-5", "usage": { "input": 150_000 } } }),
        Agent::Opencode => json!({ "data": {
            "role": "assistant", "providerID": "openai", "modelID": "gpt-5", "tokens": { "input": 150_000 } } }),
        Agent::Gemini => {
            json!({ "id": "1", "type": "gemini", "model": "gemini-2.5-pro", "tokens": { "input": 150_000 } })
        }
    };
    let (mut reader, mut scorer) = (Reader::new(agent, &host, &log), hygiene::Scorer::default());
    reader.read_line(record.to_string().as_bytes(), &host, &log, Depth::Everything, &mut |event, reader| {
        scorer.feed(event, reader, &settings.rules);
    });
    assert!(reader.ceiling().point <= reader.ceiling().window);
    assert!(scorer.standing(&reader, &settings.rules).context.limit > 0);
    assert_eq!(reader.settings_digest(), agent.settings_digest(&host, &log, reader.facts().start_folder.as_deref()));

    let carry = agent.adapter().carry();
    black_box(carry.readiness(&host, &carry.account(&host, &log), project.to_str()));
    black_box((Checkout::of(&project.to_string_lossy()), agent.layout().stored_name(&host, &log, "id")));
    black_box(read_agent_ledger(&Log::new(agent, log)));
}

fn read_hook_input(agent: Agent, input: &str, host: &dyn Host) {
    black_box(agent.adapter().carry().read(input, host));
    let Some(hooks) = agent.adapter().hooks() else { return };
    black_box((hooks.read(input), hooks.window(input)));
    if let Some(answer) = hooks.replace_output(input, &mut |_| Some("short".into())) {
        assert!(answer.contains("\"short\""));
    }
}
