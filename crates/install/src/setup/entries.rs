//! Our entries in an agent's JSON files: what each looks like, and where a file has it.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};
use settings::is_this_program;
use transcript::{Agent, OurCommand, Trigger};

use super::options::SetupOptions;

pub(super) const STATUS_LINE: &str = "/statusLine";
pub(super) const SERVER: &str = "/mcpServers/agentgem";
const HOOK_TIMEOUT_SECONDS: u32 = 5;
/// The first brief of a huge log takes a while. Codex asks for trust again if this changes.
const CARRY_TIMEOUT_SECONDS: u32 = 10;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entry {
    StatusLine,
    Server,
    Hook { purpose: Purpose, event: &'static str, matcher: Option<&'static str> },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Nudge,
    Guard,
    Carry(Agent),
    State(Agent),
}

/// A place in a file that runs agentgem as an entry does, whoever wrote it.
pub(super) struct Found {
    pub(super) pointer: String,
    /// What goes when it is taken out: a hook that is alone in its group takes that along.
    pub(super) whole: String,
    pub(super) program: String,
    /// Whether it is just what `setup` writes for that program.
    pub(super) is_as_written: bool,
}

impl Entry {
    /// Those in the file that holds an agent's hooks.
    pub(super) fn in_settings(agent: Agent) -> Vec<Self> {
        let mut entries = Vec::new();
        if let Some(hooks) = agent.adapter().hooks() {
            let nudge = |&event| Self::Hook { purpose: Purpose::Nudge, event, matcher: None };
            let (event, tools) = hooks.output_event();
            entries.push(Self::StatusLine);
            entries.extend(hooks.message_events().iter().map(nudge));
            entries.push(Self::Hook { purpose: Purpose::Guard, event, matcher: Some(tools) });
        }
        let hooks = |purpose, triggers: &'static [Trigger]| {
            triggers.iter().map(move |&Trigger { event, matcher }| Self::Hook { purpose, event, matcher })
        };
        entries.extend(hooks(Purpose::Carry(agent), agent.adapter().carry().triggers()));
        entries.extend(hooks(Purpose::State(agent), agent.adapter().signs().triggers()));
        entries
    }

    pub(super) fn is_wanted(self, options: SetupOptions, is_there: bool) -> bool {
        match self {
            _ if options.remove => false,
            // Setting up again, as after moving the program, must not turn the guard off.
            Self::Hook { purpose: Purpose::Guard, .. } => options.guard || is_there,
            Self::Hook { purpose: Purpose::Carry(_), .. } => options.carry,
            // It comes along with whatever else the agent gets.
            Self::Hook { purpose: Purpose::State(agent), .. } => options.carry || agent.adapter().hooks().is_some(),
            _ => true,
        }
    }

    pub(super) fn name(self) -> String {
        match self {
            Self::StatusLine => "status line".to_owned(),
            Self::Server => "MCP server".to_owned(),
            Self::Hook { event, .. } => format!("{event} hook"),
        }
    }

    /// Where a new one goes. A hook goes after the user's own, since Codex's trust in each hangs on its position.
    pub(super) fn pointer(self) -> String {
        match self {
            Self::StatusLine => STATUS_LINE.to_owned(),
            Self::Server => SERVER.to_owned(),
            Self::Hook { event, .. } => format!("/hooks/{event}/-"),
        }
    }

    /// How its `command` spells `program`.
    pub(super) fn spell(self, program: &str) -> Result<String> {
        Ok(if self == Self::Server { program.to_owned() } else { shlex::try_quote(program)?.into_owned() })
    }

    /// What goes at [`Self::pointer`].
    pub(super) fn value(self, program: &str) -> Result<Value> {
        let program = self.spell(program)?;
        Ok(match self {
            Self::StatusLine => json!({ "type": "command", "command": format!("{program} statusline") }),
            Self::Server => json!({ "type": "stdio", "command": program, "args": ["mcp"], "env": {} }),
            Self::Hook { purpose, matcher, .. } => {
                let (command, timeout) = match purpose {
                    Purpose::Nudge => (format!("{program} hook"), HOOK_TIMEOUT_SECONDS),
                    Purpose::Guard => (format!("{program} hook --guard"), HOOK_TIMEOUT_SECONDS),
                    Purpose::Carry(agent) => (
                        format!("{program} hook --carry --agent {agent}"),
                        agent.adapter().timeout(CARRY_TIMEOUT_SECONDS),
                    ),
                    Purpose::State(agent) => (
                        format!("{program} hook --state --agent {agent}"),
                        agent.adapter().timeout(HOOK_TIMEOUT_SECONDS),
                    ),
                };
                let mut group = matcher.map_or(json!({}), |matcher| json!({ "matcher": matcher }));
                group["hooks"] = json!([{ "type": "command", "command": command, "timeout": timeout }]);
                group
            }
        })
    }

    /// Each place where `settings` has it, in the file's order.
    pub(super) fn find(self, settings: &Value) -> Vec<Found> {
        let found = |pointer: String, whole: String| {
            let program = self.program_of(settings.pointer(&pointer)?)?;
            let written = self.value(&program).ok()?;
            let shares_group = matches!(self, Self::Hook { .. }) && whole == pointer;
            let is_as_written = settings.pointer(&whole)? == if shares_group { &written["hooks"][0] } else { &written };
            Some(Found { pointer, whole, program, is_as_written })
        };
        let Self::Hook { event, .. } = self else { return Vec::from_iter(found(self.pointer(), self.pointer())) };
        let mut all = Vec::new();
        for (index, group) in settings["hooks"][event].as_array().into_iter().flatten().enumerate() {
            let count = group["hooks"].as_array().map_or(0, Vec::len);
            for number in 0..count {
                let pointer = format!("/hooks/{event}/{index}/hooks/{number}");
                let whole = if count == 1 { format!("/hooks/{event}/{index}") } else { pointer.clone() };
                all.extend(found(pointer, whole));
            }
        }
        all
    }

    fn program_of(self, value: &Value) -> Option<String> {
        let command = |subcommand| OurCommand::of(value, subcommand, is_this_program);
        match self {
            Self::StatusLine => Some(command("statusline")?.program),
            Self::Server => {
                let program = value["command"].as_str().filter(|_| value["args"][0] == "mcp")?;
                let path = Path::new(program);
                (path.ends_with("agentgem") || is_this_program(path)).then(|| program.to_owned())
            }
            Self::Hook { purpose, .. } => {
                let command = command("hook")?;
                let flag = ["--guard", "--carry", "--state"].into_iter().find(|flag| command.has(flag));
                let own_flag = match purpose {
                    Purpose::Nudge => None,
                    Purpose::Guard => Some("--guard"),
                    Purpose::Carry(_) => Some("--carry"),
                    Purpose::State(_) => Some("--state"),
                };
                (flag == own_flag).then_some(command.program)
            }
        }
    }
}
