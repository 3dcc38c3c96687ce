//! Someone else's JSON settings file, with a backup beside it that holds the file as it would be without us.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde_json::{Value, json};

use super::user_file::{self, backup_of};

pub(super) struct JsonFile {
    pub(super) path: PathBuf,
    current: Content,
    backup: Content,
}

/// A missing or empty file holds an empty object.
struct Content {
    text: Option<String>,
    value: Value,
}

impl Content {
    fn read(path: &Path) -> Result<Self> {
        let text = user_file::read(path)?;
        let json = transcript::decode(text.as_deref().unwrap_or_default().as_bytes());
        let json = json.trim_ascii_end();
        let parsed = if json.is_empty() { Ok(Default::default()) } else { serde_json::from_str(json) };
        let refusal = |error| {
            anyhow!("{} is no JSON object ({error}), so nothing was changed; mend it and try again", path.display())
        };
        Ok(Self { value: Value::Object(parsed.map_err(refusal)?), text })
    }
}

fn pretty(value: &Value) -> String {
    format!("{value:#}\n")
}

impl JsonFile {
    pub(super) fn read(path: PathBuf) -> Result<Self> {
        Ok(Self { current: Content::read(&path)?, backup: Content::read(&backup_of(&path))?, path })
    }

    pub(super) fn value(&self) -> &Value {
        &self.current.value
    }

    /// The file as it was when we last changed it, without our entries.
    pub(super) fn original(&self) -> &Value {
        &self.backup.value
    }

    pub(super) fn diff(&self, new: &Value) -> String {
        user_file::diff(&self.path, &pretty(self.value()), &pretty(new))
    }

    /// The text that spells `value` as its author did, if we have it; `None` for a file that was never there.
    fn spelling(&self, value: &Value) -> Option<String> {
        let known = [&self.current, &self.backup].into_iter().find(|content| content.value == *value);
        known.map_or_else(|| Some(pretty(value)), |content| content.text.clone())
    }

    pub(super) fn write(&self, new: &Value, without_ours: &Value) -> Result<()> {
        user_file::write(&self.path, self.value(), new, without_ours, |value| self.spelling(value))
    }
}

/// The object or list under `key`, made like `empty` if it is missing.
pub(super) fn child<'a>(parent: &'a mut Value, key: &str, empty: Value) -> Result<&'a mut Value> {
    let kind = std::mem::discriminant(&empty);
    let slot = parent.as_object_mut().map(|fields| fields.entry(key).or_insert(empty));
    slot.filter(|slot| std::mem::discriminant(&**slot) == kind)
        .ok_or_else(|| anyhow!("`{key}` does not have the shape that it should"))
}

/// Gives `key` the value that it has in `original`, or removes it, leaving the other keys in their order.
pub(super) fn restore(parent: &mut Value, key: &str, original: &Value) {
    match (parent.as_object_mut(), original.get(key)) {
        (Some(fields), Some(value)) => fields.insert(key.to_owned(), value.clone()),
        (Some(fields), None) => fields.shift_remove(key),
        (None, _) => None,
    };
}

/// Removes `key` if it is an empty object or list that `original` does not have.
pub(super) fn prune(parent: &mut Value, key: &str, original: &Value) {
    if [json!({}), json!([])].contains(&parent[key]) && original.get(key).is_none() {
        restore(parent, key, original);
    }
}
