//! Fills a scratch home with logs.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use jiff::SignedDuration;
use serde_json::json;

use crate::Options;
use crate::support::{Claude, Home, append, lines};

/// Nothing else of a home is copied, so neither settings nor credentials are.
const LOG_FOLDERS: [&str; 5] = [
    ".claude/projects",
    ".codex/sessions",
    ".codex/archived_sessions",
    ".pi/agent/sessions",
    ".local/share/gptme/logs",
];
const AGE: Duration = Duration::from_hours(72);

pub(crate) struct Corpus {
    pub(crate) home: Home,
    pub(crate) bytes: u64,
}

impl Corpus {
    /// The logs that the user named, or else generated ones.
    pub(crate) fn chosen(options: &Options) -> Result<Self> {
        let Some(logs) = &options.logs else { return Self::generated(200, 1_000_000) };
        let (home, mut bytes) = (Home::new(), 0);
        for folder in LOG_FOLDERS.into_iter().filter(|folder| logs.join(folder).is_dir()) {
            bytes += copy(&logs.join(folder), &home.path(folder))?;
        }
        ensure!(bytes > 0, "{} has no logs in any of {}", logs.display(), LOG_FOLDERS.join(", "));
        Ok(Self { home, bytes })
    }

    /// Old Claude Code sessions, each of at least `size` bytes.
    pub(crate) fn generated(sessions: usize, size: u64) -> Result<Self> {
        let (home, mut bytes) = (Home::new(), 0);
        for number in 0..sessions {
            let project = format!("/home/dev/project{}", number % 40);
            let log = Claude { age: SignedDuration::try_from(AGE)?, ..Claude::new(&home, &project) };
            bytes += fill(&log, size);
            File::open(&log.path)?.set_modified(SystemTime::now() - AGE)?;
        }
        Ok(Self { home, bytes })
    }
}

fn copy(from: &Path, to: &Path) -> Result<u64> {
    if !from.is_dir() {
        let bytes = fs::copy(from, to).with_context(|| format!("cannot copy {}", from.display()))?;
        File::open(to)?.set_modified(from.metadata()?.modified()?)?;
        return Ok(bytes);
    }
    fs::create_dir_all(to)?;
    let copy_entry = |entry: fs::DirEntry| copy(&entry.path(), &to.join(entry.file_name()));
    fs::read_dir(from)?.map(|entry| copy_entry(entry?)).sum()
}

/// Appends prompts, reads of files and compactions until there are `size` bytes. Returns how many there are.
pub(crate) fn fill(log: &Claude, size: u64) -> u64 {
    const TURNS_PER_EPOCH: u64 = 120;
    let (mut text, mut seed, mut turn) = (String::new(), transcript::hash(&log.id), 0);
    while (text.len() as u64) < size {
        if turn % 10 == 0 {
            text += &lines(&[log.prompt(&source_text(&mut seed, 2))]);
        }
        let file = format!("{}/area{}/file{turn}.rs", log.project, turn / 30 % 4);
        let call = log.call(20_000 + turn % TURNS_PER_EPOCH * 1_200, "Read", json!({ "file_path": file }));
        let result = log.result(&call, &source_text(&mut seed, 10 + turn * 37 % 150));
        text += &lines(&[call, result]);
        turn += 1;
        if turn % TURNS_PER_EPOCH == 0 {
            text += &lines(&[log.compaction(167_000)]);
        }
    }
    append(&log.path, &text);
    text.len() as u64
}

/// Lines with quotes to escape, and with few common words and many rare ones, as code has.
pub(crate) fn source_text(seed: &mut u64, count: u64) -> String {
    let mut word = || {
        *seed = transcript::hash(seed.to_le_bytes());
        format!("w{:x}", (*seed & 0xffff) >> (*seed >> 60))
    };
    (0..count).map(|_| format!("    let {} = {}(\"{} {}\");\n", word(), word(), word(), word())).collect()
}
