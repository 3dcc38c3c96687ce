//! Reads and replaces a settings file that is someone else's, and that its agent may be writing too.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::os::unix::fs::{FileExt, MetadataExt, fchown};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use similar::TextDiff;
use store::files;
use tempfile::NamedTempFile;

const LARGEST_FILE: u64 = 64 << 20;
const RETRY_TIMEOUT: Duration = Duration::from_secs(5);

/// `None` where there is no file.
pub(super) type Content = Option<Rc<Vec<u8>>>;

pub(super) fn read(path: &Path) -> Result<Content> {
    let failure = || format!("cannot read {}", path.display());
    let file = match files::open_regular(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        file => file.with_context(failure)?,
    };
    let size = file.metadata().with_context(failure)?.len();
    ensure!(size <= LARGEST_FILE, "{} is over {} MiB, so nothing was changed", path.display(), LARGEST_FILE >> 20);
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(LARGEST_FILE + 1).read_to_end(&mut bytes).with_context(failure)?;
    Ok(Some(Rc::new(bytes)))
}

/// Holds the file as it would be without us.
pub(super) fn backup_of(path: &Path) -> PathBuf {
    path.with_added_extension("agentgem-backup")
}

/// What is to become of a file, and of its backup.
pub(super) struct Change {
    pub(super) path: PathBuf,
    pub(super) old: Content,
    pub(super) new: Content,
    pub(super) backup: Content,
}

impl Change {
    pub(super) fn is_change(&self) -> bool {
        self.new != self.old
    }

    /// Returns `false`, and leaves the file as it is, if that no longer holds what the change was worked out from.
    fn write(&self) -> Result<bool> {
        let (backup, model) = (backup_of(&self.path), self.path.metadata().ok());
        if self.backup.is_some() && read(&backup)? != self.backup {
            put(&backup, &self.backup, model.as_ref(), || true)?;
        }
        let is_current = || read(&self.path).is_ok_and(|now| now == self.old);
        let is_written = !self.is_change() || put(&self.path, &self.new, model.as_ref(), is_current)?;
        if is_written && self.backup.is_none() && backup.exists() {
            fs::remove_file(&backup).with_context(|| format!("cannot delete {}", backup.display()))?;
        }
        Ok(is_written)
    }
}

/// Makes the change that `plan` works out, and works it out again whenever the file was written meanwhile.
pub(super) fn edit<P: AsRef<Change>>(plan: impl Fn() -> Result<P>) -> Result<P> {
    let start = Instant::now();
    loop {
        let planned = plan()?;
        let change = planned.as_ref();
        if change.write()? {
            return Ok(planned);
        }
        ensure!(
            start.elapsed() < RETRY_TIMEOUT,
            "{} keeps changing; close its agent and try again",
            change.path.display()
        );
    }
}

/// Replaces a file whatever it holds, keeping its owner, mode and links.
pub(super) fn overwrite(path: &Path, text: &str) -> Result<()> {
    put(path, &Some(Rc::new(text.into())), path.metadata().ok().as_ref(), || true).map(drop)
}

/// Gives `path` this content and the owner of `model`, unless `is_current` says no at the last moment.
fn put(path: &Path, content: &Content, model: Option<&Metadata>, is_current: impl Fn() -> bool) -> Result<bool> {
    let written = match content {
        Some(bytes) => replace(path, bytes, model, is_current),
        None if is_current() => fs::remove_file(path).map(|()| true),
        None => Ok(false),
    };
    written.with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, bytes: &[u8], model: Option<&Metadata>, is_current: impl Fn() -> bool) -> io::Result<bool> {
    let target = files::link_target(path)?;
    let (folder, old) = (target.parent().unwrap_or(&target), target.metadata().ok());
    files::create_folder(folder)?;
    let mut draft = NamedTempFile::with_prefix_in(files::DRAFT_PREFIX, folder)?;
    let has_owner = model.is_none_or(|model| fchown(&draft, Some(model.uid()), Some(model.gid())).is_ok());
    if let Some(old) = &old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_data()?;
    if !is_current() {
        return Ok(false);
    }

    // A new file in its place would not have its other names, or its owner.
    if old.is_some_and(|old| old.nlink() > 1 || !has_owner) {
        return write_in_place(&target, bytes).map(|()| true);
    }
    match draft.persist(&target).map_err(io::Error::from) {
        // The file is a mount point, as where a container is given it.
        Err(error) if error.kind() == io::ErrorKind::ResourceBusy => write_in_place(&target, bytes).map(|()| true),
        renamed => renamed.map(|_| true),
    }
}

/// What goes past the old end is written first, so that a full disk leaves the file as it was.
fn write_in_place(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let file = File::options().write(true).open(path)?;
    let old_size = file.metadata()?.len();
    let (head, tail) = bytes.split_at(bytes.len().min(old_size as usize));
    file.write_all_at(tail, old_size).or_else(|error| file.set_len(old_size).and(Err(error)))?;
    file.write_all_at(head, 0)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_data()
}

/// Whether the file has another name, which deleting it would leave with our entries.
pub(super) fn is_linked(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_symlink() || found.nlink() > 1)
}

/// It has no lines of context, since the lines around ours may hold keys.
pub(super) fn diff(path: &Path, old: &str, new: &str) -> String {
    let name = path.to_string_lossy();
    TextDiff::from_lines(old, new).unified_diff().context_radius(0).header(&name, &name).to_string()
}
