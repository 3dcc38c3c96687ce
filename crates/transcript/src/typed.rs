//! Tells a person's words from what an agent, an IDE or a host program put around them in the same message.

use std::borrow::Cow;

use crate::brief::{self, BRIEF_OPENING, leading_brief};
use crate::{Injection, Source, Text, one_line};

/// With dashes for underscores.
const PROGRAM_TAGS: [&str; 15] = [
    "attached-files",
    "browser-selection",
    "collaboration-mode",
    "environment-context",
    "environment-details",
    "heartbeat",
    "recommended-plugins",
    "system-instruction",
    "system-instructions",
    "turn-aborted",
    "uploaded-files",
    "user-action",
    "user-instructions",
    "user-memory-input",
    "user-shell-command",
];
/// These wrap text that anyone may have written.
const QUOTING_TAGS: [&str; 7] = [
    "attached-files",
    "browser-selection",
    "file",
    "ide-selection",
    "subagent-notification",
    "task-notification",
    "user-shell-command",
];
/// Other programs' tags have several words, with one of these among them. People write `<task>` or `<error_log>`.
const PROGRAM_WORDS: [&str; 8] = ["caveat", "hook", "host", "ide", "internal", "notification", "preamble", "reminder"];
/// People end their tags with these too, so such a block is a program's only before all else, and without the others.
const SHARED_WORDS: [&str; 7] = ["context", "info", "instruction", "instructions", "message", "metadata", "prompt"];
const PERSONAL_WORDS: [&str; 14] = [
    "additional",
    "background",
    "bug",
    "commit",
    "custom",
    "error",
    "extra",
    "important",
    "issue",
    "more",
    "my",
    "project",
    "task",
    "user",
];
/// Each block is searched for to the end of the message, so their number is bounded.
const MAX_BLOCKS: usize = 200;
/// The same holds for briefs. A message with more of them is a paste of something else.
const MAX_BRIEFS: usize = 16;
const REMINDER: [&str; 2] = ["<system-reminder>", "</system-reminder>"];
/// How agents hand a plan that the user approved to a fresh context.
const PLAN_OPENINGS: [&str; 3] =
    ["Implement the following plan", "PLEASE IMPLEMENT THIS PLAN", "A previous agent produced the plan below"];
const PLAN_CLOSING: &str = "If you need specific details from before exiting plan mode";
/// IDEs and desktop apps put open tabs, selections and attached files above such a heading.
const CODEX_REQUEST: &str = "## My request for Codex:";
/// People could write this one, so it counts only under a known heading.
const PLAIN_REQUEST: &str = "## My request:";
const CONTEXT_HEADINGS: [&str; 3] = ["# Context from my IDE", "# Files mentioned by the user", "# In app browser"];

/// One text of a message that came under the user's role.
pub(crate) struct Split<'a> {
    pub(crate) typed: Option<Text<'a>>,
    pub(crate) injected: Vec<Injection<'a>>,
}

pub(crate) fn split(text: Text<'_>) -> Split<'_> {
    let (whole, mut injected) = (text.decode(), Vec::new());
    let typed = without_blocks(&whole, &mut injected);
    let typed = without_last_reminder(&typed, &mut injected);
    let typed = without_ide_context(typed, &mut injected);
    let typed = without_plan_notes(typed, &mut injected);
    let typed = if injected.is_empty() { Some(text.clone()) } else { Some(typed.trim().to_owned().into()) };
    Split { typed: typed.filter(|typed| typed.size() > 0), injected }
}

fn injection(source: Source, label: &str, text: &str) -> Injection<'static> {
    Injection::new(source, one_line(label, 60), text.to_owned().into())
}

/// The opening tag of a block.
pub(crate) struct Tag<'t> {
    name: &'t str,
    attributes: &'t str,
}

