//! What the console's page of one session needs. These routes are private, and may change with any release.

use std::ops::RangeInclusive;

use analysis::phases::{Mapper, Phase};
use anyhow::Result;
use console::{Chart, Entry, View};
use serde_json::json;
use transcript::{Action, Call, Depth, Event, Kind};

use super::{Contents, Refusal, Report, json};
use crate::config::Settings;
use crate::logs::{Fold, Log, Session};

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Timeline(View),
    Context,
    Phases,
    Transcript(View),
}

impl Part {
    pub(super) fn parse(name: &str, parameters: &str) -> Result<Self, Refusal> {
        let view = serde_urlencoded::from_str(parameters);
        let view = view.map_err(|error| Refusal::BadRequest(format!("bad parameter: {error}")))?;
        Ok(match name {
            "timeline" => Self::Timeline(view),
            "context" => Self::Context,
            "phases" => Self::Phases,
            "transcript" => Self::Transcript(view),
            _ => return Err(Refusal::NotFound(format!("a session has no part {name}"))),
        })
    }

    /// The end of its route.
    pub(super) fn route(&self) -> String {
        match self {
            Self::Timeline(View { width, from, to }) => format!("timeline?width={width}&from={from}&to={to}"),
            Self::Context => "context".to_owned(),
            Self::Phases => "phases".to_owned(),
            Self::Transcript(View { from, to, .. }) => format!("transcript?from={from}&to={to}"),
        }
    }

    pub(super) fn answer(&self, log: Log, settings: &Settings) -> Result<String> {
        match self {
            Self::Timeline(view) => {
                #[derive(serde::Serialize)]
                struct Drawn {
                    svg: String,
                    report: Report,
                }
                let report = Report::read(log, settings)?;
                let chart = Chart { timeline: &report.timeline, context: &report.session.context, quotes: true };
                json(Drawn { svg: chart.svg(*view), report })
            }
            Self::Context => json(Contents::read(log, settings)?),
            Self::Phases => json(json!({ "phases": phases(log, settings)?.1 })),
            Self::Transcript(view) => json(json!({ "entries": entries(log, settings, view.from..=view.to)? })),
        }
    }
}

pub fn phases(log: Log, settings: &Settings) -> Result<(Session, Vec<Phase>)> {
    let mut mapper = Mapper::default();
    let fold = Fold::new(log, &settings.machine()).run(settings, Depth::Verdicts, &mut |step| {
        mapper.observe(step.event, step.reader.facts());
        true
    })?;
    Ok((fold.session(&settings.rules), mapper.finish()))
}

/// The transcript of `turns`, with nothing shortened. A prompt belongs to the turn that answers it.
pub fn entries(log: Log, settings: &Settings, turns: RangeInclusive<u32>) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    Fold::new(log, &settings.machine()).run(settings, Depth::Everything, &mut |step| {
        let event = step.event;
        let turn = event.shown_turn().max(1);
        if turns.contains(&turn) && !event.aside {
            entries.extend(entry(event, turn, step.reader.facts().project.as_deref()));
        }
        event.turn <= *turns.end()
    })?;
    Ok(entries)
}

fn entry(event: &Event<'_>, turn: u32, project: Option<&str>) -> Option<Entry> {
    let (kind, label, text) = match &event.kind {
        Kind::Prompt { text, .. } => ("prompt", "You".into(), text.decode()),
        Kind::Text { text } => ("text", "Reply".into(), text.decode()),
        Kind::Thinking { text, .. } if text.size() > 0 => ("thinking", "Thinking".into(), text.decode()),
        Kind::ToolCall(call) | Kind::NestedCall(call) => ("call", call.label(project), arguments(call).into()),
        Kind::ToolResult(result) => {
            ("result", if result.failed { "Failed" } else { "Result" }.into(), result.text.decode())
        }
        Kind::Injection(injection) => ("injection", format!("Added: {}", injection.label), injection.text.decode()),
        Kind::Notice { text } => ("notice", "Notice".into(), text.decode()),
        Kind::Compaction { .. } => ("break", "The context was compacted".into(), "".into()),
        Kind::Rewind => ("break", "The conversation went back to an earlier point".into(), "".into()),
        Kind::Reply(_) | Kind::Spend(_) | Kind::Thinking { .. } | Kind::Replaced { .. } => return None,
    };
    let failed = matches!(&event.kind, Kind::ToolResult(result) if result.failed);
    Some(Entry { turn, kind, label, text: text.into_owned(), failed })
}

/// A call's arguments, with their text free of JSON's escapes.
fn arguments(call: &Call<'_>) -> String {
    if let Action::Shell { command: text, .. } | Action::Patch(text) | Action::Code { source: text, .. } = &call.action
    {
        return text.decode().into_owned();
    }
    let input = call.input.decode();
    let Ok(serde_json::Value::Object(fields)) = serde_json::from_str(&input) else { return input.into_owned() };
    let field = |(name, value): (&String, &serde_json::Value)| match value.as_str() {
        Some(text) => format!("{name}:{}{text}\n", if text.contains('\n') { '\n' } else { ' ' }),
        None => format!("{name}: {value}\n"),
    };
    fields.iter().map(field).collect()
}
