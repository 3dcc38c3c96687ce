//! Our entry under `[plugins]` in someone else's TOML config, whose comments and layout stay as they are.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use toml_edit::{Array, DocumentMut, Item, TableLike, Value};
use transcript::Package;

use super::user_file::{self, backup_of};

const TABLE: &str = "plugins";
const PATHS: &str = "paths";
/// If this list has any names, no other plugin is loaded.
const ALLOWED: &str = "enabled";

/// What is to become of the config. A text is `None` where there is no file.
pub(super) struct PluginList {
    pub(super) path: PathBuf,
    old: Option<String>,
    new: Option<String>,
    without_ours: Option<String>,
}

impl PluginList {
    pub(super) fn plan(folder: &Path, package: &Package, is_wanted: bool) -> Result<Self> {
        let path = folder.join(package.config);
        let (old, backup) = (user_file::read(&path)?, user_file::read(&backup_of(&path))?);
        let refusal = || format!("nothing was changed, because of {}", path.display());
        let add = |text: &Option<String>| edit(text.as_deref().unwrap_or_default(), |config| add(config, package));

        let without_ours = match &old {
            // An edit cannot always be undone to the byte, so the backup stands in while nothing else has changed.
            Some(text) if add(&backup).is_ok_and(|with_ours| with_ours == *text) => backup,
            Some(text) if text.contains(package.name) => {
                let original = backup.as_deref().unwrap_or_default().parse().unwrap_or_default();
                Some(edit(text, |config| remove(config, package, &original)).with_context(refusal)?)
            }
            text => text.clone(),
        };
        let new = if is_wanted { Some(add(&old).with_context(refusal)?) } else { without_ours.clone() };
        Ok(Self { path, old, new, without_ours })
    }

    pub(super) fn is_change(&self) -> bool {
        self.new != self.old
    }

    pub(super) fn diff(&self) -> String {
        user_file::diff(&self.path, self.old.as_deref().unwrap_or_default(), self.new.as_deref().unwrap_or_default())
    }

    pub(super) fn write(&self) -> Result<()> {
        user_file::write(&self.path, &self.old, &self.new, &self.without_ours, Clone::clone)
    }
}

/// The editor drops a byte order mark and carriage returns, so they are put back.
fn edit(text: &str, change: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<String> {
    let body = transcript::decode_strictly(text.as_bytes())?;
    let mut config: DocumentMut = body.parse().map_err(|error: toml_edit::TomlError| {
        // Its own message would quote the line, which may hold a key.
        let line =
            body.bytes().take(error.span().map_or(0, |span| span.start)).filter(|&byte| byte == b'\n').count() + 1;
        anyhow!("line {line} is no TOML ({}); mend it and try again", error.message().trim())
    })?;
    let before = config.to_string();
    change(&mut config)?;
    let after = config.to_string();
    if after == before {
        return Ok(text.to_owned());
    }
    let after = if body.contains("\r\n") { after.replace("\r\n", "\n").replace('\n', "\r\n") } else { after };
    Ok(format!("{}{after}", &text[..text.len() - body.len()]))
}

fn add(config: &mut DocumentMut, package: &Package) -> Result<()> {
    let table = config.entry(TABLE).or_insert_with(toml_edit::table).as_table_like_mut();
    let table = table.with_context(|| format!("`{TABLE}` is no table"))?;
    let paths = table.entry(PATHS).or_insert(toml_edit::value(Array::new())).as_array_mut();
    include(paths.with_context(|| format!("`{TABLE}.{PATHS}` is no list"))?, package.entry);
    if let Some(allowed) = list(table, ALLOWED).filter(|allowed| !allowed.is_empty()) {
        include(allowed, package.name);
    }
    Ok(())
}

/// An empty list or table goes too, unless the `original` has it.
fn remove(config: &mut DocumentMut, package: &Package, original: &DocumentMut) -> Result<()> {
    let Some(table) = config.get_mut(TABLE).and_then(Item::as_table_like_mut) else { return Ok(()) };
    let original = original.get(TABLE);
    for (key, ours) in [(PATHS, package.entry), (ALLOWED, package.name)] {
        let Some(entries) = list(table, key).filter(|entries| holds(entries, ours)) else { continue };
        entries.retain(|entry| entry.as_str() != Some(ours));
        if entries.is_empty() && original.and_then(|table| table.get(key)).is_none() {
            table.remove(key);
        }
    }
    if table.is_empty() && original.is_none() {
        config.remove(TABLE);
    }
    Ok(())
}

fn list<'a>(table: &'a mut dyn TableLike, key: &str) -> Option<&'a mut Array> {
    table.get_mut(key)?.as_array_mut()
}

fn holds(list: &Array, text: &str) -> bool {
    list.iter().any(|entry| entry.as_str() == Some(text))
}

/// In a list with a line for each entry, ours gets a line too. It goes first, where no comment belongs to another entry.
fn include(list: &mut Array, text: &str) {
    if holds(list, text) {
        return;
    }
    let before_first = list.get(0).and_then(|first| first.decor().prefix()?.as_str()).unwrap_or_default();
    match before_first.rfind('\n').map(|start| before_first[start..].to_owned()) {
        Some(new_line) => list.insert_formatted(0, Value::from(text).decorated(new_line, "")),
        None => list.push(text),
    }
}
