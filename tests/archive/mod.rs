//! History that outlives its logs: `archive` and `forget`.

mod answers;
mod caps;
mod copies;
mod faults;
mod forgetting;
mod format;
mod moves;
mod offer;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde_json::Value;

use crate::support::{Claude, Home};

const SHOP: &str = "/home/dev/shop";
const ARCHIVE: &str = ".local/share/agentgem/archive";

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let below = |path: PathBuf| if path.is_dir() { files_under(&path) } else { vec![path] };
    store::files::list(folder).into_iter().flat_map(below).collect()
}

/// The compressed files of the copies whose folders begin with `name`, oldest first.
fn packed_files(home: &Home, name: &str) -> Vec<PathBuf> {
    let is_its = |path: &PathBuf| path.parent().unwrap().file_name().unwrap().to_str().unwrap().starts_with(name);
    let mut files = files_under(&home.path(ARCHIVE));
    files.retain(|path| path.extension().is_some_and(|end| end == "zst") && is_its(path));
    files
}

/// What `zstd -d` makes of a file.
#[track_caller]
fn unpacked(path: &Path) -> Vec<u8> {
    zstd::decode_all(File::open(path).unwrap()).unwrap()
}

#[track_caller]
fn assert_copied(home: &Home, log: &Claude) {
    let files = packed_files(home, &log.id);
    assert_eq!(files.len(), 1, "{files:?}");
    assert!(unpacked(&files[0]) == fs::read(&log.path).unwrap(), "the copy of {} differs", log.id);
}

fn ids(home: &Home) -> Vec<String> {
    let sessions = home.json(&["sessions", "--limit", "0"])["sessions"].take();
    let mut ids: Vec<_> = sessions.as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap().to_owned()).collect();
    ids.sort();
    ids
}

fn session(home: &Home, id: &str) -> Value {
    home.json(&["report", id])
}

/// Text that hardly shrinks.
fn noise(seed: &str, bytes: usize) -> String {
    (0..bytes / 17).map(|index| format!("{:016x} ", transcript::hash(format!("{seed} {index}")))).collect()
}

/// A session with one turn, and a prompt of about `bytes`.
fn session_of(home: &Home, project: &str, bytes: usize) -> Claude {
    let log = Claude::new(home, project);
    log.turn(10_000);
    for part in 0..bytes.div_ceil(500_000) {
        log.add(&[log.prompt(&noise(&format!("{} {part}", log.id), bytes.min(500_000)))]);
    }
    log
}

fn age(path: &Path, days: u64) {
    File::open(path).unwrap().set_modified(SystemTime::now() - Duration::from_hours(24 * days)).unwrap();
}

fn subagent_of(parent: &Claude, text: &str) -> Claude {
    let path = parent.path.with_extension("").join("subagents/agent-a1.jsonl");
    let subagent = Claude {
        id: parent.id.clone(),
        path,
        project: parent.project.clone(),
        branch: "main".into(),
        model: parent.model.clone(),
        age: parent.age,
    };
    let mut records = [subagent.prompt(text), subagent.reply(7_000)];
    records.iter_mut().for_each(|record| record["isSidechain"] = true.into());
    subagent.add(&records);
    subagent
}
