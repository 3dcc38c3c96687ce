//! What the model wrote, and the size of the prompt that it was sent.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::ceiling::Evidence;
use super::record::{Block, Message, Record, ReplyId};
use super::tools;
use crate::content::Content;
use crate::dialect::Out;
use crate::json::Json;
use crate::{Activity, Kind, Reply, Terms, hash};

/// No tokenizer packs this much of a reply into a token.
const MAX_BYTES_PER_TOKEN: u64 = 10;
/// A call takes at least ten tokens before its input begins.
const CALL_BYTES: usize = 10 * MAX_BYTES_PER_TOKEN as usize;

/// A reply has one line for each of its blocks, all with the same id. A gateway may give that id to the next reply too.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Replies {
    last: Option<LastReply>,
    compacted_at: Option<Timestamp>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct LastReply {
    id: ReplyId,
    key: u64,
    /// 0 until a line reports it.
    tokens: u64,
    is_estimated: bool,
    bytes_written: u64,
    followed_by: Follower,
}

/// The most that has come since a reply's last line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Follower {
    Nothing,
    /// A tool can finish while the reply that called it goes on.
    Result,
    Prompt,
}

impl LastReply {
    fn goes_on_with(&self, id: ReplyId, tokens: u64) -> bool {
        self.id == id
            && match self.followed_by {
                _ if id.names_request => true,
                Follower::Nothing => true,
                Follower::Result => tokens > 0 && (self.tokens == tokens || self.tokens == 0),
                Follower::Prompt => tokens > 0 && self.tokens == tokens && id.looks_unique,
            }
    }
}

impl Replies {
    pub(super) fn note(&mut self, follower: Follower) {
        self.last.iter_mut().for_each(|last| last.followed_by = last.followed_by.max(follower));
    }

    pub(super) fn note_compaction(&mut self, at: Option<Timestamp>) {
        self.compacted_at = at;
        self.note(Follower::Prompt);
    }

    /// `is_new` tells whether this line is met for the first time.
    pub(super) fn read<'a>(
        &mut self,
        mut record: Record<'a>,
        is_new: bool,
        evidence: &mut Evidence,
        out: &mut Out<'a, '_>,
    ) {
        let message = record.message.take().unwrap_or_default();
        let id = record.reply_id(&message);
        if record.is_failure(&message) {
            return if is_new {
                read_content(message, record.reply_key(id), true, out)
            };
        }
        if !is_new {
            // A line that comes again may have fuller counts.
            return if id.looks_unique {
                spend(record.reply_key(id), &message, bytes_written(&message), out)
            };
        }
        let (model, context) = (message.model.string(), message.context());
        let tokens = context.prompt();
        let earlier = self.last.filter(|last| last.goes_on_with(id, tokens));
        let mut reply = earlier.unwrap_or_else(|| {
            let is_reused = self.last.is_some_and(|last| last.id.message == id.message && last.tokens != tokens.max(1));
            let key = record.reply_key(ReplyId { looks_unique: id.looks_unique && !is_reused, ..id });
            LastReply { id, key, tokens: 0, is_estimated: false, bytes_written: 0, followed_by: Follower::Nothing }
        });

        let inherited = record.is_copy(&out.facts.id);
        // The client zeroes the usage of the replies that a compaction keeps.
        let was_kept = inherited || out.at.is_some() && out.at < self.compacted_at;
        let turn = match tokens {
            0 if earlier.is_some() || was_kept || out.seen.contains(reply.key) => None,
            0 => out.estimate(reply.key, model.as_deref(), false),
            _ => Some(Reply::new(reply.key, context, inherited)),
        };
        match turn {
            Some(turn) if out.seen.insert(reply.key) => {
                let switched = model.as_deref().is_some_and(|model| out.facts.set_model(model));
                evidence.note_reply(model.as_deref(), record.requested_model.string().as_deref(), switched);
                reply.is_estimated = turn.estimated;
                out.turn(turn);
            }
            Some(_) if std::mem::take(&mut reply.is_estimated) => out.measure(tokens),
            _ => {}
        }
        reply.bytes_written += bytes_written(&message);
        spend(reply.key, &message, reply.bytes_written, out);
        self.last = Some(LastReply { tokens: tokens.max(reply.tokens), followed_by: Follower::Nothing, ..reply });
        read_content(message, reply.key, false, out);
    }
}

