//! The files, commands, skills and MCP servers to which a habit's tokens are owed.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use transcript::{Action, BYTES_PER_TOKEN, Call, Loaded, LoadedKind, Touch, one_line, paths, printing_pipelines};
use ts_rs::TS;

/// Of each kind. These keep the stored state small, whatever a log holds.
const MAX_FOLLOWED: usize = 32;
const MAX_NAMED: usize = 8;
const NAME_WIDTH: usize = 100;
const COMMANDS_NAMED: usize = 3;
/// Commands that only prepare for those that print.
const SILENT: [&str; 6] = ["cd", "echo", "export", "set", "sleep", "source"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CulpritKind {
    File,
    Command,
    McpServer,
    UnusedSkill,
    UnusedMcpServer,
}

impl CulpritKind {
    pub const ALL: [Self; 5] = [Self::File, Self::Command, Self::McpServer, Self::UnusedSkill, Self::UnusedMcpServer];

    /// For a list of them.
    pub fn title(self) -> &'static str {
        match self {
            Self::File => "Files",
            Self::Command => "Commands",
            Self::McpServer => "MCP servers",
            Self::UnusedSkill => "Unused skills",
            Self::UnusedMcpServer => "Unused MCP servers",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Culprit {
    pub kind: CulpritKind,
    pub name: String,
    /// Its part of the habit's tokens.
    pub tokens: u64,
}

/// What a call's output is put down to. A command is kept as it is, since few of them need a name in the end.
#[derive(Serialize, Deserialize)]
pub(crate) struct Suspect(CulpritKind, String);

impl Suspect {
    pub(crate) fn reading(file: &Touch, start_folder: Option<&str>) -> Self {
        Self(CulpritKind::File, one_line(&paths::relative(start_folder, &file.path), NAME_WIDTH))
    }

    pub(crate) fn printing(call: &Call<'_>) -> Self {
        match &call.action {
            Action::Mcp { server } => Self(CulpritKind::McpServer, one_line(server, NAME_WIDTH)),
            Action::Shell { .. } => Self(CulpritKind::Command, call.subject(None).into_owned()),
            _ => Self(CulpritKind::Command, one_line(&call.tool, NAME_WIDTH)),
        }
    }
}

/// `git diff; go test`: the programs that print, each with its subcommand.
fn command_name(script: &str) -> String {
    let is_subcommand = |word: &&String| {
        word.starts_with(|first: char| first.is_ascii_lowercase())
            && word.chars().all(|letter| letter.is_ascii_lowercase() || letter == '-')
    };
    let mut names: Vec<String> = Vec::new();
    for pipeline in printing_pipelines(script) {
        let Some((program, arguments)) = pipeline.first().and_then(|command| command.split_first()) else { continue };
        let name = arguments.first().filter(is_subcommand).map_or(program.clone(), |verb| format!("{program} {verb}"));
        if !program.is_empty() && !SILENT.contains(&program.as_str()) && !names.contains(&name) {
            names.push(name);
        }
    }
    names.truncate(COMMANDS_NAMED);
    one_line(&if names.is_empty() { script.to_owned() } else { names.join("; ") }, NAME_WIDTH)
}

#[derive(Serialize, Deserialize)]
struct Followed {
    culprit: Culprit,
    /// What it has in the context now.
    carried: u64,
}

/// Those of one habit in one session.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Culprits(Vec<Followed>);

impl Culprits {
    pub(crate) fn blame(&mut self, Suspect(kind, name): Suspect, tokens: u64) {
        self.carry(kind, if kind == CulpritKind::Command { command_name(&name) } else { name }, tokens);
    }

    pub(crate) fn load(&mut self, Loaded { kind, name, bytes }: &Loaded) {
        let kind = match kind {
            LoadedKind::InstructionFile => CulpritKind::File,
            LoadedKind::Skill => CulpritKind::UnusedSkill,
            LoadedKind::McpServer => CulpritKind::UnusedMcpServer,
        };
        self.carry(kind, one_line(name, NAME_WIDTH), (*bytes as u64).div_ceil(BYTES_PER_TOKEN));
    }

    /// Clears the skill or server that `call` uses. Some agents use a skill by reading its file.
    pub(crate) fn note_use(&mut self, call: &Call<'_>, touches: &[Touch]) {
        let skill_folders = touches.iter().filter_map(|touch| touch.path.strip_suffix("/SKILL.md"));
        skill_folders.for_each(|folder| self.clear(CulpritKind::UnusedSkill, paths::name(folder)));
        match &call.action {
            Action::Skill(skill) => self.clear(CulpritKind::UnusedSkill, skill),
            Action::Mcp { server } => self.clear(CulpritKind::UnusedMcpServer, server),
            _ => {}
        }
    }

    /// A plugin's skill is listed as `plugin:skill`, and may be called by either name.
    fn clear(&mut self, kind: CulpritKind, name: &str) {
        let is_meant = |listed: &str| listed == name || listed.rsplit(':').next() == Some(name);
        self.0.retain(|Followed { culprit, .. }| culprit.kind != kind || !is_meant(&culprit.name));
    }

    fn carry(&mut self, kind: CulpritKind, name: String, tokens: u64) {
        match self.0.iter_mut().find(|known| known.culprit.kind == kind && known.culprit.name == name) {
            Some(known) => known.carried += tokens,
            None => self.0.push(Followed { culprit: Culprit { kind, name, tokens: 0 }, carried: tokens }),
        }
        let of_kind = || self.0.iter().enumerate().filter(|(_, known)| known.culprit.kind == kind);
        if of_kind().count() > MAX_FOLLOWED
            && let Some((least, _)) = of_kind().min_by_key(|(_, known)| known.culprit.tokens + known.carried)
        {
            self.0.remove(least);
        }
    }

    /// A turn has sent all that is carried once more.
    pub(crate) fn charge(&mut self) {
        self.0.iter_mut().for_each(|known| known.culprit.tokens += known.carried);
    }

    pub(crate) fn begin_epoch(&mut self) {
        self.0.iter_mut().for_each(|known| known.carried = 0);
    }

    pub(crate) fn worst(&self) -> Vec<Culprit> {
        worst_of_each_kind(self.0.iter().map(|known| known.culprit.clone()).collect(), MAX_NAMED)
    }
}

/// By kind, and within a kind the costliest first.
pub fn worst_of_each_kind(mut culprits: Vec<Culprit>, most: usize) -> Vec<Culprit> {
    culprits.retain(|culprit| culprit.tokens > 0);
    culprits.sort_by_key(|culprit| (culprit.kind, Reverse(culprit.tokens)));
    culprits.chunk_by(|a, b| a.kind == b.kind).flat_map(|of_kind| of_kind.iter().take(most)).cloned().collect()
}
