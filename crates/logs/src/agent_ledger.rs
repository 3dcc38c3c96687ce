//! The ledger of shortened outputs that an agent keeps beside a log: one JSON line each, as gptme writes it.

use std::collections::HashMap;

use analysis::savings::{AgentLedger, Save};
use jiff::tz::TimeZone;
use serde_json::Value;

use crate::Log;

/// A missing ledger is an empty one.
pub fn read_agent_ledger(log: &Log) -> AgentLedger {
    let mut ledger = AgentLedger::default();
    let Some(path) = log.agent.layout().savings_ledger(&log.path) else { return ledger };
    let file = Log { path, ..log.clone() };
    let content = settings::agent_files::text_of(&file.path, file.open(0));

    // Two rows with the same text are two saves, so each repeat gets a key of its own.
    let mut repeats = HashMap::<u64, u64>::new();
    for line in content.lines().map(str::trim).filter(|line| !line.is_empty()) {
        match parse(line) {
            Some(save) => {
                let repeat = repeats.entry(save.key).and_modify(|count| *count += 1).or_default();
                ledger.saves.push(Save { key: save.key.wrapping_add(*repeat), ..save });
            }
            None => ledger.skipped_rows += 1,
        }
    }
    ledger
}

fn parse(line: &str) -> Option<Save> {
    const MAX_ROW_BYTES: usize = 64 << 10;
    let row: Value = serde_json::from_str(Some(line).filter(|line| line.len() <= MAX_ROW_BYTES)?).ok()?;
    let saved = &row["saved_tokens"];
    let saved_tokens =
        saved.as_f64().or_else(|| saved.as_str()?.parse().ok()).filter(|tokens| (0.0..1e12).contains(tokens))?;
    Some(Save {
        key: transcript::hash(line),
        at: row["ts"].as_str().and_then(|time| transcript::parse_time(time, || TimeZone::UTC)),
        source: row["source"].as_str().filter(|source| !source.is_empty()).unwrap_or("unknown").to_owned(),
        tokens: saved_tokens as u64,
        estimated: false,
    })
}
