//! The requests about one output, and the answers to each.

use std::ops::Range;

use guard::{Answers, Best, Chunk, Output};
use serde_json::{Map, Value, json};

const MODEL: &str = "~typesafe/jev-latest";
/// The service refuses more than 32,000 tokens, and a token has at least one byte.
const LARGEST_BODY: usize = 32_000;
const MAX_CHUNKS: usize = 40;
/// Of the call and the task, in bytes.
const LONGEST_SETTING: usize = 2_000;

pub(super) struct Request {
    pub(super) body: String,
    /// Indexes into the chunks of the whole output.
    chunks: Range<usize>,
}

/// As few requests as cover all `chunks`, in order. `None` if one chunk is too large for a request.
pub(super) fn requests(output: &Output<'_>, chunks: &[Chunk<'_>]) -> Option<Vec<Request>> {
    // Masked as a whole, since a secret can span chunks.
    let masked = mask(output.text);
    let mut lines = masked.split_inclusive('\n');
    let texts: Vec<String> =
        chunks.iter().map(|chunk| lines.by_ref().take(chunk.last_line + 1 - chunk.first_line).collect()).collect();
    let [task, call] = [output.task, output.call].map(|text| {
        let mut masked = mask(text);
        masked.truncate(masked.floor_char_boundary(LONGEST_SETTING));
        masked
    });
    let about = |range: Range<usize>| {
        let body = body(&task, &call, range.clone().map(|index| (name(index), &chunks[index], &*texts[index])));
        Request { body, chunks: range }
    };
    let (mut requests, mut start) = (Vec::new(), 0);
    while start < chunks.len() {
        let ends: Vec<_> = (start + 1..=chunks.len().min(start + MAX_CHUNKS)).collect();
        let fitting = ends.partition_point(|&end| about(start..end).body.len() <= LARGEST_BODY);
        if fitting == 0 {
            return None;
        }
        requests.push(about(start..start + fitting));
        start += fitting;
    }
    Some(requests)
}

impl Request {
    /// `None` if an answer is missing.
    pub(super) fn answers(&self, reply: &Value) -> Option<Answers> {
        let answers = &reply["answers"];
        let probability = |question: &str| answers[question]["noul"].as_f64();
        let best = match answers["best"]["choice"].as_str()? {
            "all" => Best::All,
            "none" => Best::None,
            choice => Best::Chunk(self.chunks.clone().position(|index| name(index) == choice)?),
        };
        let needed = self.chunks.clone().map(|index| probability(&name(index))).collect::<Option<_>>()?;
        Some(Answers { whole: probability("whole")?, best, needed })
    }
}

fn name(index: usize) -> String {
    format!("chunk_{}", index + 1)
}

fn body<'a>(task: &str, call: &str, chunks: impl Iterator<Item = (String, &'a Chunk<'a>, &'a str)>) -> String {
    let (mut texts, mut choices, mut questions) = (Map::new(), Map::new(), Map::new());
    let yes_or_no = |instructions: String| {
        let criteria =
            json!({ "true": "The agent needs it for its next steps.", "false": "The agent can do without it." });
        json!({ "type": "noul", "instructions": instructions, "criteria": criteria })
    };
    questions.insert(
        "whole".into(),
        yes_or_no("A coding agent got this output from its call. Does it need all of it?".into()),
    );
    for (name, chunk, text) in chunks {
        texts.insert(name.clone(), text.into());
        choices.insert(name.clone(), format!("Lines {} to {}.", chunk.first_line, chunk.last_line).into());
        questions.insert(name.clone(), yes_or_no(format!("Does the coding agent need {name} of the output?")));
    }
    choices.insert("all".into(), "Every chunk matters.".into());
    choices.insert("none".into(), "No chunk matters.".into());
    let best = json!({ "type": "choice", "instructions": "Which chunk matters most to the coding agent?", "criteria": choices });
    questions.insert("best".into(), best);
    let state = json!({ "task": task, "call": call, "output": texts });
    json!({ "model": MODEL, "state": state, "questions": questions }).to_string()
}

fn mask(text: &str) -> String {
    secrets::mask(text, secrets::InDoubt::Mask)
}
