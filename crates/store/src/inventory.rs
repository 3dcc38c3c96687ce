//! The name of every file that any release writes in our folders. Nothing else there is ours to delete or change:
//! a folder may be a link to one of the user's, and an XDG variable may point at one.

use std::path::{Path, PathBuf};
use std::{fs, io};

use regex::Regex;
use transcript::Agent;

use crate::files;

/// Patterns for the names of the files in one folder.
pub(crate) type Names = &'static [&'static str];
/// Folders, each relative to one root and listed before the one that holds it, with the names of their files.
pub type Tree = &'static [(&'static str, Names)];

const CACHE: Tree = &[(CATALOGS, &[]), ("details", DETAILS), ("overviews", DETAILS), ("", &[r"console\.html"])];
pub(crate) const FOLDS: Tree = &[("details", DETAILS), ("overviews", DETAILS)];

/// Holds a folder for each environment.
pub(crate) const CATALOGS: &str = "catalogs";
pub(crate) const CATALOG: Tree = &[
    ("verdicts/blobs", SLED_BLOBS),
    ("verdicts", SLED_FILES),
    ("", &[INDEX_FILES, r"index\.lock", r"verdicts\.(lock|probe)"]),
];
const INDEX_FILES: &str = r"index\.sqlite(-wal|-shm|-journal)?";

/// Holds a folder for each agent, and in those one for each log.
pub(crate) const ARCHIVE: &str = "archive";
pub(crate) const COPY: Tree = &[("", &[r"[0-9]+-[0-9A-Za-z_.-]+\.zst", r"manifest\.json"])];

const DATA: Tree = &[
    (ARCHIVE, &[r"archive\.lock"]),
    ("outputs", &[r"\.?[0-9a-f]{12}", r"\.expired"]),
    ("carry", CARRY),
    ("clients", CLIENTS),
    ("judged", JUDGED),
    (
        "",
        &[
            r"(forgotten|ledger|recalls|nudges)\.jsonl",
            r"ledger(-older\.jsonl\.zst|\.lock)",
            r"(archive|setup|setup-folders|setup-no-carry|silence|windows)\.json",
            r"(archive|daemon|hook|nudges|setup|silence|windows)\.lock",
        ],
    ),
];

/// Sockets are not listed, since two homes can share this folder.
pub const RUNTIME: Tree = &[("carry", CARRY), ("judged", JUDGED), ("", &[r"hook\.lock"])];

pub(crate) const SLED: Tree = &[("blobs", SLED_BLOBS), ("", SLED_FILES)];
const SLED_BLOBS: Names = &["[0-9]+"];
const SLED_FILES: Names = &["conf", "db", r"snap\.[0-9A-F]{16}(\.generating)?"];
const JUDGED: Names = &[r"(daemon|hook)\.jsonl", r#"(daemon|hook)\{"channel":.*\}"#, "command-[0-9a-f]{16}"];
pub(crate) const DETAILS: Names = &["[0-9a-f]{16}"];
pub(crate) const CLIENTS: Names = &["client-[a-z]+-[0-9a-f]{16}"];
pub(crate) const CARRY: Names = &["(delivery|handoff|previous|leaving)-[a-z]+(-[0-9a-f]{16}){1,2}"];

/// The trees in the `cache` folder, each with its root, and inner ones first.
pub fn cache_trees(cache: &Path) -> Vec<(PathBuf, Tree)> {
    let catalogs = catalog_folders(cache).into_iter().chain([cache.to_owned()]);
    catalogs.map(|folder| (folder, CATALOG)).chain([(cache.to_owned(), CACHE)]).collect()
}

/// The same for the `data` folder.
pub fn data_trees(data: &Path) -> Vec<(PathBuf, Tree)> {
    let mut trees: Vec<(PathBuf, Tree)> = Vec::new();
    for folder in Agent::ALL.iter().map(|agent| data.join(ARCHIVE).join(agent.name())) {
        trees.extend(copy_folders(&folder).into_iter().map(|copy| (copy, COPY)));
        trees.push((folder, &[("", &[])]));
    }
    trees.push((data.to_owned(), DATA));
    trees
}

/// Those in the archive's folder of one agent.
pub(crate) fn copy_folders(folder: &Path) -> Vec<PathBuf> {
    let is_copy = |entry: &fs::DirEntry| {
        entry
            .file_name()
            .to_str()
            .and_then(|name| name.rsplit_once('-'))
            .is_some_and(|(_, end)| is_hash(end.as_bytes()))
            && entry.file_type().is_ok_and(|kind| kind.is_dir())
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter(is_copy).map(|entry| entry.path()).collect()
}

fn is_hash(name: &[u8]) -> bool {
    name.len() == 16 && name.iter().all(u8::is_ascii_hexdigit)
}

pub(crate) fn catalog_folders(cache: &Path) -> Vec<PathBuf> {
    let mut folders = files::list(&cache.join(CATALOGS));
    folders.retain(|path| !path.is_symlink() && path.file_name().is_some_and(|name| is_hash(name.as_encoded_bytes())));
    folders
}

/// The files in `folder` that have one of these `names`, and any draft that a killed process has left. We make no links.
pub(crate) fn files_in(folder: &Path, names: Names) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    let draft = format!("{}[0-9A-Za-z]{{6}}", regex::escape(files::DRAFT_PREFIX));
    let pattern = Regex::new(&format!("^({})$", [names, &[&draft]].concat().join("|"))).expect("the names are valid");
    let is_ours = |entry: &fs::DirEntry| {
        pattern.is_match(&entry.file_name().to_string_lossy()) && entry.file_type().is_ok_and(|kind| kind.is_file())
    };
    entries.flatten().filter(is_ours).map(|entry| entry.path()).collect()
}

/// Deletes our files under `root`, and each folder that is then empty. Returns how many files went.
pub fn delete(root: &Path, tree: Tree) -> io::Result<usize> {
    let mut count = 0;
    for &(folder, names) in tree {
        let folder = if folder.is_empty() { root.to_owned() } else { root.join(folder) };
        for path in files_in(&folder, names) {
            count += usize::from(remove(&path)?);
        }
        // This fails for a folder that holds anything else, and for a link.
        let _ = fs::remove_dir(folder);
    }
    Ok(count)
}

/// In a catalog that a daemon holds, the drafts are still being written, and stay.
pub(crate) fn delete_index(catalog: &Path) -> io::Result<()> {
    let is_index = |path: &PathBuf| path.file_stem().is_some_and(|stem| stem == "index");
    files_in(catalog, &[INDEX_FILES]).into_iter().filter(is_index).try_for_each(|path| remove(&path).map(drop))
}

/// Returns whether it was still there.
fn remove(path: &Path) -> io::Result<bool> {
    match fs::remove_file(path) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(io::Error::new(error.kind(), format!("cannot delete {}: {error}", path.display()))),
    }
}
