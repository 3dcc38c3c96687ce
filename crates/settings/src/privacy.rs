//! Keeps a LaunchAgent from raising, or waiting for, the privacy dialogs of macOS.
//!
//! Its first look into Documents and a few other folders raises a dialog, and blocks until that is answered. So there it
//! looks only at the projects that are admitted, and on a thread that it can leave behind. To any other process, and
//! anywhere else, all this makes no difference.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{OnceLock, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

use parking_lot::Mutex;

/// Relative to the home folder.
const PROTECTED: [&str; 6] =
    ["Documents", "Desktop", "Downloads", "Library/Mobile Documents", "Library/CloudStorage", "/Volumes"];
/// A look that takes longer is taken to be waiting for the dialog.
const TIMEOUT: Duration = Duration::from_millis(100);

static AREAS: OnceLock<[Area; PROTECTED.len()]> = OnceLock::new();
static ADMITTED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

struct Area {
    folder: PathBuf,
    /// The last look that was left behind.
    overdue: Mutex<Option<JoinHandle<()>>>,
}

impl Area {
    fn is_blocked(&self) -> bool {
        self.overdue.lock().as_ref().is_some_and(|looking| !looking.is_finished())
    }
}

/// From now on this process takes care.
pub fn respect(home: &Path) {
    AREAS.get_or_init(|| PROTECTED.map(|name| Area { folder: home.join(name), overdue: Mutex::new(None) }));
}

fn area_of(path: &Path) -> Option<&'static Area> {
    AREAS.get()?.iter().find(|area| path.starts_with(&area.folder))
}

/// Allows looks at the project in `folder`. Returns whether that is news.
pub fn admit(folder: &Path) -> bool {
    area_of(folder).is_some() && ADMITTED.lock().insert(folder.to_owned())
}

/// The folders in which a look is waiting.
pub fn awaiting_answer() -> Vec<&'static Path> {
    let areas = AREAS.get().into_iter().flatten();
    areas.filter(|area| area.is_blocked()).map(|area| &*area.folder).collect()
}

/// What `work` makes of `path`. `None` if that may not be looked at, or not now.
pub(crate) fn look<T: Send + 'static>(path: &Path, work: impl FnOnce(&Path) -> T + Send + 'static) -> Option<T> {
    let Some(area) = area_of(path) else { return Some(work(path)) };
    if area.is_blocked() || !ADMITTED.lock().iter().any(|project| is_of(project, path)) {
        return None;
    }
    let (path, (sender, result)) = (path.to_owned(), mpsc::channel());
    let looking = std::thread::Builder::new().spawn(move || drop(sender.send(work(&path)))).ok()?;
    let found = result.recv_timeout(TIMEOUT).ok();
    if found.is_none() {
        *area.overdue.lock() = Some(looking);
    }
    found
}

/// Agents also read the hidden files of the folders above a project.
fn is_of(project: &Path, path: &Path) -> bool {
    let is_hidden = |file: &&Path| file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let mut hidden = path.ancestors().filter(is_hidden).filter_map(Path::parent);
    path.starts_with(project) || hidden.any(|folder| project.starts_with(folder))
}
