//! Opens a log whether or not it is compressed.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use store::files::open_regular;

/// Any compressed log may unpack to this much, and to [`MAX_RATIO`] bytes more for each of its own.
const FREE_BYTES: u64 = 64 << 20;
/// Real logs shrink to between a fifth and a thirtieth.
const MAX_RATIO: u64 = 200;
/// 32 MiB, all of which is held in memory. Levels up to 20 need no more.
const MAX_WINDOW_LOG: u32 = 25;

pub(super) fn is_compressed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "zst")
}

/// The content from `offset` on, which counts bytes after unpacking.
pub(super) fn open_at(path: &Path, offset: u64) -> io::Result<Box<dyn Read>> {
    let mut file = open_regular(path)?;
    if !is_compressed(path) {
        file.seek(SeekFrom::Start(offset))?;
        return Ok(Box::new(file));
    }
    let mut unpacked = Unpacked::of(file)?;
    io::copy(&mut unpacked.by_ref().take(offset), &mut io::sink())?;
    Ok(Box::new(unpacked))
}

/// Fails as soon as a file has unpacked to far more than any log of its size would.
struct Unpacked {
    decoder: zstd::Decoder<'static, BufReader<File>>,
    bytes: u64,
}

impl Unpacked {
    fn of(file: File) -> io::Result<Self> {
        let mut decoder = zstd::Decoder::with_buffer(BufReader::with_capacity(32 << 10, file))?;
        decoder.window_log_max(MAX_WINDOW_LOG)?;
        Ok(Self { decoder, bytes: 0 })
    }
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.decoder.read(buffer)?;
        self.bytes += length as u64;
        if self.bytes > FREE_BYTES && self.bytes - FREE_BYTES > MAX_RATIO * self.decoder.get_mut().stream_position()? {
            let cause = format!("it unpacks to over {MAX_RATIO} times its size, which no agent's log does");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        Ok(length)
    }
}
