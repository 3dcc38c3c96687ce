//! A summary in memory. That of an idle session is packed, which takes a quarter of the room.

use std::path::PathBuf;
use std::sync::Arc;

use logs::{Log, Summary};

pub(super) enum KeptSummary {
    Open(Arc<Summary>),
    /// Without the log's path, which its slot has.
    Packed(Box<[u8]>),
}

impl KeptSummary {
    pub(super) fn get(&self, log: &Log) -> Option<Arc<Summary>> {
        match self {
            Self::Open(summary) => Some(Arc::clone(summary)),
            Self::Packed(bytes) => {
                let mut summary: Summary = postcard::from_bytes(bytes).ok()?;
                summary.log.clone_from(log);
                Some(Arc::new(summary))
            }
        }
    }

    pub(super) fn if_open(&self) -> Option<&Arc<Summary>> {
        match self {
            Self::Open(summary) => Some(summary),
            Self::Packed(_) => None,
        }
    }

    pub(super) fn pack(&mut self) {
        let Some(summary) = self.if_open() else { return };
        let mut pathless = Summary::clone(summary);
        pathless.log = Log::new(summary.log.agent, PathBuf::new());
        if let Ok(bytes) = postcard::to_stdvec(&pathless) {
            // A copy of the exact size. Shrinking the vector would leave a hole beside each of thousands.
            *self = Self::Packed(bytes.as_slice().into());
        }
    }
}
