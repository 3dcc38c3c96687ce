//! Our entry under `[plugins]` in someone else's TOML config, whose comments and layout stay as they are.

use std::borrow::Cow;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow};
use settings::toml_fits_a_tree;
use similar::{ChangeTag, TextDiff};
use toml_edit::{Array, DocumentMut, Item, RawString, TableLike, Value};
use transcript::Package;

use super::user_file::{self, Change, Content, backup_of};

const TABLE: &str = "plugins";
const PATHS: &str = "paths";
/// If this list has any names, no other plugin is loaded.
const ALLOWED: &str = "enabled";

/// What is to become of the config.
pub(super) struct PluginList(pub(super) Change);

impl AsRef<Change> for PluginList {
    fn as_ref(&self) -> &Change {
        &self.0
    }
}

impl PluginList {
    pub(super) fn plan(folder: &Path, package: &Package, is_wanted: bool) -> Result<Self> {
        let path = folder.join(package.config);
        let (old, backup) = (user_file::read(&path)?, user_file::read(&backup_of(&path))?);
        let refusal = || format!("nothing was changed, because of {}", path.display());
        let add = |content: &Content| edit(content, |config| add(config, package));

        let without_ours = match &old {
            // An edit cannot always be undone to the byte, so the backup stands in while nothing else has changed.
            Some(_) if add(&backup).is_ok_and(|with_ours| with_ours == old) => backup,
            Some(_) if text_of(&old).contains(package.name) => {
                let original = text_of(&backup).parse().unwrap_or_default();
                edit(&old, |config| remove(config, package, &original)).with_context(refusal)?
            }
            _ => old.clone(),
        };
        let (new, backup) = match is_wanted {
            true => (add(&old).with_context(refusal)?, without_ours),
            false => (without_ours.or_else(|| (old.is_some() && user_file::is_linked(&path)).then(Rc::default)), None),
        };
        Ok(Self(Change { path, old, new, backup }))
    }

    pub(super) fn diff(&self) -> String {
        user_file::diff(&self.0.path, &text_of(&self.0.old), &text_of(&self.0.new))
    }
}

fn text_of(content: &Content) -> Cow<'_, str> {
    transcript::decode(content.as_deref().map_or(&[], Vec::as_slice))
}

fn edit(content: &Content, change: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<Content> {
    let bytes = content.as_deref().map_or(&[][..], Vec::as_slice);
    let body = transcript::decode_strictly(bytes)?;
    anyhow::ensure!(
        toml_fits_a_tree(body),
        "it is over 1 MiB, too deep or has too many tables, so nothing was changed"
    );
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
        return Ok(content.clone());
    }
    let byte_order_mark = &bytes[..bytes.len() - body.len()];
    Ok(Some(Rc::new([byte_order_mark, with_line_breaks_of(body, &after).as_bytes()].concat())))
}

/// The editor drops carriage returns, so each line gets back the break that it had in `old`.
fn with_line_breaks_of(old: &str, new: &str) -> String {
    let usual = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let spelled: Vec<_> = old.split_inclusive('\n').collect();
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let diff = TextDiff::from_slices(&old, &new);
    let lines = diff.iter_all_changes().filter(|line| line.tag() != ChangeTag::Delete);
    lines
        .map(|line| match line.old_index().map(|index| spelled[index]) {
            Some(kept) if kept.ends_with('\n') => kept.to_owned(),
            _ => format!("{}{usual}", line.value()),
        })
        .collect()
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

/// What the `original` has stays. So does an empty list or table that the user has put a comment on.
fn remove(config: &mut DocumentMut, package: &Package, original: &DocumentMut) -> Result<()> {
    let original = original.get(TABLE);
    for (key, ours) in [(PATHS, package.entry), (ALLOWED, package.name)] {
        let before_us = original.and_then(|table| table.get(key)?.as_array());
        let Some(entries) = plugins(config).and_then(|table| list(table, key)) else { continue };
        // We never start that list, and emptying it would let every plugin in.
        if before_us.is_some_and(|own| holds(own, ours)) || key == ALLOWED && entries.len() == 1 {
            continue;
        }
        if exclude(entries, ours) && entries.is_empty() && before_us.is_none() {
            unless_a_comment_goes(config, |config| plugins(config)?.remove(key));
        }
    }
    if original.is_none() && plugins(config).is_some_and(|table| table.is_empty()) {
        unless_a_comment_goes(config, |config| config.remove(TABLE));
    }
    Ok(())
}

fn unless_a_comment_goes(config: &mut DocumentMut, remove: impl FnOnce(&mut DocumentMut) -> Option<Item>) {
    let (mut tried, marks) = (config.clone(), |config: &DocumentMut| config.to_string().matches('#').count());
    if remove(&mut tried).is_some() && marks(&tried) == marks(config) {
        *config = tried;
    }
}

fn plugins(config: &mut DocumentMut) -> Option<&mut dyn TableLike> {
    config.get_mut(TABLE)?.as_table_like_mut()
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

/// Returns whether `text` was there. The comments around it move to what follows.
fn exclude(list: &mut Array, text: &str) -> bool {
    let Some(index) = list.iter().position(|entry| entry.as_str() == Some(text)) else { return false };
    let gone = list.remove(index);
    let around = [gone.decor().prefix(), gone.decor().suffix()].map(|space| space.and_then(RawString::as_str));
    let comments = around.into_iter().flatten().filter(|space| space.contains('#'));
    let comments: String = comments.map(|space| space.trim_end_matches([' ', '\t'])).collect();
    let before = |next: Option<&RawString>| {
        let next = next.and_then(RawString::as_str).unwrap_or_default();
        format!("{comments}{}", next.trim_start_matches(['\r', '\n']))
    };
    match list.get_mut(index).map(Value::decor_mut) {
        _ if comments.is_empty() => {}
        Some(next) => next.set_prefix(before(next.prefix())),
        None => list.set_trailing(before(Some(list.trailing()))),
    }
    true
}
