//! The logs that the user has had us forget, although their agents may still have them.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read};

use settings::Folders;
use store::forgotten::{ForgottenList, ForgottenLog};

use crate::Log;

const LONGEST_START: u64 = 64 << 10;

/// By the identities of the logs.
#[derive(Default)]
pub struct Forgotten(HashMap<u64, Vec<ForgottenLog>>);

impl Forgotten {
    pub fn read(folders: &Folders) -> Self {
        let mut forgotten = Self::default();
        match ForgottenList::in_folder(&folders.data).read() {
            Ok(logs) => logs.into_iter().for_each(|log| forgotten.0.entry(log.name).or_default().push(log)),
            Err(error) => tracing::warn!("cannot read which sessions were forgotten: {error}"),
        }
        forgotten
    }

    pub fn add<'l>(folders: &Folders, logs: impl Iterator<Item = &'l Log>) -> io::Result<()> {
        let entries: Vec<_> = logs.map(|log| ForgottenLog::new(log.identity(), file_of(log), start_of(log))).collect();
        ForgottenList::in_folder(&folders.data).add(&entries)
    }

    /// An agent may replace a log's file or rewrite its first line, but none does both to one session.
    pub fn contains(&self, log: &Log) -> bool {
        let namesakes = if self.0.is_empty() { None } else { self.0.get(&log.identity()) };
        namesakes.into_iter().flatten().any(|known| {
            known.file.is_some() && known.file == file_of(log) || known.start.is_some() && known.start == start_of(log)
        })
    }
}

fn file_of(log: &Log) -> Option<u64> {
    log.stamp().filter(|_| !log.is_archived()).map(|stamp| stamp.file)
}

fn start_of(log: &Log) -> Option<u64> {
    let mut line = Vec::new();
    BufReader::new(log.open(0).ok()?.take(LONGEST_START)).read_until(b'\n', &mut line).ok()?;
    Some(transcript::hash(line.trim_ascii_end()))
}
