//! Makes one project of a repository's worktrees, and matches projects as people name them.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use transcript::paths;

use crate::privacy;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkout {
    /// The same folder in the repository's main checkout.
    pub project: String,
    /// A linked worktree's branch, for the agents that log none.
    pub branch: Option<String>,
    /// Whether the folder could not be looked at, so that a later try may tell more.
    pub is_provisional: bool,
}

impl Checkout {
    pub fn of(folder: &str) -> Self {
        let by_name = || Self {
            project: paths::worktree_owner(folder).unwrap_or(folder).to_owned(),
            branch: None,
            is_provisional: true,
        };
        privacy::look(Path::new(folder), |folder| Self::look_at(&folder.to_string_lossy())).unwrap_or_else(by_name)
    }

    fn look_at(folder: &str) -> Self {
        Self::linked(Path::new(folder)).unwrap_or_else(|| {
            // A worktree that was removed can still be told by where it lay.
            let owner = paths::worktree_owner(folder).or_else(|| sibling_owner(folder));
            Self { project: owner.unwrap_or(folder).to_owned(), branch: None, is_provisional: false }
        })
    }

    fn linked(folder: &Path) -> Option<Self> {
        let top = folder.ancestors().filter(|above| above.is_absolute()).find(|above| above.join(".git").exists())?;
        let own = top.join(first_line(&top.join(".git"))?.strip_prefix("gitdir: ")?);
        // A submodule has a `.git` file too, which does not point into `worktrees`.
        let common = own.parent().filter(|parent| parent.ends_with("worktrees"))?.parent()?;
        let is_hidden = common.file_name()?.as_encoded_bytes().starts_with(b".");
        let main = if is_hidden { common.parent()? } else { common };
        let project = paths::resolve(main.to_str(), folder.strip_prefix(top).ok()?.to_str()?);
        let branch =
            first_line(&own.join("HEAD")).and_then(|head| Some(head.strip_prefix("ref: refs/heads/")?.to_owned()));
        Some(Self { project, branch, is_provisional: false })
    }
}

/// The name alone decides only where the folders are gone or on another machine.
fn sibling_owner(folder: &str) -> Option<&str> {
    let (worktrees, owner) = paths::sibling_worktrees(folder)?;
    let mut inside = Path::new(folder).ancestors().take_while(|above| above.starts_with(worktrees));
    let is_own_repository = inside.any(|above| above.join(".git").is_dir());
    (!is_own_repository && (Path::new(owner).exists() || !Path::new(worktrees).exists())).then_some(owner)
}

fn first_line(path: &Path) -> Option<String> {
    let mut text = String::new();
    store::files::open_regular(path).ok()?.take(4096).read_to_string(&mut text).ok()?;
    text.lines().next().map(str::to_owned)
}

/// A project as someone names it in a flag or the config: by its folder's name, or by a path that holds it.
#[derive(Clone, Debug)]
pub enum ProjectPattern {
    Name(String),
    Path(String),
}

impl ProjectPattern {
    pub fn new(pattern: &str, home: &Path) -> Self {
        if !paths::is_absolute(pattern) {
            return Self::Name(pattern.trim_end_matches('/').to_lowercase());
        }
        let path = Path::new(pattern).strip_prefix("~").map_or_else(|_| PathBuf::from(pattern), |rest| home.join(rest));
        Self::Path(paths::resolve(None, &Checkout::of(&path.to_string_lossy()).project))
    }

    pub fn is_exactly(&self, project: Option<&str>) -> bool {
        matches!((self, project), (Self::Path(path), Some(project)) if paths::resolve(None, project) == *path)
    }

    pub fn matches(&self, project: Option<&str>) -> bool {
        let Some(project) = project.map(|project| paths::resolve(None, project)) else { return false };
        match self {
            Self::Name(name) => format!("/{}", project.to_lowercase()).ends_with(&format!("/{name}")),
            Self::Path(path) => project == *path || paths::below(path, &project).is_some(),
        }
    }
}
