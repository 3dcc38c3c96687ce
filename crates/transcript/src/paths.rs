//! Paths as logs spell them. They may come from another operating system, so they are text and not `Path`s.

use crate::limits::as_word;

/// Resolves `path` against `base`, with forward slashes and without `.` or `..`.
pub fn resolve(base: Option<&str>, path: &str) -> String {
    let (base, path) = (as_word(base.filter(|_| !is_absolute(path)).unwrap_or_default()), as_word(path));
    let rooted = if base.is_empty() { path } else { base }.starts_with(SEPARATORS);
    let mut parts: Vec<&str> = Vec::new();
    for part in base.split(SEPARATORS).chain(path.split(SEPARATORS)) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let mut resolved = if rooted { format!("/{}", parts.join("/")) } else { parts.join("/") };
    if has_drive(&resolved) {
        resolved[..1].make_ascii_uppercase();
    }
    resolved
}

const SEPARATORS: [char; 2] = ['/', '\\'];
const WORKTREE_FOLDERS: [&str; 2] = ["/.claude/worktrees/", "/.worktrees/"];

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\', '~']) || has_drive(path)
}

/// The part of `path` below `root`. Both must be resolved.
pub fn below<'a>(root: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(root.trim_end_matches('/'))?.strip_prefix('/')
}

/// `path` as it is shown: relative to `start_folder` if it lies there.
pub fn relative(start_folder: Option<&str>, path: &str) -> String {
    let path = resolve(None, path);
    start_folder.and_then(|start_folder| below(&resolve(None, start_folder), &path)).unwrap_or(&path).to_owned()
}

/// The last part of a path.
pub fn name(path: &str) -> &str {
    path.rsplit(SEPARATORS).find(|part| !part.is_empty()).unwrap_or(path)
}

/// The repository of a folder that lies where agents put their worktrees.
pub fn worktree_owner(folder: &str) -> Option<&str> {
    let slashed = folder.replace('\\', "/");
    WORKTREE_FOLDERS.iter().filter_map(|marker| slashed.find(marker)).min().map(|end| &folder[..end])
}

/// For a folder under one such as `shop-worktrees`: that one, and the repository `shop` beside it.
pub fn sibling_worktrees(folder: &str) -> Option<(&str, &str)> {
    const WORD: &str = "worktrees";
    const NO_PROJECTS: [&str; 6] = ["agent", "all", "claude", "codex", "git", "my"];
    folder.match_indices(WORD).find_map(|(at, _)| {
        let (before, end) = (&folder[..at], at + WORD.len());
        let owner = before.trim_end_matches(['-', '_', '.']);
        let has_name = owner.len() < before.len()
            && !owner.is_empty()
            && !owner.ends_with(SEPARATORS)
            && !NO_PROJECTS.contains(&name(owner));
        (has_name && folder[end..].trim_end_matches(SEPARATORS).starts_with(SEPARATORS))
            .then(|| (&folder[..end], owner))
    })
}

/// A path relative to a repository, without a leading `.claude/worktrees/NAME` or `.worktrees/NAME`.
pub fn without_worktree(relative: &str) -> &str {
    let inside = WORKTREE_FOLDERS.iter().find_map(|marker| relative.strip_prefix(&marker[1..]));
    inside.and_then(|rest| rest.split_once('/')).map_or(relative, |(_, rest)| rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_of_any_system_resolve() {
        assert_eq!(resolve(Some("/a/b"), "../c/./d.rs"), "/a/c/d.rs");
        assert_eq!(resolve(Some("/a/b"), "/etc/hosts"), "/etc/hosts");
        assert_eq!(resolve(Some(r"c:\shop"), r"src\main.rs"), "C:/shop/src/main.rs");
        assert_eq!(resolve(None, "../x"), "../x");
    }

    #[test]
    fn a_sibling_with_a_longer_name_is_not_below() {
        assert_eq!(below("/a/shop", "/a/shop/src"), Some("src"));
        assert_eq!(below("/a/shop", "/a/shopping/src"), None);
    }
}