fn bytes_written(message: &Message<'_>) -> u64 {
    let size = |block: &Block<'_>| {
        block.text.0.len() + block.input.0.len() + if block.input.is_present() { CALL_BYTES } else { 0 }
    };
    match &message.content {
        Some(Content::Blocks(blocks)) => blocks.iter().map(size).sum::<usize>() as u64,
        Some(Content::Plain(text)) => text.size() as u64,
        None => 0,
    }
}

/// Some clients log a reply's output count as it stood when the stream opened.
fn spend<'a>(key: u64, message: &Message<'a>, bytes_written: u64, out: &mut Out<'a, '_>) {
    let mut terms = Terms::default();
    if out.wants_everything() {
        terms = message.terms();
        spend_aside(key, message, Terms { is_regional: terms.is_regional, ..Terms::default() }, out);
    }
    let usage = message.spent();
    let is_undercounted = usage.prompt() == 0 || bytes_written > (usage.output + 1) * MAX_BYTES_PER_TOKEN;
    out.spend(key, message.model.string(), usage, Terms { is_undercounted, ..terms });
}

fn spend_aside<'a>(key: u64, message: &Message<'a>, terms: Terms, out: &mut Out<'a, '_>) {
    let was_aside = std::mem::replace(&mut out.aside, true);
    for (number, (model, usage)) in message.side_requests().enumerate() {
        out.spend(hash(format!("{key} {number}")), model.or(message.model).string(), usage, terms);
    }
    out.aside = was_aside;
}

/// Older clients log each block as it arrives, with no reason for stopping.
fn activity_after(message: &Message<'_>) -> Activity {
    let last = match &message.content {
        Some(Content::Blocks(blocks)) => blocks.last().copied().unwrap_or_default(),
        _ => Block::default(),
    };
    match (&*last.kind.word(), &*message.stop_reason.word()) {
        ("tool_use", _) => tools::activity_during(&last.name.word()),
        (_, "tool_use" | "pause_turn" | "max_tokens") => Activity::Working,
        ("text" | "", _) | (_, "end_turn") => Activity::AwaitsPrompt,
        _ => Activity::Working,
    }
}

fn read_content<'a>(message: Message<'a>, reply: u64, is_failure: bool, out: &mut Out<'a, '_>) {
    let activity = activity_after(&message);
    read_blocks(message, reply, is_failure, out);
    out.note_activity(activity);
}

fn read_blocks<'a>(message: Message<'a>, reply: u64, is_failure: bool, out: &mut Out<'a, '_>) {
    let blocks = match message.content.unwrap_or_default() {
        Content::Plain(text) => return out.say(text),
        Content::Blocks(blocks) => blocks,
    };
    for block in blocks {
        match &*block.kind.word() {
            "text" if is_failure => out.push(Kind::Notice { text: block.text.text() }),
            "text" => out.say(block.text.text()),
            "thinking" | "redacted_thinking" => {
                let sealed_bytes = block.signature.or(block.data).0.len();
                out.push(Kind::Thinking { text: block.thinking.text(), sealed_bytes });
            }
            "tool_use" | "server_tool_use" | "mcp_tool_use" => read_call(&block, reply, out),
            kind if kind.ends_with("_tool_result") => tools::read_result(&block, Json::default(), out),
            _ => {}
        }
    }
}

/// Some gateways number the calls of each reply afresh, so an id is a repeat only within its reply.
fn read_call<'a>(block: &Block<'a>, reply: u64, out: &mut Out<'a, '_>) {
    // Calls aside are read only in full depth, so they must not hide the session's own.
    let owner = reply.rotate_left(1) ^ u64::from(out.aside);
    if block.id.string().is_none_or(|id| out.seen.insert(hash(&*id) ^ owner)) {
        if !out.aside && block.name.word() == "ExitPlanMode" {
            out.facts.title.note_plan(&block.input.get("plan").text());
        }
        out.push(Kind::ToolCall(tools::call(block)));
    }
}

/// Of a subagent's reply in its parent's log, only the spend and the calls count.
pub(super) fn read_aside<'a>(mut record: Record<'a>, out: &mut Out<'a, '_>) {
    let Some(message) = record.message.take().filter(|_| record.kind.word() == "assistant") else { return };
    out.aside = true;
    let key = record.reply_key(record.reply_id(&message));
    spend(key, &message, bytes_written(&message), out);
    if let Some(Content::Blocks(blocks)) = &message.content {
        blocks.iter().filter(|block| block.kind.word() == "tool_use").for_each(|block| read_call(block, key, out));
    }
}
