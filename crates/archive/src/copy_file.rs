//! Brings the copy of one file up to date.

use std::io::{self, Read};

use jiff::Timestamp;
use logs::{Log, Stamp};
use store::archive::{CopiedFile, LogCopy, Original};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Care {
    /// Trusts a live log that has grown to have kept its start, until it comes to rest.
    Quick,
    /// Also looks for damage in the copies of logs that have not changed.
    Thorough,
}

pub(crate) struct FileUpdate {
    pub(crate) file: CopiedFile,
    /// A compressed file that holds nothing that is still wanted, once the manifest names the new one.
    pub(crate) superseded: Option<CopiedFile>,
}

/// `source` has the `stamp`, and is to be known by `name`. `old` is what the `copy` has of it.
pub(crate) fn update(
    copy: &LogCopy,
    name: &str,
    source: &Log,
    stamp: Stamp,
    old: Option<&CopiedFile>,
    care: Care,
) -> io::Result<FileUpdate> {
    let is_at_rest = !stamp.is_recent(Timestamp::now());
    let original =
        Original { modified: stamp.modified(), file: stamp.file, stamp: Stamp::digest(&stamp), is_settled: is_at_rest };
    let write_anew = |superseded: Option<&CopiedFile>| {
        let file = CopiedFile { original: original.clone(), ..copy.write(name, &mut source.open(0)?)? };
        Ok(FileUpdate { file, superseded: superseded.cloned() })
    };
    let Some(old) = old else { return write_anew(None) };

    let is_sound = if care == Care::Thorough { copy.verify(old).is_ok() } else { copy.has_length_of(old) };
    let is_live_and_trusted = care == Care::Quick && !is_at_rest;
    if is_sound && old.original.stamp == original.stamp && (old.original.is_settled || is_live_and_trusted) {
        return Ok(FileUpdate { file: old.clone(), superseded: None });
    }
    let has_only_grown = is_live_and_trusted && old.original.file == stamp.file && stamp.size > old.size();
    let first_frame = if has_only_grown { old.frames.len().saturating_sub(1) } else { 0 };
    match rest_after(old, first_frame, source)? {
        // What a log held before it was rewritten stays. Of other files only the last version matters.
        None => write_anew(Some(old).filter(|_| !name.ends_with(".jsonl"))),
        Some(_) if !is_sound || is_at_rest && (old.is_loosely_packed() || copy.verify(old).is_err()) => {
            write_anew(Some(old).filter(|_| first_frame == 0))
        }
        Some(mut rest) => {
            let mut file = CopiedFile { original, ..old.clone() };
            copy.append(&mut file, &mut rest)?;
            Ok(FileUpdate { file, superseded: None })
        }
    }
}

/// Whether `source` begins with all that `old` holds.
pub(crate) fn goes_on_from(old: &CopiedFile, source: &Log) -> bool {
    rest_after(old, 0, source).is_ok_and(|rest| rest.is_some())
}

/// What `source` has beyond `old`; `None` if it differs from that in `first_frame` or after. One reader serves both,
/// since the agent may replace the file at any moment.
fn rest_after(old: &CopiedFile, first_frame: usize, source: &Log) -> io::Result<Option<Box<dyn Read>>> {
    let (trusted, compared) = old.frames.split_at(first_frame);
    let mut content = source.open(trusted.iter().map(|frame| u64::from(frame.size)).sum())?;
    for frame in compared {
        if !frame.is_next_in(&mut content)? {
            return Ok(None);
        }
    }
    Ok(Some(content))
}
