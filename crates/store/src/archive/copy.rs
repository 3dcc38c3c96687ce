//! The folder with one log's copy: a manifest, and a compressed file for the log and for each of its side files.
//!
//! A compressed file only grows, or is written under a new number. One that the manifest no longer names is an earlier
//! version of its log.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::frames::{self, FrameReader, damage};
use super::manifest::{CopiedFile, FORMAT, Manifest, Original};
use crate::{files, inventory};

const LONGEST_NAME: usize = 80;
const MANIFEST: &str = "manifest.json";
/// That of a log of 100 GB.
const LARGEST_MANIFEST: u64 = 4 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LogCopy {
    folder: PathBuf,
}

impl LogCopy {
    pub fn at(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// That of its log, in plain letters. It stays the same when the log is moved.
    pub fn name(&self) -> &str {
        let folder = self.folder.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        folder.rsplit_once('-').map_or(folder, |(name, _hash)| name)
    }

    pub fn manifest_path(&self) -> PathBuf {
        self.folder.join(MANIFEST)
    }

    /// Fails with `NotFound` if nothing has been copied, and with `Unsupported` for a later release's.
    pub fn manifest(&self) -> io::Result<Manifest> {
        let path = self.manifest_path();
        let bytes = files::read_at_most(&path, LARGEST_MANIFEST).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound if self.numbered_files().is_empty() => error,
            io::ErrorKind::NotFound => damage(&path, "it is missing"),
            kind => io::Error::new(kind, format!("cannot read {}: {error}", path.display())),
        })?;
        let is_later = || {
            serde_json::from_slice::<serde_json::Value>(&bytes)
                .is_ok_and(|it| it["format"].as_u64() > Some(FORMAT.into()))
        };
        match serde_json::from_slice::<Manifest>(&bytes) {
            Ok(manifest) if manifest.format == FORMAT => Ok(manifest),
            _ if is_later() => Err(io::Error::new(
                io::ErrorKind::Unsupported,
                format!("{} has the format of a later release", path.display()),
            )),
            _ => Err(damage(&path, "it makes no sense")),
        }
    }

    pub fn path_of(&self, file: &CopiedFile) -> PathBuf {
        self.folder.join(format!("{}-{}.zst", file.number, plain_name(&file.name)))
    }

    /// The content from `offset` on.
    pub fn open(&self, file: &CopiedFile, offset: u64) -> io::Result<impl Read + use<>> {
        FrameReader::open(self.path_of(file), &file.frames, offset)
    }

    pub fn verify(&self, file: &CopiedFile) -> io::Result<()> {
        FrameReader::open(self.path_of(file), &file.frames, 0)?.verify()
    }

    /// What can be told of [`Self::verify`] with no read.
    pub fn has_length_of(&self, file: &CopiedFile) -> bool {
        self.path_of(file).metadata().is_ok_and(|found| found.len() >= file.packed_size())
    }

    /// The compressed files that `manifest` does not name, oldest first, each with the name under which it was copied.
    pub fn earlier_versions(&self, manifest: &Manifest) -> Vec<(PathBuf, String)> {
        let is_current = |number| manifest.files().any(|file| file.number == number);
        let earlier = self.numbered_files().into_iter().filter(|&(number, _)| !is_current(number));
        earlier.map(|(number, name)| (self.folder.join(format!("{number}-{name}.zst")), name)).collect()
    }

    fn numbered_files(&self) -> Vec<(u32, String)> {
        let parse = |path: PathBuf| {
            let (number, name) = path.file_name()?.to_str()?.strip_suffix(".zst")?.split_once('-')?;
            Some((number.parse().ok()?, name.to_owned()))
        };
        let mut files: Vec<_> = files::list(&self.folder).into_iter().filter_map(parse).collect();
        files.sort();
        files
    }

    pub fn size(&self) -> u64 {
        files::size_of(&self.folder)
    }

    /// A new compressed file with all of `content`. It has its name only once it is whole.
    pub fn write(&self, name: &str, content: &mut dyn Read) -> io::Result<CopiedFile> {
        files::create_folder(&self.folder)?;
        let draft = NamedTempFile::with_prefix_in(files::DRAFT_PREFIX, &self.folder)?;
        let frames = frames::write(draft.as_file(), 0, content)?;
        // The manifest may name a file that has gone missing.
        let named = self.manifest().ok().and_then(|manifest| manifest.files().map(|file| file.number).max());
        let number = self.numbered_files().last().map(|&(last, _)| last).max(named).unwrap_or(0).saturating_add(1);
        let file = CopiedFile { name: name.to_owned(), number, frames, original: Original::default() };
        draft.persist_noclobber(self.path_of(&file))?;
        Ok(file)
    }

    pub fn append(&self, copied: &mut CopiedFile, content: &mut dyn Read) -> io::Result<()> {
        let (file, end) = (self.cut_to_length(copied)?, copied.packed_size());
        copied.frames.extend(frames::write(&file, end, content).inspect_err(|_| drop(file.set_len(end)))?);
        Ok(())
    }

    fn cut_to_length(&self, copied: &CopiedFile) -> io::Result<File> {
        let file = File::options().write(true).open(self.path_of(copied))?;
        if file.metadata()?.len() > copied.packed_size() {
            file.set_len(copied.packed_size())?;
        }
        Ok(file)
    }

    pub fn commit(&self, manifest: &Manifest) -> io::Result<()> {
        files::replace(&self.manifest_path(), &serde_json::to_vec(manifest)?)
    }

    /// Waits for the disk first, so that after a power cut no manifest names the file.
    pub fn remove_file(&self, file: &CopiedFile) {
        let _ = File::open(&self.folder)
            .and_then(|folder| folder.sync_all())
            .and_then(|()| fs::remove_file(self.path_of(file)));
    }

    /// Takes away what a killed process has left: its drafts, and the torn end of a file that it was adding to.
    pub fn tidy(&self) {
        let is_draft = |path: &PathBuf| {
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(files::DRAFT_PREFIX))
        };
        for draft in files::list(&self.folder).into_iter().filter(is_draft) {
            let _ = fs::remove_file(draft);
        }
        for file in self.manifest().iter().flat_map(Manifest::files) {
            if self.path_of(file).metadata().is_ok_and(|found| found.len() > file.packed_size())
                && self.verify(file).is_ok()
            {
                let _ = self.cut_to_length(file);
            }
        }
        // This fails unless it is empty.
        let _ = fs::remove_dir(&self.folder);
    }

    pub fn move_to(&self, other: &Self) -> io::Result<()> {
        fs::rename(&self.folder, &other.folder)
    }

    pub fn delete(&self) -> io::Result<()> {
        inventory::delete(&self.folder, inventory::COPY).map(drop)
    }
}

/// A session's name can be any text.
pub(super) fn plain_name(name: &str) -> String {
    let plain = |letter: char| if letter.is_ascii_alphanumeric() || "._-".contains(letter) { letter } else { '_' };
    name.chars().take(LONGEST_NAME).map(plain).collect()
}
