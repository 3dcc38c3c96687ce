//! Distinctive words: the paths, identifiers and long numbers that a model cannot guess.

use serde_json::Value;
use transcript::{Kind, hash, json_tree};

const SHORTEST: usize = 6;
const JOINERS: [char; 3] = ['.', '/', '-'];

pub(super) fn distinctive(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_' && !JOINERS.contains(&letter))
        .map(|run| run.trim_start_matches(JOINERS))
        .filter(|run| run.len() >= SHORTEST && is_distinctive(run.as_bytes()))
        .map(|run| run.trim_end_matches(JOINERS))
}

fn is_distinctive(word: &[u8]) -> bool {
    word.iter().any(|byte| matches!(byte, b'0'..=b'9' | b'_' | b'/'))
        || word.windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
}

pub(super) fn hashes(text: &str) -> impl Iterator<Item = u64> {
    distinctive(text).map(hash)
}

/// The words that the model wrote in an event.
pub(super) fn written(kind: &Kind<'_>) -> Vec<u64> {
    match kind {
        Kind::Text { text } => hashes(&text.decode()).collect(),
        Kind::ToolCall(call) => {
            let input = call.input.decode();
            // In raw JSON, the `n` of an escaped line break would stick to the next word.
            json_tree(&input).map_or_else(|| hashes(&input).collect(), |value| in_json(&value))
        }
        _ => Vec::new(),
    }
}

/// The words that a person or the agent put into the context in an event.
pub(super) fn given(kind: &Kind<'_>) -> Vec<u64> {
    match kind {
        Kind::Prompt { text, .. } => hashes(&text.decode()).collect(),
        Kind::Injection(injection) => hashes(&injection.text.decode()).collect(),
        _ => Vec::new(),
    }
}

fn in_json(value: &Value) -> Vec<u64> {
    match value {
        Value::String(text) => hashes(text).collect(),
        Value::Array(items) => items.iter().flat_map(in_json).collect(),
        Value::Object(fields) => fields.values().flat_map(in_json).collect(),
        other => hashes(&other.to_string()).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_is_not_distinctive_and_names_are() {
        let text = "Everything in ./src/cart.rs. calls addItem(max_size, 1234567) — née a_b";
        assert_eq!(distinctive(text).collect::<Vec<_>>(), ["src/cart.rs", "addItem", "max_size", "1234567"]);
    }
}
