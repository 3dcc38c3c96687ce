//! The part of the index that a filter selects.

use std::collections::HashMap;
use std::sync::Arc;

use catalog::Digest;
use logs::Summary;
use settings::Settings;
use store::index::{Index, IndexedLog, Result, Sum};

use crate::{Filter, Period, QueryContext};

pub(crate) struct Scope<'a> {
    pub(crate) index: &'a Index,
    pub(crate) logs: HashMap<u64, IndexedLog>,
    pub(crate) period: Period,
}

impl<'a> Scope<'a> {
    pub(crate) fn new(index: &'a Index, filter: &Filter, settings: &Settings, with_digests: bool) -> Result<Self> {
        let (matcher, mut logs) = (filter.matcher(settings), index.logs(with_digests)?);
        adopt_subagents(&mut logs);
        let admitted = logs.into_iter().filter(|log| matcher.admits(log.agent, log.project.as_deref()));
        Ok(Self { index, logs: admitted.map(|log| (log.id, log)).collect(), period: filter.period })
    }

    pub(crate) fn each_sum(&self, mut visit: impl FnMut(&IndexedLog, Sum<'_>)) -> Result<()> {
        self.index.each_sum(self.period.range(), &mut |sum| {
            if let Some(log) = self.logs.get(&sum.log) {
                visit(log, sum);
            }
        })
    }
}

/// The sessions that match `filter` and have a turn, each with its digest from the index.
pub(crate) fn digests(context: &QueryContext<'_>, filter: &Filter) -> anyhow::Result<Vec<(Arc<Summary>, Digest)>> {
    let logs = context.indexer()?.read(|index| Ok(Scope::new(index, filter, context.settings, true)?.logs))?;
    let by_path: HashMap<_, _> = logs.values().map(|log| (&log.path, log)).collect();
    let with_digest = |summary: Arc<Summary>| {
        let digest = Digest::of(by_path.get(&summary.log.path)?);
        Some((summary, digest))
    };
    let sessions = filter.sessions(context.tracker()?);
    Ok(sessions.into_iter().filter(|summary| summary.turns > 0).filter_map(with_digest).collect())
}

/// A subagent can have subagents, and can work in another folder. It all counts toward the session at the top.
fn adopt_subagents(logs: &mut [IndexedLog]) {
    const DEEPEST: usize = 8;
    let by_id: HashMap<_, usize> =
        logs.iter().enumerate().map(|(index, log)| ((log.agent, log.own_id.clone()), index)).collect();
    for index in 0..logs.len() {
        let parent = |&child: &usize| {
            by_id.get(&(logs[child].agent, logs[child].session.clone())).copied().filter(|_| logs[child].is_subagent())
        };
        let top = std::iter::successors(Some(index), parent).take(DEEPEST).last().unwrap_or(index);
        if top != index {
            // An empty log names no project.
            let project = logs[top].project.clone().or(logs[index].project.take());
            (logs[index].session, logs[index].project) = (logs[top].session.clone(), project);
        }
    }
}
