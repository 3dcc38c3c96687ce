//! Claude Code, from 1.0 on.

mod adapter;
mod attachments;
mod bookkeeping;
mod carry;
mod ceiling;
mod launch;
mod layout;
mod meaning;
mod prompts;
mod record;
mod replies;
mod settings;
mod signs;
mod tools;
mod tree;

use std::path::Path;

use serde::{Deserialize, Serialize};

use self::adapter::ClaudeAdapter;
use self::bookkeeping::is_bookkeeping;
use self::ceiling::Evidence;
use self::layout::ClaudeLayout;
use self::prompts::Prompts;
use self::record::Record;
use self::replies::{Follower, Replies, read_aside};
use self::settings::Settings;
use self::tree::Tree;
use crate::content::Content;
use crate::dialect::{Dialect, Out, Unreadable};
use crate::facts::bounded;
use crate::json::{Json, fields};
use crate::layout::log_stem;
use crate::scan;
use crate::{Activity, Ceiling, Facts, Host, Kind, Profile, hash};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Claude {
    evidence: Evidence,
    prompts: Prompts,
    replies: Replies,
    tree: Tree,
    /// Whether this is a subagent's own log, where the side chain is the conversation.
    is_subagent: bool,

    has_begun: bool,
    /// A summary at the top of a log is often another session's. It is ours once the record that it names has come.
    early_summary: Option<(u64, String)>,
}

fields! { struct Signature { kind = "type", session = "sessionId", uuid, leaf = "leafUuid", message } }

impl Dialect for Claude {
    const PROFILE: Profile = Profile {
        name: "claude",
        title: "Claude Code",
        compact: "/compact",
        restart: "run /clear",
        variables: &[
            "CLAUDE_CONFIG_DIR",
            "CLAUDE_CODE_AUTO_COMPACT_WINDOW",
            "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE",
            "CLAUDE_CODE_DISABLE_1M_CONTEXT",
            "CLAUDE_CODE_MAX_CONTEXT_TOKENS",
            "CLAUDE_CODE_MAX_OUTPUT_TOKENS",
            "ANTHROPIC_MODEL",
            "DISABLE_AUTO_COMPACT",
            "DISABLE_COMPACT",
        ],
        keeps_recent: false,
        edits_save: false,
        layout: &ClaudeLayout,
        adapter: &ClaudeAdapter,
        launch: &launch::LAUNCH,
    };

    type Settings = Settings;

    fn recognises(record: Json<'_>) -> bool {
        let record: Signature = record.fields();
        let is_ours = [record.session, record.uuid, record.leaf].iter().any(|field| field.is_present());
        match &*record.kind.word() {
            "user" | "assistant" => is_ours || record.message.get("role").is_present(),
            "system" | "attachment" | "summary" | "progress" | "queue-operation" | "permission-mode" => is_ours,
            kind => kind == "file-history-snapshot",
        }
    }

    fn settings(host: &dyn Host, log: &Path, start_folder: Option<&str>) -> Settings {
        Settings::load(host, log, start_folder)
    }

    fn begin(&mut self, log: &Path, _: &Settings, facts: &mut Facts) {
        facts.set_id(&log_stem(log));
        self.is_subagent = facts.id.starts_with("agent-");
    }

    fn read<'a>(&mut self, line: &'a str, _: &Settings, out: &mut Out<'a, '_>) -> Result<(), Unreadable> {
        let record: Record = match scan::parse(line) {
            Ok(record) => record,
            // Bookkeeping may use the keys that we read for other things.
            Err(_) if is_bookkeeping(&scan::parse::<Signature>(line)?.kind.word()) => return Ok(()),
            Err(_) => return Err(Unreadable),
        };
        if !self.has_begun && record.uuid.is_present() {
            self.has_begun = true;
            if record.parent_uuid.is_string() {
                out.push(Kind::Rewind);
            }
        }
        match &*record.kind.word() {
            kind @ ("assistant" | "user" | "system" | "attachment") => self.read_chained(kind, record, out)?,
            "progress" if out.wants_everything() => {
                self.tree.follow(&record, out);
                let nested: Record = record.data.get("message").fields();
                out.at = nested.timestamp.or(record.timestamp).utc_time();
                read_aside(nested, out);
            }
            "custom-title" => out.facts.title.set_users_name(&record.custom_title.word()),
            "worktree-state" => {
                let folder = |key| record.worktree.get(key).string();
                if let Some((path, origin)) = folder("worktreePath").zip(folder("originalCwd")) {
                    out.facts.note_worktree(&path, &origin);
                }
            }
            "summary" if !out.seen.contains(hash(&*record.leaf.word())) => {
                self.early_summary = Some((hash(&*record.leaf.word()), bounded(&record.summary.word())));
            }
            "ai-title" | "summary" | "agent-name" => {
                out.facts.title.set_agents_name(&record.ai_title.or(record.summary).or(record.agent_name).word())
            }
            // A client writes this as it leaves the session.
            "cost-state" => out.note_activity(Activity::Ended),
            "progress" => {}
            kind if is_bookkeeping(kind) => {}
            _ => return Err(Unreadable),
        }
        Ok(())
    }

    fn ceiling(&self, facts: &Facts, settings: &Settings) -> Ceiling {
        self.evidence.ceiling(facts, settings)
    }
}

