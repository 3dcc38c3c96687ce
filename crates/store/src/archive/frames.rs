//! A file of zstd frames, each of which can be unpacked alone.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::files;

/// Real logs shrink to an eighth with these two, and a frame unpacks in under a millisecond. A quarter of the size
/// would take a fifth more room, and level 9 would save 2% at half the speed.
const FULL_FRAME: u32 = 1 << 20;
const LEVEL: i32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[u32; 4]", into = "[u32; 4]")]
pub struct Frame {
    pub size: u32,
    checksum: u32,
    pub(super) packed_size: u32,
    packed_checksum: u32,
}

impl From<[u32; 4]> for Frame {
    fn from([size, checksum, packed_size, packed_checksum]: [u32; 4]) -> Self {
        Self { size, checksum, packed_size, packed_checksum }
    }
}

impl From<Frame> for [u32; 4] {
    fn from(frame: Frame) -> Self {
        [frame.size, frame.checksum, frame.packed_size, frame.packed_checksum]
    }
}

impl Frame {
    pub(super) fn is_full(&self) -> bool {
        self.size == FULL_FRAME
    }

    /// Reads as much as this frame holds, and returns whether it was the same.
    pub fn is_next_in(&self, content: &mut dyn Read) -> io::Result<bool> {
        let mut bytes = Vec::new();
        content.take(self.size.min(FULL_FRAME).into()).read_to_end(&mut bytes)?;
        Ok(bytes.len() == self.size as usize && crc32fast::hash(&bytes) == self.checksum)
    }
}

/// Writes all of `content` into `file` from `offset` on, and waits for the disk.
pub(super) fn write(file: &File, mut offset: u64, content: &mut dyn Read) -> io::Result<Vec<Frame>> {
    let mut compressor = zstd::bulk::Compressor::new(LEVEL)?;
    compressor.include_checksum(true)?;
    let (mut frames, mut bytes) = (Vec::new(), Vec::new());
    while content.take(FULL_FRAME.into()).read_to_end(&mut bytes)? > 0 {
        let packed = compressor.compress(&bytes)?;
        file.write_all_at(&packed, offset)?;
        offset += packed.len() as u64;
        let frame =
            Frame::from([bytes.len() as u32, crc32fast::hash(&bytes), packed.len() as u32, crc32fast::hash(&packed)]);
        frames.push(frame);
        // A log that is being written to would never end.
        if !frame.is_full() {
            break;
        }
        bytes.clear();
    }
    file.sync_data()?;
    Ok(frames)
}

pub(super) struct FrameReader {
    path: PathBuf,
    file: File,
    frames: std::vec::IntoIter<Frame>,
    /// Of the next frame.
    offset: u64,
    unpacked: Cursor<Vec<u8>>,
    /// How much of the next frame is not wanted.
    skip: u64,
}

impl FrameReader {
    /// `start` counts unpacked bytes.
    pub(super) fn open(path: PathBuf, frames: &[Frame], start: u64) -> io::Result<Self> {
        let file = files::open_regular(&path).map_err(|error| damage(&path, &error.to_string()))?;
        let (mut rest, mut offset, mut skip) = (frames, 0, start);
        while let [frame, later @ ..] = rest
            && skip >= frame.size.into()
        {
            (rest, offset, skip) = (later, offset + u64::from(frame.packed_size), skip - u64::from(frame.size));
        }
        Ok(Self { path, file, frames: Vec::from(rest).into_iter(), offset, unpacked: Cursor::default(), skip })
    }

    /// Far quicker than unpacking it.
    pub(super) fn verify(mut self) -> io::Result<()> {
        while self.next_packed()?.is_some() {}
        Ok(())
    }

    fn next_packed(&mut self) -> io::Result<Option<(Frame, Vec<u8>)>> {
        let Some(frame) = self.frames.next() else { return Ok(None) };
        let mut packed = vec![0; frame.packed_size.min(2 * FULL_FRAME) as usize];
        match self.file.read_exact_at(&mut packed, self.offset) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                return Err(damage(&self.path, "its end is missing"));
            }
            read => read?,
        }
        if crc32fast::hash(&packed) != frame.packed_checksum {
            return Err(damage(&self.path, "a checksum is wrong"));
        }
        self.offset += packed.len() as u64;
        Ok(Some((frame, packed)))
    }
}

impl Read for FrameReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unpacked.position() >= self.unpacked.get_ref().len() as u64
            && let Some((frame, packed)) = self.next_packed()?
        {
            let bytes = zstd::bulk::decompress(&packed, frame.size.min(FULL_FRAME) as usize);
            self.unpacked = Cursor::new(bytes.map_err(|error| damage(&self.path, &error.to_string()))?);
            self.unpacked.set_position(std::mem::take(&mut self.skip));
        }
        self.unpacked.read(buffer)
    }
}

pub(super) fn damage(path: &std::path::Path, why: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("the archive's {} is damaged: {why}", path.display()))
}
