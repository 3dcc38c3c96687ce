//! The shapes of the lines that [`super::tables`] makes.

use crate::Usage;
use crate::json::{Json, fields};

fields! {
    /// A header has `table`, and a row of 1.x has `parts`.
    pub(super) struct Line { table = "opencode", id, directory, title, created, revert, open, kind = "type", data, parts }
}
fields! {
    pub(super) struct Message {
        role, time, tokens, cost, finish, error, summary, text, content, files, model, status, reason,
        model_id = "modelID", provider_id = "providerID",
    }
}
fields! {
    pub(super) struct Part {
        kind = "type", text, synthetic, ignored, mime, prompt, auto, overflow, state, time, id, name, tool, call_id = "callID",
    }
}
fields! { pub(super) struct Times { created, completed, start, end, compacted } }
fields! { struct Model { id, provider = "providerID" } }
fields! { struct Tokens { input, output, reasoning, cache } }
fields! { struct Cache { read, write } }

/// One row of a session.
pub(super) struct Row<'a> {
    pub(super) message: Message<'a>,
    /// The parts of 1.x, or the content of 2.x.
    pub(super) parts: Json<'a>,
    /// The same for a fork's copy, which gets another id.
    pub(super) key: u64,
}

impl<'a> Message<'a> {
    /// The provider and the model.
    pub(super) fn route(&self) -> (Json<'a>, Json<'a>) {
        let model: Model = self.model.fields();
        (self.provider_id.or(model.provider), self.model_id.or(model.id))
    }

    pub(super) fn usage(&self) -> Usage {
        let tokens: Tokens = self.tokens.fields();
        let cache: Cache = tokens.cache.fields();
        Usage {
            input: tokens.input.count(),
            output: tokens.output.count() + tokens.reasoning.count(),
            cache_read: cache.read.count(),
            cache_write: cache.write.count(),
            cache_write_1h: 0,
        }
    }
}

pub(super) fn parts(list: Json<'_>) -> Vec<Part<'_>> {
    list.items().into_iter().map(Json::fields).collect()
}
