//! Brings the copy of one log up to date, with its side files and its manifest.

use std::io;

use logs::{Found, Log, Stamp};
use store::archive::{About, Archive, CopiedFile, LogCopy, Manifest};

use crate::copy_file::{self, Care, FileUpdate};

/// What the archive has of a log that its agent still has. A damaged manifest counts as none.
pub(crate) fn manifest_of(copy: &LogCopy) -> io::Result<Option<Manifest>> {
    match copy.manifest() {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::InvalidData) => Ok(None),
        read => read.map(Some),
    }
}

/// The caller holds the archive's lock. Returns how many bytes the copy has grown by.
pub(crate) fn update(archive: &Archive, found: &Found, stamp: Stamp, about: About, care: Care) -> io::Result<u64> {
    let copy = archive.copy_of(found.log.agent, &found.log.path);
    let old = manifest_of(&copy)?;
    let is_new = |file: &CopiedFile| old.iter().flat_map(Manifest::files).all(|old| old.number != file.number);
    let mut updates = Vec::new();
    let mut copy_and_commit = || {
        copy_files(&copy, &found.log, stamp, old.as_ref(), care, &mut updates)?;
        let mut files: Vec<_> = updates.iter().map(|update| update.file.clone()).collect();
        let new =
            Manifest::new(archive.spell(&found.log.path), found.is_subagent, about.clone(), files.remove(0), files);
        if old.as_ref() != Some(&new) {
            copy.commit(&new)?;
        }
        Ok(new.packed_size().saturating_sub(old.as_ref().map_or(0, Manifest::packed_size)))
    };
    let outcome = copy_and_commit();
    for FileUpdate { file, superseded } in &updates {
        let unwanted = if outcome.is_ok() { superseded.as_ref() } else { Some(file).filter(|file| is_new(file)) };
        unwanted.into_iter().for_each(|file| copy.remove_file(file));
    }
    outcome.inspect_err(|_| copy.tidy())
}

/// The log comes first in `updates`. A side file that is gone or empty stays as it was.
fn copy_files(
    copy: &LogCopy,
    log: &Log,
    stamp: Stamp,
    old: Option<&Manifest>,
    care: Care,
    updates: &mut Vec<FileUpdate>,
) -> io::Result<()> {
    // A log that its agent has compressed is copied as it was written, and one in a database as lines.
    let name = log.path.file_name().unwrap_or_default().to_string_lossy();
    let name = format!("{}.jsonl", name.trim_end_matches(".zst").trim_end_matches(".jsonl"));
    updates.push(copy_file::update(copy, &name, log, stamp, old.map(|old| &old.log), care)?);
    for name in log.agent.layout().side_files(&log.path) {
        let source = Log::new(log.agent, log.path.with_file_name(&name));
        let known = old.and_then(|old| old.side_files.iter().find(|file| file.name == name));
        match source.stamp().filter(|stamp| stamp.size > 0 && source.open(0).is_ok()) {
            Some(stamp) => updates.push(copy_file::update(copy, &name, &source, stamp, known, care)?),
            None => updates.extend(known.map(|file| FileUpdate { file: file.clone(), superseded: None })),
        }
    }
    Ok(())
}
