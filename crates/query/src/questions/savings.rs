//! What was kept out of the context, over all sessions.

use analysis::savings::{LoggedSavings, SourceSavings};
use anyhow::Result;
use catalog::Digest;
use serde::{Deserialize, Serialize};
use store::index::{self, FactKind};

use crate::saved::ManySessions;
use crate::scope::Scope;
use crate::{Filter, Needs, QueryContext, Question, Saved};

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavingsQuery(pub Filter);

impl Question for SavingsQuery {
    type Answer = Saved;
    const ROUTE: &'static str = "/v1/savings";
    const USES_LIMITS: bool = false;

    fn needs(&self) -> Needs {
        Needs::Index
    }

    fn answer(&self, context: &QueryContext<'_>) -> Result<Saved> {
        let filter = &self.0;
        context.indexer()?.read(|index| {
            let scope = Scope::new(index, filter, context.settings, true)?;
            let is_everything = filter.agent.is_none() && filter.project.is_none();
            let all_ids = is_everything.then(|| scope.logs.values().map(|log| log.session.as_str()).collect());
            Ok(Saved::of(logged(&scope)?, Some(&ManySessions { period: scope.period, all_ids }), context.settings))
        })
    }
}

/// Saves and compactions come from the index's sums, in which a fork's copies count once.
fn logged(scope: &Scope<'_>) -> index::Result<LoggedSavings> {
    let mut all = LoggedSavings::default();
    scope.each_sum(|_, sum| match (sum.kind, sum.name) {
        (FactKind::EstimatedSave | FactKind::LedgerSave, Some(source)) => {
            let estimated = sum.kind == FactKind::EstimatedSave;
            let more = SourceSavings { saved_tokens: sum.usage.input, count: sum.count, estimated };
            all.savings.add(source.to_owned(), more, sum.largest);
        }
        (FactKind::Freed, _) => all.compaction_freed += sum.usage.input,
        _ => {}
    })?;
    for log in scope.logs.values() {
        let own = Digest::of(log).savings;
        for (id, size) in own.notes {
            let largest = all.notes.entry(id).or_default();
            *largest = size.max(*largest);
        }
        all.skipped_ledger_rows += own.skipped_ledger_rows;
    }
    Ok(all)
}