impl<'t> Tag<'t> {
    /// The tag that `text` begins with, and what follows it.
    pub(crate) fn leading(text: &'t str) -> Option<(Self, &'t str)> {
        let inside = text.strip_prefix('<')?;
        let end = inside.find(['>', '<', '\n']).filter(|&end| inside[end..].starts_with('>'))?;
        let (name, attributes) = inside[..end].split_once(' ').unwrap_or((&inside[..end], ""));
        let is_name = name.starts_with(char::is_alphabetic)
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter));
        is_name.then_some((Self { name, attributes }, &inside[end + 1..]))
    }

    /// The content of this block and what follows it, from the text after its opening tag.
    pub(crate) fn close(&self, text: &'t str) -> Option<(&'t str, &'t str)> {
        text.split_once(&format!("</{}>", self.name))
    }

    /// What follows a program's block. It may hold its own closing tag, so it ends at the last one that ends a line.
    /// Most kinds can come twice with the user's words between, so there the search stops at the next of its kind.
    fn close_programs(&self, text: &'t str) -> Option<&'t str> {
        let closing = format!("</{}>", self.name);
        let (_, rest) = self.close(text)?;
        let is_quoting = QUOTING_TAGS.contains(&&*self.plain_name());
        let reach = if is_quoting { None } else { rest.find(&format!("<{}", self.name)) };
        let mut ends =
            rest[..reach.unwrap_or(rest.len())].rmatch_indices(&closing).map(|(at, _)| &rest[at + closing.len()..]);
        let is_last = |after: &&str| {
            let has_own_line = rest[..rest.len() - after.len() - closing.len()].ends_with('\n');
            (is_quoting || has_own_line) && (after.is_empty() || after.starts_with(['\r', '\n']))
        };
        Some(ends.find(is_last).unwrap_or(rest))
    }

    /// The name as our lists spell it.
    fn plain_name(&self) -> String {
        self.name.to_lowercase().replace('_', "-")
    }

    fn name_attribute(&self) -> Option<&'t str> {
        self.attributes.strip_prefix("name=\"")?.split('"').next()
    }

    /// `None` for a block that a person may have written.
    fn origin(&self, is_first: bool) -> Option<(Source, String)> {
        let name = self.plain_name();
        let has = |words: &[&str]| name.contains('-') && name.split('-').any(|word| words.contains(&word));
        let has_shared_end = name.rsplit_once('-').is_some_and(|(_, last)| SHARED_WORDS.contains(&last));
        let is_programs = PROGRAM_TAGS.contains(&&*name)
            || has(&PROGRAM_WORDS)
            || is_first && has_shared_end && !has(&PERSONAL_WORDS);
        let source = match (&*name, self.name_attribute()) {
            ("skill", named) if is_first => return Some((Source::Skill, named.unwrap_or("skill").to_owned())),
            ("file", Some(_)) if is_first => return Some((Source::Reminder, "attached file".into())),
            ("system-reminder", _) => return Some((Source::Reminder, "reminder".into())),
            ("local-command-caveat", _) => return Some((Source::Reminder, "command".into())),
            ("subagent-notification" | "task-notification", _) => Source::Subagent,
            _ if !is_programs => return None,
            _ if name.contains("instruction") => Source::Instructions,
            _ => Source::Reminder,
        };
        Some((source, name.replace('-', " ")))
    }
}

/// A block counts where it begins a line, outside fenced code: elsewhere the person is quoting it.
fn without_blocks<'t>(text: &'t str, injected: &mut Vec<Injection<'static>>) -> Cow<'t, str> {
    let has_brief = text.contains(BRIEF_OPENING) && text.matches(BRIEF_OPENING).nth(MAX_BRIEFS).is_none();
    if !has_brief && !text.contains('<') {
        return text.into();
    }
    let (mut typed, mut rest, mut is_fenced) = (String::new(), text, false);
    while !rest.is_empty() {
        let block = rest.trim_start();
        if has_brief && let Some((before, brief, after)) = brief_in_first_line(block) {
            typed.push_str(&rest[..rest.len() - block.len() + before.len()]);
            injected.push(brief::injection(brief));
            rest = after;
            continue;
        }
        is_fenced ^= block.starts_with("```");
        if !is_fenced
            && let Some((tag, inside)) = Tag::leading(block)
            && let Some((source, label)) = tag.origin(typed.is_empty())
        {
            // Searching on after each of many unclosed tags would take quadratic time.
            let Some(after) = tag.close_programs(inside).filter(|_| injected.len() < MAX_BLOCKS) else { break };
            injected.push(injection(source, &label, &block[..block.len() - after.len()]));
            rest = after;
        } else {
            let after = block.split_once('\n').map_or("", |(_, after)| after);
            typed.push_str(&rest[..rest.len() - after.len()]);
            rest = after;
        }
    }
    (typed + rest).into()
}

