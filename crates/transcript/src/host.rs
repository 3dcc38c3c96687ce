//! The little that readers need to know of the machine.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Gives readers the environment and the agents' settings files.
pub trait Host {
    /// An environment variable; a blank one counts as unset.
    fn var(&self, name: &str) -> Option<String>;

    fn home(&self) -> PathBuf;

    fn exists(&self, path: &Path) -> bool;

    fn is_this_program(&self, path: &Path) -> bool;

    fn modified(&self, path: &Path) -> Option<SystemTime>;

    /// In the order of their names.
    fn files_in(&self, folder: &Path) -> Vec<PathBuf>;

    /// A file of which only a few words matter. Empty if it is missing.
    fn text(&self, path: &Path) -> Arc<str>;

    /// A small settings file. `Null` if it is missing or does not parse.
    fn settings(&self, path: &Path, syntax: Syntax) -> Arc<Value>;

    /// What the agent itself last said of this session's window, outside its log.
    fn window_hint(&self, session: &str) -> Option<WindowHint>;

    /// `path` with a leading `~` replaced.
    fn expand(&self, path: &str) -> PathBuf {
        Path::new(path).strip_prefix("~").map_or_else(|_| path.into(), |rest| self.home().join(rest))
    }

    fn path_var(&self, name: &str) -> Option<PathBuf> {
        self.var(name).map(|path| self.expand(&path))
    }
}

/// What the agent itself accepts in a file. A file that it would refuse sets nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Json,
    /// JSON with comments and trailing commas.
    Json5,
    Toml,
}

/// The window that a running client reports for one model of one session.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WindowHint {
    pub model: String,
    pub window: u64,
}

/// A machine with no settings, for reading a line on its own.
pub struct NoHost;

impl Host for NoHost {
    fn var(&self, _: &str) -> Option<String> {
        None
    }

    fn home(&self) -> PathBuf {
        PathBuf::new()
    }

    fn exists(&self, _: &Path) -> bool {
        false
    }

    fn is_this_program(&self, _: &Path) -> bool {
        false
    }

    fn modified(&self, _: &Path) -> Option<SystemTime> {
        None
    }

    fn files_in(&self, _: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    fn text(&self, _: &Path) -> Arc<str> {
        Arc::default()
    }

    fn settings(&self, _: &Path, _: Syntax) -> Arc<Value> {
        Arc::default()
    }

    fn window_hint(&self, _: &str) -> Option<WindowHint> {
        None
    }
}

/// A positive number from a settings file, where it may be written as `600000`, `"600000"` or `"600k"`.
pub(crate) fn amount(value: &Value) -> Option<f64> {
    let number = value.as_f64().or_else(|| {
        let text = value.as_str()?.trim().to_lowercase();
        let scale = if text.ends_with('k') {
            1e3
        } else if text.ends_with('m') {
            1e6
        } else {
            1.0
        };
        Some(text.trim_end_matches(['k', 'm']).parse::<f64>().ok()? * scale)
    })?;
    (number > 0.0 && number < 1e9).then_some(number)
}

pub(crate) fn whole_amount(value: &Value) -> Option<u64> {
    amount(value).map(|number| number as u64)
}

/// The keys and values of a table in a settings file; none if it is something else.
pub(crate) fn entries(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}
