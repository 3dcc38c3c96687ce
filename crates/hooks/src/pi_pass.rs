//! One pass for Pi's extension: the entries of its context come in, and the edits to make go out.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use guard::Excerpt;
use guard::aging::{ContextOutput, Edit, NextRequest, Planner};
use hygiene::{Scorer, counted};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use settings::Settings;
use store::outputs::OutputId;
use transcript::{Agent, BYTES_PER_TOKEN, Depth, Reader, hash};

use crate::OutputGuard;
use crate::output_guard::Origin;

/// Within a run, a remote selector is asked only at every so many turns: it may well decline each time.
const REMOTE_EVERY: u32 = 10;

#[derive(Deserialize)]
struct Pass {
    /// `run_start`, `checkpoint` or `run_end`.
    moment: String,
    session: String,
    model: Option<String>,
    window: Option<u64>,
    /// As the session's file has them, edits included, but only those of the present context.
    entries: Vec<Map<String, Value>>,
}

#[derive(Serialize)]
pub struct Edits {
    edits: Vec<EntryEdit>,
}

#[derive(Serialize)]
struct EntryEdit {
    entry_id: String,
    call_id: String,
    text: String,
}

pub fn answer(input: &str, settings: &Settings) -> Result<Edits> {
    let mut pass: Pass = serde_json::from_str(input).context("the input is not from the extension for Pi")?;

    let planner = follow(&mut pass, settings);
    let (guard, now) = (OutputGuard::new(settings), Some(Timestamp::now()));
    let edits = match guard.remote() {
        None => planner.plan(now),
        Some(_) if pass.moment == "checkpoint" && !planner.turn().is_multiple_of(REMOTE_EVERY) => Vec::new(),
        Some(jev) => planner.plan_with(|output| jev.select(output), now),
    };
    let entry_ids: HashMap<u64, &str> =
        pass.entries.iter().filter_map(|entry| entry.get("id")?.as_str()).map(|id| (hash(id), id)).collect();
    let edits: Vec<_> =
        edits.iter().filter_map(|edit| Some((edit, *entry_ids.get(&planner.output(edit).handle)?))).collect();

    // A batch pays only as a whole, so all are saved before the ledger hears of any.
    for output in edits.iter().map(|(edit, _)| planner.output(edit)) {
        let saved = guard.outputs.save(id_of(output), output.text.as_bytes());
        saved.with_context(|| format!("cannot save output in {}", guard.outputs.folder().display()))?;
    }
    let mut answers = Vec::new();
    for (edit, entry_id) in edits {
        let output = planner.output(edit);
        let text = shorten(&guard, output, edit, &pass.session).context("cannot write the ledger")?;
        answers.push(EntryEdit { entry_id: entry_id.to_owned(), call_id: output.call_id.clone(), text });
    }
    if !answers.is_empty() {
        guard.tidy();
    }
    Ok(Edits { edits: answers })
}

fn follow(pass: &mut Pass, settings: &Settings) -> Planner {
    let (host, path) = (settings.machine(), Path::new(""));
    let (mut reader, mut planner) = (Reader::new(Agent::Pi, &host, path), Planner::new(settings.rules.prices.clone()));
    let mut scorer = Scorer::default();
    for entry in &mut pass.entries {
        // The entries are one path, with a gap where it was compacted. That gap is no change of branch.
        entry.remove("parentId");
        let line = serde_json::to_vec(entry).unwrap_or_default();
        reader.read_line(&line, &host, path, Depth::Everything, &mut |event, reader| {
            // The log does not have the window, nor a model that was chosen since the last reply.
            let logged = NextRequest::after(event, reader, &scorer);
            let model = pass.model.as_deref().unwrap_or(logged.model);
            planner.observe(event, NextRequest { model, limit: pass.window.unwrap_or(logged.limit), ..logged });
            scorer.feed(event, reader, &settings.rules);
        });
    }
    planner
}

/// The same when an output is shortened again, also in a fork, so that the ledger counts it once.
fn id_of(output: &ContextOutput) -> OutputId {
    OutputId::of(&format!("{} {} {}", output.handle, output.call_id, output.text))
}

fn shorten(guard: &OutputGuard, output: &ContextOutput, edit: &Edit, session: &str) -> io::Result<String> {
    let origin = Origin {
        id: id_of(output),
        source: &output.purpose.source,
        command: &output.purpose.call,
        session: Some(session),
        is_outside_agent: false,
    };
    let received = output.text.len() as u64 + output.image_tokens * BYTES_PER_TOKEN;
    let text = Excerpt::of(&output.text, &edit.kept).render(&output.text, &origin.id.to_string());
    guard.record(text.len() as u64, received, &origin)?;
    Ok(match output.images {
        0 => text,
        images => format!("[{} left out, which the agentgem_recall tool returns]\n{text}", counted(images, "image")),
    })
}
