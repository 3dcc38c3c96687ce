//! Gives a saved output back, and takes that off what it saved.

mod grep;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::{Range, RangeInclusive};
use std::os::unix::fs::FileExt;

use anyhow::{Context, Result, bail, ensure};
use regex::bytes::Regex;
use store::outputs::{OutputId, SavedOutput};
use transcript::BYTES_PER_TOKEN;

use crate::OutputGuard;

/// Agents refuse or cut a tool's answer that is much larger.
const MAX_TOOL_BYTES: usize = 48_000;

/// What is wanted of an output; by default, all. Lines and bytes are those of the whole output, counted from 1.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    pub lines: Option<RangeInclusive<u64>>,
    pub bytes: Option<RangeInclusive<u64>>,
    /// Only the lines that match, each after its number.
    pub grep: Option<Regex>,
}

/// A saved output, with the offsets of the part that is wanted.
struct Found {
    id: OutputId,
    saved: SavedOutput,
    part: Range<u64>,
}

impl OutputGuard {
    /// Writes what is `wanted` of the output named `id` to `out`, for as long as `out` takes it. Returns a caveat, if any.
    pub fn recall(&self, id: &str, wanted: &Wanted, out: &mut dyn Write) -> Result<Option<String>> {
        let found = self.find(id, wanted)?;
        self.give(&found, wanted, out)?;
        Ok(found.caveat())
    }

    /// As [`Self::recall`], as far as the answer of a tool can hold it.
    pub fn recall_for_tool(&self, id: &str, wanted: &Wanted) -> Result<String> {
        let (found, mut out) = (self.find(id, wanted)?, io::Cursor::new(vec![0; MAX_TOOL_BYTES].into_boxed_slice()));
        let given = self.give(&found, wanted, &mut out);
        let bytes = &out.get_ref()[..out.position() as usize];
        if given.is_err() && bytes.len() == MAX_TOOL_BYTES {
            let end = MAX_TOOL_BYTES - 3 + guard::rest_of_character(&bytes[MAX_TOOL_BYTES - 3..]) as usize;
            let text = String::from_utf8_lossy(&bytes[..end]);
            let how = match wanted.grep {
                Some(_) => "Narrow `grep`, or add `lines` or `bytes`.".to_owned(),
                None => {
                    format!("For the rest, set `bytes` to {}-{}.", found.part.start + end as u64 + 1, found.part.end)
                }
            };
            return Ok(format!("{text}\n[Stopped after {} whole lines. {how}]", text.matches('\n').count()));
        }
        let caveat = found.caveat().map(|caveat| format!("\n[{caveat}]")).unwrap_or_default();
        given.map(|()| String::from_utf8_lossy(bytes).into_owned() + &caveat)
    }

    fn find(&self, id: &str, wanted: &Wanted) -> Result<Found> {
        let Some(id) = OutputId::parse(id) else {
            bail!(
                "`{id}` is no id; one has 12 hexadecimal digits and ends a shortened output. To find words, use `agentgem search {id}`"
            )
        };
        let saved = match self.outputs.open(id) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => bail!(
                "no output is saved as {id}; check the id against the note. Outputs are deleted after {} days",
                self.settings.keep_days
            ),
            saved => saved.with_context(|| format!("cannot read {}", self.outputs.path(id).display()))?,
        };
        let mut found = Found { id, part: 0..saved.size, saved };
        if let Some(lines) = &wanted.lines {
            found.narrow_to_lines(lines)?;
        }
        if let Some(bytes) = &wanted.bytes {
            found.narrow_to_bytes(bytes)?;
        }
        Ok(found)
    }

    fn give(&self, found: &Found, wanted: &Wanted, out: &mut dyn Write) -> Result<()> {
        let Found { id, saved, part } = found;
        let mut out = Counting { out, bytes: 0 };
        let written = match &wanted.grep {
            Some(pattern) => {
                let number = found.line_at(part.start)?;
                grep::matches(read(&saved.file, part.clone())?, (part.start, number), pattern, &mut out)
            }
            None => io::copy(&mut read(&saved.file, part.clone())?, &mut out).map(drop),
        };
        if out.bytes > 0
            && let Err(error) = self.ledger.add_recall(*id, out.bytes.div_ceil(BYTES_PER_TOKEN))
        {
            tracing::warn!("cannot record this recall, so `savings` will show too much: {error}");
        }
        written?;
        match &wanted.grep {
            Some(pattern) if out.bytes == 0 => bail!("no line of {id} matches `{pattern}`"),
            _ => Ok(()),
        }
    }
}

impl Found {
    fn narrow_to_lines(&mut self, lines: &RangeInclusive<u64>) -> Result<()> {
        ensure!(*lines.end() > 0, "{} has no line 0; lines count from 1", self.id);
        let (mut text, mut number, mut offset) = (read(&self.saved.file, 0..self.saved.size)?, 0, 0);
        while number < *lines.end() && offset < self.saved.size {
            number += 1;
            if number == *lines.start() {
                self.part.start = offset;
            }
            offset += text.skip_until(b'\n')?.max(1) as u64;
        }
        ensure!(number >= *lines.start(), "{} ends at line {number}", self.id);
        self.part.end = offset;
        Ok(())
    }

    /// A character belongs to the range that has its first byte, so that ranges side by side add up to the text.
    fn narrow_to_bytes(&mut self, bytes: &RangeInclusive<u64>) -> Result<()> {
        let Range { start, end } = self.part;
        let (from, to) = (start.max(bytes.start().saturating_sub(1)), end.min(*bytes.end()));
        ensure!(from < to, "those bytes are not among the ones that {} has there, {}-{end}", self.id, start + 1);
        let border = |offset: u64| {
            let mut next = [0; 3];
            let size = self.saved.file.read_at(&mut next, offset)?;
            io::Result::Ok(if offset == 0 { 0 } else { offset + guard::rest_of_character(&next[..size]) })
        };
        self.part = border(from)?..border(to)?;
        Ok(())
    }

    /// The number of the line that has the byte at `offset`.
    fn line_at(&self, offset: u64) -> io::Result<u64> {
        read(&self.saved.file, 0..offset)?.bytes().try_fold(1, |number, byte| Ok(number + u64::from(byte? == b'\n')))
    }

    fn caveat(&self) -> Option<String> {
        let why = "its command is still running, was killed, or printed the rest in full";
        (!self.saved.is_finished)
            .then(|| format!("Only the first {} bytes of this output are saved: {why}.", self.saved.size))
    }
}

fn read(mut file: &File, part: Range<u64>) -> io::Result<impl BufRead> {
    file.seek(SeekFrom::Start(part.start))?;
    Ok(BufReader::with_capacity(64 << 10, file.take(part.end.saturating_sub(part.start))))
}

struct Counting<'a> {
    out: &'a mut dyn Write,
    bytes: u64,
}

impl Write for Counting<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        self.bytes += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
