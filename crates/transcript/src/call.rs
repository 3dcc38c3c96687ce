//! A tool call, in terms that do not depend on the agent.

use std::borrow::Cow;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::touch::{Touch, patched_files};
use crate::tree_size::json_fits_a_tree;
use crate::{Text, ToolResult, one_line, outline, paths, shell};

const LABEL_WIDTH: usize = 80;

#[derive(Clone, Debug, Serialize)]
pub struct Call<'a> {
    pub call_id: Cow<'a, str>,
    pub tool: Cow<'a, str>,
    /// The arguments as the model wrote them: JSON for most tools.
    #[serde(serialize_with = "as_json_if_object")]
    pub input: Text<'a>,
    #[serde(skip)]
    pub action: Action<'a>,
    /// How a nested call ended, where the log has that in the same record.
    #[serde(skip)]
    pub result: Option<Box<ToolResult<'a>>>,
}

#[derive(Clone, Debug)]
pub enum Action<'a> {
    Shell {
        command: Text<'a>,
        folder: Option<String>,
    },
    Read {
        path: String,
        range: String,
    },
    Write {
        path: String,
        content: Text<'a>,
    },
    Edit {
        path: String,
        changes: Vec<Change<'a>>,
    },
    /// A patch that names its own files.
    Patch(Text<'a>),
    Code {
        language: &'static str,
        source: Text<'a>,
    },
    Search(String),
    Delegate {
        task: Text<'a>,
    },
    Skill(String),
    Mcp {
        server: String,
    },
    /// The whole to-do list.
    Plan(Vec<Todo>),
    /// Adds an item to the to-do list, or with a `number` (from 1) changes one. Empty text stays as it was.
    PlanItem {
        number: Option<usize>,
        todo: Todo,
    },
    /// Waits for something that runs in the background.
    Poll,
    Other,
}

impl Action<'_> {
    /// MCP tools are named `mcp__SERVER__TOOL`.
    pub(crate) fn from_mcp_name(tool: &str) -> Self {
        let server = tool.strip_prefix("mcp__").and_then(|rest| rest.split("__").next());
        server.map_or(Self::Other, |server| Self::Mcp { server: server.to_owned() })
    }
}

#[derive(Clone, Debug)]
pub struct Change<'a> {
    pub old: Text<'a>,
    pub new: Text<'a>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Todo {
    pub text: String,
    pub state: TodoState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TodoState {
    Open,
    InProgress,
    Closed,
}

impl Todo {
    pub(crate) fn new(text: &str, status: &str) -> Self {
        let state = match status {
            "completed" | "cancelled" | "deleted" => TodoState::Closed,
            "in_progress" => TodoState::InProgress,
            _ => TodoState::Open,
        };
        Self { text: text.to_owned(), state }
    }
}

impl Call<'_> {
    /// The files that this call reads or changes when it runs in `folder`, in order.
    pub fn touches(&self, folder: Option<&str>) -> Vec<Touch> {
        match &self.action {
            Action::Read { path, range } => vec![Touch::read(folder, path, range)],
            Action::Write { path, .. } | Action::Edit { path, .. } => vec![Touch::edit(folder, path)],
            Action::Patch(patch) => patched_files(&patch.decode()).map(|path| Touch::edit(folder, path)).collect(),
            Action::Shell { command, folder: own } => {
                let own = own.as_deref().map(|own| paths::resolve(folder, own));
                shell::touches(&command.decode(), own.as_deref().or(folder))
            }
            _ => Vec::new(),
        }
    }

    /// The arguments as text to read or search, free of JSON's escapes: a script or patch as it is, else an outline.
    pub fn arguments(&self) -> Cow<'_, str> {
        match &self.action {
            Action::Shell { command: text, .. } | Action::Patch(text) | Action::Code { source: text, .. } => {
                text.decode()
            }
            _ => outline(&self.input.decode()).into(),
        }
    }

    /// The tool and what it works on, in a few words, with paths relative to `start_folder`.
    pub fn label(&self, start_folder: Option<&str>) -> String {
        one_line(&format!("{} {}", self.tool, self.subject(start_folder)), LABEL_WIDTH)
    }

    /// The file, command or query that the call is about.
    pub fn subject(&self, start_folder: Option<&str>) -> Cow<'_, str> {
        let relative = |path: &str| paths::relative(start_folder, path);
        match &self.action {
            Action::Read { path, .. } | Action::Write { path, .. } | Action::Edit { path, .. } => relative(path).into(),
            Action::Patch(patch) => patched_files(&patch.decode()).map(relative).collect::<Vec<_>>().join(", ").into(),
            Action::Shell { command, .. } => {
                shell::without_leading_cd(&command.head(6 * LABEL_WIDTH)).to_owned().into()
            }
            Action::Code { source: text, .. } | Action::Delegate { task: text } => text.head(3 * LABEL_WIDTH),
            Action::Search(subject) | Action::Skill(subject) => subject.into(),
            _ => "".into(),
        }
    }
}

fn as_json_if_object<S: Serializer>(input: &Text<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    let text = input.decode();
    // What fits a tree is safe to embed: no half emoji, no nesting that would stop a consumer.
    let is_object = text.trim_start().starts_with('{') && json_fits_a_tree(&text);
    match serde_json::from_str::<&RawValue>(&text) {
        Ok(object) if is_object => object.serialize(serializer),
        _ => serializer.serialize_str(&text),
    }
}
