//! Fetches the config from the disk, whatever stands in its place.

use std::io;
use std::path::Path;

const MAX_BYTES: u64 = 256 << 10;

/// A config that is missing, or is a link to `/dev/null`, is empty.
pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    match store::files::read_at_most(path, MAX_BYTES) {
        Err(_) if path.is_symlink() && !path.exists() => Err(io::Error::other("it is a link to a file that is gone")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        Err(_) if path.canonicalize().is_ok_and(|real| real == Path::new("/dev/null")) => Ok(Vec::new()),
        read => read,
    }
}
