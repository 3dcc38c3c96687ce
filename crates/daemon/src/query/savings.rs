//! What was kept out of the context, over all sessions.

use analysis::savings::{Savings, SourceSavings};
use serde::{Deserialize, Serialize};
use store::index::{FactKind, Result};

use super::scope::Scope;
use crate::index::Digest;

/// Savings, and what is shown beside them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Saved {
    pub savings: Savings,
    /// What compactions took out of the context. It is no part of the savings.
    pub compaction_freed_tokens: u64,
    pub skipped_ledger_rows: u64,
}

impl Saved {
    /// `is_active` says whether a log's session has had a turn since the scope's start.
    pub(super) fn gather(scope: &Scope<'_>, is_active: impl Fn(u64) -> bool) -> Result<Self> {
        let mut saved = Self::default();
        scope.each_sum(|_, sum| {
            if let (FactKind::EstimatedSave | FactKind::LedgerSave, Some(source)) = (sum.kind, sum.name) {
                let estimated = sum.kind == FactKind::EstimatedSave;
                saved.savings.add(
                    source.to_owned(),
                    SourceSavings { saved_tokens: sum.usage.input, count: sum.count, estimated },
                    sum.largest,
                );
            }
        })?;
        for log in scope.logs.values() {
            let digest = Digest::of(log);
            saved.compaction_freed_tokens += if is_active(log.id) { digest.compaction_freed } else { 0 };
            saved.skipped_ledger_rows += digest.malformed_ledger_rows;
        }
        Ok(saved)
    }
}
