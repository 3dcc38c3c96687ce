//! Where our own files are.

use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use anyhow::{Context, Result};
use directories::{BaseDirs, ProjectDirs};
use store::archive::Archive;

/// `sun_path` has 104 bytes on macOS and 108 on Linux.
const LONGEST_SOCKET_PATH: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folders {
    pub home: PathBuf,
    pub config: PathBuf,
    /// Only what can be made again from the logs.
    pub cache: PathBuf,
    pub data: PathBuf,
    pub runtime: Option<PathBuf>,
}

impl Folders {
    pub fn of_user() -> Result<Self> {
        let found = BaseDirs::new().zip(ProjectDirs::from("", "", "agentgem"));
        let (base, ours) = found.context("cannot tell your home folder; set HOME")?;
        Ok(Self {
            home: base.home_dir().to_owned(),
            config: ours.config_dir().to_owned(),
            cache: ours.cache_dir().to_owned(),
            data: ours.data_dir().to_owned(),
            runtime: ours.runtime_dir().map(Into::into),
        })
    }

    pub fn config_file(&self) -> PathBuf {
        self.config.join("config.toml")
    }

    pub fn archive(&self) -> Archive {
        Archive::new(&self.data, &self.home)
    }

    /// Held by the running daemon, which writes the path of its socket into it.
    pub fn instance_lock(&self) -> PathBuf {
        self.data.join("daemon.lock")
    }

    /// The places where the socket may be, best first. The last is always short enough.
    pub fn socket_candidates(&self) -> Vec<PathBuf> {
        // Two homes can share a runtime folder or /tmp.
        let name = format!("{:08x}.sock", transcript::hash(self.data.as_os_str().as_bytes()) as u32);
        let shared = PathBuf::from(format!("/tmp/agentgem-{}", rustix::process::getuid().as_raw()));
        let folders = self.runtime.iter().chain([&self.data, &shared]);
        folders.map(|folder| folder.join(&name)).filter(|path| path.as_os_str().len() <= LONGEST_SOCKET_PATH).collect()
    }
}
