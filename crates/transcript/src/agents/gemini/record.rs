//! The shape of a line.

use crate::Usage;
use crate::json::{Json, fields};

fields! {
    /// A header, a message or a change of what came before.
    pub(super) struct Record {
        session = "sessionId", project_hash = "projectHash", set = "$set", patch = "$patch", rewind_to = "$rewindTo",
        id, timestamp, kind = "type", content, typed = "displayContent", model, tokens, thoughts, calls = "toolCalls",
    }
}
fields! { pub(super) struct Change { session = "sessionId", summary, messages, updates, removed = "removeIds" } }
fields! { pub(super) struct Part { text, thought, response = "functionResponse", data = "inlineData" } }
fields! { struct Tokens { input, output, cached, thoughts } }

impl<'a> Record<'a> {
    /// A content that is one string is one part.
    pub(super) fn parts(&self) -> Vec<Part<'a>> {
        parts(self.content)
    }

    pub(super) fn usage(&self) -> Usage {
        let Tokens { input, output, cached, thoughts } = self.tokens.fields();
        let cache_read = cached.count().min(input.count());
        Usage {
            input: input.count() - cache_read,
            output: output.count() + thoughts.count(),
            cache_read,
            ..Usage::default()
        }
    }
}

pub(super) fn parts(content: Json<'_>) -> Vec<Part<'_>> {
    let items = if content.0.starts_with('[') { content.items() } else { vec![content] };
    items
        .into_iter()
        .map(|item| if item.is_string() { Part { text: item, ..Part::default() } } else { item.fields() })
        .collect()
}
