//! Someone else's JSON settings file, with a backup beside it that holds the file as it would be without us.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde_json::{Value, json};
use settings::is_this_program;
use store::record;

use super::entries::{Entry, Found, SERVER, STATUS_LINE};
use super::json_text::JsonText;
use super::options::SetupOptions;
use super::user_file::{self, Change, Content, backup_of};
use crate::program::lasting_path;

/// Far enough to reach the fields of a hook.
const VIEW_DEPTH: usize = 6;

pub(super) struct JsonFile {
    path: PathBuf,
    content: Content,
    text: JsonText,
    /// The file as it was when we last changed it, without our entries.
    backup: Option<JsonText>,
    traces: Traces,
}

/// What shows that `setup` has been run for a file.
#[derive(Clone, Default)]
pub(super) struct Traces {
    pub(super) is_set_up: bool,
    /// Those that our hooks run. `setup` gives all entries one program, so another is the user's choice.
    pub(super) programs: Vec<String>,
}

impl Traces {
    fn may_be_our_program(&self, program: &str) -> bool {
        let is_listed = self.programs.is_empty() || self.programs.iter().any(|ours| ours == program);
        Path::new(program).is_absolute() && (is_listed || is_this_program(Path::new(program)))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Author {
    Us,
    /// We wrote it and the user has changed it, so only the program's path is still ours.
    Both,
    User,
}

/// What is to become of one file.
pub(super) struct Plan {
    pub(super) change: Change,
    pub(super) had_ours: bool,
    pub(super) has_ours: bool,
    /// The entries that were to go, and stay because the user wrote or changed them.
    pub(super) left: Vec<Entry>,
    pub(super) has_own_status_line: bool,
    pub(super) diff: String,
}

impl AsRef<Change> for Plan {
    fn as_ref(&self) -> &Change {
        &self.change
    }
}

impl JsonFile {
    pub(super) fn read(path: &Path, traces: Traces, allows_comments: bool) -> Result<Self> {
        let parse = |path: &Path, content: Content| {
            JsonText::parse(content.unwrap_or_default(), allows_comments).map_err(|error| {
                anyhow!("{} is no JSON object ({error}), so nothing was changed; mend it and try again", path.display())
            })
        };
        let (content, backup_path) = (user_file::read(path)?, backup_of(path));
        let backup = user_file::read(&backup_path)?.map(|bytes| parse(&backup_path, Some(bytes))).transpose()?;
        Ok(Self { path: path.to_owned(), text: parse(path, content.clone())?, content, backup, traces })
    }

    /// A damaged backup would stand in the way of every set-up and removal.
    pub(super) fn set_damaged_backup_aside(path: &Path, allows_comments: bool) -> Result<()> {
        let backup = backup_of(path);
        if let Ok(Some(Err(why))) =
            user_file::read(&backup).map(|content| content.map(|bytes| JsonText::parse(bytes, allows_comments)))
        {
            record::set_aside(&backup, &why.to_string())
                .with_context(|| format!("cannot move {}", backup.display()))?;
        }
        Ok(())
    }

    /// The programs of the hooks that are just as `setup` writes them. People write a status line or a server
    /// in the same way, but hardly a hook.
    pub(super) fn hook_programs(&self, entries: &[Entry]) -> Vec<String> {
        let hooks = entries.iter().filter(|entry| matches!(entry, Entry::Hook { .. }));
        let found = hooks.flat_map(|&hook| self.find(&self.text, hook).unwrap_or_default());
        found.filter(|(by, _)| *by == Author::Us).map(|(_, found)| found.program).collect()
    }

    pub(super) fn plan(&self, entries: &[Entry], options: SetupOptions) -> Result<Plan> {
        self.try_plan(entries, options)
            .with_context(|| format!("nothing was changed, because of {}", self.path.display()))
    }

    fn try_plan(&self, entries: &[Entry], options: SetupOptions) -> Result<Plan> {
        let (mut new, mut without_ours, mut left) = (self.text.clone(), self.text.clone(), Vec::new());
        for &entry in entries {
            self.take_out(&mut without_ours, entry, &[Author::Us, Author::Both])?;
            if entry.is_wanted(options, !self.find(&new, entry)?.is_empty()) {
                self.put_in(&mut new, entry, options)?;
            } else {
                self.take_out(&mut new, entry, &[Author::Us])?;
                left.extend(self.find(&new, entry)?.first().map(|_| entry));
            }
        }

        let (before, after) = (outline(&self.text)?, outline(&new)?);
        // With an entry of the user's own in it, the backup is what later tells that from ours.
        let keeps_backup =
            new != without_ours || entries.iter().any(|entry| !options.remove && !entry.find(&after).is_empty());
        let backup = if keeps_backup { self.content_of(&without_ours) } else { None };
        let emptied = || user_file::is_linked(&self.path).then(|| b"{}\n".to_vec().into());
        let content = if new == self.text { self.content.clone() } else { self.content_of(&new).or_else(emptied) };
        Ok(Plan {
            change: Change { path: self.path.clone(), old: self.content.clone(), new: content, backup },
            had_ours: without_ours != self.text,
            has_ours: without_ours != new,
            left,
            has_own_status_line: entries.contains(&Entry::StatusLine) && Entry::StatusLine.find(&after).is_empty(),
            diff: user_file::diff(&self.path, &format!("{before:#}\n"), &format!("{after:#}\n")),
        })
    }

    fn find(&self, text: &JsonText, entry: Entry) -> Result<Vec<(Author, Found)>> {
        let before_us = self.backup.as_ref().map(outline).transpose()?.map(|backup| entry.find(&backup));
        let was_there = |found: &Found| before_us.iter().flatten().any(|own| own.program == found.program);
        let author = |found: &Found| match found {
            _ if !self.traces.is_set_up || was_there(found) => Author::User,
            _ if !self.traces.may_be_our_program(&found.program) => Author::User,
            Found { is_as_written: true, .. } => Author::Us,
            _ => Author::Both,
        };
        Ok(entry.find(&outline(text)?).into_iter().map(|found| (author(&found), found)).collect())
    }

    /// An entry that is there keeps its place, and all but the program's path.
    fn put_in(&self, text: &mut JsonText, entry: Entry, options: SetupOptions) -> Result<()> {
        let program = lasting_path()?.to_str().map(str::to_owned).context("the path of agentgem is not UTF-8")?;
        let (present, pointer) = (self.find(text, entry)?, entry.pointer());
        let may_replace = entry == Entry::StatusLine && options.replace_statusline;
        if present.is_empty() && (may_replace || text.is_vacant(&pointer)?) {
            return text.set(&pointer, entry.value(&program)?);
        }
        for (_, found) in present.iter().filter(|(by, found)| *by != Author::User && found.program != program) {
            let pointer = format!("{}/command", found.pointer);
            let command = text.view(&pointer, 0)?;
            if let Some(rest) = command.as_str().unwrap_or_default().strip_prefix(&entry.spell(&found.program)?) {
                text.set(&pointer, (entry.spell(&program)? + rest).into())?;
            }
        }
        Ok(())
    }

    fn take_out(&self, text: &mut JsonText, entry: Entry, authors: &[Author]) -> Result<()> {
        for (_, found) in self.find(text, entry)?.iter().rev().filter(|(by, _)| authors.contains(by)) {
            match entry {
                Entry::Hook { .. } => text.remove(&found.whole)?,
                _ => self.restore(text, &found.whole)?,
            }
            self.restore_around(text, &found.whole)?;
        }
        Ok(())
    }

    /// Gives `pointer` what the backup has there, or removes it.
    fn restore(&self, text: &mut JsonText, pointer: &str) -> Result<()> {
        match self.backup.as_ref().map(|backup| backup.get(pointer)).transpose()?.flatten() {
            Some(spelling) => text.respell(pointer, spelling),
            None => text.remove(pointer),
        }
    }

    /// Undoes the lists and objects that we made, or filled, to hold what was at `pointer`.
    fn restore_around(&self, text: &mut JsonText, mut pointer: &str) -> Result<()> {
        let backup = self.backup.clone().unwrap_or_default();
        while let Some((above, _)) = pointer.rsplit_once('/')
            && text.is_vacant(above)?
            && backup.is_vacant(above)?
        {
            if above.is_empty() {
                *text = backup.clone();
            } else {
                self.restore(text, above)?;
            }
            pointer = above;
        }
        Ok(())
    }

    /// `None` for a file that only we had made.
    fn content_of(&self, text: &JsonText) -> Content {
        // Earlier releases wrote the whole file anew, so only the backup has its author's layout.
        let is_relaid =
            || self.text.value().is_some_and(|value| *self.text.to_bytes() == format!("{value:#}\n").as_bytes());
        match &self.backup {
            _ if *text == self.text => self.content.clone(),
            None if *text == JsonText::default() => None,
            Some(backup) if is_relaid() && backup.value().is_some_and(|old| Some(old) == text.value()) => {
                Some(backup.to_bytes())
            }
            _ => Some(text.to_bytes()),
        }
    }
}

pub(super) fn outline_of(path: &Path, allows_comments: bool) -> Result<Value> {
    outline(&JsonText::parse(user_file::read(path)?.unwrap_or_default(), allows_comments)?)
}

/// The parts of a file in which our entries lie.
fn outline(text: &JsonText) -> Result<Value> {
    let view = |pointer| text.view(pointer, VIEW_DEPTH);
    let mut outline = json!({ "statusLine": view(STATUS_LINE)?, "hooks": view("/hooks")? });
    if let server @ Value::Object(_) = view(SERVER)? {
        outline["mcpServers"] = json!({ "agentgem": server });
    }
    if let Value::Object(parts) = &mut outline {
        parts.retain(|_, part| !part.is_null());
    }
    Ok(outline)
}
