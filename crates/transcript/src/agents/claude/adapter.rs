//! Claude Code's settings files and hooks.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use super::carry::ClaudeCarry;
use super::layout::config_folder;
use super::signs::ClaudeSigns;
use crate::{
    Adapter, Carry, ClientSigns, GuardPlace, HookInput, HookOutput, Hooks, Host, Integration, SettingsFiles, Shorten,
    WindowHint, json_tree, one_line,
};

const OUTPUT_EVENT: &str = "PostToolUse";

// How much of a command's output reaches the model, in bytes.
const LARGEST_INLINE: u64 = 30_000;
const PREVIEW: u64 = 2_300;
const LARGEST_FAILURE: u64 = 10_000;

pub(super) struct ClaudeAdapter;

impl Adapter for ClaudeAdapter {
    fn guard(&self) -> GuardPlace {
        GuardPlace::Hook
    }

    fn guard_caveat(&self) -> Option<&'static str> {
        Some("The guard seldom pays in Claude Code, which cuts long output itself: in replayed sessions it saved 0.6%.")
    }

    fn integration(&self, host: &dyn Host) -> Integration {
        // MCP servers are in the client's state file, which by default lies beside its folder and not in it.
        let state_folder = host.path_var("CLAUDE_CONFIG_DIR").unwrap_or_else(|| host.home());
        Integration::Settings(SettingsFiles {
            settings: config_folder(host).join("settings.json"),
            servers: state_folder.join(".claude.json"),
            hooks: &ClaudeHooks,
        })
    }

    fn carry(&self) -> &'static dyn Carry {
        &ClaudeCarry
    }

    fn signs(&self) -> &'static dyn ClientSigns {
        &ClaudeSigns
    }

    fn hooks(&self) -> Option<&'static dyn Hooks> {
        Some(&ClaudeHooks)
    }

    fn passed_on(&self, host: &dyn Host, printed: u64, has_succeeded: bool) -> Option<u64> {
        host.var("CLAUDECODE")?;
        Some(match printed {
            _ if !has_succeeded => printed.min(LARGEST_FAILURE),
            ..=LARGEST_INLINE => printed,
            _ => PREVIEW,
        })
    }
}

struct ClaudeHooks;

#[derive(Deserialize)]
struct SessionInput {
    hook_event_name: Option<String>,
    transcript_path: PathBuf,
    agent_id: Option<String>,
}

#[derive(Deserialize)]
struct ToolInput {
    hook_event_name: String,
    session_id: Option<String>,
    tool_name: String,
    #[serde(default)]
    tool_input: Value,
    tool_response: Value,
}

impl Hooks for ClaudeHooks {
    /// Nothing in its input is its own alone, so it takes what no other agent has claimed.
    fn is_caller(&self, _: &str) -> bool {
        true
    }

    /// The message of a compaction's hooks would reach the model.
    fn message_events(&self) -> &'static [&'static str] {
        &["UserPromptSubmit", "PostToolUse", "Stop"]
    }

    /// Not Read: Claude Code numbers the lines that it is given, so a gap would falsify them.
    fn output_event(&self) -> (&'static str, &'static str) {
        (OUTPUT_EVENT, "^(Bash|mcp__.+)$")
    }

    fn read(&self, input: &str) -> Option<HookInput> {
        let input: SessionInput = serde_json::from_str(input).ok()?;
        let is_subagent = input.agent_id.is_some_and(|id| !id.is_empty());
        Some(HookInput { event: input.hook_event_name, log: input.transcript_path, is_subagent })
    }

    fn window(&self, input: &str) -> Option<WindowHint> {
        let input: Value = serde_json::from_str(input).ok()?;
        let window = input["context_window"]["context_window_size"]
            .as_u64()
            .filter(|size| (1_000..100_000_000).contains(size))?;
        Some(WindowHint { model: one_line(input["model"]["id"].as_str()?, 200), window })
    }

    fn message(&self, text: &str, sequence: Option<&str>) -> String {
        let mut answer = json!({ "systemMessage": text });
        if let Some(sequence) = sequence {
            answer["terminalSequence"] = sequence.into();
        }
        answer.to_string()
    }

    fn replace_output(&self, input: &str, shorten: &mut Shorten<'_>) -> Option<String> {
        let mut input: ToolInput = serde_json::from_value(json_tree(input)?).ok()?;
        let (tool, response) = (input.tool_name.as_str(), &mut input.tool_response);
        let command = input.tool_input["command"].as_str().unwrap_or(tool);
        let (source, call, field, texts) = match tool {
            _ if input.hook_event_name != OUTPUT_EVENT || tool.starts_with("mcp__agentgem__") => return None,
            "Bash" => ("shell", command, "updatedToolOutput", bash_texts(response)),
            // Older versions know only this field, which is for MCP alone.
            _ if tool.starts_with("mcp__") => ("mcp", tool, "updatedMCPToolOutput", mcp_texts(response)),
            _ => return None,
        };

        let (session, mut is_changed) = (input.session_id.as_deref(), false);
        for text in texts {
            if let Value::String(text) = text
                && let Some(short) = shorten(HookOutput { session, source, call, text })
            {
                (*text, is_changed) = (short, true);
            }
        }
        is_changed
            .then(|| json!({ "hookSpecificOutput": { "hookEventName": OUTPUT_EVENT, field: response } }).to_string())
    }
}

fn bash_texts(response: &mut Value) -> Vec<&mut Value> {
    // Of a persisted output the model gets a preview, which is shorter than our short form.
    let is_plain = response["persistedOutputPath"].is_null() && response["isImage"] != true;
    let fields = response.as_object_mut().filter(|_| is_plain).into_iter().flatten();
    fields.filter(|(name, _)| ["stdout", "stderr"].contains(&name.as_str())).map(|(_, text)| text).collect()
}

fn mcp_texts(response: &mut Value) -> Vec<&mut Value> {
    match response {
        Value::Array(blocks) => blocks
            .iter_mut()
            .filter(|block| block["type"] == "text")
            .filter_map(|block| block.get_mut("text"))
            .collect(),
        text => vec![text],
    }
}
