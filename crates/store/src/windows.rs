//! The context windows that running clients have reported, by session.

use std::path::{Path, PathBuf};
use std::{io, mem};

use serde_json::{Map, Value};
use transcript::WindowHint;

use crate::record::{self, Unreadable};

const MAX_SESSIONS: usize = 500;

pub struct ReportedWindows {
    path: PathBuf,
}

impl ReportedWindows {
    pub fn in_folder(data: &Path) -> Self {
        Self { path: data.join("windows.json") }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns whether `hint` was news.
    pub fn keep(&self, session: &str, hint: &WindowHint) -> io::Result<bool> {
        let hint = serde_json::to_value(hint)?;
        if self.read().is_ok_and(|hints| hints.get(session) == Some(&hint)) {
            return Ok(false);
        }
        record::update(&self.path, |hints: &mut Map<String, Value>| {
            hints.insert(session.to_owned(), hint);
            let surplus = hints.len().saturating_sub(MAX_SESSIONS);
            *hints = mem::take(hints).into_iter().skip(surplus).collect();
        })?;
        Ok(true)
    }

    pub(crate) fn read(&self) -> Result<Map<String, Value>, Unreadable> {
        record::read(&self.path)
    }
}
