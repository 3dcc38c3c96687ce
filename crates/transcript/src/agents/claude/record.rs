//! The shape of a line. It is parsed in one pass, and everything bulky stays undecoded.

use serde::{Deserialize, Serialize};

use crate::content::Content;
use crate::json::{Json, fields};
use crate::seen::is_unique_id;
use crate::terms::is_local;
use crate::{Terms, Tier, Usage, hash};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(super) struct Record<'a> {
    #[serde(rename = "type")]
    pub(super) kind: Json<'a>,
    pub(super) subtype: Json<'a>,
    pub(super) uuid: Json<'a>,
    pub(super) parent_uuid: Json<'a>,
    pub(super) logical_parent_uuid: Json<'a>,
    pub(super) timestamp: Json<'a>,
    #[serde(rename = "sessionId")]
    pub(super) session: Json<'a>,
    pub(super) cwd: Json<'a>,
    #[serde(rename = "gitBranch")]
    pub(super) branch: Json<'a>,
    pub(super) version: Json<'a>,
    pub(super) is_sidechain: Json<'a>,
    pub(super) is_meta: Json<'a>,
    pub(super) origin: Json<'a>,
    #[serde(rename = "worktreeSession")]
    pub(super) worktree: Json<'a>,
    pub(super) is_compact_summary: Json<'a>,
    #[serde(rename = "isApiErrorMessage")]
    is_api_error: Json<'a>,
    #[serde(rename = "sourceToolUseID")]
    pub(super) source_call: Json<'a>,
    request_id: Json<'a>,
    request_session_id: Json<'a>,
    forked_from: Json<'a>,
    pub(super) requested_model: Json<'a>,
    pub(super) message: Option<Message<'a>>,
    pub(super) tool_use_result: Json<'a>,
    pub(super) content: Json<'a>,
    pub(super) error: Json<'a>,
    pub(super) data: Json<'a>,
    pub(super) attachment: Json<'a>,
    pub(super) rendered: Json<'a>,
    #[serde(rename = "compactMetadata")]
    pub(super) compaction: Json<'a>,
    #[serde(rename = "microcompactMetadata")]
    pub(super) microcompaction: Json<'a>,
    pub(super) custom_title: Json<'a>,
    pub(super) ai_title: Json<'a>,
    pub(super) agent_name: Json<'a>,
    pub(super) summary: Json<'a>,
    #[serde(rename = "leafUuid")]
    pub(super) leaf: Json<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Message<'a> {
    id: Json<'a>,
    pub(super) model: Json<'a>,
    pub(super) stop_reason: Json<'a>,
    pub(super) content: Option<Content<'a, Block<'a>>>,
    usage: Option<Counters<'a>>,
}

fields! {
    pub(super) struct Block {
        kind = "type", text, thinking, signature, data, id, name, input, tool_use_id, content, is_error,
    }
}

fields! {
    struct Counters {
        kind = "type",
        input = "input_tokens",
        output = "output_tokens",
        cache_write = "cache_creation_input_tokens",
        cache_read = "cache_read_input_tokens",
        lifetimes = "cache_creation",
        iterations,
        model,
        speed,
        service_tier,
        inference_geo,
        server_tool_use,
    }
}

fields! { struct Lifetimes { hour = "ephemeral_1h_input_tokens" } }
fields! { struct ServerTools { web_search_requests } }

/// What a line says of the reply that it is part of.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct ReplyId {
    pub(super) message: u64,
    pub(super) request: u64,
    pub(super) looks_unique: bool,
    /// Whether the provider's own id of the request is there too, which no two replies share.
    pub(super) names_request: bool,
}

impl Record<'_> {
    pub(super) fn reply_id(&self, message: &Message<'_>) -> ReplyId {
        let ids = [message.id, self.request_id, self.uuid].map(Json::word);
        let names_request = is_unique_id(&ids[1]);
        let id = match ids.iter().find(|id| !id.is_empty()) {
            Some(id) if names_request && !is_unique_id(id) => &ids[1],
            Some(id) => id,
            None => &format!("no id, at {} with {}", self.timestamp.0, message.spent().prompt()).into(),
        };
        ReplyId { message: hash(&**id), request: hash(&*ids[1]), looks_unique: is_unique_id(id), names_request }
    }

    /// The same for every copy of a reply that begins with this line.
    pub(super) fn reply_key(&self, id: ReplyId) -> u64 {
        // Inverted, so that a reply known only by its row's id does not look like that row again.
        if id.looks_unique { !id.message } else { hash(format!("{} {}", id.message, self.uuid.or(self.timestamp).0)) }
    }

    pub(super) fn is_failure(&self, message: &Message<'_>) -> bool {
        message.model.word() == "<synthetic>" || self.is_api_error.is_true()
    }

    /// Whether a fork copied this reply from the session that made it.
    pub(super) fn is_copy(&self, session: &str) -> bool {
        self.forked_from.is_present() || self.request_session_id.string().is_some_and(|maker| maker != session)
    }
}

impl<'a> Message<'a> {
    pub(super) fn terms(&self) -> Terms {
        let usage = self.usage.unwrap_or_default();
        let tier = match (&*usage.speed.word(), &*usage.service_tier.word()) {
            ("fast", _) => Tier::Fast,
            (_, "batch") => Tier::Batch,
            _ => Tier::Standard,
        };
        Terms {
            tier,
            is_regional: !matches!(&*usage.inference_geo.word(), "" | "global" | "not_available"),
            web_searches: usage.server_tool_use.fields::<ServerTools>().web_search_requests.count(),
            is_local: is_local("", false, &self.model.word()),
            ..Terms::default()
        }
    }

    /// The model and usage of what the server did besides, which the reply's own counters leave out.
    pub(super) fn side_requests(&self) -> impl Iterator<Item = (Json<'a>, Usage)> {
        let iterations = self.usage.unwrap_or_default().iterations.items().into_iter().map(Json::fields::<Counters>);
        let besides = iterations.filter(|request| matches!(&*request.kind.word(), "advisor_message" | "compaction"));
        besides.map(|request| (request.model, request.usage()))
    }

    /// What the reply's own model was billed for.
    pub(super) fn spent(&self) -> Usage {
        self.usage.unwrap_or_default().usage()
    }

    /// The size of the prompt. With an advisor, the top-level counters are sums over several requests.
    pub(super) fn context(&self) -> Usage {
        let iterations = self.usage.unwrap_or_default().iterations.items();
        let mut requests = iterations.into_iter().map(Json::fields::<Counters>);
        let last = requests.rfind(|request| request.kind.word() == "message").map(Counters::usage);
        last.filter(|usage| usage.prompt() > 0).unwrap_or_else(|| self.spent())
    }
}

impl Counters<'_> {
    fn usage(self) -> Usage {
        Usage {
            input: self.input.count(),
            output: self.output.count(),
            cache_read: self.cache_read.count(),
            cache_write: self.cache_write.count(),
            cache_write_1h: self.lifetimes.fields::<Lifetimes>().hour.count(),
        }
    }
}