impl Claude {
    fn read_chained<'a>(&mut self, kind: &str, record: Record<'a>, out: &mut Out<'a, '_>) -> Result<(), Unreadable> {
        if matches!(kind, "assistant" | "user") && record.message.is_none() {
            return Err(Unreadable);
        }
        out.at = record.timestamp.utc_time();
        if record.is_sidechain.is_true() && !self.is_subagent {
            if out.wants_everything() {
                read_aside(record, out);
            }
            return Ok(());
        }
        self.note_facts(&record, out.facts);
        let is_new = record.uuid.string().is_none_or(|uuid| out.seen.insert(hash(&*uuid)));
        if is_new {
            self.tree.follow(&record, out);
        }
        if let Some((_, summary)) = self.early_summary.take_if(|(leaf, _)| out.seen.contains(*leaf)) {
            out.facts.title.set_agents_name(&summary);
        }
        match kind {
            "assistant" => {
                if is_new && !record.message.as_ref().is_some_and(|message| record.is_failure(message)) {
                    self.prompts.start_work(out);
                    self.note_prompt(out);
                }
                self.replies.read(record, is_new, &mut self.evidence, out);
                return Ok(());
            }
            "user" if is_new => self.read_user(record, out),
            "system" if is_new => self.read_system(&record, out),
            "attachment" if is_new => attachments::read_attachment(&record, &mut self.prompts, &mut self.evidence, out),
            _ => {}
        }
        self.note_prompt(out);
        Ok(())
    }

    fn note_prompt(&mut self, out: &Out<'_, '_>) {
        if out.has_prompt() {
            self.replies.note(Follower::Prompt);
        }
    }

    fn note_facts(&mut self, record: &Record<'_>, facts: &mut Facts) {
        if let Some(folder) = record.cwd.string() {
            facts.enter(&folder);
        }
        if let Some(branch) = record.branch.string().filter(|branch| branch != "HEAD") {
            facts.set_branch(&branch);
        }
        facts.set_client_version(&record.version.word());
        if self.is_subagent && facts.parent.is_none() {
            facts.set_parent(&record.session.word());
        }
    }

    fn read_user<'a>(&mut self, mut record: Record<'a>, out: &mut Out<'a, '_>) {
        let (mut texts, mut images) = (Vec::new(), 0);
        match record.message.take().and_then(|message| message.content).unwrap_or_default() {
            Content::Plain(text) => texts.push(text),
            Content::Blocks(blocks) => {
                for block in blocks {
                    match &*block.kind.word() {
                        // The client's own copy is of one result.
                        "tool_result" => tools::read_result(&block, std::mem::take(&mut record.tool_use_result), out),
                        "text" => texts.push(block.text.text()),
                        "image" | "document" => images += 1,
                        _ => {}
                    }
                }
            }
        }
        out.handle = 0;
        self.replies.note(Follower::Result);
        self.prompts.read(&record, texts, images, &mut self.evidence, out);
    }

    fn read_system<'a>(&mut self, record: &Record<'a>, out: &mut Out<'a, '_>) {
        match &*record.subtype.word() {
            "compact_boundary" => {
                let automatic = record.compaction.get("trigger").string().map(|trigger| trigger == "auto");
                let tokens_before = Some(record.compaction.get("preTokens").count()).filter(|&tokens| tokens > 0);
                if let (Some(true), Some(tokens)) = (automatic, tokens_before) {
                    self.evidence.note_automatic_compaction(tokens);
                }
                self.replies.note_compaction(out.at);
                self.prompts.end_local_command(out);
                let key = hash(record.uuid.or(record.timestamp).0);
                out.push(Kind::Compaction { key: Some(key), automatic, tokens_before });
            }
            "microcompact_boundary" => {
                for call in record.microcompaction.get("compactedToolIds").items() {
                    out.push(Kind::Replaced { target: hash(&*call.word()), replacement: None });
                }
            }
            "api_error" => {
                let status =
                    record.error.get("status").integer().map(|status| format!(" {status}")).unwrap_or_default();
                out.push(Kind::Notice { text: format!("API error{status}; retrying").into() });
            }
            "turn_duration" => out.note_activity(Activity::AwaitsPrompt),
            "local_command" => self.prompts.read(record, vec![record.content.text()], 0, &mut self.evidence, out),
            _ if record.content.is_string() => out.push(Kind::Notice { text: record.content.text() }),
            _ => {}
        }
    }
}
