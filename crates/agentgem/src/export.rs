//! Where an export may be written. `report --svg LOG` is an easy slip, and a log has no other copy.

use std::fs::{self, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use logs::Log;
use store::files;

use crate::view::style;

const HEAD_BYTES: u64 = 512;
/// How zstd and gzip begin a file. What such a file holds cannot be told without its name, so it counts as a log.
const PACKED: [&[u8]; 2] = [b"\x28\xb5\x2f\xfd", b"\x1f\x8b"];
const PRIVATE: u32 = 0o600;
/// The umask narrows this.
const ORDINARY: u32 = 0o666;

#[derive(PartialEq)]
pub(crate) enum Destination {
    Stdout,
    /// A pipe or a device, which has no content to lose.
    Stream(PathBuf),
    /// With its links followed.
    File(PathBuf),
}

impl Destination {
    pub(crate) fn check(path: &Path, is_forced: bool) -> Result<Self> {
        if path == "-" || path == "/dev/stdout" {
            return Ok(Self::Stdout);
        }
        let name = style::safe(&path.to_string_lossy());
        ensure!(!path.is_dir(), "{name} is a folder; name the file to write after the flag");
        if path.exists() && !path.is_file() {
            return Ok(Self::Stream(path.to_owned()));
        }
        let target = files::link_target(path).with_context(|| format!("cannot write {name}"))?;
        let head = head_of(&target).with_context(|| format!("cannot tell what {name} holds, so it stays"))?;
        let is_packed = PACKED.iter().any(|mark| head.starts_with(mark));
        ensure!(
            !(is_named_as_log(path) || is_named_as_log(&target) || is_packed || Log::recognise(&target).is_ok()),
            "{name} looks like a session's log, which is never written over; name the file to write after the flag"
        );
        ensure!(
            is_forced || head.is_empty() || console::is_sheet(&head),
            "{name} is there already, and is no export of ours; add --force to write over it"
        );
        ensure!(target.parent().is_some_and(Path::is_dir), "cannot write {name}: there is no such folder");
        Ok(Self::File(target))
    }

    pub(crate) fn write(&self, content: &str, is_private: bool) -> Result<()> {
        let (path, written) = match self {
            Self::Stdout => return Ok(io::stdout().write_all(content.as_bytes())?),
            Self::Stream(path) => (path, fs::write(path, content)),
            Self::File(path) => (path, replace(path, content, is_private)),
        };
        written.with_context(|| format!("cannot write {}", style::safe(&path.to_string_lossy())))
    }
}

/// `x.jsonl` and `x.jsonl.zst` are, and `x.jsonl.svg` is not.
fn is_named_as_log(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.split('.').skip(1).any(|part| part == "jsonl") && !name.ends_with(".svg") && !name.ends_with(".html")
}

/// Nothing if there is no such file.
fn head_of(path: &Path) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    match files::open_regular(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Ok(head),
    }
}

/// A new file takes the old one's place, so whoever has that open, or under another name, sees nothing of the export.
fn replace(path: &Path, content: &str, is_private: bool) -> io::Result<()> {
    let mode = Permissions::from_mode(if is_private { PRIVATE } else { ORDINARY });
    let folder = path.parent().unwrap_or(path);
    let draft = tempfile::Builder::new().prefix(files::DRAFT_PREFIX).permissions(mode).tempfile_in(folder)?;
    if let Some(old) = path.metadata().ok().filter(|_| !is_private) {
        // Only root can give a file away.
        let _ = fchown(&draft, Some(old.uid()), Some(old.gid()));
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().write_all(content.as_bytes())?;
    Ok(draft.persist(path).map(drop)?)
}
