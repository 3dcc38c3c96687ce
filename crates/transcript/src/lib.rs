//! One log line in, common events out.
//!
//! Everything that is known about an agent lives in its module under `agents`. This crate does no I/O:
//! an agent's settings files reach it through [`Host`].

mod abridge;
mod activity;
mod adapter;
mod address;
mod agents;
mod brief;
mod call;
mod carry;
mod content;
mod database;
mod decode;
mod dialect;
mod estimate;
mod event;
mod facts;
mod host;
mod json;
mod launch;
mod layout;
mod limits;
mod lineage;
mod loaded;
pub mod models;
mod omissions;
mod open_calls;
mod our_command;
mod outline;
pub mod paths;
pub mod prices;
mod reader;
mod result;
mod scan;
mod seen;
mod shell;
mod signs;
mod steps;
mod table;
mod terms;
mod text;
mod time;
mod title;
mod tokens;
mod touch;
mod tree_size;
mod typed;

pub use abridge::{Abridged, Abridger};
pub use activity::{Activity, LoggedActivity};
pub use adapter::{
    Adapter, Extension, GuardPlace, HookFile, HookInput, HookOutput, Hooks, Integration, Package, SettingsFiles,
    Shorten,
};
pub use address::Address;
pub use agents::Agent;
pub use brief::{BRIEF_CLOSING, BRIEF_OPENING, BRIEF_SOURCE, leading_brief};
pub use call::{Action, Call, Change, Todo, TodoState};
pub use carry::hook_file::ListedHook;
pub use carry::{Carry, CarryEvent, Previous, Readiness, Trigger};
pub use database::{Database, Tables};
pub use decode::{decode, decode_strictly};
pub use dialect::{Ceiling, Depth, Profile};
pub use event::{Event, Injection, Kind, Reply, SEALED_THINKING, Source, Spend, Usage};
pub use facts::Facts;
pub use host::{Host, NoHost, Syntax, WindowHint};
pub use launch::{FirstPrompt, Launch};
pub use layout::{Layout, OldLogs, Role};
pub use limits::MAX_TEXT_BYTES;
pub use lineage::{Branch, Lineage, Place, Prefix};
pub use loaded::{Loaded, LoadedKind};
pub use omissions::Omissions;
pub use open_calls::OpenCalls;
pub use our_command::OurCommand;
pub use outline::outline;
pub use reader::{Reader, complete_prefix};
pub use result::{Meaning, Shortening, ToolResult};
pub use seen::{Seen, hash, is_unique_id};
pub use shell::{printing_pipelines, simple_commands};
pub use signs::{ClientSigns, Process, Sighting, StateReport};
pub use terms::{Terms, Tier};
pub use text::{Text, TextCopy, is_invisible, one_line, without_escapes};
pub use time::parse_time;
pub use title::is_small_talk;
pub use tokens::{BYTES_PER_TOKEN, CONTEXT_BYTES_PER_TOKEN, OUTPUT_BYTES_PER_TOKEN, USUAL_IMAGE_TOKENS};
pub use touch::Touch;
pub use tree_size::{fits_a_tree, json_tree};
