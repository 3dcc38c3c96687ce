//! The shape of a line.

use serde::Deserialize;

use crate::json::{Json, fields};

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Record<'a> {
    #[serde(rename = "type")]
    pub(super) kind: Json<'a>,
    pub(super) timestamp: Json<'a>,
    pub(super) ordinal: Json<'a>,
    pub(super) payload: Payload<'a>,
}

fields! {
    pub(super) struct Payload {
        kind = "type", id, role, content, summary, encrypted_content, name, namespace, arguments, input, action, call_id,
        output, tools, message, item, info, usage, response_id, model, cwd, git, source, forked_from_id, parent_thread_id,
        history_base, base_instructions, turn_id, model_context_window, command, changes, thread_name,
        num_turns, exit_code, aggregated_output, session_id, model_provider, service_tier, thread_settings, author,
        approval_policy, cli_version,
        first_own_record = "subagent_history_start_ordinal",
    }
}
