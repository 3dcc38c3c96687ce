//! Keeps the ledger small. Entries are compressed and not added up, since a total may be asked for any period or session.
//!
//! Each step replaces one file whole, and leaves the totals as they were, so a kill may come at any point.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use zstd::stream::{Decoder, Encoder};

use super::rows::{self, LedgerEntry, Recall};
use crate::outputs::OutputId;
use crate::{files, record};

/// A ledger of this many bytes is shrunk.
pub(super) const LARGEST_LEDGER: u64 = 512 << 10;
/// The newest entries stay where a status line finds them quickly.
const NEWEST_BYTES: u64 = 128 << 10;
pub(super) const LEVEL: i32 = 6;

pub(super) fn open_archive(path: &Path) -> io::Result<Option<impl BufRead + use<>>> {
    rows::open(path)?.map(|file| Decoder::with_buffer(file).map(BufReader::new)).transpose()
}

/// Adds the older entries to the archive, and only then takes them out of the ledger. One that is in both counts once.
pub(super) fn archive_entries(ledger: &Path, archive: &Path) -> io::Result<()> {
    let mut file = BufReader::new(File::open(ledger)?);
    let mut older = file.get_ref().metadata()?.len().saturating_sub(NEWEST_BYTES);
    let mut frame = Encoder::new(Vec::new(), LEVEL)?;
    frame.include_checksum(true)?;
    let (mut line, mut staying, mut moved) = (Vec::new(), Vec::new(), 0);
    while older > 0 && file.read_until(b'\n', &mut line)? > 0 {
        older = older.saturating_sub(line.len() as u64);
        // A line that makes no sense to us stays where its owner can see to it.
        if rows::parse::<LedgerEntry>(&line).is_some() && line.ends_with(b"\n") {
            frame.write_all(&line)?;
            moved += line.len() as u64;
        } else {
            staying.extend(&line);
        }
        line.clear();
    }
    if moved < NEWEST_BYTES {
        return Ok(());
    }
    files::replace(archive, &[sound_frames(archive)?, frame.finish()?].concat())?;

    let _lock = rows::lock(ledger)?;
    file.read_to_end(&mut staying)?;
    files::replace(ledger, &staying)
}

/// A damaged frame would hide every one that is added after it.
fn sound_frames(archive: &Path) -> io::Result<Vec<u8>> {
    let frames = files::read_if_present(archive)?;
    match zstd::stream::copy_decode(&frames[..], io::sink()) {
        Err(error) if !frames.is_empty() => record::set_aside(archive, &error.to_string()).map(|_| Vec::new()),
        _ => Ok(frames),
    }
}

/// Leaves one line for each output.
pub(super) fn merge_recalls(recalls: &Path) -> io::Result<()> {
    if !fs::exists(recalls)? {
        return Ok(());
    }
    let _lock = rows::lock(recalls)?;
    let (mut merged, mut content) = (BTreeMap::<OutputId, Recall>::new(), Vec::new());
    rows::each_line(rows::open(recalls)?, |line| match rows::parse::<Recall>(line) {
        Some(recall) => {
            let earlier = merged.get(&recall.id).map_or(0, |earlier| earlier.recalled_tokens);
            merged.insert(
                recall.id,
                Recall { recalled_tokens: recall.recalled_tokens.saturating_add(earlier), ..recall },
            );
        }
        None => content.extend([line.trim_ascii_end(), b"\n"].concat()),
    })?;
    for recall in merged.into_values() {
        writeln!(content, "{}", rows::line_of(recall)?)?;
    }
    files::replace(recalls, &content)
}
