//! The record of nudges, kept apart from the caches so that neither a crash nor a rebuild repeats one.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use hygiene::Verdict;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use transcript::Agent;

use crate::files::{self, Lock};

const FORMAT: u32 = 1;
/// Past this size the older half of the record is dropped.
const LARGEST_FILE: usize = 2 << 20;
/// The file is larger than it should be for as long as it cannot be cut.
const LARGEST_READ: u64 = 64 << 20;

/// What a person is told. The user's nudge command gets this as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Nudge {
    pub agent: Agent,
    pub session: String,
    pub project: Option<String>,
    pub branch: Option<String>,
    pub turn: u32,
    pub turn_at: Timestamp,
    pub verdict: Verdict,
    pub tokens: u64,
    pub limit: u64,
    pub turns_left: Option<u32>,
    pub title: String,
    pub body: String,
}

impl Nudge {
    pub fn is_about_the_session_of(&self, other: &Self) -> bool {
        self.agent == other.agent && self.session == other.session
    }

    /// Whether both tell of the same worsening, even if their numbers were taken at different times.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.is_about_the_session_of(other)
            && (self.turn, self.turn_at, self.verdict) == (other.turn, other.turn_at, other.verdict)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    Desktop,
    Command,
    Hook,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Sent,
    Failed,
    Silenced,
}

/// One try to deliver a nudge through one channel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub at: Timestamp,
    pub channel: Channel,
    pub outcome: Outcome,
    /// Why it was not sent, or what was unusual about a send.
    pub reason: Option<String>,
}

/// Which notification on which server shows a nudge, so that it can be taken back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shown {
    pub server: String,
    pub id: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NudgeEntry {
    format: u32,
    #[serde(flatten)]
    pub attempt: Attempt,
    pub nudge: Nudge,
    /// The key of the session's last turn at the time. The first release wrote none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn_key: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shown: Option<Shown>,
}

impl NudgeEntry {
    pub fn new(nudge: Nudge, turn_key: u64, attempt: Attempt, shown: Option<Shown>) -> Self {
        Self { format: FORMAT, attempt, nudge, turn_key: Some(turn_key), shown }
    }
}

#[derive(Clone, Debug)]
pub struct NudgeLog {
    path: PathBuf,
}

impl NudgeLog {
    pub fn new(data_folder: &Path) -> Self {
        Self { path: data_folder.join("nudges.jsonl") }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Oldest first. Torn lines are passed over.
    pub fn read(&self) -> io::Result<Vec<NudgeEntry>> {
        self.read_mentioning("")
    }

    /// At least the entries that hold `text`, found without parsing the others.
    pub fn read_mentioning(&self, text: &str) -> io::Result<Vec<NudgeEntry>> {
        let content = match files::read_at_most(&self.path, LARGEST_READ) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read?,
        };
        let (content, quoted) = (String::from_utf8_lossy(&content), serde_json::to_string(text)?);
        let lines = content.lines().filter(|line| line.contains(&quoted[1..quoted.len() - 1]));
        Ok(lines.filter_map(|line| serde_json::from_str(line).ok()).collect())
    }

    pub fn append(&self, entry: &NudgeEntry) -> io::Result<()> {
        let _lock = Lock::wait(&self.path.with_extension("lock"))?;
        files::append_line(&self.path, &serde_json::to_string(entry)?)?;
        // The entry is in, and a caller that saw an error would add it again. The next one tries the cut anew.
        let _ = self.cut_if_large();
        Ok(())
    }

    /// Removes the lines that name one of these sessions, torn ones too.
    pub fn forget(&self, sessions: &HashSet<&str>) -> io::Result<()> {
        let _lock = Lock::wait(&self.path.with_extension("lock"))?;
        let content = files::read_if_present(&self.path)?;
        let content = String::from_utf8_lossy(&content);
        let session_of = |line: &str| {
            let (_, rest) = line.split_once(r#""session":"#)?;
            String::deserialize(&mut serde_json::Deserializer::from_str(rest)).ok()
        };
        let stays = |line: &&str| session_of(line).is_none_or(|session| !sessions.contains(session.as_str()));
        let staying: String = content.split_inclusive('\n').filter(stays).collect();
        if staying.len() < content.len() { files::replace(&self.path, staying.as_bytes()) } else { Ok(()) }
    }

    fn cut_if_large(&self) -> io::Result<()> {
        if std::fs::metadata(&self.path)?.len() > LARGEST_FILE as u64 {
            let content = std::fs::read(&self.path)?;
            let newer = &content[content.len().saturating_sub(LARGEST_FILE / 2)..];
            files::replace(&self.path, newer.splitn(2, |&byte| byte == b'\n').last().unwrap_or_default())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT_1: &str = r#"{"format":1,"at":"2026-01-02T03:04:06Z","channel":"desktop","outcome":"sent","reason":null,"nudge":{"agent":"claude","session":"s","project":"/p","branch":null,"turn":7,"turn_at":"2026-01-02T03:04:05Z","verdict":"mixed","tokens":140000,"limit":167000,"turns_left":9,"title":"t","body":"b"},"shown":{"server":"x","id":3}}"#;

    #[test]
    fn a_torn_line_costs_only_itself() {
        let folder = tempfile::tempdir().unwrap();
        let log = NudgeLog::new(folder.path());
        std::fs::write(log.path(), format!("{FORMAT_1}\n{}", &FORMAT_1[..50])).unwrap();
        let entry = log.read().unwrap().remove(0);
        log.append(&entry).unwrap();
        assert_eq!(log.read().unwrap(), [entry.clone(), entry]);
    }

    #[test]
    fn the_record_stays_bounded_and_keeps_the_newest() {
        let folder = tempfile::tempdir().unwrap();
        let log = NudgeLog::new(folder.path());
        let mut entry: NudgeEntry = serde_json::from_str(FORMAT_1).unwrap();
        entry.nudge.body = "b".repeat(50_000);
        for turn in 1..=100 {
            entry.nudge.turn = turn;
            log.append(&entry).unwrap();
        }
        assert!(std::fs::metadata(log.path()).unwrap().len() <= LARGEST_FILE as u64);
        assert_eq!(log.read().unwrap().last(), Some(&entry));
    }
}
