//! What was kept out of the context: what logs record, and the rows of the guard's ledger that they confirm.

use std::collections::{BTreeSet, HashSet};

use analysis::savings::{LoggedSavings, Notes, Savings, SourceSavings};
use serde::{Deserialize, Serialize};
use settings::Settings;
use store::guard_ledger::{Balance, GuardLedger, LedgerEntry};
use store::outputs::OutputId;
use transcript::BYTES_PER_TOKEN;
use ts_rs::TS;

use crate::Period;

/// Savings, and what is shown beside them.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct Saved {
    /// The two parts below, added up.
    pub savings: Savings,
    /// What agents cut by themselves, with or without us.
    pub saved_by_agents: Savings,
    pub saved_by_agentgem: Savings,
    /// How many outputs `run` shortened outside an agent. They are among ours, with no tokens.
    pub outputs_outside_agents: u64,
    /// What compactions took out of the context. It is no part of the savings.
    pub compaction_freed_tokens: u64,
    pub skipped_ledger_rows: u64,
}

/// What a question about many sessions adds to that about one.
pub(crate) struct ManySessions<'a> {
    pub(crate) period: Period,
    /// The ids of all sessions, if all were asked about. Rows that belong to none of them then count too.
    pub(crate) all_ids: Option<HashSet<&'a str>>,
}

impl Saved {
    pub(crate) fn of(logged: LoggedSavings, many: Option<&ManySessions<'_>>, settings: &Settings) -> Self {
        let LoggedSavings { savings, notes, compaction_freed, skipped_ledger_rows } = logged;
        let mut saved = Self {
            saved_by_agents: savings.clone(),
            savings,
            compaction_freed_tokens: compaction_freed,
            skipped_ledger_rows,
            ..Self::default()
        };
        // A status line asks at every step, and most sessions have no note.
        if many.is_none() && notes.is_empty() {
            return saved;
        }
        let (period, all_ids) = many.map_or((Period::default(), None), |many| (many.period, many.all_ids.as_ref()));
        let noted: BTreeSet<_> = notes.keys().filter_map(|id| OutputId::parse(id)).collect();
        let balance = GuardLedger::in_folder(&settings.folders.data).balance(all_ids.is_none().then_some(&noted));
        let Balance { entries, malformed } = balance.unwrap_or_else(|error| {
            tracing::warn!("cannot read the guard's ledger: {error}");
            Balance::default()
        });
        for entry in entries.into_values().filter(|entry| period.contains(entry.ts) && entry.saved_tokens > 0) {
            match fate(&entry, &notes, all_ids) {
                Fate::ReachedModel => saved.add_ours(&entry.source, entry.saved_tokens),
                Fate::OutsideAgent => {
                    saved.outputs_outside_agents += 1;
                    saved.add_ours(&entry.source, 0);
                }
                Fate::NotCounted => {}
            }
        }
        // A row that cannot be read is no one session's.
        saved.skipped_ledger_rows += if many.is_some() { malformed } else { 0 };
        saved
    }

    fn add_ours(&mut self, source: &str, tokens: u64) {
        for savings in [&mut self.savings, &mut self.saved_by_agentgem] {
            savings.add(source.to_owned(), SourceSavings { saved_tokens: tokens, count: 1, estimated: true }, tokens);
        }
    }
}

/// What became of a short form.
enum Fate {
    /// A log shows that, or an agent got it whose log we do not have.
    ReachedModel,
    OutsideAgent,
    /// It did not arrive, or is of sessions that were not asked about.
    NotCounted,
}

fn fate(entry: &LedgerEntry, notes: &Notes, all_ids: Option<&HashSet<&str>>) -> Fate {
    let has_no_log = all_ids.is_some_and(|known| entry.session.as_deref().is_none_or(|own| !known.contains(own)));
    match notes.get(&entry.id.to_string()) {
        // Far less arrived if the agent cut the output itself, as with `| tail`, and then the saving is not ours.
        Some(&arrived) if arrived / BYTES_PER_TOKEN >= entry.kept_tokens / 2 => Fate::ReachedModel,
        None if has_no_log && entry.outside_agent => Fate::OutsideAgent,
        None if has_no_log => Fate::ReachedModel,
        _ => Fate::NotCounted,
    }
}
