//! Our entries in an agent's JSON files: how they are added, told from the user's own, and taken out.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use settings::is_this_program;
use transcript::{Agent, Hooks, ListedHook, OurCommand, Trigger};

use super::json_file::{JsonFile, child, prune, restore};
use super::options::SetupOptions;
use crate::program::lasting_path;

const SERVER: &str = "agentgem";
const HOOK_TIMEOUT_SECONDS: u32 = 5;
/// The first brief of a huge log takes a while. Codex asks for trust again if this changes.
const CARRY_TIMEOUT_SECONDS: u32 = 10;

pub(super) fn has_our_status_line(settings: &Value) -> bool {
    is_ours(&settings["statusLine"], "statusline")
}

fn is_ours(entry: &Value, subcommand: &str) -> bool {
    OurCommand::of(entry, subcommand, is_this_program).is_some()
}

fn program_path() -> Result<String> {
    lasting_path()?.to_str().map(str::to_owned).context("the path of agentgem is not UTF-8")
}

fn quoted_program() -> Result<String> {
    Ok(shlex::try_quote(&program_path()?)?.into_owned())
}

/// The program that each of our hooks runs.
pub(super) fn hook_programs(settings: &Value) -> Vec<String> {
    let events = settings["hooks"].as_object().into_iter().flat_map(|events| events.keys());
    events.flat_map(|event| our_hooks(settings, event)).map(|command| command.program).collect()
}

fn our_hooks<'a>(settings: &'a Value, event: &str) -> impl Iterator<Item = OurCommand> + use<'a> {
    let groups = settings["hooks"][event].as_array().into_iter().flatten();
    let hooks = groups.filter_map(|group| group["hooks"].as_array()).flatten();
    hooks.filter_map(|hook| OurCommand::of(hook, "hook", is_this_program))
}

/// Every event at which a set-up of `agent` may have put a hook.
fn our_events(agent: Agent) -> Vec<&'static str> {
    let mut events: Vec<_> = agent.adapter().carry().triggers().iter().map(|trigger| trigger.event).collect();
    if let Some(hooks) = agent.adapter().hooks() {
        events.extend(hooks.message_events().iter().chain([&hooks.output_event().0]));
    }
    events
}

pub(super) fn without_ours(file: &JsonFile, agent: Agent) -> Value {
    let (mut value, original) = (file.value().clone(), file.original());
    if has_our_status_line(&value) {
        restore(&mut value, "statusLine", original);
    }
    if let Some(servers) = value.get_mut("mcpServers").filter(|servers| servers[SERVER]["args"] == json!(["mcp"])) {
        restore(servers, SERVER, &original["mcpServers"]);
        prune(&mut value, "mcpServers", original);
    }
    let mut had_hooks = false;
    for event in our_events(agent) {
        let Some(groups) = value.pointer_mut(&format!("/hooks/{event}")).and_then(Value::as_array_mut) else {
            continue;
        };
        let count = groups.len();
        groups.retain_mut(|group| {
            let Some(hooks) = group.get_mut("hooks").and_then(Value::as_array_mut) else { return true };
            hooks.extract_if(.., |hook| is_ours(hook, "hook")).count() == 0 || !hooks.is_empty()
        });
        if groups.len() < count {
            had_hooks = true;
            prune(&mut value["hooks"], event, &original["hooks"]);
        }
    }
    if had_hooks {
        prune(&mut value, "hooks", original);
    }
    value
}

pub(super) fn with_server(mut value: Value) -> Result<Value> {
    let servers = child(&mut value, "mcpServers", json!({}))?;
    // An entry of this name that is not ours is the user's own way of running us.
    if servers.get(SERVER).is_none() {
        servers[SERVER] = json!({ "type": "stdio", "command": program_path()?, "args": ["mcp"], "env": {} });
    }
    Ok(value)
}

/// Adds the status line and the hooks to `value`, which is the settings `now` without them.
pub(super) fn with_hooks(mut value: Value, now: &Value, hooks: &dyn Hooks, options: SetupOptions) -> Result<Value> {
    let program = quoted_program()?;
    let (current, command) = (&now["statusLine"], format!("{program} statusline"));
    if is_ours(current, "statusline") {
        // The user may have added keys to it.
        value["statusLine"] = current.clone();
        value["statusLine"]["command"] = command.into();
    } else if value["statusLine"].is_null() || options.replace_statusline {
        value["statusLine"] = json!({ "type": "command", "command": command });
    }
    let events = child(&mut value, "hooks", json!({}))?;
    let call = |words: &str| json!([{ "type": "command", "command": format!("{program} {words}"), "timeout": HOOK_TIMEOUT_SECONDS }]);
    let mut ours: Vec<_> =
        hooks.message_events().iter().map(|&event| (event, json!({ "hooks": call("hook") }))).collect();
    let (output_event, tools) = hooks.output_event();
    if options.guard || has_guard(now, output_event) {
        ours.push((output_event, json!({ "matcher": tools, "hooks": call("hook --guard") })));
    }
    for (event, group) in ours {
        if let Value::Array(groups) = child(events, event, json!([]))? {
            groups.push(group);
        }
    }
    Ok(value)
}

/// Adds the carry hook after the user's own. One that is there keeps its place and all but the program's path.
pub(super) fn with_carry(mut value: Value, agent: Agent) -> Result<Value> {
    let command = format!("{} hook --carry --agent {agent}", quoted_program()?);
    for &Trigger { event, matcher } in agent.adapter().carry().triggers() {
        if let Some((group, number)) = ListedHook::find(&value, event, is_this_program).map(|hook| hook.position) {
            value["hooks"][event][group]["hooks"][number]["command"] = command.clone().into();
            continue;
        }
        let mut group = matcher.map_or(json!({}), |matcher| json!({ "matcher": matcher }));
        group["hooks"] = json!([{ "type": "command", "command": command, "timeout": CARRY_TIMEOUT_SECONDS }]);
        if let Value::Array(groups) = child(child(&mut value, "hooks", json!({}))?, event, json!([]))? {
            groups.push(group);
        }
    }
    Ok(value)
}

/// Setting up again, as after moving the program, must not turn the guard off.
fn has_guard(settings: &Value, event: &str) -> bool {
    our_hooks(settings, event).any(|command| command.has("--guard"))
}
