//! How agentgem gets into an agent, and what the two say to each other there.

use std::path::PathBuf;

use serde::de::DeserializeOwned;

use crate::{Carry, ClientSigns, Host, WindowHint};

pub trait Adapter: Sync {
    /// What `setup` changes on this machine.
    fn integration(&self, host: &dyn Host) -> Integration;

    fn carry(&self) -> &'static dyn Carry;

    fn signs(&self) -> &'static dyn ClientSigns;

    fn guard(&self) -> GuardPlace;

    /// A hook's timeout, in the unit of the agent's files.
    fn timeout(&self, seconds: u32) -> u32 {
        seconds
    }

    /// What the user has to know before turning the guard on.
    fn guard_caveat(&self) -> Option<&'static str> {
        None
    }

    fn hooks(&self) -> Option<&'static dyn Hooks> {
        None
    }

    /// How many of the bytes that a command has `printed` the agent would pass on to its model.
    /// `None` unless the environment shows that this agent started us.
    fn passed_on(&self, _host: &dyn Host, _printed: u64, _has_succeeded: bool) -> Option<u64> {
        None
    }
}

/// Where the guard can get at an agent's tool output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GuardPlace {
    /// In a hook, as a result arrives.
    Hook,
    /// In the context, as output ages.
    Context,
    /// Only where the model puts `agentgem run` before a command.
    Run,
}

pub enum Integration {
    /// Entries in the agent's JSON files.
    Settings(SettingsFiles),
    /// A file of ours that the agent loads.
    Extension(Extension),
    /// Only the hooks for carrying over and for the state, in one JSON file.
    HookFile(HookFile),
}

pub struct HookFile {
    pub path: PathBuf,
    /// How the path ends in every account, if that is more than the file's name.
    pub ending: Option<&'static str>,
    /// Whether it holds the MCP servers too.
    pub has_servers: bool,
    pub allows_comments: bool,
}

pub struct SettingsFiles {
    /// Holds the hooks and the status line.
    pub settings: PathBuf,
    /// Holds the MCP servers.
    pub servers: PathBuf,
    pub hooks: &'static dyn Hooks,
}

pub struct Extension {
    /// The agent's own folder.
    pub folder: PathBuf,
    /// What the agent calls such a thing.
    pub noun: &'static str,
    /// Where the file goes in `folder`.
    pub file: &'static str,
    pub source: &'static str,
    /// How the file of every release begins.
    pub signature: &'static str,
    /// What to type to load it into a running session.
    pub reload: Option<&'static str>,
    pub package: Option<Package>,
}

impl Extension {
    /// The value of the constant `name` in an extension's `text`. `setup` writes these as JSON.
    pub fn setting<T: DeserializeOwned>(text: &str, name: &str) -> Option<T> {
        let (_, rest) = text.split_once(&format!("{name} = "))?;
        serde_json::from_str(rest.lines().next()?.trim_end_matches(';')).ok()
    }
}

/// A folder of ours around an extension's file, which the agent loads only if `[plugins]` in its TOML config names it.
pub struct Package {
    /// Like `config`, it is relative to the agent's own folder.
    pub folder: &'static str,
    pub name: &'static str,
    /// An empty file that makes the folder a package.
    pub marker: &'static str,
    pub config: &'static str,
    /// The folder, as the config names it.
    pub entry: &'static str,
}

/// The JSON that an agent hands to the commands that it calls, and what it takes back.
pub trait Hooks: Sync {
    /// Whether `input` is this agent's. The hook commands name no agent, so the one registered last is asked first.
    fn is_caller(&self, input: &str) -> bool;

    /// The events at which a message reaches the user and not the model.
    fn message_events(&self) -> &'static [&'static str];

    /// The event at which a tool's output can be replaced, and the pattern of the tools for which that is safe.
    fn output_event(&self) -> (&'static str, &'static str);

    /// `None` for input that names no log.
    fn read(&self, input: &str) -> Option<HookInput>;

    /// The window that the input of a status line reports.
    fn window(&self, input: &str) -> Option<WindowHint>;

    /// The answer that shows `text` to the user, and has the client send an escape `sequence` to its terminal.
    fn message(&self, text: &str, sequence: Option<&str>) -> String;

    /// Offers each text of a tool's result to `shorten`. Returns the answer that puts the short forms in their place.
    fn replace_output(&self, input: &str, shorten: &mut Shorten<'_>) -> Option<String>;
}

/// Returns the short form, or `None` to keep the output whole.
pub type Shorten<'s> = dyn FnMut(HookOutput<'_>) -> Option<String> + 's;

pub struct HookInput {
    /// A status line has none.
    pub event: Option<String>,
    pub log: PathBuf,
    /// A subagent's input names its parent's log.
    pub is_subagent: bool,
}

/// One text that a tool has returned.
pub struct HookOutput<'a> {
    pub session: Option<&'a str>,
    /// `shell` or `mcp`.
    pub source: &'static str,
    /// The command, or else the tool.
    pub call: &'a str,
    pub text: &'a str,
}
