//! Reads the lines that a log has gained, and notices when it is no longer the file that it was.

use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use store::files::open_regular;
use transcript::{Abridged, Abridger, MAX_TEXT_BYTES};

use super::file::{is_compressed, open_at};
use crate::{Bookmark, Position, Record, Stamp};

/// A longer line is abridged as it is read.
const LONGEST_WHOLE_LINE: usize = 1 << 20;
/// A longer line is skipped. Until it has its line break, a line is read again whenever it grows.
const LONGEST_LINE: u64 = 64 << 20;
const READ_SIZE: usize = 128 << 10;
/// How much of each end of the part already read is compared, so that the check costs the same for any size.
const WITNESS_BYTES: usize = 512;

type Take<'t> = dyn FnMut(Record<'_>) -> bool + 't;

#[derive(Clone, Default)]
pub(crate) struct Cursor {
    stamp: Stamp,
    offset: u64,
    state: CursorState,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct CursorState {
    first_bytes: Vec<u8>,
    last_bytes: Vec<u8>,
    /// Whether the offset is inside a line that was too long.
    is_skipping: bool,
    /// Of all that was read, for a log whose agent replaces it with a longer copy.
    checksum: Option<u32>,
}

impl Cursor {
    pub(crate) fn at(position: &Position) -> Self {
        let state = postcard::from_bytes(&position.state).unwrap_or_default();
        Self { stamp: position.stamp, offset: position.bytes_read, state }
    }

    /// Lets a file that takes this one's place go on from here, if it begins with the same bytes.
    pub(super) fn keep_checksum(&mut self) {
        if self.offset == 0 {
            self.state.checksum = Some(0);
        }
    }

    pub(crate) fn position(&self) -> Position {
        let state = postcard::to_stdvec(&self.state).unwrap_or_default();
        Position { stamp: self.stamp, bytes_read: self.offset, state }
    }

    /// Whether the file at `path` still begins with what this cursor has read.
    pub(super) fn fits(&self, path: &Path) -> io::Result<bool> {
        if self.offset == 0 {
            return Ok(true);
        }
        let file = open_regular(path)?;
        let stamp = Stamp::of(&file.metadata()?);
        if is_compressed(path) {
            return Ok(stamp == self.stamp);
        }
        let holds = |offset: u64, expected: &[u8]| {
            let found = &mut [0; WITNESS_BYTES][..expected.len()];
            file.read_exact_at(found, offset).is_ok() && found == expected
        };
        let last_start = self.offset - self.state.last_bytes.len() as u64;
        if !holds(0, &self.state.first_bytes) || !holds(last_start, &self.state.last_bytes) {
            return Ok(false);
        }
        // A file that was written to and has not grown may have been changed somewhere in the middle.
        let was_edited = stamp.size == self.stamp.size && stamp.modified() != self.stamp.modified();
        match self.state.checksum {
            Some(expected) => Ok(stamp == self.stamp || checksum_of(file.take(self.offset))? == expected),
            None => Ok(stamp.file == self.stamp.file && !was_edited),
        }
    }

    /// Hands each new line to `take`, until that returns `false` or the log ends. A half-written line is left for later.
    pub(super) fn read(&mut self, path: &Path, take: &mut Take<'_>) -> io::Result<()> {
        let mut file = open_regular(path)?;
        self.stamp = Stamp::of(&file.metadata()?);
        if is_compressed(path) {
            return self.read_lines(open_at(path, self.offset)?, take);
        }
        file.seek(SeekFrom::Start(self.offset))?;
        // Stopping at the stamped size keeps the stamp true, and ends the read however fast the log grows.
        self.read_lines(file.take(self.stamp.size.saturating_sub(self.offset)), take)
    }

    /// The same for `content` that is no file of the agent's, and begins at this cursor.
    pub(crate) fn read_from(&mut self, content: impl Read, stamp: Stamp, take: &mut Take<'_>) -> io::Result<()> {
        self.stamp = stamp;
        self.read_lines(content, take)
    }

    fn read_lines(&mut self, mut source: impl Read, take: &mut Take<'_>) -> io::Result<()> {
        let expected = usize::try_from(self.stamp.size.saturating_sub(self.offset)).unwrap_or(usize::MAX);
        let mut buffer = Vec::with_capacity(expected.saturating_add(64).min(2 * READ_SIZE));
        // The buffer holds the start of a line, so only what is added can hold its end.
        let mut searched = 0;
        loop {
            if !read_more(&mut source, &mut buffer)? && searched == buffer.len() {
                self.take_unended_line(&buffer, take);
                return Ok(());
            }
            if self.state.is_skipping {
                self.skip_to_next_line(&mut buffer);
            }
            if !self.take_ended_lines(&mut buffer, searched, take) {
                return Ok(());
            }
            searched = buffer.len();
            if searched > LONGEST_WHOLE_LINE {
                if !self.take_long_line(&mut source, &mut buffer, take)? {
                    return Ok(());
                }
                searched = 0;
            }
        }
    }

