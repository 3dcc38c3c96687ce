//! The files that cannot be made again from the logs. One that makes no sense is set aside, and never written over.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::files::{self, Lock};

/// A file that names no format has this one.
const FORMAT: u64 = 1;
/// A hundred times the largest that we write.
const LARGEST_FILE: u64 = 4 << 20;
const SET_ASIDE: &str = "unreadable";

#[derive(Debug)]
pub enum Unreadable {
    /// The file may be sound, and the next try may work: access is denied, say, or no descriptor is free.
    ForNow(io::Error),
    /// It is damaged, or of a later release.
    Content(String),
}

impl fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::ForNow(error) => error.fmt(formatter),
            Self::Content(why) => why.fmt(formatter),
        }
    }
}

/// A missing or blank file holds the default.
pub fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<T, Unreadable> {
    let mut bytes = Vec::new();
    match files::open_regular(path).and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(T::default()),
        Err(error) => Err(Unreadable::ForNow(error)),
        Ok(size) if size as u64 > LARGEST_FILE => Err(Unreadable::Content("it is too large".into())),
        Ok(_) => parse(&transcript::decode(&bytes)).map_err(Unreadable::Content),
    }
}

fn parse<T: DeserializeOwned + Default>(text: &str) -> Result<T, String> {
    if text.trim().is_empty() {
        return Ok(T::default());
    }
    let value: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
    if value.get("format").is_some_and(|format| *format != FORMAT) {
        return Err("it has the format of a later release".into());
    }
    // serde's own message would quote the value, and `doctor` shows this.
    T::deserialize(value).map_err(|_| "it does not have the shape that it should".into())
}

/// As [`read`], for a caller that is about to write: content that makes no sense is set aside first.
pub(crate) fn read_to_replace<T: DeserializeOwned + Default>(path: &Path) -> io::Result<T> {
    match read(path) {
        Ok(content) => Ok(content),
        Err(Unreadable::Content(why)) => set_aside(path, &why).map(|_| T::default()),
        Err(Unreadable::ForNow(error)) => {
            Err(io::Error::new(error.kind(), format!("cannot read {}: {error}", path.display())))
        }
    }
}

/// Reads, changes and replaces the file under a lock, which is the file's name with `.lock`.
pub fn update<T>(path: &Path, change: impl FnOnce(&mut T)) -> io::Result<()>
where
    T: Serialize + DeserializeOwned + Default,
{
    let _lock = Lock::wait(&path.with_extension("lock"))?;
    let mut content = read_to_replace(path)?;
    change(&mut content);
    files::replace(path, &serde_json::to_vec_pretty(&content)?)
}

/// Renames the file to `NAME.unreadable`, with a number if that is taken, and warns. `status` shows it from then on.
pub fn set_aside(path: &Path, why: &str) -> io::Result<PathBuf> {
    let (mut aside, mut number) = (path.with_added_extension(SET_ASIDE), 1);
    while aside.symlink_metadata().is_ok() {
        number += 1;
        aside = path.with_added_extension(format!("{SET_ASIDE}-{number}"));
    }
    fs::rename(path, &aside)?;
    tracing::warn!("{} cannot be read ({why}), so it was set aside as {}", path.display(), aside.display());
    Ok(aside)
}

/// The files in `folder` that were set aside.
pub fn set_aside_in(folder: &Path) -> Vec<PathBuf> {
    let is_set_aside =
        |path: &PathBuf| path.extension().is_some_and(|end| end.to_string_lossy().starts_with(SET_ASIDE));
    files::list(folder).into_iter().filter(is_set_aside).collect()
}
