//! gptme's system messages, which are its prompt, its notices and its tools' results alike.

use super::{Gptme, Message, Metadata};
use crate::dialect::Out;
use crate::{Activity, BRIEF_OPENING, Kind, Source, Text, ToolResult, hash};

const BUDGET_TAG: &str = "<budget:token_budget>";
/// The status lines that end a compaction, and whether they tell that it was automatic.
const COMPACTION_STATUSES: [(&str, Option<bool>); 4] = [
    ("🔄 Auto-compacted conversation", Some(true)),
    ("✅ LLM-powered resume completed", None),
    ("✅ Native compaction completed", None),
    ("✅ Trim compaction completed", Some(false)),
];

/// After these, gptme goes back to the user.
const REFUSALS: [&str; 2] = ["Interrupted by user", "Execution declined by user"];

impl Gptme {
    pub(super) fn read_system<'a>(&mut self, message: &Message<'a>, metadata: Metadata<'a>, out: &mut Out<'a, '_>) {
        let text = message.content.text();
        let head = text.head(200).into_owned();
        if let Some(&(_, automatic)) = COMPACTION_STATUSES.iter().find(|(status, _)| head.starts_with(status)) {
            self.estimate = self.startup;
            self.unanswered.clear();
            out.push(Kind::Compaction {
                key: Some(hash(format!("{:?} {head}", out.at))),
                automatic,
                tokens_before: None,
            });
            return out.push(Kind::Notice { text });
        }
        if message.ui_only.is_true() {
            return out.push(Kind::Notice { text });
        }
        let is_startup = message.pinned.is_true() || out.facts.turns == 0 && self.startup == 0;
        if metadata.prompt_generation.is_present() && out.facts.turns > 0 {
            // A new system prompt takes the place of the old one.
            return out.push(Kind::Notice { text });
        }
        self.estimate += text.size() as u64;
        // A tool's output can quote the tag, so after the start it counts only as a message of its own.
        let window = number_after(&head, BUDGET_TAG)
            .filter(|_| out.facts.turns == 0 || head.starts_with(BUDGET_TAG))
            .or_else(|| number_after(head.strip_prefix("<system_warning>Token usage: ")?, "/"));
        self.logged_window = window.filter(|&window| window > 0).or(self.logged_window);

        let is_notice =
            window.is_some() || head.starts_with("<system") || metadata.compaction_reminder_view.is_present();
        if metadata.compaction_artifact.word() == "intro" || head.starts_with("Previous conversation resumed from") {
            (self.rewritten_at, self.expects_summary) = (out.at, true);
            out.push(Kind::injection(Source::Summary, "compaction summary", text));
        } else if head.starts_with(BRIEF_OPENING) && !message.call_id.is_present() && message.hide.is_true() {
            out.added_by_hook(Source::Reminder, "system message", text);
        } else if is_startup && window.is_none() {
            self.startup += text.size() as u64;
            out.push(Kind::injection(Source::Startup, "system prompt", text));
        } else if let Some(call_id) = self.answered_call(message, is_notice) {
            out.push(Kind::ToolResult(result(call_id, text, out.wants_everything())));
        } else {
            out.push(Kind::injection(Source::Reminder, "system message", text));
        }
        if REFUSALS.iter().any(|refusal| head.starts_with(refusal)) {
            out.note_activity(Activity::AwaitsPrompt);
        }
    }

    fn answered_call(&mut self, message: &Message<'_>, is_notice: bool) -> Option<String> {
        match message.call_id.owned() {
            Some(id) => {
                self.unanswered.retain(|waiting| *waiting != id);
                Some(id)
            }
            None if is_notice => None,
            None => self.unanswered.pop_front(),
        }
    }
}

fn result(call_id: String, text: Text<'_>, in_full: bool) -> ToolResult<'_> {
    let mut result = ToolResult { call_id: call_id.into(), ..ToolResult::default() };
    if in_full {
        let whole = text.decode();
        let last_line = whole.trim_end().lines().next_back().unwrap_or_default();
        result.exit_code = last_line.strip_prefix("Return code: ").and_then(|code| code.parse().ok());
        result.failed = result.exit_code.is_some_and(|code| code != 0) || whole.starts_with("Error");
        if whole.starts_with("Ran command: `") || whole.starts_with("Ran allowlisted command: `") {
            result.heading_bytes = whole.find("`\n\n").map_or(0, |end| end + 3);
        }
    }
    ToolResult { text, ..result }
}

fn number_after(text: &str, marker: &str) -> Option<u64> {
    let rest = text.split_once(marker)?.1;
    rest.split(|character: char| !character.is_ascii_digit()).next()?.parse::<u32>().ok().map(u64::from)
}
