//! The originals of shortened outputs, one plain file each, with a checksum beside it. `docs/guard.md` describes the format.

use std::fmt;
use std::fs::{self, File, OpenOptions};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use crate::files;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const ID_DIGITS: usize = 12;
/// Stands in place of the checksum until an output is complete.
const UNFINISHED: &str = "unfinished\n";

/// The name of a saved output: twelve hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct OutputId(u64);

impl OutputId {
    pub fn random() -> Self {
        Self::of(&RandomState::new().hash_one(std::process::id()).to_string())
    }

    /// The same for the same `name`, so that an output keeps its id when it is shortened again.
    pub fn of(name: &str) -> Self {
        Self(transcript::hash(name) >> (64 - 4 * ID_DIGITS))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let is_id = text.len() == ID_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        u64::from_str_radix(text, 16).ok().filter(|_| is_id).map(Self)
    }
}

impl fmt::Display for OutputId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:0ID_DIGITS$x}", self.0)
    }
}

impl From<OutputId> for String {
    fn from(id: OutputId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for OutputId {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::parse(&text).ok_or("expected twelve hexadecimal digits")
    }
}

#[derive(Clone, Debug)]
pub struct Outputs {
    folder: PathBuf,
}

impl Outputs {
    pub fn in_folder(data: &Path) -> Self {
        Self { folder: data.join("outputs") }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn path(&self, id: OutputId) -> PathBuf {
        self.folder.join(id.to_string())
    }

    fn checksum_path(&self, id: OutputId) -> PathBuf {
        self.folder.join(format!(".{id}"))
    }

    /// A new output, of which `first` is the start. It never takes the place of another.
    pub fn begin(&self, id: OutputId, first: &[u8]) -> io::Result<OpenOutput> {
        files::create_folder(&self.folder)?;
        let file = OpenOptions::new().read(true).write(true).create_new(true).mode(0o600).open(self.path(id))?;
        let mut output = OpenOutput { outputs: self.clone(), id, file, checksum: Box::default(), is_sealed: false };
        let marked = files::replace_unsynced(&self.checksum_path(id), UNFINISHED.as_bytes());
        marked.and_then(|()| output.append(first)).inspect_err(|_| self.remove(id))?;
        Ok(output)
    }

    /// `id` holds `original` afterwards. It may have done so before, or have been torn.
    pub fn save(&self, id: OutputId, original: &[u8]) -> io::Result<()> {
        let mut checksum = Checksum::default();
        checksum.write_all(original)?;
        files::replace_unsynced(&self.checksum_path(id), checksum.to_string().as_bytes())?;
        files::replace_unsynced(&self.path(id), original)
    }

    /// Fails if the output is not as it was saved. The first release saved no checksums.
    pub fn open(&self, id: OutputId) -> io::Result<SavedOutput> {
        let mut file = files::open_regular(&self.path(id))?;
        let expected = match fs::read(self.checksum_path(id)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            expected => Some(expected?),
        };
        let is_finished = expected.as_deref() != Some(UNFINISHED.as_bytes());
        let size = file.metadata()?.len();
        let mut is_torn = size == 0 && expected.is_none();
        if let Some(expected) = expected.filter(|_| is_finished) {
            let mut checksum = Checksum::default();
            io::copy(&mut file, &mut checksum)?;
            is_torn = expected != checksum.to_string().as_bytes();
        }
        if is_torn {
            return Err(io::Error::other("it is torn or was changed after it was saved; run its command again"));
        }
        Ok(SavedOutput { file, size, is_finished })
    }

    pub fn remove(&self, id: OutputId) {
        let _ = fs::remove_file(self.path(id));
        let _ = fs::remove_file(self.checksum_path(id));
    }

    /// Deletes the outputs older than `keep_days`. It looks at most once a day.
    pub fn expire(&self, keep_days: u32) {
        let age = |path: &Path| fs::metadata(path).ok()?.modified().ok()?.elapsed().ok();
        let marker = self.folder.join(".expired");
        if age(&marker).is_some_and(|age| age < DAY) || fs::write(&marker, "").is_err() {
            return;
        }
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let ids = entries.filter_map(|entry| OutputId::parse(entry.file_name().to_str()?));
        ids.filter(|&id| age(&self.path(id)).is_some_and(|age| age > DAY * keep_days)).for_each(|id| self.remove(id));
    }
}

pub struct SavedOutput {
    pub file: File,
    pub size: u64,
    /// If not, the file has only the start of the output.
    pub is_finished: bool,
}

/// An output that is still being written.
pub struct OpenOutput {
    outputs: Outputs,
    id: OutputId,
    file: File,
    /// Of the bytes that were saved. After a failed write the file may have some more.
    checksum: Box<Checksum>,
    is_sealed: bool,
}

impl OpenOutput {
    pub fn append(&mut self, block: &[u8]) -> io::Result<()> {
        self.file.write_all_at(block, self.checksum.size)?;
        self.checksum.write_all(block)
    }

    pub fn read(&self, offsets: Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; (offsets.end - offsets.start) as usize];
        self.file.read_exact_at(&mut bytes, offsets.start).map(|()| bytes)
    }

    pub fn copy_from(&self, offset: u64, out: &mut impl Write) -> io::Result<()> {
        (&self.file).seek(SeekFrom::Start(offset))?;
        io::copy(&mut (&self.file).take(self.checksum.size - offset), out).map(drop)
    }

    /// Marks it as complete.
    pub fn seal(&mut self) -> io::Result<()> {
        files::replace_unsynced(&self.outputs.checksum_path(self.id), self.checksum.to_string().as_bytes())?;
        self.is_sealed = true;
        Ok(())
    }

    /// Keeps at least its first `bytes`, or deletes it if those are none.
    pub fn abandon(self, bytes: u64) {
        if bytes == 0 {
            self.outputs.remove(self.id);
        } else if !self.is_sealed {
            let _ = self.file.set_len(bytes);
        }
    }
}

/// The size and the hash of what was written to it.
#[derive(Default)]
struct Checksum {
    size: u64,
    hash: Xxh3Default,
}

impl Write for Checksum {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.size += bytes.len() as u64;
        self.hash.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "{} {:016x}", self.size, self.hash.digest())
    }
}
