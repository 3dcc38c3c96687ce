//! The address of one session's records.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use settings::Root;
use transcript::{Agent, Host, Reader};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Log {
    pub agent: Agent,
    /// What users are shown. Only the log's source knows whether a file has this name, so nothing else opens it.
    #[serde(with = "path_bytes")]
    pub path: PathBuf,
    /// The folder of its copy in the archive, if it is read from there.
    #[serde(with = "path_bytes::optional")]
    pub copy: Option<PathBuf>,
}

impl Log {
    pub fn new(agent: Agent, path: PathBuf) -> Self {
        Self { agent, path, copy: None }
    }

    /// For its first record.
    pub fn reader(&self, host: &dyn Host) -> Reader {
        match self.about() {
            Some(about) => Reader::with_settings(self.agent, &about.settings, &self.path),
            None => Reader::new(self.agent, host, &self.path),
        }
    }

    pub fn stored_name(&self, host: &dyn Host, id: &str) -> Option<String> {
        self.about().map_or_else(|| self.agent.layout().stored_name(host, &self.path, id), |about| about.name)
    }

    pub fn is_under(&self, roots: &[Root]) -> bool {
        roots.iter().any(|root| root.agent == self.agent && self.path.starts_with(&root.path))
    }

    /// Tells this log from a copy of it in another place.
    pub fn path_hash(&self) -> u64 {
        transcript::hash(self.path.as_os_str().as_encoded_bytes())
    }
}

/// serde refuses a path that is not UTF-8.
mod path_bytes {
    use std::ffi::OsString;
    use std::os::unix::ffi::OsStringExt;
    use std::path::{Path, PathBuf};

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub(super) fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        path.as_os_str().as_encoded_bytes().serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        Vec::deserialize(deserializer).map(|bytes| OsString::from_vec(bytes).into())
    }

    pub(super) mod optional {
        use super::{Deserializer, Path, PathBuf, Serializer};

        pub(crate) fn serialize<S: Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
            super::serialize(path.as_deref().unwrap_or(Path::new("")), serializer)
        }

        pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<PathBuf>, D::Error> {
            super::deserialize(deserializer).map(|path| Some(path).filter(|path| path != Path::new("")))
        }
    }
}
