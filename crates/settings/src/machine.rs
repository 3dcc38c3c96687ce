//! Gives readers the environment and the agents' settings files.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use serde_json::Value;

use store::windows::ReportedWindows;
use transcript::{Agent, Host, Syntax, WindowHint};

use crate::large_files::LargeFiles;
use crate::{Folders, agent_files, privacy};

/// gptme has a settings file for each conversation, so a scan would otherwise keep thousands.
const MAX_FILES_KEPT: usize = 256;
/// Of their text, which is far smaller than what it is parsed into.
const MAX_BYTES_KEPT: u64 = 512 << 10;

static LARGE_SETTINGS: LargeFiles<Arc<Value>> = LargeFiles::new();
static LARGE_TEXTS: LargeFiles<Arc<str>> = LargeFiles::new();

/// It remembers the files that it has read, so make a new one for each pass.
pub struct Machine {
    home: PathBuf,
    has_variables: bool,
    windows: ReportedWindows,
    files: RefCell<HashMap<PathBuf, Arc<Value>>>,
    bytes_kept: Cell<u64>,
    /// These are few, or tiny.
    texts: RefCell<HashMap<PathBuf, Arc<str>>>,
    listings: RefCell<HashMap<PathBuf, Vec<PathBuf>>>,
}

impl Machine {
    pub fn new(folders: &Folders) -> Self {
        LARGE_SETTINGS.drop_old();
        LARGE_TEXTS.drop_old();
        Self {
            home: folders.home.clone(),
            has_variables: true,
            windows: ReportedWindows::in_folder(&folders.data),
            files: RefCell::default(),
            bytes_kept: Cell::default(),
            texts: RefCell::default(),
            listings: RefCell::default(),
        }
    }

    pub(crate) fn without_variables(self) -> Self {
        Self { has_variables: false, ..self }
    }
}

/// The variables that bear on our answers, which a process that is to give the same ones has to be handed.
pub fn variables() -> impl Iterator<Item = &'static str> {
    let agents = Agent::ALL.iter().flat_map(|agent| agent.profile().variables).copied();
    agents.chain(["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "TZ", "AGENTGEM_LOG"])
}

/// Whether `path` leads to the binary that is running.
pub fn is_this_program(path: &Path) -> bool {
    std::env::current_exe().and_then(|own| Ok(own.canonicalize()? == path.canonicalize()?)).unwrap_or(false)
}

impl Host for Machine {
    fn var(&self, name: &str) -> Option<String> {
        std::env::var(name).ok().filter(|value| self.has_variables && !value.trim().is_empty())
    }

    fn home(&self) -> PathBuf {
        self.home.clone()
    }

    fn exists(&self, path: &Path) -> bool {
        privacy::look(path, Path::exists).unwrap_or(false)
    }

    fn is_this_program(&self, path: &Path) -> bool {
        privacy::look(path, is_this_program).unwrap_or(false)
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        privacy::look(path, |path| path.metadata().ok()?.modified().ok())?
    }

    fn files_in(&self, folder: &Path) -> Vec<PathBuf> {
        let list = || privacy::look(folder, store::files::list).unwrap_or_default();
        self.listings.borrow_mut().entry(folder.to_owned()).or_insert_with(list).clone()
    }

    fn text(&self, path: &Path) -> Arc<str> {
        let mut texts = self.texts.borrow_mut();
        let read = |path: &Path| LARGE_TEXTS.get(path, || agent_files::text(path).into()).0;
        Arc::clone(texts.entry(path.to_owned()).or_insert_with(|| privacy::look(path, read).unwrap_or_default()))
    }

    fn settings(&self, path: &Path, syntax: Syntax) -> Arc<Value> {
        let mut files = self.files.borrow_mut();
        if let Some(known) = files.get(path) {
            return Arc::clone(known);
        }
        if files.len() == MAX_FILES_KEPT || self.bytes_kept.get() > MAX_BYTES_KEPT {
            files.clear();
            self.bytes_kept.set(0);
        }
        let read = move |path: &Path| LARGE_SETTINGS.get(path, || Arc::new(agent_files::settings(path, syntax)));
        let Some((settings, bytes)) = privacy::look(path, read) else { return Arc::default() };
        self.bytes_kept.update(|kept| kept.saturating_add(bytes));
        files.insert(path.to_owned(), Arc::clone(&settings));
        settings
    }

    fn window_hint(&self, session: &str) -> Option<WindowHint> {
        serde_json::from_value(self.settings(self.windows.path(), Syntax::Json).get(session)?.clone()).ok()
    }
}