    /// Takes them out of `buffer`. Returns whether `take` wants more.
    fn take_ended_lines(&mut self, buffer: &mut Vec<u8>, searched: usize, take: &mut Take<'_>) -> bool {
        let mut start = 0;
        let wants_more = memchr::memchr_iter(b'\n', &buffer[searched..]).all(|found| {
            let (line, bookmark) = (&buffer[start..searched + found], Bookmark(self.offset + start as u64));
            start += line.len() + 1;
            take_line(bookmark, line, take)
        });
        self.consume(buffer, start);
        wants_more
    }

    /// A record that is whole need not wait for its line break.
    fn take_unended_line(&mut self, line: &[u8], take: &mut Take<'_>) {
        let whole = &line[..transcript::complete_prefix(line)];
        if !whole.is_empty() {
            take_line(Bookmark(self.offset), whole, take);
            self.pass(whole);
        }
    }

    /// Reads to the end of the line that `buffer` holds the start of, and leaves there what follows that line.
    /// Returns whether to go on.
    fn take_long_line(
        &mut self,
        source: &mut impl Read,
        buffer: &mut Vec<u8>,
        take: &mut Take<'_>,
    ) -> io::Result<bool> {
        // This cursor stays before the line until the line is taken.
        let (mut ahead, mut abridger) = (self.clone(), Abridger::new(MAX_TEXT_BYTES));
        let (is_ended, is_too_long) = loop {
            let end = memchr::memchr(b'\n', buffer);
            let piece = &buffer[..end.unwrap_or(buffer.len())];
            let is_too_long = ahead.offset - self.offset + piece.len() as u64 > LONGEST_LINE;
            abridger.feed(piece);
            ahead.consume(buffer, end.map_or(buffer.len(), |end| end + 1));
            if end.is_some() || is_too_long || abridger.has_given_up() || !read_more(source, buffer)? {
                break (end.is_some(), is_too_long);
            }
        };
        let abridged = abridger.finish().filter(|_| !is_too_long);
        let is_half_written = |line: &[u8]| transcript::complete_prefix(line) < line.trim_ascii_end().len().max(1);
        if !is_ended && abridged.as_ref().is_some_and(|abridged| is_half_written(&abridged.line)) {
            return Ok(false);
        }
        ahead.state.is_skipping = !is_ended && abridged.is_none();
        let start = std::mem::replace(self, ahead).offset;
        Ok(take_abridged(Bookmark(start), abridged, take))
    }

    fn skip_to_next_line(&mut self, buffer: &mut Vec<u8>) {
        let end = memchr::memchr(b'\n', buffer);
        self.state.is_skipping = end.is_none();
        self.consume(buffer, end.map_or(buffer.len(), |end| end + 1));
    }

    fn consume(&mut self, buffer: &mut Vec<u8>, length: usize) {
        self.pass(&buffer[..length]);
        buffer.drain(..length);
    }

    fn pass(&mut self, bytes: &[u8]) {
        let CursorState { first_bytes, last_bytes, checksum, .. } = &mut self.state;
        *checksum = checksum.map(|so_far| add_to_checksum(so_far, bytes));
        self.offset += bytes.len() as u64;
        first_bytes.extend(bytes.iter().take(WITNESS_BYTES - first_bytes.len()));
        last_bytes.extend(&bytes[bytes.len().saturating_sub(WITNESS_BYTES)..]);
        last_bytes.drain(..last_bytes.len().saturating_sub(WITNESS_BYTES));
    }
}

fn add_to_checksum(so_far: u32, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(so_far);
    hasher.update(bytes);
    hasher.finalize()
}

fn checksum_of(mut source: impl Read) -> io::Result<u32> {
    let (mut checksum, mut buffer) = (0, Vec::with_capacity(READ_SIZE));
    while read_more(&mut source, &mut buffer)? {
        checksum = add_to_checksum(checksum, &buffer);
        buffer.clear();
    }
    Ok(checksum)
}

/// Returns whether there was more.
fn read_more(source: &mut impl Read, buffer: &mut Vec<u8>) -> io::Result<bool> {
    Ok(source.take(READ_SIZE as u64).read_to_end(buffer)? > 0)
}

/// A line that is only just too long may have come whole, and must be treated as if it had not.
pub(crate) fn take_line(bookmark: Bookmark, line: &[u8], take: &mut Take<'_>) -> bool {
    if line.len() <= LONGEST_WHOLE_LINE {
        return take(Record { bookmark, bytes: Some(line), is_cut: false });
    }
    let mut abridger = Abridger::new(MAX_TEXT_BYTES);
    abridger.feed(line);
    take_abridged(bookmark, abridger.finish(), take)
}

fn take_abridged(bookmark: Bookmark, abridged: Option<Abridged>, take: &mut Take<'_>) -> bool {
    let is_cut = abridged.as_ref().is_some_and(|abridged| abridged.is_cut);
    take(Record { bookmark, bytes: abridged.as_ref().map(|abridged| &abridged.line[..]), is_cut })
}