/// The words before a brief that begins in the first line of `text`, the brief, and what follows it.
/// A fence or an attached file that holds nothing else goes with the brief.
fn brief_in_first_line(text: &str) -> Option<(&str, &str, &str)> {
    const LONGEST_LINE: usize = 2_000;
    let line = text[..text.floor_char_boundary(LONGEST_LINE)].split_once('\n')?.0;
    let rest = &text[line.len()..];
    if let Some(at) = line.find(BRIEF_OPENING).filter(|_| !line.starts_with(['>', '|', '~'])) {
        return leading_brief(&text[at..]).map(|(brief, after)| (&text[..at], brief, after));
    }
    let closing = match Tag::leading(line.trim_end()) {
        Some((tag, "")) if tag.name == "file" || tag.origin(true).is_none() => format!("</{}>", tag.name),
        _ if line.starts_with("```") => line.chars().take_while(|&mark| mark == '`').collect(),
        _ => return None,
    };
    let (brief, after) = leading_brief(rest)?;
    Some(("", brief, after.trim_start().strip_prefix(&closing)?))
}

/// Claude Code can append one to the last line.
fn without_last_reminder<'t>(text: &'t str, injected: &mut Vec<Injection<'static>>) -> &'t str {
    let [opening, closing] = REMINDER;
    let Some(start) = text.trim_end().strip_suffix(closing).and_then(|text| text.rfind(opening)) else { return text };
    injected.push(injection(Source::Reminder, "reminder", &text[start..]));
    &text[..start]
}

fn without_ide_context<'t>(text: &'t str, injected: &mut Vec<Injection<'static>>) -> &'t str {
    let start = text.trim_start();
    if !start.starts_with('#') {
        return text;
    }
    let is_known = CONTEXT_HEADINGS.iter().any(|heading| start.starts_with(heading));
    let end_of = |heading: &str| {
        let mut places = start.rmatch_indices(heading).map(|(at, _)| at);
        places.find(|&at| at == 0 || start[..at].ends_with('\n')).map(|at| at + heading.len())
    };
    let Some(end) = end_of(CODEX_REQUEST).or_else(|| is_known.then(|| end_of(PLAIN_REQUEST).unwrap_or(start.len())))
    else {
        return text;
    };
    injected.push(injection(Source::Reminder, "ide context", &start[..end]));
    &start[end..]
}

/// What follows the sentence that introduces a plan, if `text` begins with one.
fn after_plan_opening(text: &str) -> Option<&str> {
    let rest = PLAN_OPENINGS.iter().find_map(|opening| text.strip_prefix(opening))?;
    let (end_of_sentence, plan) = rest.split_once([':', '\n'])?;
    // Someone who types the short phrase may add words of their own.
    (text.starts_with(PLAN_OPENINGS[2]) || !end_of_sentence.contains(char::is_alphanumeric)).then_some(plan)
}

/// The plan itself stays: the user approved it, and it is all that the session was asked to do.
fn without_plan_notes<'t>(text: &'t str, injected: &mut Vec<Injection<'static>>) -> Cow<'t, str> {
    let start = text.trim_start();
    let Some(plan) = after_plan_opening(start) else { return text.into() };
    let opening = &start[..start.len() - plan.len()];
    let (plan, closing) = plan.split_at(plan.rfind(PLAN_CLOSING).unwrap_or(plan.len()));
    let (closing, feedback) = closing.split_once('\n').unwrap_or((closing, ""));
    injected.push(injection(Source::Reminder, "plan notes", &format!("{opening}\n{closing}")));
    format!("{}\n{feedback}", plan.trim_end()).into()
}

/// Whether `text` is one word after a slash, which an agent passes on to its model only for want of such a command.
pub(crate) fn is_unknown_command(text: &Text<'_>) -> bool {
    let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_lowercase());
    text.size() < 40 && text.decode().trim().strip_prefix('/').is_some_and(is_name)
}

/// Whether `text`, which may be cut short, begins as no person would begin it.
pub(crate) fn begins_with_wrapper(text: &str) -> bool {
    Tag::leading(text).is_some_and(|(tag, _)| tag.origin(true).is_some() || tag.name.starts_with("command-"))
        || CONTEXT_HEADINGS.iter().chain(&PLAN_OPENINGS).any(|opening| text.starts_with(opening))
}
